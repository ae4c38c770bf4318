package judge

import (
	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/rule"
)

// planRefusal is the rule that a verdict names for an action that plan mode denies.
var planRefusal = &match.Rule{
	Spec:     rule.Grant{Rule: rule.Rule{Tool: "*", Decision: rule.Deny, Does: rule.Edit, Note: "plan mode is on, so only reading is allowed"}},
	Strength: match.Deny,
}

// SetPlanMode switches the policy's own plan mode, which holds for its descendants too.
func (s *Static) SetPlanMode(on bool) {
	s.isPlanning.Store(on)
	s.family.version.Add(1)
}

// applyPlanMode denies each action that needs an allow and is not known to only read.
func (c *ParsedCall) applyPlanMode() {
	for i := range c.Actions {
		a := &c.Actions[i]
		if !a.Optional && a.Guard == nil && !onlyReads(c.Of(a), a) {
			c.include(i, c.Of(a), planRefusal)
		}
	}
}

// onlyReads reports whether an action surely changes nothing. An unknown tool may do
// anything with its "command", so there even "ls" is no read.
func onlyReads(c *call.Call, a *call.Action) bool {
	return a.Effect == catalog.Reads && (c.Known || a.Shell == nil)
}

// mayOnlyRead reports whether onlyReads holds for some call of a tool.
func mayOnlyRead(tool call.Profile) bool {
	return tool.LeastEffect == catalog.Reads && (tool.Known || !tool.IsShell)
}
