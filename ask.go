package grantbook

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/grantbook/grantbook/internal/state"
)

// takeTurn asks the human until the call is settled, and sets v.
func (p *Policy) takeTurn(ctx context.Context, w *state.Waiter, v *Verdict, t *trail) error {
	hasTurn := true
	defer func() {
		// The turn must pass on after an error too, and even if OnAsk ends the goroutine.
		if hasTurn {
			p.leave(w)
		}
	}()
	for hasTurn {
		// Another process may have settled the question, and then nobody should be asked.
		if err := p.book.Sync(ctx); err != nil {
			return err
		}
		var outcome answerOutcome
		reply, err := p.ask(ctx, w, &outcome)
		if err != nil {
			return err
		}
		hasTurn = reply.Turn
		if !hasTurn {
			return outcome.conclude(w, &reply, v, t)
		}
	}
	return nil
}

// ask opens the question, prompts the human, saves the answer and closes the question.
// It notes what the human did in outcome, and returns the actor's last word. Unless
// that gives the turn again or ask fails, the turn has passed on.
func (p *Policy) ask(ctx context.Context, w *state.Waiter, outcome *answerOutcome) (state.Reply, error) {
	askCtx, withdraw := context.WithCancelCause(ctx)
	defer withdraw(nil)
	replies := make(chan state.TurnReply, 1)
	opened, err := p.book.turnTrip(ctx, openQuestionRequest{w, withdraw, replies}, replies)
	if err != nil || !opened.Turn {
		// A question that is settled before it is asked ends like one that is withdrawn.
		outcome.noAnswer, outcome.withdrawn = ErrSettled, true
		return opened.Reply, err
	}

	outcome.asked = verdictOf(w.Call, opened.CallResult)
	// OnAsk may be slow to notice that its call is cancelled, but the inbox must not be.
	defer context.AfterFunc(ctx, func() { p.hide(w) })()
	outcome.answer, outcome.noAnswer = p.prompt(askCtx, questionOf(opened.Question))
	if outcome.noAnswer != nil && ctx.Err() != nil {
		return state.Reply{}, ctx.Err() // There is nothing to save, and nobody to tell.
	}
	if outcome.noAnswer == nil {
		p.hide(w) // This answer came first, however long it takes to save.
		outcome.grants, outcome.failure = grantsToKeep(outcome.answer, w.Call, w.Agent, opened.Question.Results, time.Now())
	}
	return p.book.closeQuestion(ctx, w, outcome)
}

// turnTrip is roundTrip for the holder of the turn. If an answer from the inbox is being
// saved for the same call, that came first, so the request waits for it.
func (b *Book) turnTrip(ctx context.Context, r request, replies <-chan state.TurnReply) (state.TurnReply, error) {
	for {
		reply, err := roundTrip(ctx, b, r, replies)
		if err != nil || reply.Busy == nil {
			return reply, err
		}
		if err := b.awaitClaim(ctx, reply.Busy); err != nil {
			return state.TurnReply{}, err
		}
	}
}

// onAskKey marks the context that OnAsk gets. Its value is an *atomic.Bool that
// is true until OnAsk returns.
type onAskKey struct{ book *Book }

// isInsideOnAsk reports whether ctx comes from an OnAsk of the book that is still running.
func isInsideOnAsk(ctx context.Context, b *Book) bool {
	running, ok := ctx.Value(onAskKey{b}).(*atomic.Bool)
	return ok && running.Load()
}

// prompt calls OnAsk. It returns the human's answer, or why there is none.
func (p *Policy) prompt(ctx context.Context, q Question) (answer Answer, noAnswer error) {
	var running atomic.Bool
	running.Store(true)
	defer running.Store(false)
	defer func() {
		if r := recover(); r != nil {
			noAnswer = fmt.Errorf("asking the human failed with a panic: %v", r)
		}
	}()
	answer, err := p.onAsk(context.WithValue(ctx, onAskKey{p.book}, &running), q)
	if err != nil {
		return Answer{}, fmt.Errorf("asking the human failed: %w", err)
	}
	return answer, checkAnswered(answer)
}

// closeQuestion keeps the grants of an answer and closes the question. If the grants
// cannot be kept, it sets the outcome's failure.
func (b *Book) closeQuestion(ctx context.Context, w *state.Waiter, outcome *answerOutcome) (state.Reply, error) {
	// The human's "always" holds even if the agent that asked has gone.
	ctx = context.WithoutCancel(ctx)
	keep := outcome.grants
	var notKept error
	if b.journal != nil && len(keep) > 0 {
		notKept = b.saveAnswer(ctx, keep)
		keep = nil // The actor has got them by reading the journal.
	}
	replies := make(chan state.TurnReply, 1)
	reply, err := b.turnTrip(ctx, closeQuestionRequest{waiter: w, keep: keep, silent: outcome.noAnswer != nil, reply: replies}, replies)
	if why := errors.Join(notKept, reply.NotKept); why != nil {
		outcome.failure = notSaved(why)
	}
	outcome.withdrawn = reply.Withdrawn
	return reply.Reply, err
}
