package display

import (
	"regexp"
	"slices"
)

// The names that agents give to arguments. They choose only how a value is drawn:
// one with any other name is shown as plain text.
var (
	commandKey = regexp.MustCompile(`(?i)(^|\.)(command|cmd)$`)
	fileKey    = regexp.MustCompile(`(?i)^(file_?|notebook_)?path$`)
	targetKey  = regexp.MustCompile(`(?i)^(url|uri|pattern|query)$`)
	oldTextKey = regexp.MustCompile(`(?i)^old_?(str|string|text)$`)
	newTextKey = regexp.MustCompile(`(?i)^new_?(str|string|text)$`)
	contentKey = regexp.MustCompile(`(?i)^(content|contents|file_?text|new_source)$`)
)

func namesFile(members []member) bool { return findString(members, fileKey) >= 0 }

// findEdit returns the indexes of an edit's old and new text.
func findEdit(members []member) (before, after int, found bool) {
	before, after = findString(members, oldTextKey), findString(members, newTextKey)
	return before, after, before >= 0 && after >= 0
}

// findString returns the index of the first string with a matching key, or -1.
func findString(members []member, key *regexp.Regexp) int {
	return slices.IndexFunc(members, func(m member) bool { return key.MatchString(m.key) && startsWith(m.value, '"') })
}
