package match

import (
	"slices"

	"github.com/grantbook/grantbook/internal/call"
)

// MayAllow reports whether an allow may fire on some call of a tool.
func (r *Rule) MayAllow(tool call.Profile) bool {
	coversEffect := tool.LeastEffect <= r.does && (tool.Known || !r.forEveryTool())
	return r.CoversTool(tool.Tool) && (r.does == 0 || coversEffect)
}

// DeniesEveryCall reports whether the rule denies every call of a tool in one of the projects.
func (r *Rule) DeniesEveryCall(tool call.Profile, projects []string) bool {
	otherwise := r.Spec
	otherwise.Does = ""
	return r.Strength == Deny && r.CoversTool(tool.Tool) && tool.LeastEffect >= r.does && slices.ContainsFunc(projects, otherwise.IsBlanket)
}
