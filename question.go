package grantbook

import (
	"bytes"
	"reflect"
	"time"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/state"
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

// questionOf returns the question about a waiting call whose actions have the
// given results. It shares no memory with the call.
func questionOf(w *state.Waiter, results []judge.ActionResult) Question {
	q := Question{
		Agent:         w.Agent,
		Call:          Call{w.Call.Tool, bytes.Clone(w.Arguments)},
		Verdict:       verdictWithSuggestion(w.Call, results),
		SuggestedDeny: copyRules(w.Call.Suggest(suggest.Deny, results)),
	}
	if q.Verdict.OnceOnly {
		return q
	}
	wider := copyRules(w.Call.Suggest(suggest.Wider, results))
	if !reflect.DeepEqual(wider, q.Verdict.Suggested) {
		q.SuggestedWider = wider
	}
	return q
}
