package grantbook

import (
	"bytes"
	"time"

	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/state"
)

// Question is a call that needs the human. Its text comes from a model, so
// escape it before showing it.
type Question struct {
	// ID names the question to [Book.Answer]. It is random, so that an ID from before a
	// restart names nothing. A question that changes gets a new one.
	ID    string
	Since time.Time // when the call began to wait

	Agent   string
	Project string
	Root    string // the root for the call's tool, if it has one
	Call    Call
	Verdict Verdict   // why it is asked, with Suggested and OnceOnly
	Parts   []Verdict // action by action, as from [Policy.Explain]
	// Calls is the size of its [Group] when it was asked or listed, itself included.
	Calls int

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
	// By says who answered. It is kept with the grants, and reported with the decision.
	By string
}

// refuses reports whether the answer is a no of either kind.
func (a Answer) refuses() bool { return a.Action == DenyOnce || a.Action == AlwaysDeny }

// questionOf returns a question for the human. It shares no memory with the call.
func questionOf(asked state.Question) Question {
	w, suggestions := asked.Waiter, asked.Suggestions()
	q := Question{
		ID:             asked.ID,
		Since:          w.Since,
		Agent:          w.Agent,
		Project:        w.Call.Project,
		Call:           Call{w.Call.Tool, bytes.Clone(w.Call.Arguments())},
		Verdict:        verdictOf(w.Call, judge.Strongest(asked.Results)),
		Parts:          verdictsByAction(w.Call, asked.Results),
		Calls:          asked.Calls,
		SuggestedDeny:  copyRules(suggestions.Deny),
		SuggestedWider: copyRules(suggestions.Wider),
	}
	q.Verdict.Suggested = copyRules(suggestions.Allow)
	if root := w.Call.Frame.Root; root != paths.Unrooted {
		q.Root = root.String()
	}
	return q
}
