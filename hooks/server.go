package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/agent/install"
	"github.com/grantbook/grantbook/internal/daemon/hooksocket"
	"github.com/grantbook/grantbook/internal/gate"
)

// Server answers the hooks of agent programs. Make one with [Listen]. Its methods may be
// called from any goroutine.
type Server struct {
	dir      string
	listener *hooksocket.Listener
	close    func() error // Only the first call does the work.

	mu       sync.Mutex
	running  *running // nil before Start
	isClosed bool
}

// Options configures [Server.Start].
type Options struct {
	// Program is the path of the grantbook command, which the agents run as their hook.
	// The default is the one in PATH.
	Program string
	// Protected lists further paths that no call may touch, such as NATS
	// credentials. Unlike a policy's own, they outlast [Server.SetPolicy].
	Protected []string
	// OnHook hears each hook before its call is judged, on many goroutines at once. An
	// agent that works but is never heard from is not running its hook.
	OnHook func(Agent)
}

// Agent is one run of an agent program.
type Agent struct {
	// Kind is "claude", "codex", "gemini", "copilot" or "opencode".
	Kind string
	// Name names the agent in questions, grants and outcomes. A sub-agent's is longer,
	// as in "fixer / general-purpose aeb5da3c".
	Name string
}

// running is the part of a Server that Start makes.
type running struct {
	gate    *gate.Gate
	program string
	// serving ends with the reason for which no more hooks are answered.
	serving context.Context
	// stop denies the calls that wait, and returns once every hook has its reply.
	stop func() error
}

var (
	errNotStarted = errors.New("the server has no book yet; call Start first")
	errClosed     = errors.New("the server is closed")
)

// Listen takes a folder for this supervisor, and listens on a socket in it. A hook waits
// there for [Server.Start], and refuses its call after a few seconds. The context covers
// the opening only.
//
// The folder is created if it is missing, and must be closed to other users. Agents may
// touch nothing in it, so do not put their worktrees or homes there. Listen fails if
// another server has the folder.
func Listen(ctx context.Context, dir string) (*Server, error) {
	dir, err := privateFolder(dir)
	if err != nil {
		return nil, err
	}
	listener, err := hooksocket.Listen(ctx, dir)
	if err != nil {
		return nil, err
	}
	s := &Server{dir: dir, listener: listener}
	s.close = sync.OnceValue(s.stop)
	return s, nil
}

// privateFolder creates a folder for its owner alone, and returns its absolute path.
func privateFolder(name string) (string, error) {
	name, err := absolute(name)
	if err != nil {
		return "", fmt.Errorf("the server needs a folder of its own: %w", err)
	}
	const ownerOnly = 0o700
	if err := os.MkdirAll(name, ownerOnly); err != nil {
		return "", err
	}
	info, err := os.Stat(name)
	if err != nil {
		return "", err
	}
	if info.Mode().Perm() != ownerOnly && runtime.GOOS != "windows" {
		return "", fmt.Errorf("%s has mode %#o, but must be its owner's alone; name a new folder, or give it mode 0700", name, info.Mode().Perm())
	}
	return name, nil
}

// Start begins to answer hooks by a book and a policy, and returns at once. Options may
// be nil. A bad rule is a [*grantbook.RuleError].
//
// The policy means what it does to [grantbook.NewPolicy]: whatever no rule or grant covers
// is asked, and with neither Inbox nor OnAsk it is refused. Only an agent's bookkeeping,
// such as a to-do list, is left to the agent. The supervisor's goroutines can share the
// same options, apart from these fields:
//
//   - Agent, Env and the root for "" come from each agent. Its root is the git checkout
//     that it works in, or else the directory of its first call.
//   - An empty Project means the path of that repository's main checkout. Set Project
//     for the agents to share the grants of goroutines that have one.
//   - OnGrant is not called.
//
// The hook denies a call that has waited for 8 hours.
//
// There are no rules but the policy's and the danger floor. The denies in
// ~/.grantbook/policy.jsonc hold only if you read them with [grantbook.ReadPolicy].
func (s *Server) Start(book *grantbook.Book, policy *grantbook.PolicyOptions, opts *Options) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.isClosed:
		return errClosed
	case s.running != nil:
		return errors.New("the server has already started; change its rules with SetPolicy")
	case policy == nil:
		return errNoPolicy
	case opts == nil:
		opts = &Options{}
	}
	program, err := findProgram(opts.Program)
	if err != nil {
		return err
	}
	protected := append([]string{s.dir, program}, opts.Protected...)
	for i, name := range protected {
		if protected[i], err = absolute(name); err != nil {
			return fmt.Errorf("in Options.Protected: %w", err)
		}
	}
	g, err := gate.New(book, policy, gate.Options{Protected: protected})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	ended := make(chan error, 1)
	go func() {
		err := s.listener.Serve(ctx, judgeBy(g, opts.OnHook))
		cancel(err)
		ended <- err
	}()
	stop := func() error {
		cancel(hooksocket.ErrServerStopped)
		return <-ended
	}
	s.running = &running{gate: g, program: program, serving: ctx, stop: stop}
	return nil
}

