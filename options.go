package grantbook

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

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
	// journal and the policy file.
	Protected []string
	// Params says, by tool pattern, which arguments hold paths, URLs and
	// commands. The most specific pattern wins.
	Params map[string]Params

	// Env is the environment of the agent's shell, as in [os/exec.Cmd]; nil means this
	// process's. Only TMPDIR counts, and the variables that move an agent's own folder,
	// such as CODEX_HOME.
	Env []string

	// NoFloor switches off the danger floor, Protected included.
	NoFloor bool
	// NoSymlinks is for paths that are not on this machine. Without it, symbolic links
	// are followed, which reads the disk on the caller's goroutine.
	NoSymlinks bool

	// OnAsk puts a question to the human, on the goroutine of the call. It must
	// return soon after its context ends, because no other question is asked
	// until it does. With neither OnAsk nor Inbox, a call that would ask is refused.
	OnAsk func(context.Context, Question) (Answer, error)
	// Inbox makes a call that has no OnAsk wait for [Book.Answer].
	Inbox bool
	// OnDecision hears each Decide and Resolve as it ends, on the caller's goroutine.
	OnDecision func(Outcome)
	// OnGrant hears every change to the book after NewPolicy, whoever made it:
	// serially, and never on a caller's goroutine. It must not close the Policy.
	OnGrant func(Event)
	// Logger, if set, gets one record for each Decide and Resolve, without argument bodies.
	Logger *slog.Logger
}

// Params names the arguments of a tool that hold each kind of value. A key may be
// nested: "ws.url", "edits[].file_path". A nil list means the defaults, and an empty
// one that the tool has none.
type Params struct {
	Paths, URLs, Command, Args []string
	// Like names a known tool that this one is read as, such as "Bash".
	Like string
	// Pin lists the arguments whose values "always" remembers.
	Pin []string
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
}

// NewChild returns a Policy for another agent, whose rules are at least as strict as p's.
// It inherits the rules, OnAsk, Inbox, OnDecision and Logger, but not OnGrant, and needs no Close.
// Options may be nil. A bad rule is a [*RuleError].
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
	return p.childWith(opts.Agent, static), nil
}

// Child is [Policy.NewChild] for an agent that differs from p only in its name.
func (p *Policy) Child(agent string) *Policy { return p.childWith(agent, p.static.Child()) }

func (p *Policy) childWith(agent string, static *judge.Static) *Policy {
	child := *p
	child.agent, child.static, child.stopListening = agent, static, nil
	return &child
}
