// Package safe escapes text that came from a model, so that it can be shown on a
// terminal or written to a log. No control character, escape sequence or
// direction mark survives.
package safe

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text escapes every character of s that is invisible or moves the cursor.
func Text(s string) string {
	if !strings.ContainsFunc(s, needsEscape) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case !needsEscape(r):
			b.WriteString(s[:size])
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\r':
			b.WriteString(`\r`)
		case r == '\t':
			b.WriteString(`\t`)
		case size == 1: // An ASCII control character, or a byte that is not UTF-8.
			fmt.Fprintf(&b, `\x%02x`, s[0])
		case r > 0xffff:
			fmt.Fprintf(&b, `\U%08x`, r)
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
		s = s[size:]
	}
	return b.String()
}

// blankSymbols count as printable, but fonts draw nothing for them: the empty Braille
// pattern, the object replacement character, the Khitan filler and the null notehead.
const blankSymbols = "\u2800\ufffc\U00016fe4\U0001d159"

// needsEscape reports whether r is invisible, moves the cursor, or may stand for
// a byte that is not UTF-8.
func needsEscape(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r == utf8.RuneError || !unicode.IsPrint(r) || strings.ContainsRune(blankSymbols, r) ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

var quoteEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// Quote returns Text(s) in double quotes. It also escapes quotes and backslashes,
// so that a backslash followed by "n" cannot be mistaken for a newline.
func Quote(s string) string { return `"` + Text(quoteEscaper.Replace(s)) + `"` }

// Word returns s if it reads as a single word, and Quote(s) otherwise.
func Word(s string) string {
	if s == "" || strings.ContainsAny(s, ` "\`) || strings.ContainsFunc(s, needsEscape) {
		return Quote(s)
	}
	return s
}

// Clip shortens s for a one-sentence message, keeping both ends. It does not
// escape anything. Never clip text that a human is asked to approve.
func Clip(s string) string {
	const maxLen, head, tail = 240, 160, 60
	if len(s) <= maxLen {
		return s
	}
	// A cut may split a character, whose remaining bytes are then dropped.
	return strings.ToValidUTF8(s[:head], "") + "…" + strings.ToValidUTF8(s[len(s)-tail:], "")
}
