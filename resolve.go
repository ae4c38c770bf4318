package grantbook

import (
	"context"
	"time"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/state"
)

// Resolve is Decide for frameworks that interrupt an agent and resume it later. It
// judges the call now. If the call would ask, a is the human's answer, and counts as if
// it came from OnAsk. Resolve never queues, and never calls OnAsk.
//
// Use [Policy.Evaluate] to find out whether to interrupt. To keep exactly what the human
// saw then, put those rules in the answer.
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
	if err := p.static.Parse(&r.call, c.Tool, c.Arguments); err != nil {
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
		t.noteResults(r.results)
		return verdictOf(&r.call, result), nil
	}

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
	t.noteResults(r.results)
	return outcome.verdict()
}

// consultJournal is consultBook once the journal has been read to its end.
func (p *Policy) consultJournal(ctx context.Context, r *decideRequest) (judge.CallResult, error) {
	if err := p.book.catchUp(ctx); err != nil {
		return judge.CallResult{}, err
	}
	return p.consultBook(ctx, r)
}
