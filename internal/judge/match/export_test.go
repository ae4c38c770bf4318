package match

import "github.com/grantbook/grantbook/internal/call"

// FiresOnEntries is Fires where one entry stands for the list under each of some keys.
func (r *Rule) FiresOnEntries(c *call.Call, a *call.Action, entries map[string]int) bool {
	var chosen choices
	for key, entry := range entries {
		chosen = append(chosen, choice{key, entry})
	}
	return r.firesFor(c, a, chosen)
}
