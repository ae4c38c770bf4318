package match

import (
	"cmp"
	"slices"
	"time"

	"github.com/grantbook/grantbook/internal/call"
)

// Find returns one of the strongest rules that fire on the action and have not
// expired by now. It returns nil if there is none.
func (x *Index) Find(c *call.Call, a *call.Action, now time.Time) *Rule {
	if found := x.FindRestriction(c, a, now); found != nil {
		return found
	}
	if x.count[Allow] == 0 {
		return nil
	}
	searchesLeft := maxSearches
	return x.findAllow(c, a, now, nil, &searchesLeft)
}

// FindRestriction is Find among the denies and asks alone.
func (x *Index) FindRestriction(c *call.Call, a *call.Action, now time.Time) *Rule {
	for _, strength := range [...]Strength{Deny, Danger, Ask} {
		if x.count[strength] == 0 {
			continue
		}
		s := search{call: c, action: a, now: now, restricts: true}
		found := x.findOf(strength, s)
		if found != nil && found.StrengthOn(c, a) != strength {
			// That deny only may apply, and another one may surely do so.
			s.wantsCertain = true
			found = cmp.Or(x.findOf(Deny, s), found)
		}
		if found != nil {
			return found
		}
	}
	return nil
}

func (x *Index) findOf(strength Strength, s search) *Rule {
	// Unlike an ask, a deny of a command also stops what its options do.
	if !s.tryAction(&x.trees[strength]) && strength == Deny {
		s.tryOrigin(&x.trees[Deny])
	}
	return s.found
}

// maxSearches bounds the choices of entries of lists that one action is judged for.
const maxSearches = 1000

// findAllow returns an allow that fires. If none does by itself, but allows cover each
// entry of a list, it returns the one for the first entry.
func (x *Index) findAllow(c *call.Call, a *call.Action, now time.Time, chosen choices, searchesLeft *int) *Rule {
	*searchesLeft--
	s := search{call: c, action: a, now: now, chosen: chosen}
	if s.tryAction(&x.trees[Allow]) || s.tryOrigin(&x.trees[Allow]) {
		return s.found
	}
	if s.listKey == "" {
		return nil
	}
	var first *Rule
	for entry := range c.Values(s.listKey).List {
		if *searchesLeft <= 0 {
			return nil
		}
		found := x.findAllow(c, a, now, append(slices.Clip(chosen), choice{s.listKey, entry}), searchesLeft)
		if found == nil {
			return nil
		}
		if first == nil {
			first = found
		}
	}
	return first
}
