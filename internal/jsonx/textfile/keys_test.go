package textfile

import (
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

var testKeys = []string{"tool", "under", "args-any"}

func TestKeyIndex(t *testing.T) {
	for name, want := range map[string]int{
		"tool": 0, "UNDER": 1, "args-any": 2, "args_any": 2, "argsAny": 2,
		"": -1, "tools": -1, "to_ol": -1,
	} {
		Same(t, name, KeyIndex(testKeys, []byte(name)), want)
	}
}

func TestKeyHint(t *testing.T) {
	const noGuess = "the keys are tool, under, args-any"
	for name, want := range map[string]string{
		"Folder": `write "under"`,
		"undr":   `write "under"`,
		"udner":  `write "under"`,
		"tools":  `write "tool"`,
		"url":    noGuess, // It is a synonym for a key that is not in the list.
		"to":     noGuess,
		"":       noGuess,
	} {
		Same(t, name, KeyHint(testKeys, name), want)
	}
}
