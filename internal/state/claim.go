package state

import (
	"time"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/judge/match"
)

// An answer from the inbox has to be validated and saved, which the actor must not do.
// So it takes two steps:
//
//  1. Claim reserves the waiting call. Until the claim ends, nothing else settles it.
//  2. Settle gives the call its answer, or Unclaim leaves it waiting.
//
// Neither step waits for the call's own goroutine, which may be stuck in OnAsk.

// Answer is a valid answer from the inbox.
type Answer struct {
	Asked       judge.CallResult // what the question was about
	Refuses     bool
	Message, By string
	Grants      []*match.Rule // what "always" keeps
	// Saved says that the book has those grants already, from its journal.
	Saved bool
}

// ClaimReply is the outcome of a claim. One of its fields is set.
type ClaimReply struct {
	Question Question
	// Busy says that another answer has the claim. Try again once it is closed.
	Busy <-chan struct{}
	Err  error
}

// Claim reserves the call whose question has an ID.
func (s *State) Claim(id string) ClaimReply {
	w := s.inbox.byID[id]
	switch {
	case w == nil || w.stopped.Load():
		return ClaimReply{Err: ErrUnknownQuestion}
	case w.claim != nil:
		return ClaimReply{Busy: w.claim}
	}
	w.claim = make(chan struct{})
	return ClaimReply{Question: s.inbox.question(w)}
}

// Unclaim ends a claim and leaves the call waiting, unless something has decided it meanwhile.
func (s *State) Unclaim(w *Waiter) {
	endClaim(w)
	if w.queued {
		s.judgeAgain(w)
		s.compact()
	}
	s.queue.rewind()
	s.offerTurn()
}

func endClaim(w *Waiter) {
	close(w.claim)
	w.claim = nil
}

// Settle ends a claim with an answer. It adds the grants, and releases the call and the
// others that the grants decide. After an error, it has only done what Unclaim does.
func (s *State) Settle(w *Waiter, a *Answer, now time.Time) error {
	var delta Delta
	var err error
	switch {
	case s.fault != nil && !a.Refuses:
		err = s.fault // The book may have a deny for the call that it has not read.
	case !a.Saved:
		delta, err = s.keep(a.Grants, now)
	}
	if err != nil {
		s.Unclaim(w)
		return err
	}
	endClaim(w)
	wasWaiting := w.queued
	s.dequeue(w)
	switch {
	case w == s.turn.holder:
		// It gets the answer when it next opens or closes its question.
		s.turn.answer = a
		s.turn.withdrawQuestion(ErrSettled)
	case wasWaiting:
		reply := s.judgeFinally(w, now)
		reply.Answer = a
		w.Reply <- reply
	}
	s.announce(delta)
	s.compact()
	return nil
}
