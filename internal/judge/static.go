// Package judge is the static side of a policy. It reads a call into actions,
// and judges each by the floor and the static rules. The result carries all that
// the actor needs to finish the job with the grants, now or after a wait.
//
// Nothing here blocks or has a goroutine. The disk is read only to resolve
// symbolic links, and never on the actor's goroutine.
package judge

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/rule"
)

// Static is what a policy judges by before it turns to the book. A child holds only
// what it adds to its parent, so it costs the same however many rules that has.
// Only the rules and plan mode ever change.
type Static struct {
	family *family
	parent *Static // nil unless this is a child
	// scope and protected are shared with the parent, unless the child has roots or a
	// project of its own.
	scope     *call.Scope
	protected []paths.Dir

	rules      atomic.Pointer[RuleSet] // nil if it has none
	only       *limit                  // nil if it has none
	isPlanning atomic.Bool
}

// A family is what a policy has in common with all its descendants.
type family struct {
	// version counts the calls of SetRules and SetPlanMode, so that a call can tell whether
	// the rules have changed since it was judged.
	version  atomic.Uint64
	symlinks bool
	home     paths.Path
	// floorDirs and grantDirs hold the directories of the floor and of the book's denies and asks.
	floorDirs paths.Watchlist
	grantDirs *paths.Watchlist // may be nil
}

// RuleSet is a list of static rules, ready for judging. It never changes.
type RuleSet struct {
	index      match.Index
	list       []*match.Rule
	anyExpires bool
	// allowsByEffect says that one of the allows has "does".
	allowsByEffect bool
	dirs           paths.Watchlist
}

// NewRuleSet takes ownership of the rules. It returns nil if there are none.
func NewRuleSet(rules []*match.Rule) *RuleSet {
	if len(rules) == 0 {
		return nil
	}
	set := &RuleSet{list: rules}
	Watch(&set.dirs, rules)
	for _, r := range rules {
		set.index.Add(r)
		if !r.Spec.Expires.IsZero() {
			set.anyExpires = true
		}
		if r.Strength == match.Allow && r.Spec.Does != "" {
			set.allowsByEffect = true
		}
	}
	return set
}

// New validates a policy's settings, and returns its static side. It takes
// ownership of the rules. grantDirs is what the book passes to Watch, or nil.
func New(settings rule.Settings, rules []*match.Rule, grantDirs *paths.Watchlist) (*Static, *rule.Problem) {
	s := &Static{family: &family{grantDirs: grantDirs, symlinks: !settings.NoSymlinks}}
	if problem := s.configure(settings); problem != nil {
		return nil, problem
	}
	s.rules.Store(NewRuleSet(rules))
	return s, nil
}

// SetRules replaces the policy's own rules. Those of a child must not allow.
func (s *Static) SetRules(rules *RuleSet) {
	s.rules.Store(rules)
	s.family.version.Add(1)
}

// Parse reads a call into c, and judges each action by the floor and the static
// rules. An error says why the call is malformed.
func (s *Static) Parse(c *ParsedCall, tool string, arguments []byte, dir string) error {
	if err := s.scope.Read(&c.Call, tool, arguments, dir, s); err != nil {
		return err
	}
	c.policy = s
	c.static = slices.Grow(c.static[:0], len(c.Actions))[:len(c.Actions)]
	return c.applyStatic(time.Time{})
}

// Describe says what a call is about, even if it is malformed.
func (s *Static) Describe(tool string, arguments []byte) call.Description {
	return s.scope.Describe(tool, arguments)
}

// Describe says what the call is about.
func (c *ParsedCall) Describe() call.Description { return c.policy.Describe(c.Tool, c.Arguments()) }

// ResolvesSymlinks reports whether parsing a call reads the disk, and so may give
// another result later.
func (s *Static) ResolvesSymlinks() bool { return s.family.symlinks }

// LinksUnchanged reports whether a call's paths still lead where they did when it
// was parsed.
func (s *Static) LinksUnchanged(before *ParsedCall) bool {
	var again call.Call
	return s.scope.Read(&again, before.Tool, before.Arguments(), before.Dir, s) == nil && again.Same(&before.Call)
}

// Project returns the policy's project.
func (s *Static) Project() string { return s.scope.Project() }

// Forbids reports whether the static rules, an Only or plan mode deny every call of a tool.
func (s *Static) Forbids(name string, now time.Time) bool {
	tool := s.scope.Profile(name)
	var projects []string
	deniesEveryCall := func(r *match.Rule) bool { return r.DeniesEveryCall(tool, projects) && !r.Expired(now) }
	for policy := s; policy != nil; policy = policy.parent {
		projects = append(projects, policy.Project())
		if rules := policy.rules.Load(); rules != nil && slices.ContainsFunc(rules.list, deniesEveryCall) {
			return true
		}
		if policy.only != nil && !policy.only.mayCover(tool, now) {
			return true
		}
		if policy.isPlanning.Load() && !mayOnlyRead(tool) {
			return true
		}
	}
	return false
}
