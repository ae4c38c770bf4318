package terminal

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// A model must not be able to fake a row of the prompt, such as a choice or a
// "Why:" line. Escaping stops it from starting a row with a control character.
// This file stops it from starting one by making the terminal wrap.

// continuation starts every row that continues the row above it.
const continuation = "    | "

// longBlankRun matches enough white space to push text off the screen.
var longBlankRun = regexp.MustCompile(`[ \t\n]{24,}`)

// countBlanks replaces each long run of white space with its length.
func countBlanks(text string) string {
	return longBlankRun.ReplaceAllStringFunc(text, func(run string) string {
		count := fmt.Sprintf("‹%d blanks›", len(run))
		if strings.Contains(run, "\n") {
			return "\n" + count
		}
		return count
	})
}

// wrap breaks the rows of rendered text that are wider than the screen, and marks
// each new row as a continuation. A width of 0 means that there is no screen.
func wrap(text string, width int) string {
	if width <= 2*len(continuation) {
		return text
	}
	var b strings.Builder
	column, inStyle := 0, false
	for _, r := range text {
		switch {
		case r == '\n':
			column = 0
		case inStyle || r == '\x1b':
			// The text is escaped, so this is one of our own styles, which takes no room.
			inStyle = r != 'm'
		default:
			columns := 1
			if r >= utf8.RuneSelf {
				columns = 2 // Terminals disagree on which characters are wide, so assume the worst.
			}
			if column+columns > width {
				b.WriteString("\n" + continuation)
				column = len(continuation)
			}
			column += columns
		}
		b.WriteRune(r)
	}
	return b.String()
}
