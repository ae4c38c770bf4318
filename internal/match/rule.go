// Package match says whether a rule fires on an action, and finds the
// strongest that does among many without trying them all.
package match

import (
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/hosts"
	"github.com/grantbook/grantbook/internal/paths"
	"github.com/grantbook/grantbook/internal/shell"
)

// Strength orders rules: of those that fire, the strongest wins.
type Strength uint8

// The strengths, weakest first. A rule stronger than Allow is a guard: it
// reads calls generously, and also fires on what it cannot read.
const (
	Allow Strength = iota
	Ask
	Danger // an ask that no allow grant settles
	Deny
)

// Name is a name, or a prefix of names.
type Name struct {
	Text   string
	Prefix bool
}

// ParseName reads a name that may end in "*".
func ParseName(pattern string) Name {
	text, prefix := strings.CutSuffix(pattern, "*")
	return Name{text, prefix}
}

// Matches reports whether n covers name.
func (n Name) Matches(name string) bool {
	return name == n.Text || n.Prefix && strings.HasPrefix(name, n.Text)
}

// Command narrows a rule to a program and its arguments.
type Command struct {
	Program            Name   // as written
	Base               string // as a guard compares it
	Args, ArgsAny, Env []string
}

// Rule is a valid rule, ready for matching. It never changes.
type Rule struct {
	Strength Strength
	Exact    bool
	Tool     Name
	Under    paths.Dir
	Host     hosts.Pattern
	Command  *Command
	Expires  time.Time
}

// Answer is what a narrower says of an action.
type Answer uint8

// The answers, in the order that makes min their "and".
const (
	No Answer = iota
	Unreadable
	Yes
)

func answer(yes bool) Answer {
	if yes {
		return Yes
	}
	return No
}

// Expired reports whether the rule's time is up.
func (r *Rule) Expired(now time.Time) bool { return !r.Expires.IsZero() && !now.Before(r.Expires) }

// Blanket reports whether the rule fires on every call of its tools.
func (r *Rule) Blanket() bool { return !r.Exact && !r.narrowed() }

func (r *Rule) narrowed() bool {
	return r.Command != nil || r.Host.Host != "" || r.Under.Anchor != paths.NoDir
}

// Fires reports whether the rule decides an action, expiry apart.
func (r *Rule) Fires(c *call.Call, a *call.Action) bool {
	switch {
	case !r.Tool.Matches(c.Tool):
		return false
	case r.Exact && r.Command == nil:
		return a.Shell == nil && len(a.Paths) == 0 && len(c.URLs) == 0
	case r.Strength == Allow:
		return r.allows(c, a)
	case a.Optional && r.Command == nil && r.Under.Anchor == paths.NoDir:
		return false
	}
	return r.guardsCommand(c, a) != No && r.guardsHost(c) != No && r.guardsDir(c, a) != No
}

func (r *Rule) allows(c *call.Call, a *call.Action) bool {
	if r.Command != nil && !r.allowsCommand(a.Shell) {
		return false
	}
	if r.Host.Host != "" {
		for _, u := range c.URLs {
			if !r.Host.Matches(u.Host) {
				return false
			}
		}
		if len(c.URLs) == 0 {
			return false
		}
	}
	if r.Under.Anchor == paths.NoDir {
		return true
	}
	for i := range a.Paths {
		if !r.Under.Holds(&a.Paths[i], c.Frame) {
			return false
		}
	}
	// A directory alone never allows a command, which can touch any file.
	return len(a.Paths) > 0 && (r.Command != nil || !a.IsCommand())
}

func (r *Rule) allowsCommand(cmd *shell.Command) bool {
	want := r.Command
	if cmd == nil || cmd.Kind != shell.Run && cmd.Kind != shell.Wrapper {
		return false
	}
	spelled := !want.Program.Prefix && want.Program.Text == cmd.Words[0].Text
	if !spelled && (cmd.Bare == "" || !want.Program.Matches(cmd.Bare)) {
		return false
	}
	for _, assignment := range cmd.Line.Env {
		if !slices.Contains(want.Env, assignment) {
			return false
		}
	}
	return shell.Begins(cmd.Args(), want.Args, r.Exact) && (len(want.ArgsAny) == 0 || shell.Has(cmd.Args(), want.ArgsAny))
}

// lacking is a guard's answer about an argument that the call does not have.
func lacking(c *call.Call, kind call.Kinds, anyTool bool) Answer {
	if c.Takes&kind == 0 || anyTool {
		return No
	}
	return Unreadable
}

func (r *Rule) anyTool() bool { return r.Tool == Name{Prefix: true} }

func (r *Rule) guardsCommand(c *call.Call, a *call.Action) Answer {
	want, cmd := r.Command, a.Shell
	switch {
	case want == nil:
		return Yes
	case cmd == nil:
		return lacking(c, call.Commands, r.anyTool())
	case cmd.Kind == shell.Unreadable:
		return Unreadable
	case cmd.Kind == shell.Redirect || cmd.Kind == shell.Mention, !(Name{want.Base, want.Program.Prefix}).Matches(cmd.Name):
		return No
	}
	holds := func(args []shell.Word) bool {
		return shell.MayBegin(args, want.Args, r.Exact) && (len(want.ArgsAny) == 0 || shell.MayHave(args, want.ArgsAny))
	}
	switch {
	case !holds(cmd.Args()):
		return No
	case holds(shell.Known(cmd.Args())):
		return Yes
	}
	return Unreadable
}

func (r *Rule) guardsHost(c *call.Call) Answer {
	if r.Host.Host == "" {
		return Yes
	}
	if len(c.URLs) == 0 {
		return lacking(c, call.URLs, r.anyTool())
	}
	result := No
	for _, u := range c.URLs {
		if result = max(result, answer(r.Host.Matches(u.Host))); u.Host == "" {
			result = max(result, Unreadable)
		}
	}
	return result
}

func (r *Rule) guardsDir(c *call.Call, a *call.Action) Answer {
	if r.Under.Anchor == paths.NoDir {
		return Yes
	}
	list, named := guarded(a, r.Command != nil)
	if len(list) == 0 && !named {
		return lacking(c, call.Paths, r.anyTool())
	}
	result := No
	if named && a.Shell.Line.Crowded && a.Shell.Kind != shell.Wrapper {
		result = Unreadable
	}
	for i := range list {
		switch p := &list[i]; {
		case r.Under.Reaches(p, c.Frame):
			return Yes
		case p.Kind == paths.Unreadable, !named && !r.Under.Comparable(p, c.Frame):
			result = Unreadable
		}
	}
	return result
}

// guarded returns the paths that a guard's directory is compared with, and
// whether they are only what a command names.
func guarded(a *call.Action, withCommand bool) (list []paths.Path, named bool) {
	if a.IsCommand() && !withCommand {
		return a.Shell.Names(), true
	}
	return a.Paths, false
}
