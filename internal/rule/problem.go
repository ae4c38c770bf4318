package rule

import (
	"fmt"

	"github.com/grantbook/grantbook/internal/safe"
)

// Problem says what is wrong with a rule or with a setting of a policy. It has
// the fields of the public RuleError, which documents them.
type Problem struct {
	Index int
	Field string
	Value string
	Hint  string
}

// Invalid returns a Problem. The hint completes a sentence that starts with the
// field and its value.
func Invalid(field, value, hint string) *Problem {
	return &Problem{Field: field, Value: value, Hint: hint}
}

// Error returns the sentence with the rule's number, as one line of escaped text.
func (p *Problem) Error() string { return fmt.Sprintf("rule %d: %s", p.Index+1, p.Sentence()) }

// Sentence returns the field, its value and the hint, as one line of escaped text.
func (p *Problem) Sentence() string {
	text := safe.Text(p.Hint)
	if p.Value != "" {
		text = safe.Quote(safe.Clip(p.Value)) + " " + text
	}
	if p.Field != "" {
		text = safe.Word(safe.Clip(p.Field)) + " " + text
	}
	return text
}

// IDSet finds a repeated ID in a list of grants.
type IDSet map[string]bool

// Add records an ID, and returns a Problem if the list had it before.
func (s IDSet) Add(id string) *Problem {
	if id != "" && s[id] {
		return Invalid("id", id, "belongs to an earlier grant; leave it out to get a new one")
	}
	s[id] = true
	return nil
}
