package terminal

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook"
)

// A choice is one answer on offer. Its answer carries the very rules that are
// shown, so that nothing else can be kept.
type choice struct {
	key      string
	words    string // that may be typed instead
	label    string
	followUp string // asks for the time or the message
	answer   grantbook.Answer
}

func (c choice) answersTo(word string) bool {
	word = strings.ToLower(word)
	return word == c.key || slices.Contains(strings.Fields(c.words), word)
}

func choicesFor(q grantbook.Question) []choice {
	always := grantbook.Answer{Action: grantbook.AlwaysAllow, Rules: q.Verdict.Suggested}
	wider := grantbook.Answer{Action: grantbook.AlwaysAllow, Rules: q.SuggestedWider}
	no := grantbook.Answer{Action: grantbook.DenyOnce}
	never := grantbook.Answer{Action: grantbook.AlwaysDeny, Rules: q.SuggestedDeny}
	return slices.DeleteFunc([]choice{
		{key: "y", words: "yes o once", label: "yes, once", answer: grantbook.Answer{Action: grantbook.AllowOnce}},
		{key: "a", words: "always", label: "always", answer: always},
		{key: "t", words: "time", label: "the same, for a time", followUp: "For how long (30m, 2h, 7d)? ", answer: always},
		{key: "w", words: "wider", label: "always, wider", answer: wider},
		{key: "n", words: "no", label: "no", answer: no},
		{key: "m", words: "message", label: "no, with a message", followUp: "Tell the agent: ", answer: no},
		{key: "x", words: "never", label: "never", answer: never},
	}, func(c choice) bool {
		keeps := c.answer.Action == grantbook.AlwaysAllow || c.answer.Action == grantbook.AlwaysDeny
		return keeps && len(c.answer.Rules) == 0 || c.answer.Action == grantbook.AlwaysAllow && q.Verdict.OnceOnly
	})
}
