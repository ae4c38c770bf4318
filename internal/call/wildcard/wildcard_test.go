package wildcard

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/grantbook/grantbook/internal/testutil"
)

var examples = []struct {
	pattern, text string
	want          bool
}{
	{"", "", true},
	{"", "a", false},
	{"a", "A", false},
	{"*", "", true},
	{"*", "a/b\nc", true},
	{"a*", "ab", true},
	{"a*", "ba", false},
	{"*a", "aba", true},
	{"a*a", "a", false}, // The two ends may not overlap.
	{"a*b*b", "ab", false},
	{"a*b*c", "acbc", true},
	{"*a*b*", "ba", false},
	{"a**b", "ab", true},
	{`a\*`, "a*", true},
	{`a\*`, "ab", false},
	{`a\\*`, `a\*`, true}, // A backslash escapes only a star.
	{`a\b`, `a\b`, true},
	{"a?[b]", "ax[b]", false},
}

func TestMatches(t *testing.T) {
	for _, tc := range examples {
		Same(t, tc.pattern+" on "+tc.text, Parse(tc.pattern).Matches(tc.text), tc.want)
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]Pattern{
		"a": {"a"}, "*": {"", ""}, "a*b*c": {"a", "b", "c"}, `a\*b`: {"a*b"}, `\**`: {"*", ""},
	} {
		Same(t, text, Parse(text), want)
	}
}

func FuzzPattern(f *testing.F) {
	for _, tc := range examples {
		f.Add(tc.pattern, tc.text)
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		Same(t, "the escaped text", Parse(Escape(text)), Pattern{text})
		if !utf8.ValidString(pattern) || !utf8.ValidString(text) {
			return
		}
		// QuoteMeta writes an escaped star as `\\\*`, and a wildcard as `\*`.
		expression := strings.NewReplacer(`\\\*`, `\*`, `\\`, `\\`, `\*`, `.*`).Replace(regexp.QuoteMeta(pattern))
		if oracle, err := regexp.Compile(`(?s)^` + expression + `$`); err == nil {
			Same(t, "the match", Parse(pattern).Matches(text), oracle.MatchString(text))
		}
	})
}
