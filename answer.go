package grantbook

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/match"
	"github.com/grantbook/grantbook/internal/state"
	"github.com/grantbook/grantbook/internal/suggest"
)

// grantsToKeep validates an answer, and returns the grants that it leaves behind.
// It works from the results that the question was made from, and not from the
// Question, which OnAsk was free to change.
func grantsToKeep(a Answer, w *state.Waiter, results []judge.ActionResult, now time.Time) ([]*match.Rule, error) {
	var decision Decision
	var purpose suggest.Purpose
	switch a.Action {
	case AllowOnce, DenyOnce:
		return nil, nil
	case AlwaysAllow:
		decision, purpose = Allow, suggest.Allow
	case AlwaysDeny:
		decision, purpose = Deny, suggest.Deny
	default:
		return nil, invalidAnswer(fmt.Errorf("the action %q is not known", a.Action))
	}
	if a.For < 0 {
		return nil, invalidAnswer(fmt.Errorf("it lasts for %v, which is negative", a.For))
	}
	rules := a.Rules
	if len(rules) == 0 {
		rules = copyRules(w.Call.Suggest(purpose, results))
	}
	end := now.Add(a.For).UTC()
	grants := make([]Grant, len(rules))
	for i, r := range rules {
		r.Decision = decision
		if decision == Deny {
			r.Env = nil
		}
		if a.For > 0 && (r.Expires.IsZero() || end.Before(r.Expires)) {
			r.Expires = end
		}
		grants[i] = Grant{Rule: r, Agent: w.Agent}
	}
	compiled, err := compileAdded(grants, now)
	if err != nil {
		return nil, invalidAnswer(err)
	}
	if decision == Allow && judge.Strongest(results).Strength == match.Danger {
		return nil, nil // On a once-only question, "always allow" allows once.
	}
	return compiled, nil
}

func invalidAnswer(why error) error { return fmt.Errorf("the answer is not valid: %w", why) }

// answerOutcome is all that is known about a call once its question is closed.
type answerOutcome struct {
	asked     Verdict // the Ask that the question was about
	withdrawn bool    // the book had withdrawn the question

	answer   Answer
	noAnswer error         // why there is no answer, if there is none
	grants   []*match.Rule // what the answer keeps
	failure  error         // why the answer is invalid or was not saved, if so

	byBook  Verdict // the call judged again, with those grants in the book
	bookErr error   // why it could not be judged again, if so
}

// verdict turns the outcome into the call's verdict. A refusal from either the
// human or the book wins, and whatever went wrong refuses the call.
func (o *answerOutcome) verdict() (Verdict, error) {
	humanRefused := o.answer.Action == DenyOnce || o.answer.Action == AlwaysDeny
	wasAnswered := o.noAnswer == nil
	switch why := o.whyUnanswered(); {
	case why != "":
		return o.asked.unanswered(why), nil
	case humanRefused:
		return o.byHuman(Verdict{Decision: Deny, Message: o.answer.Message, Part: o.asked.Part}), nil
	case o.bookErr != nil:
		return Verdict{}, o.bookErr
	case !wasAnswered || o.byBook.Decision == Deny:
		return o.byBook, nil
	}
	return o.byHuman(Verdict{Decision: Allow}), nil
}

// whyUnanswered says what went wrong with the question, if anything did.
func (o *answerOutcome) whyUnanswered() string {
	const noReason = "the question got no answer"
	switch {
	case o.failure != nil:
		return cmp.Or(o.failure.Error(), noReason)
	case o.noAnswer != nil && !o.withdrawn:
		return cmp.Or(o.noAnswer.Error(), noReason)
	}
	return ""
}

// byHuman marks a verdict as the human's. If a grant from this very answer now
// decides the call, the verdict names that grant too.
func (o *answerOutcome) byHuman(v Verdict) Verdict {
	v.Source, v.Tool = SourceAnswer, o.asked.Tool
	if slices.ContainsFunc(o.grants, func(g *match.Rule) bool { return g.Spec.ID == o.byBook.GrantID }) {
		v.Rule, v.GrantID = o.byBook.Rule, o.byBook.GrantID
	}
	return v
}
