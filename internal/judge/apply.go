package judge

import (
	"slices"
	"time"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/judge/floor"
	"github.com/grantbook/grantbook/internal/judge/match"
)

// applyStatic judges every action by the rules of the call's policy and its ancestors,
// and by the floor. If now is zero, the clock is read when a rule can expire. An error
// says why the call is malformed.
func (c *ParsedCall) applyStatic(now time.Time) error {
	for {
		c.version = c.policy.family.version.Load()
		views, err := c.applyRules(now)
		// If the rules changed meanwhile, the call may have met some old and some new.
		if !c.IsCurrent() {
			continue
		}
		if err == nil {
			c.applyDefaultAndFloor(views)
		}
		return err
	}
}

// applyRules walks from the call's policy up to its first ancestor. Each one's rules
// are measured from the roots and project of the call's own policy. Its denies, asks
// and Only are also measured from its own, and from those of every policy in between.
// It returns the views of those that differ.
func (c *ParsedCall) applyRules(now time.Time) ([]*view, error) {
	clear(c.static)
	c.expiry = time.Time{}
	var views []*view
	for policy, scope := c.policy, c.policy.scope; policy != nil; policy = policy.parent {
		if policy.scope != scope {
			scope = policy.scope
			views = append(views, &view{scope: scope})
		}
		if rules := policy.rules.Load(); rules != nil {
			if err := rules.index.CheckRepeatedKeys(&c.Call); err != nil {
				return nil, err
			}
			c.applyRuleSet(rules, views, rules.timeFor(now))
		}
		if only := policy.only; only != nil {
			if err := only.allows.index.CheckRepeatedKeys(&c.Call); err != nil {
				return nil, err
			}
			c.applyLimit(only, views, only.allows.timeFor(now))
		}
		if policy.isPlanning.Load() {
			c.applyPlanMode()
		}
	}
	return views, nil
}

// timeFor returns the time to judge by. It reads the clock only if it has to.
func (set *RuleSet) timeFor(now time.Time) time.Time {
	if set.anyExpires && now.IsZero() {
		return time.Now()
	}
	return now
}

// A view shows a call's paths, which stay what they are, to the rules of an ancestor
// that has other roots or another project.
type view struct {
	scope *call.Scope
	// seen is the view of last. The actions of a call come together, so one is enough.
	last, seen *call.Call
}

func (v *view) of(c *call.Call) *call.Call {
	if v.last != c {
		v.last, v.seen = c, v.scope.View(c)
	}
	return v.seen
}

func (c *ParsedCall) applyRuleSet(rules *RuleSet, views []*view, now time.Time) {
	for i := range c.Actions {
		a := &c.Actions[i]
		c.include(i, c.Of(a), rules.index.Find(c.Of(a), a, now))
		for _, v := range views {
			seen := v.of(c.Of(a))
			c.include(i, seen, rules.index.FindRestriction(seen, a, now))
		}
	}
}

func (c *ParsedCall) applyLimit(only *limit, views []*view, now time.Time) {
	for i := range c.Actions {
		a := &c.Actions[i]
		if a.Optional || a.Guard != nil {
			continue
		}
		mustBeCoveredIn := func(seen *call.Call) {
			if allow := only.allows.index.Find(seen, a, now); allow != nil {
				c.dependOn(allow)
			} else {
				c.include(i, seen, only.refusal)
			}
		}
		mustBeCoveredIn(c.Of(a))
		for _, v := range views {
			mustBeCoveredIn(v.of(c.Of(a)))
		}
	}
}

// include lets a rule that fires decide an action, if it is the strongest so far. The
// rule may be nil.
func (c *ParsedCall) include(action int, seen *call.Call, r *match.Rule) {
	if r == nil {
		return
	}
	result, strength := &c.static[action], r.StrengthOn(seen, &c.Actions[action])
	if result.Rule == nil || strength > result.Strength {
		*result = ActionResult{Rule: r, Strength: strength, Origin: FromRule}
		c.dependOn(r)
	}
}

// dependOn notes that the call must be judged again when a rule expires.
func (c *ParsedCall) dependOn(r *match.Rule) {
	if expires := r.Spec.Expires; !expires.IsZero() && (c.expiry.IsZero() || expires.Before(c.expiry)) {
		c.expiry = expires
	}
}

func (c *ParsedCall) applyDefaultAndFloor(views []*view) {
	for i := range c.Actions {
		a, result := &c.Actions[i], &c.static[i]
		switch {
		case result.Rule == nil && a.Guard != nil:
			*result = ActionResult{Reason: a.Guard.Reason, Strength: match.Ask, Origin: FromGuard}
		case result.Rule == nil && !a.Optional:
			result.Strength = match.Ask
		}
		if !c.HasFloor {
			continue
		}
		denyInDoubt := result.Rule
		if denyInDoubt != nil && denyInDoubt.Strength != match.Deny {
			denyInDoubt = nil
		}
		switch found := c.checkFloor(a, views); {
		case found.Denies:
			*result = ActionResult{Reason: found.Reason, Strength: match.Deny, Origin: FromFloor}
		case found.Reason == nil, result.Strength == match.Deny, found.InDoubt && denyInDoubt != nil:
		default:
			*result = ActionResult{Rule: denyInDoubt, Reason: found.Reason, Strength: match.Danger, Origin: FromFloor}
		}
	}
}

// checkFloor checks an action against the root and home by their real names, and by those
// that the policy was given, since a command may use either. The floor guards the roots of
// ancestors too, whose protected paths the child has already.
func (c *ParsedCall) checkFloor(a *call.Action, views []*view) floor.Finding {
	own := c.Of(a)
	worst := floor.Check(own, a, c.policy.protected)
	checkAlso := func(seen *call.Call, protected []paths.Dir) {
		if seen.Frame == own.Frame {
			return
		}
		if found := floor.Check(seen, a, protected); worst.Reason == nil || found.Denies && !worst.Denies {
			worst = found
		}
	}
	checkAlso(own.AsGiven(), c.policy.protected)
	for _, v := range views {
		checkAlso(v.of(own), nil)
		checkAlso(v.of(own).AsGiven(), nil)
	}
	return worst
}

// IsCurrent reports whether the static rules are still those that judged the call.
func (c *ParsedCall) IsCurrent() bool { return c.version == c.policy.family.version.Load() }

// IsUnder reports whether the call's policy is s or one of its descendants.
func (c *ParsedCall) IsUnder(s *Static) bool {
	for policy := c.policy; policy != nil; policy = policy.parent {
		if policy == s {
			return true
		}
	}
	return false
}

// StaticExpiry returns when the first of the static rules that the call's results
// depend on expires. It is zero if none of them does.
func (c *ParsedCall) StaticExpiry() time.Time { return c.expiry }

// Refresh judges the call again if its static rules have been replaced, or if one has
// expired by now. It reports whether an action's result has changed.
func (c *ParsedCall) Refresh(now time.Time) (changed bool) {
	if c.IsCurrent() && (c.expiry.IsZero() || now.Before(c.expiry)) {
		return false
	}
	before := c.StaticResults()
	if c.applyStatic(now) != nil {
		for i := range c.static {
			c.static[i] = malformedResult
		}
	}
	return !slices.EqualFunc(before, c.static, ActionResult.ReadsLike)
}
