package state

import (
	"context"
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
// The exported fields never change.
type Waiter struct {
	Call *judge.ParsedCall
	// Reply must have room for one value, so that the actor never blocks on it.
	Reply  chan Reply
	queued bool

	// withdraw ends the context of the open question. It is nil if this call has
	// no question open.
	withdraw  context.CancelCauseFunc
	withdrawn bool

	Agent     string
	Arguments []byte
}

// withdrawQuestion withdraws the waiter's question, if it has one open.
func (w *Waiter) withdrawQuestion(cause error) {
	if w.withdraw != nil && !w.withdrawn {
		w.withdrawn = true
		w.withdraw(cause)
	}
}

// Wait queues a call, unless the book already decides it. The filter must be that
// of the waiter's call.
func (s *State) Wait(w *Waiter, bloom match.Bloom) {
	if reply := s.Judge(w.Call, nil); !reply.NeedsHuman() {
		w.Reply <- reply
		return
	}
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
		s.queue.compact()
	}
}

func (s *State) passTurn() {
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

// releaseAfter releases the waiting calls that the deltas decide. Only a new allow
// or deny, or the loss of an ask, can decide a call.
func (s *State) releaseAfter(deltas []Delta) {
	if s.turn == nil {
		return // Nobody is waiting.
	}
	var deciding []*match.Rule
	for _, d := range deltas {
		for _, grant := range d.Added {
			if !grant.Strength.Asks() {
				deciding = append(deciding, grant)
			}
		}
		for _, grant := range d.Removed {
			if grant.Strength.Asks() {
				deciding = append(deciding, grant)
			}
		}
	}
	if len(deciding) > 0 {
		s.releaseDecided(deciding)
	}
}

// manyRules is the number of rules past which checking each against a call's
// Bloom filter costs more than judging the call again.
const manyRules = 64

// releaseDecided judges again the waiting calls on which one of the rules may
// fire, or all of them if there are no rules. Each that is decided gets its verdict.
func (s *State) releaseDecided(rules []*match.Rule) {
	if s.fault != nil || s.turn == nil {
		return
	}
	if !s.Judge(s.turn.Call, nil).Asks() {
		s.turn.withdrawQuestion(ErrSettled)
	}
	var needs []match.Needs
	if len(rules) <= manyRules {
		for _, r := range rules {
			needs = append(needs, r.Needs())
		}
	}
	for w := range s.queue.affectedBy(needs) {
		if reply := s.Judge(w.Call, nil); !reply.Asks() {
			s.queue.remove(w)
			w.Reply <- reply
		}
	}
	s.queue.compact()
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
		if w.Call.WithGrants(&s.grants.index, results).Asks() {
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
