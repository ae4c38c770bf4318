package judge

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/judge/floor"
	"github.com/grantbook/grantbook/internal/judge/match"
)

// ParsedCall is a call as its policy read it, with what the floor and the static
// rules made of each action. It must not be copied.
type ParsedCall struct {
	call.Call
	static  []ActionResult
	policy  *Static
	version uint64    // of the rules that judged it
	expiry  time.Time // when the first of those expires, or zero
}

// Origin says what decided an action.
type Origin uint8

// The origins. Of equally strong results, the one with the last origin is reported.
const (
	FromNothing Origin = iota
	FromGuard          // no allow names a guarded thing
	FromRule
	FromGrant
	FromFloor
	FromMalformed // a rule or a grant reads a key that the call has twice
)

// ActionResult is the decision on one action. The zero value allows, and stands
// for an optional action on which nothing fired.
type ActionResult struct {
	// Rule is the static rule or the grant, if one decided. A deny that only may apply has
	// the Strength Danger, and may stand beside a Reason.
	Rule     *match.Rule
	Reason   *floor.Reason // set if the floor decided, or a guard
	Strength match.Strength
	Origin   Origin
}

var malformedResult = ActionResult{Strength: match.Deny, Origin: FromMalformed}

// Asks reports whether the decision is left to the human.
func (r ActionResult) Asks() bool { return r.Strength.Asks() }

// AsksLike reports whether two results leave the same choice to the human.
func (r ActionResult) AsksLike(other ActionResult) bool { return r.Strength == other.Strength }

// ReadsLike reports whether two results make the same verdict. Their rules may be two
// copies of one, because SetRules compiles each anew.
func (r ActionResult) ReadsLike(other ActionResult) bool {
	if r.Rule != other.Rule && r.Rule != nil && other.Rule != nil && reflect.DeepEqual(r.Rule.Spec, other.Rule.Spec) {
		r.Rule = other.Rule
	}
	return r == other
}

// needsGrants reports whether the grants have a say in a static result.
func (r ActionResult) needsGrants() bool { return r.Asks() || r.Origin == FromNothing }

// withGrant returns what a static result becomes when grant is the strongest
// grant that fires, with the given strength.
func (r ActionResult) withGrant(grant *match.Rule, strength match.Strength) ActionResult {
	byGrant := ActionResult{Rule: grant, Strength: strength, Origin: FromGrant}
	switch {
	case strength == match.Deny:
		return byGrant
	case grant.Strength == match.Allow && r.Strength == match.Ask:
		return byGrant
	case grant.Strength == match.Allow || r.Origin == FromFloor:
		return r
	}
	// An ask grant means "ask me every time", so no allow grant may settle it. Nor may one
	// settle a deny that is in doubt.
	byGrant.Strength = match.Danger
	return byGrant
}

// outranks reports whether r is the one to report for a call that has both results.
func (r ActionResult) outranks(other ActionResult) bool {
	decision := func(s match.Strength) match.Strength {
		if s == match.Danger {
			return match.Ask
		}
		return s
	}
	return cmp.Or(
		cmp.Compare(decision(r.Strength), decision(other.Strength)),
		cmp.Compare(r.Origin, other.Origin),
		cmp.Compare(r.Strength, other.Strength),
	) > 0
}

// CallResult is the decision on a whole call: the result of the action that
// outranks the others. The floor and ask grants outrank plain asks, so a call is
// once-only exactly if its strength is Danger.
type CallResult struct {
	ActionResult
	Action int // the index of that action
}

func (r *CallResult) include(action int, result ActionResult) {
	if action == 0 || result.outranks(r.ActionResult) {
		*r = CallResult{result, action}
	}
}

// Strongest returns the decision on a call whose actions have these results.
func Strongest(results []ActionResult) CallResult {
	var strongest CallResult
	for i, result := range results {
		strongest.include(i, result)
	}
	return strongest
}

// StaticResults returns a copy of each action's result without the grants.
func (c *ParsedCall) StaticResults() []ActionResult { return slices.Clone(c.static) }

// AppendStaticResults appends each action's result without the grants.
func (c *ParsedCall) AppendStaticResults(results []ActionResult) []ActionResult {
	return append(results, c.static...)
}

// StaticResult returns the decision on the call without the grants, and whether
// the grants have a say in any of its actions.
func (c *ParsedCall) StaticResult() (result CallResult, needsGrants bool) {
	return Strongest(c.static), slices.ContainsFunc(c.static, ActionResult.needsGrants)
}

// WithGrants returns the decision on the call once the grants have had their
// say. The index must hold no expired grant. If results is not nil, it receives
// the result of each action.
func (c *ParsedCall) WithGrants(grants *match.Index, results []ActionResult) CallResult {
	var strongest CallResult
	isMalformed := grants.CheckRepeatedKeys(&c.Call) != nil
	for i, result := range c.static {
		if result.needsGrants() && isMalformed {
			result = malformedResult
		} else if result.needsGrants() {
			if grant := grants.Find(c.Of(&c.Actions[i]), &c.Actions[i], time.Time{}); grant != nil {
				result = result.withGrant(grant, grant.StrengthOn(c.Of(&c.Actions[i]), &c.Actions[i]))
			}
		}
		strongest.include(i, result)
		if results != nil {
			results[i] = result
		}
	}
	return strongest
}
