package grantbook

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/match"
	"github.com/grantbook/grantbook/internal/state"
)

// takeTurn asks the human until the call is settled, and sets v.
func (p *Policy) takeTurn(ctx context.Context, w *state.Waiter, v *Verdict) error {
	hasTurn := true
	defer func() {
		// The turn must pass on after an error too, and even if OnAsk ends the goroutine.
		if hasTurn {
			p.leave(w)
		}
	}()
	for hasTurn {
		// Another process may have settled the question, and then nobody should be asked.
		if p.book.journal != nil {
			if err := p.book.journal.catchUp(ctx); err != nil {
				return err
			}
		}
		verdict, askAgain, err := p.ask(ctx, w)
		if err != nil {
			return err
		}
		*v, hasTurn = verdict, askAgain
	}
	return nil
}

// ask opens the question, prompts the human, saves the answer and closes the
// question. Unless it fails or the call must ask again, the turn has passed on.
func (p *Policy) ask(ctx context.Context, w *state.Waiter) (v Verdict, askAgain bool, err error) {
	askCtx, withdraw := context.WithCancelCause(ctx)
	defer withdraw(nil)
	results := make([]judge.ActionResult, len(w.Call.Actions))
	opened, err := p.book.openQuestion(ctx, w, results, withdraw)
	if err != nil {
		return Verdict{}, false, err
	}
	asked := verdictOf(w.Call, opened)
	if asked.Decision != Ask {
		return asked, false, nil
	}

	outcome := answerOutcome{asked: asked}
	outcome.answer, outcome.noAnswer = p.prompt(askCtx, questionOf(w, results))
	if outcome.noAnswer != nil && ctx.Err() != nil {
		return Verdict{}, false, ctx.Err() // There is nothing to save, and nobody to tell.
	}
	if outcome.noAnswer == nil {
		outcome.grants, outcome.failure = grantsToKeep(outcome.answer, w, results, time.Now())
	}
	reply, err := p.book.save(ctx, w, &outcome)
	if err != nil || reply.Turn {
		return Verdict{}, reply.Turn, err
	}
	outcome.withdrawn = reply.Withdrawn
	outcome.bookErr = reply.Err
	if reply.Err == nil {
		outcome.byBook = verdictOf(w.Call, reply.CallResult)
	}
	v, err = outcome.verdict()
	return v, false, err
}

// openQuestion returns the call's result as of the moment of asking.
func (b *Book) openQuestion(ctx context.Context, w *state.Waiter, results []judge.ActionResult, withdraw context.CancelCauseFunc) (judge.CallResult, error) {
	replies := make(chan state.Reply, 1)
	reply, err := roundTrip(ctx, b, openQuestionRequest{w, results, withdraw, replies}, replies)
	if err != nil {
		return judge.CallResult{}, err
	}
	return reply.CallResult, reply.Err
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
	switch {
	case err != nil:
		return Answer{}, fmt.Errorf("asking the human failed: %w", err)
	case answer.Action == "" && answer.Message != "":
		return Answer{}, errors.New("the human gave no answer: " + answer.Message)
	case answer.Action == "":
		return Answer{}, errors.New("the human gave no answer")
	}
	return answer, nil
}

// saveTimeout bounds the saving of an "always", which holds the turn meanwhile.
const saveTimeout = 30 * time.Second

// save keeps the grants of an answer and closes the question. If the grants
// cannot be kept, it sets the outcome's failure.
func (b *Book) save(ctx context.Context, w *state.Waiter, outcome *answerOutcome) (state.AnswerReply, error) {
	// The human's "always" holds even if the agent that asked has gone.
	ctx = context.WithoutCancel(ctx)
	answer := state.Answer{Keep: outcome.grants, Silent: outcome.noAnswer != nil}
	var notKept error
	if b.journal != nil && len(answer.Keep) > 0 {
		notKept = b.saveInJournal(ctx, answer.Keep)
		answer.Keep = nil // The actor has got them by reading the journal.
	}
	replies := make(chan state.AnswerReply, 1)
	reply, err := roundTrip(ctx, b, closeQuestionRequest{w, answer, replies}, replies)
	if why := errors.Join(notKept, reply.NotKept); why != nil {
		outcome.failure = fmt.Errorf("the answer could not be saved: %w", why)
	}
	return reply, err
}

func (b *Book) saveInJournal(ctx context.Context, grants []*match.Rule) error {
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	return b.journal.save(ctx, state.Change{Add: grants})
}
