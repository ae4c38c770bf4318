package present

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/grantbook/grantbook/internal/safe"
)

// escapeBetween escapes text, apart from the given ASCII characters.
func escapeBetween(text, kept string) string {
	var b strings.Builder
	for {
		i := strings.IndexAny(text, kept)
		if i < 0 {
			b.WriteString(safe.Text(text))
			return b.String()
		}
		b.WriteString(safe.Text(text[:i]))
		b.WriteByte(text[i])
		text = text[i+1:]
	}
}

// longBlankRun matches enough white space to make a reader think that the text has ended.
var longBlankRun = regexp.MustCompile(`(?: *\n){5,}| {80,}`)

// countBlanks replaces each long run of white space with its length.
func countBlanks(text string) string {
	return longBlankRun.ReplaceAllStringFunc(text, func(run string) string {
		if lines := strings.Count(run, "\n"); lines > 0 {
			return fmt.Sprintf("\n‹%d blank lines›\n", lines-1)
		}
		return fmt.Sprintf("‹%d spaces›", len(run))
	})
}
