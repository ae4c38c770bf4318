package shell

import "strings"

// Set is a set of words, for the tables about programs.
type Set map[string]bool

// NewSet returns the set of the space-separated words.
func NewSet(words string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
