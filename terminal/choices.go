package terminal

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/present"
)

// A choice is one answer that the person is offered. Its answer carries exactly
// the rules that are shown, so that no other rule can be kept.
type choice struct {
	key      string
	aliases  []string // Words that may be typed instead of the key.
	label    string
	followUp followUp
	answer   grantbook.Answer
}

// showsRules reports whether the choice is shown with rules. The one with a duration is
// not, because it keeps those that are shown just above it.
func (c choice) showsRules() bool { return len(c.answer.Rules) > 0 && c.followUp != needsDuration }

// A followUp is what a choice needs from the person besides its key.
type followUp int

const (
	noFollowUp followUp = iota
	needsDuration
	needsMessage
)

// choicesFor returns the choices for a question, in the order they are shown.
func choicesFor(q grantbook.Question) []choice {
	yes := grantbook.Answer{Action: grantbook.AllowOnce}
	always := grantbook.Answer{Action: grantbook.AlwaysAllow, Rules: q.Verdict.Suggested}
	wider := grantbook.Answer{Action: grantbook.AlwaysAllow, Rules: q.SuggestedWider}
	everywhere := grantbook.Answer{Action: grantbook.AlwaysAllow, Rules: present.InEveryProject(q.Verdict.Suggested)}
	no := grantbook.Answer{Action: grantbook.DenyOnce}
	never := grantbook.Answer{Action: grantbook.AlwaysDeny, Rules: q.SuggestedDeny}
	all := []choice{
		{key: "y", aliases: []string{"yes", "o", "once"}, label: "yes, once", answer: yes},
		{key: "a", aliases: []string{"always"}, label: "always", answer: always},
		{key: "t", aliases: []string{"time"}, label: "the same, for a time", followUp: needsDuration, answer: always},
		{key: "w", aliases: []string{"wider"}, label: "always, wider", answer: wider},
		{key: "e", aliases: []string{"every", "everywhere"}, label: "in every project", answer: everywhere},
		{key: "n", aliases: []string{"no"}, label: "no", answer: no},
		{key: "m", aliases: []string{"message"}, label: "no, with a message", followUp: needsMessage, answer: no},
		{key: "x", aliases: []string{"never"}, label: "never", answer: never},
	}
	var offered []choice
	for _, c := range all {
		if canOffer(c.answer, q) {
			offered = append(offered, c)
		}
	}
	return offered
}

// canOffer reports whether an answer makes sense for a question. One that keeps
// rules must have some to keep, and a once-only call cannot be allowed always.
func canOffer(answer grantbook.Answer, q grantbook.Question) bool {
	switch answer.Action {
	case grantbook.AlwaysAllow:
		return len(answer.Rules) > 0 && !q.Verdict.OnceOnly
	case grantbook.AlwaysDeny:
		return len(answer.Rules) > 0
	default:
		return true
	}
}

// findChoice returns the choice that a typed line selects, and the rest of the
// line. Only a choice with a follow-up may be followed by more text, so that
// "always not" does not count as "always".
func findChoice(choices []choice, line string) (c choice, rest string, found bool) {
	word, rest, _ := strings.Cut(line, " ")
	word = strings.ToLower(word)
	for _, c := range choices {
		isNamed := word == c.key || slices.Contains(c.aliases, word)
		if isNamed && (rest == "" || c.followUp != noFollowUp) {
			return c, strings.TrimSpace(rest), true
		}
	}
	return choice{}, "", false
}
