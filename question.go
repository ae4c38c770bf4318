package grantbook

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/grantbook/grantbook/internal/match"
	"github.com/grantbook/grantbook/internal/suggest"
)

// Question is a call that needs the human. Its text comes from a model, so
// escape it before showing it.
type Question struct {
	Agent   string
	Call    Call
	Verdict Verdict // why it is asked, with Suggested and OnceOnly

	// SuggestedDeny is what AlwaysDeny keeps unless the answer has rules of its
	// own. It is narrower than Verdict.Suggested.
	SuggestedDeny []Rule
	// SuggestedWider is a wider choice for the Rules of AlwaysAllow: any use of
	// the program, or the whole root. It is empty where none makes sense.
	SuggestedWider []Rule
}

// Action is what the human chose. The zero value refuses.
type Action string

// The human's choices.
const (
	AllowOnce   Action = "allow-once"
	DenyOnce    Action = "deny-once"
	AlwaysAllow Action = "always-allow" // on a OnceOnly question, the same as AllowOnce
	AlwaysDeny  Action = "always-deny"
)

// Answer is the human's reply to a [Question].
type Answer struct {
	Action Action
	// Rules is what "always" keeps; if it is empty, the suggestion. Action sets
	// their Decision, and AlwaysDeny drops their Env.
	Rules []Rule
	// For is how long "always" lasts; zero means until revoked.
	For time.Duration
	// Message is passed to the agent with a refusal.
	Message string
}

func (w *waiter) question(findings []finding) Question {
	q := Question{
		Agent:         w.agent,
		Call:          Call{w.call.Tool, bytes.Clone(w.call.Arguments)},
		Verdict:       w.report(findings),
		SuggestedDeny: w.suggest(suggest.Deny, findings),
	}
	if q.Verdict.OnceOnly {
		return q
	}
	same := func(a, b Rule) bool { return a.Under == b.Under && a.Exact == b.Exact && slices.Equal(a.Args, b.Args) }
	if wider := w.suggest(suggest.Wider, findings); !slices.EqualFunc(wider, q.Verdict.Suggested, same) {
		q.SuggestedWider = wider
	}
	return q
}

// kept returns the grants that an answer leaves behind. It works from the
// findings and not from the Question, which OnAsk was free to change.
func (w *waiter) kept(a Answer, findings []finding) ([]*entry, error) {
	decision, purpose := Allow, suggest.Allow
	switch a.Action {
	case AllowOnce, DenyOnce:
		return nil, nil
	case AlwaysAllow:
	case AlwaysDeny:
		decision, purpose = Deny, suggest.Deny
	default:
		return nil, fmt.Errorf("the action %q is not known", a.Action)
	}
	if a.For < 0 {
		return nil, fmt.Errorf("it lasts for %v, which is negative", a.For)
	}
	rules := a.Rules
	if len(rules) == 0 {
		rules = w.suggest(purpose, findings)
	}
	grants, end := make([]Grant, len(rules)), time.Now().Add(a.For).UTC()
	for i, r := range rules {
		if r.Decision = decision; decision == Deny {
			r.Env = nil
		}
		if a.For > 0 && (r.Expires.IsZero() || end.Before(r.Expires)) {
			r.Expires = end
		}
		grants[i] = Grant{Rule: r, Agent: w.agent}
	}
	entries, err := newGrants(grants)
	if decision == Allow && rulingOf(findings).strength == match.Danger {
		return nil, err
	}
	return entries, err
}
