package textfile

import (
	"slices"
	"strings"
)

// KeyIndex finds a key among lower-case keys, in any letter case and with "_"
// or nothing for a "-". It returns -1 if the key is none of them.
func KeyIndex(keys []string, name []byte) int {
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

// synonyms are what other tools call our keys.
var synonyms = map[string]string{
	"path": "under", "dir": "under", "directory": "under", "folder": "under",
	"url": "host", "domain": "host", "cmd": "command", "program": "command", "arguments": "args",
	"name": "tool", "action": "decision", "effect": "decision", "permission": "decision",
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

// Closest returns the key that name is another word or a typo for, or "".
func Closest(keys []string, name string) (closest string) {
	name = strings.ToLower(name)
	if slices.Contains(keys, synonyms[name]) {
		return synonyms[name]
	}
	least := min(3, len(name)/2+1)
	for _, key := range keys {
		if len(name) > 2*len(key) {
			continue
		}
		if d := distance(name, key); d < least {
			closest, least = key, d
		}
	}
	return closest
}

// distance counts the edits that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
