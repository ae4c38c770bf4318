// Package present lays out a call, and words a question about it, for both the page and
// the terminal prompt. It escapes the text that it returns.
package present

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
)

// Reason says why a call needs an answer, in escaped text that starts in lower case.
func Reason(v grantbook.Verdict) string {
	text := "no rule or grant covers " + cmp.Or(v.Part, "this call")
	if v.Rule != nil {
		text = fmt.Sprintf(`the %s "%s" asks`, v.Source, v.Rule)
		if v.Source == grantbook.SourceFloor {
			text = "the danger floor asks"
		}
		preposition := " about "
		if v.Rule.Decision == grantbook.Deny {
			text, preposition = fmt.Sprintf(`the %s "%s" may apply`, v.Source, v.Rule), " to "
		}
		if v.Part != "" {
			text += preposition + v.Part
		}
		if v.Rule.Note != "" {
			text += ": " + v.Rule.Note
		}
	}
	// The floor's hints tell the model what to do next, and are no help to a person.
	if v.Hint != "" && v.Source != grantbook.SourceFloor {
		text += " (" + v.Hint + ")"
	}
	return safe.Text(text)
}

// InEveryProject returns the rules without their project, or nil if none has one.
func InEveryProject(rules []grantbook.Rule) []grantbook.Rule {
	if !slices.ContainsFunc(rules, func(r grantbook.Rule) bool { return r.Project != "" }) {
		return nil
	}
	cleared := slices.Clone(rules)
	for i := range cleared {
		cleared[i].Project = ""
	}
	return cleared
}
