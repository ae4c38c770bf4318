// Package safe turns a model's text into text that a terminal or a log shows
// as it is: no control character, escape sequence or direction mark survives.
package safe

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text escapes every character of s that is invisible or moves the cursor.
func Text(s string) string {
	if !strings.ContainsFunc(s, hidden) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case !hidden(r):
			b.WriteString(s[:size])
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\r':
			b.WriteString(`\r`)
		case r == '\t':
			b.WriteString(`\t`)
		case size == 1:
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

func hidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r == utf8.RuneError || !unicode.IsPrint(r) ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

var quoter = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// Quote is Text in double quotes, and tells a written `\n` from a newline.
func Quote(s string) string { return `"` + Text(quoter.Replace(s)) + `"` }

// Word is s itself where that reads as one word, and Quote(s) otherwise.
func Word(s string) string {
	if s == "" || strings.ContainsAny(s, ` "\`) || strings.ContainsFunc(s, hidden) {
		return Quote(s)
	}
	return s
}

// Clip shortens s for a one-sentence message, keeping both ends. It does not
// escape, and is never right for text that a human is asked to approve.
func Clip(s string) string {
	const head, tail = 160, 60
	if len(s) <= head+tail+20 {
		return s
	}
	return strings.ToValidUTF8(s[:head], "") + "…" + strings.ToValidUTF8(s[len(s)-tail:], "")
}

// Marshal returns v as one line of JSON that is fit for a terminal, without a
// line ending.
func Marshal(v any) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return nil, err
	}
	return JSON(bytes.TrimSpace(b.Bytes())), nil
}

// JSON escapes the same characters in compact JSON text, keeping its meaning.
func JSON(data []byte) []byte {
	out := make([]byte, 0, len(data))
	for _, r := range string(data) {
		switch {
		case r < ' ' || !hidden(r):
			out = utf8.AppendRune(out, r)
		case r > 0xffff:
			r -= 0x10000
			out = fmt.Appendf(out, `\u%04x\u%04x`, 0xd800+r>>10, 0xdc00+r&0x3ff)
		default:
			out = fmt.Appendf(out, `\u%04x`, r)
		}
	}
	return out
}
