// Package wildcard matches text against a pattern in which "*" stands for any text
// and `\*` for a star. Nothing else is special.
package wildcard

import "strings"

// Pattern is the literal pieces of a pattern, which stars separate. It has at least one.
type Pattern []string

// Parse splits a pattern at its stars.
func Parse(text string) Pattern {
	if !strings.Contains(text, "*") {
		return Pattern{text}
	}
	var pieces Pattern
	var piece strings.Builder
	for i := 0; i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], `\*`):
			piece.WriteByte('*')
			i++
		case text[i] == '*':
			pieces = append(pieces, piece.String())
			piece.Reset()
		default:
			piece.WriteByte(text[i])
		}
	}
	return append(pieces, piece.String())
}

// Escape returns the pattern that matches only text.
func Escape(text string) string { return strings.ReplaceAll(text, "*", `\*`) }

// IsLiteral reports whether the pattern has no wildcard.
func (p Pattern) IsLiteral() bool { return len(p) == 1 }

// Prefix returns the text before the first wildcard.
func (p Pattern) Prefix() string { return p[0] }

// Suffix returns the text after the last wildcard.
func (p Pattern) Suffix() string { return p[len(p)-1] }

// Matches reports whether the pattern matches all of text.
func (p Pattern) Matches(text string) bool {
	if p.IsLiteral() {
		return text == p[0]
	}
	rest, found := strings.CutPrefix(text, p.Prefix())
	for i := 1; found && i < len(p)-1; i++ {
		_, rest, found = strings.Cut(rest, p[i])
	}
	return found && strings.HasSuffix(rest, p.Suffix())
}
