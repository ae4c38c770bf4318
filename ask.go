package grantbook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/grantbook/grantbook/internal/match"
)

// saveTimeout bounds the saving of an "always", which outlives its agent's
// context and holds the turn meanwhile.
const saveTimeout = 30 * time.Second

// askingKey marks the context of OnAsk. Its value is an *atomic.Bool that is
// true until OnAsk returns.
type askingKey struct{ book *Book }

// wait queues a call until the book decides it or its turn comes, and sets v.
func (p *Policy) wait(ctx context.Context, w *waiter, tool string, v *Verdict) error {
	if err := p.enqueue(ctx, w); err != nil {
		return err
	}
	q := w.inquiry
	var r ruling
	if done := ctx.Done(); done == nil {
		r = <-q.reply
	} else {
		select { // Close pushes to each waiter, which spares a third case here
		case r = <-q.reply:
		case <-done:
			p.leave(w)
			return ctx.Err()
		}
	}
	if r.turn {
		r.err = p.takeTurn(ctx, w, v)
	} else {
		v.set(tool, q, &r)
	}
	if err := ctx.Err(); err != nil { // a cancelled call never runs, whatever was said
		return err
	}
	return r.err
}

func (p *Policy) enqueue(ctx context.Context, w *waiter) error {
	if asking, ok := ctx.Value(askingKey{p.book}).(*atomic.Bool); ok && asking.Load() {
		return ErrNestedAsk
	}
	allow, guard := match.SketchOf(&w.inquiry.call)
	return p.book.send(waitRequest{place{allow, guard, w}})
}

func (p *Policy) leave(w *waiter) {
	_ = p.book.send(leaveRequest{w}) // a closed book has no queue to leave
}

// takeTurn asks the human until the call is settled, and sets v.
func (p *Policy) takeTurn(ctx context.Context, w *waiter, v *Verdict) (err error) {
	released := false
	defer func() {
		if !released { // an error, or OnAsk ended the goroutine
			p.leave(w)
		}
	}()
	for !released && err == nil {
		if err = ctx.Err(); err == nil && p.book.link != nil {
			err = p.book.catchUp(ctx) // so that nobody is asked what was settled elsewhere
		}
		if err == nil {
			*v, released, err = p.ask(ctx, w)
		}
	}
	return err
}

// ask puts the question once, and reports whether the turn has passed on.
func (p *Policy) ask(ctx context.Context, w *waiter) (v Verdict, released bool, err error) {
	asking := new(atomic.Bool)
	askCtx, withdraw := context.WithCancelCause(context.WithValue(ctx, askingKey{p.book}, asking))
	defer withdraw(nil)
	findings := make([]finding, len(w.static))
	asked := p.book.rule(openRequest{w.inquiry, findings, withdraw}, w.inquiry)
	switch {
	case asked.err != nil:
		return Verdict{}, true, asked.err
	case !asked.asks():
		return w.verdict(asked), true, nil
	}

	answer, silence := p.callOnAsk(askCtx, asking, w.question(findings))
	var keep []*entry
	var failure error
	if silence == nil {
		if keep, failure = w.kept(answer, findings); failure != nil {
			failure = fmt.Errorf("the answer is not valid: %w", failure)
		}
	}
	m := answerRequest{keep: keep, silent: silence != nil}
	if p.book.link != nil && len(keep) > 0 { // these reach the actor only by way of the journal
		saveCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
		m.keep, failure = nil, notSaved(p.book.save(saveCtx, edit{add: keep}))
		cancel()
	}
	reply, err := roundTrip(p.book, func(reply chan<- answerReply) request { m.reply = reply; return m })
	if err != nil || reply.turn {
		return Verdict{}, false, err
	}

	refused := answer.Action == DenyOnce || answer.Action == AlwaysDeny
	if failure = errors.Join(failure, notSaved(reply.notKept)); failure == nil && !reply.withdrawn {
		failure = silence
	}
	switch {
	case failure != nil:
		v = w.verdict(asked)
		v.refuse(failure.Error())
		return v, true, nil
	case silence == nil && refused:
		v = Verdict{Decision: Deny, Message: answer.Message, Part: w.verdict(asked).Part}
	case reply.err != nil:
		return Verdict{}, true, reply.err
	case silence != nil || reply.strength == match.Deny:
		return w.verdict(reply.ruling), true, nil
	default:
		v = Verdict{Decision: Allow}
	}
	v.Source, v.Tool = SourceAnswer, w.call.Tool
	if reply.entry != nil && slices.ContainsFunc(keep, func(e *entry) bool { return e.grant.ID == reply.entry.grant.ID }) {
		byGrant := w.verdict(reply.ruling)
		v.Rule, v.GrantID = byGrant.Rule, byGrant.GrantID
	}
	return v, true, nil
}

// callOnAsk returns the human's answer, or why there is none.
func (p *Policy) callOnAsk(ctx context.Context, asking *atomic.Bool, q Question) (a Answer, silence error) {
	asking.Store(true)
	defer func() {
		asking.Store(false)
		if r := recover(); r != nil {
			silence = fmt.Errorf("asking the human failed with a panic: %v", r)
		}
	}()
	a, err := p.onAsk(ctx, q)
	switch {
	case err != nil:
		return a, fmt.Errorf("asking the human failed: %w", err)
	case a.Action == "" && a.Message != "":
		return a, errors.New("the human gave no answer: " + a.Message)
	case a.Action == "":
		return a, errors.New("the human gave no answer")
	}
	return a, nil
}

func notSaved(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the answer could not be saved: %w", err)
}
