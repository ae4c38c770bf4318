// Package byteset looks for any of some ASCII characters in a word.
//
// strings.ContainsAny does the same, but prepares its characters at each call, or searches
// them once for each byte. Every word of a shell line meets several such tests, and a set that
// is made once does them several times as fast. Elsewhere, use package strings.
package byteset

// Set is a set of ASCII characters.
type Set [256]bool

// Of returns the set of some ASCII characters.
func Of(characters string) *Set {
	var s Set
	for i := range len(characters) {
		s[characters[i]] = true
	}
	return &s
}

// AnyIn reports whether text has one of the characters.
func (s *Set) AnyIn(text string) bool {
	for i := range len(text) {
		if s[text[i]] {
			return true
		}
	}
	return false
}
