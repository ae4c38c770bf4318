package suggest

import (
	"maps"
	"slices"

	"github.com/grantbook/grantbook/internal/call/wildcard"
	"github.com/grantbook/grantbook/internal/judge/match"
)

// maxValueChoices is the most rules that the lists in a call may turn one rule into.
const maxValueChoices = 32

// pinnedValues returns the "where" of each rule that is needed to cover the call's pinned
// arguments: one, unless an argument is a list. It returns none if a value is unreadable.
func (s suggester) pinnedValues() []map[string]string {
	keys := s.Pinned
	if s.purpose != Deny {
		keys = slices.Concat(keys, s.Escapes)
	}
	choices := []map[string]string{nil}
	for _, key := range keys {
		values := s.Values(match.LookupKey(key)).List
		if len(values) == 0 {
			continue
		}
		if len(values)*len(choices) > maxValueChoices {
			return nil
		}
		var extended []map[string]string
		for _, value := range values {
			if !value.Readable {
				return nil
			}
			for _, choice := range choices {
				where := map[string]string{key: wildcard.Escape(value.Text)}
				maps.Copy(where, choice)
				extended = append(extended, where)
			}
		}
		choices = extended
	}
	return choices
}