func judgeBy(g *gate.Gate, onHook func(Agent)) hooksocket.Handler {
	return func(ctx context.Context, request hooksocket.Request) (response hooksocket.Response) {
		if request.Command != "" {
			return response // Only the supervisor says when it stops.
		}
		if onHook != nil {
			onHook(Agent{Kind: string(request.Kind), Name: request.Name})
		}
		return hooksocket.Response{Reply: g.Judge(ctx, request.Hook)}
	}
}

var errNoPolicy = errors.New("the policy is nil; give one, such as &grantbook.PolicyOptions{Inbox: true}")

func findProgram(name string) (string, error) {
	path, err := exec.LookPath(cmp.Or(name, "grantbook"))
	if err != nil {
		return "", fmt.Errorf("the agents need the grantbook command as their hook: %w; install it, or set Options.Program", err)
	}
	return filepath.Abs(path)
}

// absolute measures a path from this process's directory or from "~". A policy would
// measure a relative one from each agent's root.
func absolute(path string) (string, error) {
	if path == "" {
		return "", errors.New("the path is empty")
	}
	if path == "~" || strings.HasPrefix(path, "~/") {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		path = filepath.Join(home, path[1:])
	}
	return filepath.Abs(path)
}

// SetPolicy replaces the rules and all other settings of the policy, also for the calls that
// are waiting. Only OnAsk, Inbox, OnDecision and Logger stay as [Server.Start] set them.
// With an error, nothing has changed.
func (s *Server) SetPolicy(policy *grantbook.PolicyOptions) error {
	r, err := s.started()
	if err != nil {
		return err
	}
	if policy == nil {
		return errNoPolicy
	}
	return r.gate.SetPolicy(policy)
}

// SetPlanMode is [grantbook.Policy.SetPlanMode] for all the agents of this server. It
// outlasts [Server.SetPolicy].
func (s *Server) SetPlanMode(on bool) error {
	r, err := s.started()
	if err != nil {
		return err
	}
	return r.gate.SetPlanMode(on)
}

// Attach makes the agent that cmd will start ask this server before each call. Call it
// once the command's Args and Env are complete, and do not start the command if it fails.
// It refuses the arguments and variables with which an agent may skip its hooks, such as
// Claude Code's --bare, or a --settings of your own.
//
// For Claude Code and Codex it appends arguments, and changes no file. Codex gets
// --dangerously-bypass-hook-trust, without which it would silently skip the hook. That run
// then also trusts any other hook in its settings.
//
// Gemini CLI takes hooks only from a file. Set GEMINI_CLI_HOME in cmd.Env to a folder that
// only this agent uses, and Attach adds the hook to .gemini/settings.json there. Gemini CLI
// runs no hook in a working directory that it does not trust, or whose settings switch
// hooks off. It shows its own prompts too, unless it has "--approval-mode yolo".
//
// Copilot CLI and opencode need a folder of their own in the same way, in COPILOT_HOME and in
// XDG_CONFIG_HOME.
//
// If "grantbook install" has put a hook in the settings that the agent reads, that one runs
// too, and either can deny. To avoid it, give the agent its own CLAUDE_CONFIG_DIR or CODEX_HOME.
func (s *Server) Attach(cmd *exec.Cmd, a Agent) error {
	r, err := s.started()
	if err != nil {
		return err
	}
	kind, err := agent.ParseKind(a.Kind)
	if err != nil {
		return err
	}
	if a.Name == "" {
		return errors.New("the agent needs a Name, by which its questions are shown")
	}
	return install.Attach(cmd, install.Hook{Kind: kind, Program: r.program, Dir: s.dir, Name: a.Name})
}

func (s *Server) started() (*running, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.isClosed:
		return nil, errClosed
	case s.running == nil:
		return nil, errNotStarted
	case s.running.serving.Err() != nil:
		return nil, fmt.Errorf("the server has ended: %w", context.Cause(s.running.serving))
	}
	return s.running, nil
}

// Close denies the calls that are waiting, and returns once their questions have left the
// inbox. It removes the socket, and leaves the folder, the book and the agents as they are.
// It may be repeated, but never called from OnHook, OnAsk or OnDecision.
func (s *Server) Close() error { return s.close() }

func (s *Server) stop() error {
	s.mu.Lock()
	s.isClosed = true
	r := s.running
	s.mu.Unlock()
	var err error
	if r != nil {
		err = r.stop()
	}
	return errors.Join(err, s.listener.Close())
}
