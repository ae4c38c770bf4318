package rule

import "time"

// Set tells whether a rule would add anything to those that it has seen. It holds, for each
// rule, when the longest-lived copy expires.
type Set map[string]time.Time

// Add adds a rule, and reports whether it is new. It is not if the set has a rule that
// differs at most in its note, and lasts as long.
func (s Set) Add(r Rule) (isNew bool) {
	r.Note = ""
	key := string((&Grant{Rule: r}).AppendIdentity(nil))
	end, isHeld := s[key]
	outlasts := !end.IsZero() && (r.Expires.IsZero() || r.Expires.After(end))
	if isHeld && !outlasts {
		return false
	}
	s[key] = r.Expires
	return true
}
