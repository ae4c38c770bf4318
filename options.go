package grantbook

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/rule"
)

// PolicyOptions configures [NewPolicy], which copies what it needs.
type PolicyOptions struct {
	// Agent names the agent in questions, grants and the log.
	Agent string
	// Rules are the static rules. Grants have a say only where these would ask.
	Rules []Rule

	// Roots gives the directory that relative rules and paths are measured from, by
	// the longest key that is a prefix of the tool's name; "" is for every tool.
	// Without a root, a relative path cannot be compared with an absolute one.
	Roots map[string]string
	// Project names what the agent works on, whichever checkout Roots points to.
	// "Always" then remembers rules that hold in this project only, in every
	// worktree, and for every kind of agent.
	Project string
	// Home is what "~" means. The default is this user's home directory.
	Home string
	// Protected lists paths that the floor denies to every call, such as the
	// policy file. The book's journal file is protected already.
	Protected []string
	// Params describes the program's own tools, by a name or a prefix followed by "*".
	// Only the most specific pattern applies.
	Params map[string]Params

	// Env is the environment of the agent's shell, as in [os/exec.Cmd]; nil means this
	// process's. Only TMPDIR counts, and the variables that move an agent's own folder,
	// such as CODEX_HOME. If it is given and has another HOME, denies of "~" hold there too.
	Env []string

	// NoFloor switches off the danger floor, Protected included.
	NoFloor bool
	// NoSymlinks is for paths that are not on this machine. Without it, symbolic links
	// are followed, which reads the disk on the caller's goroutine.
	NoSymlinks bool

	// OnAsk puts a question to the human, on the goroutine of the call. It must
	// return soon after its context ends, because no other question is asked
	// until it does. With neither OnAsk nor Inbox, a call that would ask is refused.
	//
	// If the question is withdrawn, the cause of its context is [ErrSettled] or the agent's
	// own. An error or a zero Answer is then no answer, but a real one still counts.
	// Otherwise an error, a panic or a bad Answer denies that call, with the reason in
	// the Verdict's Message.
	OnAsk func(context.Context, Question) (Answer, error)
	// Inbox makes a call that has no OnAsk wait for [Book.Answer].
	Inbox bool
	// Wait is the longest that a call waits for the human, its time in the queue included.
	// The call is then a Deny that says so, and its question is withdrawn. Zero means no limit.
	Wait time.Duration
	// OnDecision hears each Decide and Resolve as it ends, on the caller's goroutine.
	OnDecision func(Outcome)
	// OnGrant hears every change to the book after NewPolicy, whoever made it:
	// serially, and never on a caller's goroutine. It must not close the Policy.
	OnGrant func(Event)
	// Logger, if set, gets one record for each Decide and Resolve, at level Info with the
	// message "decision". Secrets are masked in it, and a key with no value is left out:
	//
	//	agent, project, tool  who called what
	//	subject               the Description's Subject, up to 4 KiB; no other argument is logged
	//	id, label             from the Call
	//	decision, source      from the Verdict, or else
	//	error                 why there is none
	//	grant or rule         the ID of the grant, or the rule, that the Verdict names
	//	grants, granted_by    each grant that decided an action, and who approved those
	//	by, waited            who answered, and how long the call waited
	Logger *slog.Logger
}

// Params describes a tool of one's own: which arguments hold what, and what it does.
//
//	"run":       {Like: "Bash", Command: []string{"script"}},
//	"save_note": {Does: Edits, Paths: []string{"note"}},
//	"search":    {Does: Reads},
//	"deploy":    {Does: Runs, Pin: []string{"target"}},
//
// A tool with neither Like nor Does is unknown. It counts as [Runs], no allow that has
// Does and the tool "*" covers it, and plan mode denies it. Both say that its paths and
// commands are on this machine, so give neither to a tool that runs commands on another.
//
// A key is read in any letter case, and may be nested: "ws.url", "edits[].file_path". A nil
// list means the default keys, and an empty one that the tool has none of that kind.
type Params struct {
	// Paths hold a path or a list of paths. Beside a command, they are where it runs. The
	// defaults are path, paths, file_path, filePath, notebook_path, dir_path, workdir,
	// working_dir, cwd, file and filename. So are from, to, source and destination, beside
	// another path or if the tool's name has a word such as "file" or "move".
	Paths []string
	// URLs hold a URL. The default is url.
	URLs []string
	// Command holds a Bash line or a list of words, or with "[]" at its end a list of lines.
	// The defaults are command and cmd. Make it empty if those hold something else, such as SQL.
	Command []string
	// Args holds further words of the command. The default is args.
	Args []string
	// Like names a known tool whose keys and effect this one has, such as "Bash", "Read",
	// "Write", "WebFetch" or "apply_patch". Rules still see the tool's own name.
	Like string
	// Pin lists the arguments whose values "always" remembers. The defaults are owner, repo,
	// org, namespace, cluster, database, bucket, channel, method, sql, statement, script, code,
	// action and skill; the IDs owner_id, ownerId, repo_id, repoId, org_id, orgId, cluster_id,
	// clusterId, database_id, databaseId, channel_id, channelId, project_id, projectId, projectKey,
	// team_id and teamId; repo_path, repoPath, relative_path and cli_command; and also query if it
	// is SQL, and to if it is no path.
	Pin []string
	// Does is the most that a call of the tool does, in place of any effect from Like. The
	// commands and patches in a call are still judged by what they do.
	Does Effect
}

