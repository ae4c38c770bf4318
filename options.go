package grantbook

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"os"
	"os/user"
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/floor"
	"github.com/grantbook/grantbook/internal/match"
	"github.com/grantbook/grantbook/internal/paths"
)

// PolicyOptions configures [NewPolicy], which copies what it needs.
type PolicyOptions struct {
	// Agent names the agent in questions, grants and the log.
	Agent string
	// Rules are the static rules. Grants have a say only where these would ask.
	Rules []Rule

	// Roots gives the directory that relative paths are measured from, by the
	// longest key that is a prefix of the tool's name; "" is for every tool.
	// Without a root, a relative path cannot be compared with an absolute one.
	Roots map[string]string
	// Home is what "~" means. The default is this user's home directory.
	Home string
	// Protected lists paths that the floor denies to every call, such as the
	// journal and the policy file.
	Protected []string
	// Params says, by tool pattern, which arguments hold paths, URLs and
	// commands. The most specific pattern wins.
	Params map[string]Params

	// NoFloor switches off the danger floor, Protected included.
	NoFloor bool
	// ResolveSymlinks judges a path that leads elsewhere on this machine both
	// ways. It reads the disk, on the caller's goroutine.
	ResolveSymlinks bool

	// OnAsk puts a question to the human, on the goroutine of the call. It must
	// return soon after its context ends, because no other question is asked
	// until it does. If it is nil, every call that would ask is refused.
	OnAsk func(context.Context, Question) (Answer, error)
	// OnGrant hears every change to the book after NewPolicy, whoever made it:
	// serially, on a goroutine of its own. It must not close the Policy.
	OnGrant func(Event)
	// Logger, if set, gets one record for each Decide, without argument bodies.
	Logger *slog.Logger
}

// Params names the top-level arguments of a tool that hold each kind of value.
// A nil list means the defaults, and an empty one that the tool has none.
type Params struct {
	Paths, URLs, Command, Args []string
}

// terms is what a policy judges by before it turns to the book. It never
// changes, so a Policy and its children share it.
type terms struct {
	scope     *call.Scope
	protected []paths.Dir
	rules     match.Index[*entry]
	blankets  []*entry // the denies that have no narrower
	floor     bool
	timed     bool // a rule expires
	symlinks  bool
}

func newTerms(opts *PolicyOptions) (*terms, error) {
	t, problem := opts.surroundings()
	if problem != nil {
		return nil, errors.New(problem.sentence())
	}
	for i, r := range opts.Rules {
		e, problem := newEntry(Grant{Rule: r})
		if problem != nil {
			problem.Index = i
			return nil, problem
		}
		t.rules.Add(&e.Item)
		t.timed = t.timed || !e.Expires.IsZero()
		if e.Strength == match.Deny && e.Blanket() {
			t.blankets = append(t.blankets, e)
		}
	}
	return t, nil
}

func bareTerms() *terms { return &terms{scope: call.NewScope(nil, defaultHome(), nil, false)} }

func defaultHome() paths.Path {
	dir, err := os.UserHomeDir()
	if err != nil {
		if u, err := user.Current(); err == nil {
			dir = u.HomeDir
		}
	}
	return new(paths.Frame).Read([]byte(dir))
}

// surroundings validates every option but the rules.
func (opts *PolicyOptions) surroundings() (*terms, *RuleError) {
	frame := paths.Frame{Home: defaultHome()}
	var problem *RuleError
	if opts.Home != "" {
		if frame.Home, problem = absolute("home", opts.Home, &frame); problem != nil {
			return nil, problem
		}
	}
	roots := map[string]paths.Path{}
	for _, prefix := range slices.Sorted(maps.Keys(opts.Roots)) {
		if strings.Contains(prefix, "*") {
			return nil, invalid("roots", prefix, `has a "*"; write the start of the tools' names alone, or "" for every tool`)
		}
		if roots[prefix], problem = absolute("roots", opts.Roots[prefix], &frame); problem != nil {
			return nil, problem
		}
	}
	params := map[string]call.Params{}
	for _, pattern := range slices.Sorted(maps.Keys(opts.Params)) {
		if hint := toolHint(pattern); hint != "" {
			return nil, invalid("params", pattern, hint)
		}
		params[pattern] = call.Params(opts.Params[pattern])
	}
	t := &terms{
		scope: call.NewScope(roots, frame.Home, params, opts.ResolveSymlinks),
		floor: !opts.NoFloor, symlinks: opts.ResolveSymlinks,
	}
	for _, text := range opts.Protected {
		dir, err := paths.ParseDir(text)
		if text == "" {
			err = errors.New("has an empty path; remove it")
		}
		if err != nil {
			return nil, invalid("protected", text, err.Error())
		}
		t.protected = append(t.protected, dir)
	}
	if opts.ResolveSymlinks {
		t.protected = append(t.protected, paths.RealDirs(t.protected, &frame)...)
	}
	return t, nil
}

func absolute(field, text string, frame *paths.Frame) (paths.Path, *RuleError) {
	p := frame.Read([]byte(text))
	switch {
	case p.Kind != paths.Unreadable:
		return p, nil
	case p.Fault == paths.LostDir:
		return p, invalid(field, text, `is not absolute; write the whole path, or start it with "~/"`)
	}
	return p, invalid(field, text, "cannot be read; "+p.Fault.Advice())
}

// examine reads a call into q, and judges each action by the floor and the
// static rules. An error says why the call is malformed.
func (t *terms) examine(q *inquiry, c *Call) error {
	if err := t.scope.Read(&q.call, c.Tool, c.Arguments); err != nil {
		return err
	}
	var now time.Time
	if t.timed {
		now = time.Now()
	}
	q.static = slices.Grow(q.room[:0], len(q.call.Actions))
	for i := range q.call.Actions {
		a := &q.call.Actions[i]
		var f finding
		if it := t.rules.Find(&q.call, a, now); it != nil {
			f = finding{entry: it.Value, strength: it.Strength, origin: fromRule}
		} else if !a.Optional {
			f.strength = match.Ask
		}
		if t.floor {
			switch row := floor.Check(&q.call, a, t.protected); {
			case row == nil:
			case row.Deny:
				f = finding{row: row, strength: match.Deny, origin: fromFloor}
			case f.strength != match.Deny:
				f = finding{row: row, strength: match.Danger, origin: fromFloor}
			}
		}
		q.static = append(q.static, f)
	}
	return nil
}

// stillHold reports whether examining a call again gives what it did before. While a
// call waits, a static rule may expire or a symbolic link may change.
func (t *terms) stillHold(w *waiter) bool {
	var fresh inquiry
	return t.examine(&fresh, &w.call) == nil && slices.Equal(fresh.static, w.static) && fresh.call.Same(&w.inquiry.call)
}
