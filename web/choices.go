package web

import (
	"slices"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/present"
)

// The values of "keep", which says which of a question's sets of rules an
// "always" keeps.
const (
	keepSuggested  = "suggested"
	keepWider      = "wider"
	keepEverywhere = "everywhere"
)

// A choice is an answer that keeps rules.
type choice struct {
	action grantbook.Action
	keep   string
	rules  []grantbook.Rule
}

// choicesFor returns the kinds of "always" that a question offers. "Once" is
// always on offer, and is not listed.
func choicesFor(q *grantbook.Question) []choice {
	var choices []choice
	if !q.Verdict.OnceOnly {
		choices = []choice{
			{grantbook.AlwaysAllow, keepSuggested, q.Verdict.Suggested},
			{grantbook.AlwaysAllow, keepWider, q.SuggestedWider},
			{grantbook.AlwaysAllow, keepEverywhere, present.InEveryProject(q.Verdict.Suggested)},
		}
	}
	choices = append(choices, choice{grantbook.AlwaysDeny, keepSuggested, q.SuggestedDeny})
	return slices.DeleteFunc(choices, func(c choice) bool { return len(c.rules) == 0 })
}

type choiceJSON struct {
	Action grantbook.Action `json:"action"`
	Keep   string           `json:"keep"`
	Rules  []string         `json:"rules"`
	// Editable has the suggested rules as a file would, for a person to start from.
	Editable []grantbook.Rule `json:"editable,omitempty"`
}

func showChoices(q *grantbook.Question) []choiceJSON {
	shown := []choiceJSON{}
	for _, c := range choicesFor(q) {
		next := choiceJSON{Action: c.action, Keep: c.keep, Rules: sentences(c.rules)}
		if c.keep == keepSuggested {
			next.Editable = c.rules
		}
		shown = append(shown, next)
	}
	return shown
}

func sentences(rules []grantbook.Rule) []string {
	texts := make([]string, len(rules))
	for i, r := range rules {
		texts[i] = present.Sentence(r)
	}
	return texts
}