// settings returns the mirror of the options that say how calls are read.
func (opts *PolicyOptions) settings() rule.Settings {
	params := make(map[string]rule.Params, len(opts.Params))
	for pattern, p := range opts.Params {
		params[pattern] = rule.Params(p)
	}
	return rule.Settings{
		Roots: opts.Roots, Project: opts.Project, Home: opts.Home, Protected: opts.Protected, Params: params,
		Env: opts.Env, NoFloor: opts.NoFloor, NoSymlinks: opts.NoSymlinks,
	}
}

// optionsFrom is the reverse of settings.
func optionsFrom(s rule.Settings) *PolicyOptions {
	opts := &PolicyOptions{
		Roots: s.Roots, Project: s.Project, Home: s.Home, Protected: s.Protected,
		NoFloor: s.NoFloor, NoSymlinks: s.NoSymlinks,
	}
	if s.Params != nil {
		opts.Params = make(map[string]Params, len(s.Params))
	}
	for pattern, p := range s.Params {
		opts.Params[pattern] = Params(p)
	}
	return opts
}

// ChildOptions configures [Policy.NewChild], which copies what it needs.
type ChildOptions struct {
	// Agent names the agent in questions, grants and the log.
	Agent string
	// Roots are as in [PolicyOptions]; nil means the parent's. The child measures
	// relative rules and grants from them.
	Roots map[string]string
	// Project is as in [PolicyOptions]; empty means the parent's.
	Project string
	// Env is as in [PolicyOptions]; nil means the parent's.
	Env []string
	// Rules are further denies and asks. An allow is an error.
	Rules []Rule
	// Only holds allows. If it is not nil, an action that none of them covers is
	// denied. It allows nothing by itself.
	Only []Rule
	// OnDecision is as in [PolicyOptions]; nil means the parent's.
	OnDecision func(Outcome)
}

// NewChild returns a Policy for another agent, whose rules are at least as strict as p's.
// It inherits the rules, plan mode, OnAsk, Inbox, Wait, OnDecision and Logger, but not OnGrant,
// and needs no Close. Options may be nil. A bad rule is a [*RuleError].
//
// An ancestor's denies, asks, floor and Only hold twice: measured from the child's roots
// and project, and from the ancestor's own. Grants are measured from the child's alone.
func (p *Policy) NewChild(opts *ChildOptions) (*Policy, error) {
	if opts == nil {
		opts = &ChildOptions{}
	}
	rules, err := compileChildRules(opts.Rules)
	if err != nil {
		return nil, err
	}
	only, err := compileOnly(opts.Only)
	if err != nil {
		return nil, fmt.Errorf("in Only, %w", err)
	}
	static, problem := p.static.NewChild(judge.ChildSettings{Roots: opts.Roots, Project: opts.Project, Env: opts.Env, Rules: rules, Only: only})
	if problem != nil {
		return nil, errors.New(problem.Sentence())
	}
	child := p.childWith(opts.Agent, static)
	if opts.OnDecision != nil {
		child.onDecision = opts.OnDecision
	}
	return child, nil
}

// Child is [Policy.NewChild] for an agent that differs from p only in its name.
func (p *Policy) Child(agent string) *Policy { return p.childWith(agent, p.static.Child()) }

func (p *Policy) childWith(agent string, static *judge.Static) *Policy {
	child := *p
	child.agent, child.static, child.stopListening = agent, static, nil
	return &child
}
