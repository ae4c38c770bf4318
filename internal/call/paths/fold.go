package paths

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold removes differences of case and Unicode form, so that two names which
// some file system takes for the same compare as equal.
func Fold(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	decomposed := norm.NFD.String(windowsLower(s))
	return norm.NFC.String(cases.Fold().String(decomposed))
}

// windowsLower lowers a letter only if its two cases map to each other, as
// Windows does. The Kelvin sign, for example, does not become a "k".
func windowsLower(s string) string {
	return strings.Map(func(r rune) rune {
		if lower := unicode.ToLower(r); unicode.ToUpper(lower) == r {
			return lower
		}
		return r
	}, s)
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
