package suggest

import (
	"maps"
	"slices"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/rule"
)

// holdsSecret reports whether a rule for an action would store a secret. Such a rule is not
// suggested, and neither is the same rule without that word, which would cover more than the human saw.
func (s suggester) holdsSecret(r rule.Rule, a *call.Action) bool {
	masked := r.Masked()
	if !slices.Equal(r.Args, masked.Args) || !slices.Equal(r.Env, masked.Env) || !maps.Equal(r.Where, masked.Where) ||
		r.Command != masked.Command || r.Under != masked.Under || r.Name != masked.Name {
		return true
	}
	if len(r.Args) == 0 || a.Shell == nil {
		return false
	}
	// The rule may have a secret without the words that tell it.
	for i, word := range s.secrets().MaskWords(a.Shell) {
		if whole := a.Shell.Words[i].Text; word != whole && slices.Contains(r.Args, whole) {
			return true
		}
	}
	return false
}
