package call

import (
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/rule"
)

// Profile is what holds for every call of a tool, whatever its arguments.
type Profile struct {
	Tool string
	// Known is as in Call.
	Known bool
	// IsShell says that a call may do nothing but run its commands.
	IsShell bool
	// LeastEffect is the effect of the tool's most harmless call.
	LeastEffect catalog.Effect
}

// Profile returns the profile of a tool.
func (s *Scope) Profile(tool string) Profile {
	keys, known := s.keysFor(tool)
	p := Profile{Tool: tool, Known: known, IsShell: keys.isShell && keys.takes&Commands != 0, LeastEffect: keys.effect}
	switch {
	case p.IsShell || keys.tool.ReadingVerb != "":
		p.LeastEffect = catalog.Reads
	case keys.tool.IsPatch:
		p.LeastEffect = min(p.LeastEffect, catalog.Edits)
	}
	return p
}

// AsKnown returns the call as rules would see it if its tool were known.
func (c *Call) AsKnown() *Call {
	seen := c.seenFrom(c.Frame, c.givenFrame, c.Project)
	seen.Known, seen.IsView = true, c.IsView
	return seen
}

// EffectOf returns the effect that a "does" names, or 0 if it names none.
func EffectOf(does rule.Effect) catalog.Effect {
	switch does {
	case rule.Read:
		return catalog.Reads
	case rule.Edit:
		return catalog.Edits
	case rule.Run:
		return catalog.Runs
	}
	return 0
}
