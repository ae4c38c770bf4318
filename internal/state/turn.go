package state

import (
	"context"
	"time"

	"github.com/grantbook/grantbook/internal/judge/match"
)

// The turn is the right to call OnAsk. The oldest waiting call that has an OnAsk gets
// it, and stays in the queue and the inbox while it does this:
//
//  1. It calls OpenQuestion, and asks the human. If the book or an answer in the
//     inbox settles the call meanwhile, the question is withdrawn.
//  2. It calls CloseQuestion, which stores the answer and passes the turn on.
type turn struct {
	holder *Waiter // nil if nobody has the turn
	// withdraw ends the context of the open question. It is nil if none is open.
	withdraw  context.CancelCauseFunc
	withdrawn bool
	// answer is what the holder was answered in the inbox, if it was.
	answer *Answer
}

// withdrawQuestion withdraws the open question, if there is one.
func (t *turn) withdrawQuestion(cause error) {
	if t.withdraw != nil && !t.withdrawn {
		t.withdrawn = true
		t.withdraw(cause)
	}
}

// offerTurn gives the turn to the next call, unless one has it.
func (s *State) offerTurn() {
	if s.turn.holder == nil {
		s.passTurn()
	}
}

func (s *State) passTurn() {
	s.turn = turn{holder: s.queue.nextToAsk()}
	if s.turn.holder != nil {
		s.turn.holder.Reply <- Reply{Turn: true}
	}
}

// TurnReply is what the actor tells the holder of the turn.
type TurnReply struct {
	// Reply is the call, judged as of now. If Turn is set, the call still has the turn.
	Reply
	// Busy, if it is not nil, says that nothing was done, because an answer from the
	// inbox is being saved. Send the request again once it is closed.
	Busy <-chan struct{}

	Question  Question // from OpenQuestion: what to ask, if Turn is set
	Withdrawn bool     // from CloseQuestion: the question had been withdrawn
	NotKept   error    // from CloseQuestion: why the grants could not be added
}

// OpenQuestion judges the call that has the turn as of the moment of asking. If that
// leaves nothing to ask, the turn passes on.
func (s *State) OpenQuestion(w *Waiter, withdraw context.CancelCauseFunc, now time.Time) TurnReply {
	if w.claim != nil {
		return TurnReply{Busy: w.claim}
	}
	results := s.scratchFor(w)
	reply := TurnReply{Reply: s.Judge(w.Call, results)}
	if s.turn.answer != nil || !reply.needsHuman() {
		reply.Reply = s.judgeFinally(w, now)
		reply.Answer = s.turn.answer
		s.Leave(w)
		return reply
	}
	s.inbox.update(w, results)
	s.turn.withdraw, s.turn.withdrawn = withdraw, false
	reply.Turn, reply.Question = true, s.inbox.question(w)
	return reply
}

// CloseQuestion ends an open question in one step. It adds the grants to keep, replies,
// releases the calls that the grants decide, tells the subscribers, and passes the turn
// on. silent says that the human gave no answer.
func (s *State) CloseQuestion(w *Waiter, keep []*match.Rule, silent bool, replyTo chan<- TurnReply, now time.Time) {
	if w.claim != nil {
		replyTo <- TurnReply{Busy: w.claim}
		return
	}
	reply := TurnReply{Withdrawn: s.turn.withdrawn}
	s.turn.withdraw = nil
	var delta Delta
	delta, reply.NotKept = s.keep(keep, now)
	// A withdrawn question that nobody answered may need the human after all, for
	// example because the grant that settled it was revoked. It is still the oldest.
	if silent && s.turn.withdrawn && s.turn.answer == nil && s.Judge(w.Call, nil).needsHuman() {
		reply.Turn = true
		replyTo <- reply
		return
	}
	s.dequeue(w)
	reply.Reply = s.judgeFinally(w, now)
	reply.Answer = s.turn.answer
	replyTo <- reply
	s.announce(delta)
	s.compact()
	s.passTurn()
}

// keep adds the grants of an answer, if it has any. The caller announces the delta.
func (s *State) keep(grants []*match.Rule, now time.Time) (Delta, error) {
	if len(grants) == 0 {
		return Delta{}, nil
	}
	if err := s.Check(Change{Add: grants}); err != nil {
		return Delta{}, err
	}
	return s.grants.apply(Change{Add: grants}, now), nil
}
