package judge

import (
	"crypto/sha256"

	"github.com/grantbook/grantbook/internal/match"
	"github.com/grantbook/grantbook/internal/spec"
	"github.com/grantbook/grantbook/internal/suggest"
)

// GroupKey is the same for the calls that share a group in the inbox.
type GroupKey [sha256.Size]byte

// GroupKey returns the key of a call that asks. Calls share a key when their suggestions
// are equal. One that is once-only, or has no suggestion, shares it only with identical
// calls of its project.
func (c *ParsedCall) GroupKey(results []ActionResult) GroupKey {
	kind := "once-only"
	if Strongest(results).Strength != match.Danger {
		if rules := c.Suggest(suggest.Allow, results); len(rules) > 0 {
			return keyOfRules(rules)
		}
		kind = "no suggestion"
	}
	return sha256.Sum256(append(spec.AppendTexts(nil, kind, c.Project, c.Tool), c.Arguments()...))
}

func keyOfRules(rules []spec.Rule) GroupKey {
	text := spec.AppendTexts(make([]byte, 0, 128), "suggestion")
	for i := range rules {
		text = rules[i].AppendIdentity(text)
	}
	return sha256.Sum256(text)
}
