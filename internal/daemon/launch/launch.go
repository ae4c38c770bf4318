// Package launch reaches a folder's server, and starts one in the background if there is none.
//
// A server starts in two steps. The hook runs "grantbook serve --start detach", which runs
// "grantbook serve --start background" and exits at once. Claude Code ends all that descends
// from a hook that it interrupts, and the server then no longer does.
package launch

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/grantbook/grantbook/internal/daemon/hooksocket"
	"github.com/grantbook/grantbook/internal/home"
)

// The hidden flag of "grantbook serve", and its values for the two steps.
const (
	Flag           = "start"
	StepDetach     = "detach"
	StepBackground = "background"
)

// Path is the PATH of a server in the background.
const Path = "/usr/local/bin:/opt/homebrew/bin:/usr/bin:/bin"

// ReadyLine is what a server in the background prints once it is ready. Before that, it
// prints only why it cannot start.
const ReadyLine = "ready\n"

const (
	// patience is how long a start or a handover may take before the call is refused.
	patience      = 8 * time.Second
	retryInterval = 10 * time.Millisecond
	// maxStarts bounds how many servers one request starts.
	maxStarts = 5
)

// OtherServer describes a server that responds to a command without its State.
const OtherServer = "a supervisor, or a server of an earlier release; end that where you started it"

// Server is the server of a folder, which may not be running.
type Server struct {
	Dir home.Folder
	// Start starts it. If it is nil, a missing server is hooksocket.ErrNoServer.
	Start func(context.Context, home.Folder) error
	// From is this program. An older server that started by itself gives way to it.
	From hooksocket.Build
}

// Ask sends a request, and sends it again if the server hands over to another.
func (s Server) Ask(ctx context.Context, request hooksocket.Request) (hooksocket.Response, error) {
	request.From = s.From
	// The limit is on the time slept between tries. A deadline would not do, since a question
	// may wait for hours before its server hands over.
	var paused time.Duration
	starts := 0
	for {
		response, err := hooksocket.Ask(ctx, string(s.Dir), request)
		switch {
		case response.AskAgain:
			if paused >= patience {
				return hooksocket.Response{}, fmt.Errorf("the server has not handed over within %v", patience)
			}
			time.Sleep(retryInterval)
			paused += retryInterval
		case errors.Is(err, hooksocket.ErrNoServer) && s.Start != nil:
			if starts == maxStarts {
				return hooksocket.Response{}, errors.New("the server ends as soon as it starts")
			}
			starts++
			if err := s.Start(ctx, s.Dir); err != nil {
				return response, fmt.Errorf("the server cannot start: %w", err)
			}
		default:
			return response, err
		}
	}
}

// Tell sends a command, and returns the state that the server had.
func (s Server) Tell(ctx context.Context, command hooksocket.Command) (*hooksocket.State, error) {
	response, err := s.Ask(ctx, hooksocket.Request{Command: command})
	if err == nil && response.State == nil {
		err = fmt.Errorf("%s is held by %s", s.Dir, OtherServer)
	}
	return response.State, err
}

// Start starts this program as the folder's server, unless one runs by then.
func Start(ctx context.Context, dir home.Folder) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("it was not ready within %v", patience))
	defer cancel()
	release, err := HoldStarts(ctx, dir)
	if err != nil {
		return err
	}
	defer release()
	if hasHadServer := dir.Port() != 0; hasHadServer {
		hooksocket.AwaitMending(ctx, string(dir))
	}
	if running, err := hooksocket.IsRunning(string(dir)); running || err != nil {
		return err
	}
	err = runDetached(ctx, dir)
	// A server that is slow to read a large book has the folder already, and takes calls.
	if running, _ := hooksocket.IsRunning(string(dir)); running && ctx.Err() != nil {
		return nil
	}
	return err
}

// HoldStarts creates the folder, and keeps all others from starting its server until release is called.
func HoldStarts(ctx context.Context, dir home.Folder) (release func(), err error) {
	if err := dir.Create(); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(string(dir), "start.lock"))
	if _, err := lock.TryLockContext(ctx, retryInterval); err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return func() { _ = lock.Close() }, nil // Closing the file releases the lock, whatever is returned.
}

func runDetached(ctx context.Context, dir home.Folder) error {
	printed, output, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = printed.Close() }() // It is only read.
	stop := context.AfterFunc(ctx, func() { _ = printed.Close() })
	defer stop()
	cmd, err := command(dir, StepDetach, output)
	if err == nil {
		err = cmd.Run()
	}
	_ = output.Close() // The server has its own copy.
	line, _ := bufio.NewReader(printed).ReadString('\n')
	switch {
	case line == ReadyLine:
		return nil
	case line != "":
		return errors.New(strings.TrimPrefix(strings.TrimSpace(line), "grantbook: "))
	}
	return cmp.Or(context.Cause(ctx), err, errors.New("it ended without a word"))
}

// Detach is the first step. It starts the server in a session of its own, and leaves it.
func Detach(dir home.Folder) error {
	cmd, err := command(dir, StepBackground, os.Stdout)
	if err != nil {
		return err
	}
	detach(cmd)
	return cmd.Start()
}

func command(dir home.Folder, step string, output *os.File) (*exec.Cmd, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return &exec.Cmd{
		Path: program, Args: []string{"grantbook", "serve", "--dir", string(dir), "--" + Flag, step},
		Dir: string(dir), Env: environment(), Stdout: output, Stderr: output,
	}, nil
}

// environment says only who the user is. The rest of an agent's environment has its keys,
// and its PATH may lead into a project.
func environment() []string {
	env := []string{"PATH=" + Path}
	for _, name := range []string{"HOME", "USERPROFILE", "SYSTEMROOT", "XDG_RUNTIME_DIR"} {
		if value, isSet := os.LookupEnv(name); isSet {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// AwaitEnd returns once the folder's server is no longer the process that was told to end. A
// busy agent may have started the next by then.
func AwaitEnd(ctx context.Context, dir home.Folder, pid int) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("the server has not ended within %v", patience))
	defer cancel()
	for ctx.Err() == nil {
		response, err := hooksocket.Ask(ctx, string(dir), hooksocket.Request{Command: hooksocket.GetState})
		if errors.Is(err, hooksocket.ErrNoServer) || response.State != nil && response.State.PID != pid {
			return nil
		}
		time.Sleep(retryInterval)
	}
	return context.Cause(ctx)
}
