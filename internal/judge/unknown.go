package judge

import (
	"time"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/safe"
)

// unknownToolHint says so if an action was left to the human, or denied by an Only or plan
// mode, only because nothing describes its tool. decidedBy is the rule that decided, or nil.
func (c *ParsedCall) unknownToolHint(a *call.Action, decidedBy *match.Rule) string {
	const remedy = ", because the tool is unknown; the human can describe it in the policy's Params, with Like or Does"
	if c.Of(a).Known {
		return ""
	}
	if decidedBy == planRefusal && asDescribed(a).Effect == catalog.Reads {
		return "the call does not count as a read" + remedy
	}
	for policy := c.policy; policy != nil; policy = policy.parent {
		var allows *RuleSet
		if decidedBy == nil {
			allows = policy.rules.Load()
		} else if policy.only != nil && decidedBy == policy.only.refusal {
			allows = policy.only.allows
		}
		if missed := allows.missedAllow(c.Of(a), a); missed != nil {
			return `the rule "` + safe.Clip(missed.Spec.Masked().String()) + `" does not cover the call` + remedy
		}
	}
	return ""
}

// missedAllow returns an allow that would fire if the call's tool were described, and
// does not now. The set may be nil.
func (set *RuleSet) missedAllow(c *call.Call, a *call.Action) *match.Rule {
	if set == nil || !set.allowsByEffect {
		return nil
	}
	found := set.index.Find(c.AsKnown(), asDescribed(a), set.timeFor(time.Time{}))
	if found == nil || found.Strength != match.Allow || found.Fires(c, a) {
		return nil
	}
	return found
}

// asDescribed returns an action of an unknown tool with the least effect that a description
// could give it. A command has its own effect, and so has a tool that is found behind a prefix.
func asDescribed(a *call.Action) *call.Action {
	if a.Shell != nil || a.Effect != catalog.Runs {
		return a
	}
	described := *a
	described.Effect = catalog.Reads
	return &described
}
