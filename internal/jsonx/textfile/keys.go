package textfile

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// KeyIndex returns the index of name in keys, or -1. The keys must be in lower
// case. The name may be in any case, and may have "_" or nothing for a "-".
func KeyIndex(keys []string, name []byte) int {
	// Most names are spelled exactly, and are found here without allocating.
	for i, key := range keys {
		if key == string(name) {
			return i
		}
	}
	lower := strings.ToLower(string(name))
	return slices.IndexFunc(keys, func(key string) bool {
		return lower == key || lower == strings.ReplaceAll(key, "-", "_") || lower == strings.ReplaceAll(key, "-", "")
	})
}

// synonyms maps the words that other tools use to our keys.
var synonyms = map[string]string{
	"path": "under", "dir": "under", "directory": "under", "folder": "under",
	"url": "host", "domain": "host", "cmd": "command", "program": "command", "arguments": "args",
	"action": "decision", "effect": "decision", "permission": "decision",
	"comment": "note", "description": "note", "reason": "note", "expiry": "expires", "until": "expires",
	"permissions": "rules", "allow": "rules", "deny": "rules", "ask": "rules", "grants": "rules",
}

// KeyHint says what to write instead of an unknown key.
func KeyHint(keys []string, name string) string {
	if key := Closest(keys, name); key != "" {
		return `write "` + key + `"`
	}
	return "the keys are " + strings.Join(keys, ", ")
}

// Closest returns the key for which name is a synonym or a likely typo, or "" if
// there is none.
func Closest(keys []string, name string) string {
	name = strings.ToLower(name)
	if slices.Contains(keys, synonyms[name]) {
		return synonyms[name]
	}
	// A typo is at most two edits away, and changes at most half of the name.
	maxEdits := min(2, len(name)/2)
	closest, closestEdits := "", maxEdits+1
	for _, key := range keys {
		// A much longer name is not a typo, and could be slow to compare.
		if len(name) > 2*len(key) {
			continue
		}
		if edits := levenshtein.ComputeDistance(name, key); edits < closestEdits {
			closest, closestEdits = key, edits
		}
	}
	return closest
}
