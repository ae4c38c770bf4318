package judge

import (
	"slices"
	"time"

	"github.com/grantbook/grantbook/internal/judge/match"
)

// IsSettledBy reports whether further grants would decide a call that has these results and
// asks. Unlike WithGrants, it reads nothing that the actor changes.
func (c *ParsedCall) IsSettledBy(grants *match.Index, results []ActionResult) bool {
	results = slices.Clone(results)
	for i, result := range results {
		a := &c.Actions[i]
		grant := grants.Find(c.Of(a), a, time.Time{})
		// A static allow beats a grant, but the allow of another grant does not.
		if grant != nil && (result.needsGrants() || result.Origin == FromGrant) {
			results[i] = result.withGrant(grant, grant.StrengthOn(c.Of(a), a))
		}
	}
	return !Strongest(results).Asks()
}
