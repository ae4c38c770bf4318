package grantbook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/judge/suggest"
	"github.com/grantbook/grantbook/internal/safe/secrets"
	"github.com/grantbook/grantbook/internal/state"
)

// grantsToKeep validates an answer, and returns the grants that it leaves behind.
// It works from the results that the question was made from, and not from the
// Question, which OnAsk was free to change.
func grantsToKeep(a Answer, c *judge.ParsedCall, agent string, results []judge.ActionResult, now time.Time) ([]*match.Rule, error) {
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
		rules = copyRules(c.Suggest(purpose, results))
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
		grants[i] = Grant{Rule: r, Agent: agent, By: a.By}
	}
	compiled, err := compileAdded(grants, now)
	if err != nil {
		return nil, invalidAnswer(err)
	}
	if decision == Allow && judge.Strongest(results).Strength == match.Danger {
		return nil, nil // On a once-only question, "always allow" allows once.
	}
	c.WatchGrants(compiled)
	return compiled, nil
}

// checkAnswered returns an error for the zero Action, which is no answer.
func checkAnswered(a Answer) error {
	switch {
	case a.Action != "":
		return nil
	case a.Message != "":
		return errors.New("the human gave no answer: " + a.Message)
	}
	return errors.New("the human gave no answer")
}

func notSaved(why error) error { return fmt.Errorf("the answer could not be saved: %w", why) }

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

// takeReply completes the outcome with the call as the book has judged it again, and
// with the answer that it got in the inbox, if any.
func (o *answerOutcome) takeReply(c *judge.ParsedCall, reply *state.Reply) {
	o.bookErr = reply.Err
	if reply.Err == nil {
		o.byBook = verdictOf(c, reply.CallResult)
	}
	if reply.Answer != nil {
		o.takeInboxAnswer(c, reply.Answer)
	}
}

// takeInboxAnswer puts an answer from the inbox in the place of any from OnAsk, because it
// came first. Only a refusal from OnAsk beats it.
func (o *answerOutcome) takeInboxAnswer(c *judge.ParsedCall, first *state.Answer) {
	if o.answer.refuses() && !first.Refuses {
		return
	}
	o.asked, o.noAnswer, o.grants = verdictOf(c, first.Asked), nil, append(o.grants, first.Grants...)
	o.answer = Answer{Action: AllowOnce, Message: first.Message, By: first.By}
	if first.Refuses {
		o.answer.Action = DenyOnce
	}
}

// verdict turns the outcome into the call's verdict. A refusal from either the
// human or the book wins, and whatever went wrong refuses the call.
func (o *answerOutcome) verdict() (Verdict, error) {
	wasAnswered := o.noAnswer == nil
	switch why := o.whyUnanswered(); {
	case why != "":
		return o.asked.unanswered(why), nil
	case o.answer.refuses():
		return o.byHuman(Verdict{Decision: Deny, Message: secrets.Mask(o.answer.Message), Part: o.asked.Part}), nil
	case o.bookErr != nil:
		return Verdict{}, o.bookErr
	case !wasAnswered || o.byBook.Decision == Deny:
		return o.byBook, nil
	}
	return o.byHuman(Verdict{Decision: Allow}), nil
}

// conclude sets v to the verdict of a waiting call, once the actor has had its last word.
func (o *answerOutcome) conclude(w *state.Waiter, reply *state.Reply, v *Verdict, t *trail) (err error) {
	o.takeReply(w.Call, reply)
	*v, err = o.verdict()
	t.noteAnswer(o)
	t.noteResults(w.Call, w.Results)
	return err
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

// saveTimeout bounds the saving of an "always", which holds up its call meanwhile.
const saveTimeout = 30 * time.Second

func (b *Book) saveAnswer(ctx context.Context, grants []*match.Rule) error {
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	return b.change(ctx, state.Change{Add: grants})
}

// Resolve is Decide for frameworks that interrupt an agent and resume it later. It
// judges the call now. If the call would ask, a is the human's answer, and counts as if
// it came from OnAsk. Resolve never queues, and never calls OnAsk.
//
// Use [Policy.Evaluate] to find out whether to interrupt. To keep exactly what the human
// saw then, put those rules in the answer. A call that a grant has come to allow is allowed
// whatever the answer, so do not resume one that the human refused if that matters.
func (p *Policy) Resolve(ctx context.Context, c Call, a Answer) (Verdict, error) {
	t := p.newTrail()
	v, err := p.resolve(ctx, c, a, t)
	if err == nil {
		err = ctx.Err() // A cancelled call never runs, whatever the verdict.
	}
	if err != nil {
		v = Verdict{}
	}
	if t != nil {
		p.reportDecision(ctx, &c, &v, err, t)
	}
	return v, err
}

func (p *Policy) resolve(ctx context.Context, c Call, a Answer, t *trail) (Verdict, error) {
	if err := ctx.Err(); err != nil {
		return Verdict{}, err
	}
	r := p.book.decideRequests.Get().(*decideRequest)
	defer p.book.decideRequests.Put(r)
	if err := p.static.Parse(&r.call, c.Tool, c.Arguments, c.Dir); err != nil {
		return malformed(c.Tool, err), nil
	}
	result, err := p.consultBook(ctx, r)
	if err == nil && result.Asks() && p.book.journal != nil {
		// Another process may have settled the question, and then the answer is not needed.
		result, err = p.consultJournal(ctx, r)
	}
	if err != nil {
		return Verdict{}, err
	}
	if !result.Asks() {
		t.noteResults(&r.call, r.results)
		return verdictOf(&r.call, result), nil
	}

	t.noteParts(&r.call, r.results)
	outcome := answerOutcome{asked: verdictOf(&r.call, result), answer: a, noAnswer: checkAnswered(a)}
	if outcome.noAnswer == nil {
		outcome.grants, outcome.failure = grantsToKeep(a, &r.call, p.agent, r.results, time.Now())
	}
	if len(outcome.grants) > 0 {
		// The human's "always" holds even if the agent has gone.
		if err := p.book.saveAnswer(context.WithoutCancel(ctx), outcome.grants); err != nil {
			outcome.failure = notSaved(err)
		}
	}
	r.call.Refresh(time.Now())
	result, err = p.consultBook(ctx, r)
	outcome.takeReply(&r.call, &state.Reply{CallResult: result, Err: err})
	t.noteAnswer(&outcome)
	t.noteResults(&r.call, r.results)
	return outcome.verdict()
}

// consultJournal is consultBook once the journal has been read to its end.
func (p *Policy) consultJournal(ctx context.Context, r *decideRequest) (judge.CallResult, error) {
	if err := p.book.Sync(ctx); err != nil {
		return judge.CallResult{}, err
	}
	return p.consultBook(ctx, r)
}
