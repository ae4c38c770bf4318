package judge

import (
	"crypto/sha256"

	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/judge/suggest"
	"github.com/grantbook/grantbook/internal/rule"
)

// GroupKey is the same for the calls that share a group in the inbox.
type GroupKey [sha256.Size]byte

// Grouping says where a call that asks belongs in the inbox.
type Grouping struct {
	Key GroupKey
	// SuggestedRule is the call's suggestion, if the call has one action and the suggestion
	// is one rule that has been seen to fire on it. Otherwise it is nil.
	SuggestedRule *match.Rule
}

// Group returns the grouping of a call that asks. Calls share a key when their suggestions
// are equal. One that is once-only, or has no suggestion, shares it only with identical
// calls of its project.
func (c *ParsedCall) Group(results []ActionResult) Grouping {
	kind := "once-only"
	if Strongest(results).Strength != match.Danger {
		if rules := c.suggest(suggest.Allow, results); len(rules) > 0 {
			grouping, first := Grouping{Key: KeyOf(rules)}, &c.Actions[0]
			if len(results) == 1 && len(rules) == 1 && rules[0].Fires(c.Of(first), first) {
				grouping.SuggestedRule = rules[0]
			}
			return grouping
		}
		kind = "no suggestion"
	}
	return Grouping{Key: sha256.Sum256(append(rule.AppendTexts(nil, kind, c.Project, c.Tool, c.Dir), c.Arguments()...))}
}

// KeyOf returns the key of the calls that have the rules as their suggestion. It makes no
// difference when the rules expire.
func KeyOf(rules []*match.Rule) GroupKey {
	text := rule.AppendTexts(make([]byte, 0, 128), "suggestion")
	for _, r := range rules {
		text = r.Spec.AppendIdentity(text)
	}
	return sha256.Sum256(text)
}
