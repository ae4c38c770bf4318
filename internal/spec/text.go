package spec

import (
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/safe"
)

// String describes the rule on one line of escaped text. It shows every field
// except the note.
func (r Rule) String() string {
	words := phrase{safe.Word(r.Decision), safe.Word(r.Tool)}
	if r.Command != "" {
		label := "running"
		if r.Exact {
			label = "running exactly"
		}
		words.add(label, append([]string{r.Command}, r.Args...)...)
	}
	words.add("with any of", r.ArgsAny...)
	words.add("accepting", r.Env...)
	if r.Host != "" {
		words.add("on host", r.Host)
	}
	if r.Under != "" {
		words.add("under", r.Under)
	}
	if r.Exact && r.Command == "" {
		words = append(words, "with no path, URL or command")
	}
	if r.Severity == Danger {
		words = append(words, "(danger)")
	}
	if !r.Expires.IsZero() {
		words.add("until", r.Expires.Format(time.RFC3339))
	}
	return strings.Join(words, " ")
}

// A phrase is the words of a description so far.
type phrase []string

// add appends a label and its escaped values, unless there are no values.
func (p *phrase) add(label string, values ...string) {
	if len(values) == 0 {
		return
	}
	*p = append(*p, label)
	for _, value := range values {
		*p = append(*p, safe.Word(value))
	}
}
