// Package judge is the static side of a policy. It reads a call into actions,
// and judges each by the floor and the static rules. The result carries all that
// the actor needs to finish the job with the grants, now or after a wait.
//
// Nothing here blocks or has a goroutine. The disk is read only to resolve
// symbolic links, and only by New and Static.Parse.
package judge

import (
	"slices"
	"time"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/floor"
	"github.com/grantbook/grantbook/internal/match"
	"github.com/grantbook/grantbook/internal/paths"
	"github.com/grantbook/grantbook/internal/spec"
)

// Static is what a policy judges by before it turns to the book. It never
// changes, so a policy and its children share it.
type Static struct {
	scope     *call.Scope
	hasFloor  bool
	protected []paths.Dir
	symlinks  bool

	rules         match.Index
	blanketDenies []*match.Rule
	anyExpires    bool
}

// New validates a policy's settings, and returns its static side. It takes
// ownership of the rules.
func New(settings spec.Settings, rules []*match.Rule) (*Static, *spec.Problem) {
	s := &Static{hasFloor: !settings.NoFloor, symlinks: settings.ResolveSymlinks}
	if problem := s.configure(settings); problem != nil {
		return nil, problem
	}
	for _, r := range rules {
		s.rules.Add(r)
		if !r.Spec.Expires.IsZero() {
			s.anyExpires = true
		}
		if r.Strength == match.Deny && r.Spec.IsBlanket(settings.Project) {
			s.blanketDenies = append(s.blanketDenies, r)
		}
	}
	return s, nil
}

// Parse reads a call into c, and judges each action by the floor and the static
// rules. An error says why the call is malformed.
func (s *Static) Parse(c *ParsedCall, tool string, arguments []byte) error {
	if err := s.scope.Read(&c.Call, tool, arguments); err != nil {
		return err
	}
	if err := s.rules.CheckRepeatedKeys(&c.Call); err != nil {
		return err
	}
	var now time.Time
	if s.anyExpires {
		now = time.Now()
	}
	c.policy = s
	c.static = slices.Grow(c.firstStatic[:0], len(c.Actions))
	for i := range c.Actions {
		c.static = append(c.static, s.judgeAction(&c.Call, i, now))
	}
	return nil
}

func (s *Static) judgeAction(outer *call.Call, i int, now time.Time) ActionResult {
	a := &outer.Actions[i]
	c := outer.Of(a)
	var result ActionResult
	if r := s.rules.Find(c, a, now); r != nil {
		result = ActionResult{Rule: r, Strength: r.Strength, Origin: FromRule}
	} else if !a.Optional {
		result.Strength = match.Ask
	}
	if !s.hasFloor {
		return result
	}
	row := floor.Check(c, a, s.protected)
	switch {
	case row != nil && row.Deny:
		return ActionResult{Row: row, Strength: match.Deny, Origin: FromFloor}
	case row != nil && result.Strength != match.Deny:
		return ActionResult{Row: row, Strength: match.Danger, Origin: FromFloor}
	}
	return result
}

// ResolvesSymlinks reports whether parsing a call reads the disk, and so may give
// another result later.
func (s *Static) ResolvesSymlinks() bool { return s.symlinks }

// LinksUnchanged reports whether a call's paths still lead where they did when it
// was parsed.
func (s *Static) LinksUnchanged(before *ParsedCall, arguments []byte) bool {
	var again call.Call
	return s.scope.Read(&again, before.Tool, arguments) == nil && again.Same(&before.Call)
}

// StaticExpiry returns when the first of the static rules that decided the call's
// actions expires. It is zero if none of them does.
func (c *ParsedCall) StaticExpiry() time.Time {
	var first time.Time
	for _, result := range c.static {
		if result.Rule == nil {
			continue
		}
		if expires := result.Rule.Spec.Expires; !expires.IsZero() && (first.IsZero() || expires.Before(first)) {
			first = expires
		}
	}
	return first
}

// ExpireStaticRules judges again each action that was decided by a static rule that
// has expired by now.
func (c *ParsedCall) ExpireStaticRules(now time.Time) {
	for i, result := range c.static {
		if result.Rule != nil && result.Rule.Expired(now) {
			c.static[i] = c.policy.judgeAction(&c.Call, i, now)
		}
	}
}

// Forbids reports whether a static rule denies every call of a tool.
func (s *Static) Forbids(tool string, now time.Time) bool {
	return slices.ContainsFunc(s.blanketDenies, func(r *match.Rule) bool { return r.CoversTool(tool) && !r.Expired(now) })
}
