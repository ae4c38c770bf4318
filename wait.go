package grantbook

import (
	"context"
	"time"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/state"
)

// This file is the path on which a fleet unblocks, and the one place where the
// package is tuned. The actor's half is in internal/state/release.go.
// BenchmarkUnblock measures it.
//
// Thousands of agents wake at once, long after their memory has left the
// processor's cache, so each pays for every cache line that it touches before
// Decide returns. Four habits keep those few, and are worth over a quarter of
// the latency together:
//
//   - A Verdict is large, so it is filled in place and not returned by value.
//     That keeps the frames of a waiting goroutine small. So do the few functions
//     marked noinline, and enqueue: a plain call must fit in a stack of 4 KiB,
//     which BenchmarkWaitingStack shows.
//   - What is needed after the wait, such as the tool's name, is read before it.
//   - A verdict holds a copy of its grant's rule. That is usually the rule that the
//     call suggested, so the copy is made before the wait too.
//   - The select has two cases and not three, because Close sends to each waiter.

// wait queues a call until the book decides it or its turn comes, and sets v.
func (p *Policy) wait(ctx context.Context, w *state.Waiter, tool string, v *Verdict, t *trail) error {
	suggestedRule, err := p.enqueue(ctx, w)
	if err != nil {
		return err
	}
	call := w.Call
	var reply state.Reply
	select {
	case reply = <-w.Reply:
	case <-ctx.Done():
		p.leave(w)
		return ctx.Err()
	}
	err = reply.Err
	switch {
	case reply.Turn:
		err = p.takeTurn(ctx, w, v, t)
	case reply.Answer != nil:
		err = concludeFromInbox(w, reply, v, t)
	case err == nil:
		if reply.BySuggestedRule {
			v.setGranted(tool, reply.Rule.Spec.ID, suggestedRule)
		} else {
			v.set(tool, call, &reply.CallResult)
		}
		if t != nil { // Checking here avoids reading w, which has left the cache.
			t.noteResults(call, w.Results)
		}
	}
	if cancelled := ctx.Err(); cancelled != nil {
		return cancelled // A cancelled call never runs, whatever the verdict.
	}
	return err
}

// waitWithLimit is wait for a policy with a limit, past which the call is refused. The
// first wait of a call sets the deadline, so a call that starts over gets no more time.
func (p *Policy) waitWithLimit(ctx context.Context, w *state.Waiter, deadline *time.Time, v *Verdict, t *trail) error {
	if deadline.IsZero() {
		*deadline = time.Now().Add(p.waitLimit)
	}
	limited, cancel := context.WithDeadline(ctx, *deadline)
	defer cancel()
	asked := judge.Strongest(w.Results) // The actor owns the results from here on.
	err := p.wait(limited, w, w.Call.Tool, v, t)
	switch {
	case err == nil || limited.Err() == nil:
		return err
	case ctx.Err() != nil:
		return ctx.Err()
	case v.Decision != Deny || v.Source == SourceDefault: // A refusal that came late keeps its reason.
		v.setWaitedTooLong(w.Call, asked, p.waitLimit)
		t.startOver()
	}
	return nil
}

// concludeFromInbox is not inlined, to keep its outcome out of the frame of wait.
//
//go:noinline
func concludeFromInbox(w *state.Waiter, reply state.Reply, v *Verdict, t *trail) error {
	return new(answerOutcome).conclude(w, &reply, v, t)
}

// enqueue hands a call to the actor. If the call suggests a single rule that is known to
// allow it, enqueue returns a copy of that rule for the verdict. Otherwise it returns nil.
func (p *Policy) enqueue(ctx context.Context, w *state.Waiter) (suggestedRule *Rule, err error) {
	if isInsideOnAsk(ctx, p.book) {
		return nil, ErrNestedAsk
	}
	// Working out the keys needs a deep stack, which this goroutine would keep for all of its wait.
	found := make(chan state.SearchKeys, 1)
	go func() { found <- state.SearchKeysOf(w) }()
	keys := <-found
	if keys.SuggestedRule != nil {
		suggestedRule = new(Rule)
		suggestedRule.copyFrom(&keys.SuggestedRule.Spec.Rule)
	}
	return suggestedRule, p.book.send(ctx, waitRequest{w, keys})
}

// leave takes a call out of the queue, or gives up its turn. The call's deadline
// may have passed, so it does not wait for an actor that is busy.
func (p *Policy) leave(w *state.Waiter) {
	w.StopWaiting()
	if !p.book.trySend(leaveRequest{w}) {
		go p.book.post(leaveRequest{w})
	}
}

// hide takes a call out of the inbox while it still has the turn.
func (p *Policy) hide(w *state.Waiter) {
	w.StopWaiting()
	p.book.post(hideRequest{w})
}
