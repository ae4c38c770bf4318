package state

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/match"
)

// A call that needs the human goes through these steps:
//
//  1. Wait queues it. It then gets one Reply: a verdict when a change to the book
//     decides it, or the turn when it is the oldest.
//  2. With the turn, it calls OpenQuestion and asks the human. If the book comes
//     to decide the call meanwhile, the question is withdrawn.
//  3. CloseQuestion stores the answer and passes the turn on.
//
// Leave ends this at any step.

// Waiter is a call that only the human, or a change to the book, can decide.
// The exported fields never change, but the call's static results belong to the
// actor while it waits.
type Waiter struct {
	Call *judge.ParsedCall
	// Reply must have room for one value, so that the actor never blocks on it.
	Reply  chan Reply
	queued bool
	// ruleExpiry is when a static rule that fired on the call expires, if one does.
	ruleExpiry *deadline[*Waiter]
	abandoned  atomic.Bool

	// withdraw ends the context of the open question. It is nil if this call has
	// no question open.
	withdraw  context.CancelCauseFunc
	withdrawn bool

	Agent     string
	Arguments []byte
}

// Abandon says that the call has stopped waiting. Any goroutine may call it. It
// hides the call at once, so that its caller need not wait for the actor to get
// round to Leave.
func (w *Waiter) Abandon() { w.abandoned.Store(true) }

// withdrawQuestion withdraws the waiter's question, if it has one open.
func (w *Waiter) withdrawQuestion(cause error) {
	if w.withdraw != nil && !w.withdrawn {
		w.withdrawn = true
		w.withdraw(cause)
	}
}

// Wait queues a call, unless the book already decides it. The filter must be that
// of the waiter's call.
func (s *State) Wait(w *Waiter, bloom match.Bloom, now time.Time) {
	w.Call.ExpireStaticRules(now)
	if reply := s.Judge(w.Call, nil); !reply.NeedsHuman() {
		w.Reply <- reply
		return
	}
	w.ruleExpiry = s.ruleExpiries.add(w.Call.StaticExpiry(), w)
	s.queue.push(w, bloom)
	if s.turn == nil {
		s.passTurn()
	}
}

// Leave forgets a waiter, wherever it is. It may have been released already.
func (s *State) Leave(w *Waiter) {
	switch {
	case s.turn == w:
		s.passTurn()
	case w.queued:
		s.queue.remove(w)
		s.unschedule(w)
		s.queue.compact()
	}
}

func (s *State) unschedule(w *Waiter) {
	if w.ruleExpiry != nil {
		s.ruleExpiries.remove(w.ruleExpiry)
		w.ruleExpiry = nil
	}
}

func (s *State) passTurn() {
	if s.turn != nil {
		s.unschedule(s.turn)
	}
	s.turn = s.queue.pop()
	if s.turn != nil {
		s.turn.Reply <- Reply{Turn: true}
	}
}

// OpenQuestion judges the call that has the turn as of the moment of asking, and
// fills in each action's result. If that leaves nothing to ask, the turn passes on.
func (s *State) OpenQuestion(w *Waiter, results []judge.ActionResult, withdraw context.CancelCauseFunc) Reply {
	reply := s.Judge(w.Call, results)
	if reply.NeedsHuman() {
		w.withdraw, w.withdrawn = withdraw, false
	} else {
		s.passTurn()
	}
	return reply
}

// Answer is what came of a question.
type Answer struct {
	Keep   []*match.Rule // the grants that "always" adds
	Silent bool          // the human gave no answer
}

// AnswerReply is how the book stands once a question is closed.
type AnswerReply struct {
	// Reply is the call, judged again. If Turn is set, the call must ask again.
	Reply
	Withdrawn bool  // the question had been withdrawn
	NotKept   error // why the grants could not be added
}

// CloseQuestion ends an open question in one step. It adds the grants, replies,
// releases the calls that the grants decide, tells the subscribers, and passes
// the turn on.
func (s *State) CloseQuestion(w *Waiter, a Answer, replyTo chan<- AnswerReply, now time.Time) {
	reply := AnswerReply{Withdrawn: w.withdrawn}
	w.withdraw = nil
	var delta Delta
	if len(a.Keep) > 0 {
		reply.NotKept = s.Check(Change{Add: a.Keep})
		if reply.NotKept == nil {
			delta = s.grants.apply(Change{Add: a.Keep}, now)
		}
	}
	reply.Reply = s.Judge(w.Call, nil)
	// A withdrawn question that nobody answered may need the human after all, for
	// example because the grant that settled it was revoked. It is still the oldest.
	reply.Turn = a.Silent && w.withdrawn && reply.NeedsHuman()
	replyTo <- reply
	s.announce(delta)
	if !reply.Turn {
		s.passTurn()
	}
}

// Waiting counts the queued calls and the one that has the turn, in constant time.
// A call that was abandoned, or whose question is settled, counts until it leaves.
func (s *State) Waiting() int {
	if s.turn == nil {
		return 0
	}
	return 1 + s.queue.len()
}

// PendingCall is a waiting call, with each action's result at one moment.
type PendingCall struct {
	Waiter  *Waiter
	Results []judge.ActionResult
}

// Pending returns the call that has the turn, and then the others, oldest first.
// It leaves out a question that the book has settled.
func (s *State) Pending() []PendingCall {
	var calls []PendingCall
	add := func(w *Waiter) {
		results := make([]judge.ActionResult, len(w.Call.Actions))
		if !w.abandoned.Load() && w.Call.WithGrants(&s.grants.index, results).Asks() {
			calls = append(calls, PendingCall{w, results})
		}
	}
	if s.turn != nil {
		add(s.turn)
	}
	for w := range s.queue.all() {
		add(w)
	}
	return calls
}
