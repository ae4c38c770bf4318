package state

import (
	"sync/atomic"
	"time"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/judge/match"
)

// A call that needs the human is queued by Wait, which also shows it in the inbox.
// It then gets one Reply, in one of three ways:
//
//   - A change to the book or to the static rules decides it. See release.go.
//   - Somebody answers it in the inbox. See claim.go.
//   - It gets the turn, and asks the human itself. See turn.go.
//
// Leave ends this at any step.

// Waiter is a call that only the human, or a change to the book, can decide.
// The actor owns the call's static results and Results while it waits, and sets
// Since. The other exported fields never change.
type Waiter struct {
	// The first fields are all that releasing a call reads. They share one cache line.
	Call *judge.ParsedCall
	// Reply must have room for one value, so that the actor never blocks on it.
	Reply chan Reply
	// group is nil if the inbox does not show the call.
	group *group
	// shown is nil until somebody has been shown the call's present question.
	shown *Shown
	// claim is not nil while an answer from the inbox is being saved, and is closed after that.
	claim chan struct{}
	// ruleExpiry is when a static rule that the call depends on expires, if one does.
	ruleExpiry *deadline[*Waiter]
	queued     bool
	// hasSuggestedRule says that the one rule which the call suggested when it was queued is
	// known to allow it. It becomes false when the call leaves its first group.
	hasSuggestedRule bool
	// WantsResults asks that Results be up to date when the call gets its verdict.
	WantsResults bool
	// TakesTurn says that the call has an OnAsk.
	TakesTurn bool
	stopped   atomic.Bool

	// Results has the result of each action, as the call's question shows them.
	Results []judge.ActionResult
	Agent   string
	// CallID and Label are the caller's own, and only passed on to the question.
	CallID, Label string
	Since         time.Time
	number        uint64 // greater for a call that came later
}

// StopWaiting says that the call takes no answer from the inbox any more, because it was
// cancelled or OnAsk has answered. Any goroutine may call it. It holds at once, so that
// its caller need not wait for the actor to get round to Leave or Hide.
func (w *Waiter) StopWaiting() { w.stopped.Store(true) }

// SearchKeys are how the actor finds a waiting call again. They are worked out on the call's
// goroutine, which spares the actor the time.
type SearchKeys struct {
	judge.Grouping
	bloom match.Bloom
}

// SearchKeysOf returns the keys of a waiter that has not been queued yet.
func SearchKeysOf(w *Waiter) SearchKeys {
	return SearchKeys{Grouping: w.Call.Group(w.Results), bloom: match.BloomOf(&w.Call.Call)}
}

// Wait queues a call, unless the book already decides it.
func (s *State) Wait(w *Waiter, keys SearchKeys, now time.Time) {
	w.Since = now
	w.Call.Refresh(now)
	results := s.scratchFor(w)
	if reply := s.Judge(w.Call, results); !reply.needsHuman() {
		copy(w.Results, results)
		w.Reply <- reply
		return
	}
	w.ruleExpiry = s.ruleExpiries.add(w.Call.StaticExpiry(), w)
	s.queue.push(w, keys.bloom)
	s.inbox.add(w, keys.Key)
	w.hasSuggestedRule = keys.SuggestedRule != nil
	s.inbox.update(w, results)
	s.offerTurn()
}

// Leave forgets a waiter, wherever it is. It may have been released already.
func (s *State) Leave(w *Waiter) {
	s.dequeue(w)
	s.compact()
	if s.turn.holder == w {
		s.passTurn()
	}
}

// Hide takes out of the inbox a call that has stopped waiting, but still has the turn.
func (s *State) Hide(w *Waiter) { s.inbox.remove(w) }

// dequeue ends a call's wait, if it still waits. The caller calls compact afterwards.
func (s *State) dequeue(w *Waiter) {
	if !w.queued {
		return
	}
	s.queue.remove(w)
	s.inbox.remove(w)
	if w.ruleExpiry != nil {
		s.ruleExpiries.remove(w.ruleExpiry)
		w.ruleExpiry = nil
	}
}

// compact frees the memory of the calls that have left, once they are the majority.
func (s *State) compact() {
	if s.queue.isMostlyGone() {
		s.queue.compact()
		s.inbox.compact()
	}
}

// scratchFor returns room for the results of a call's actions. The next use overwrites it.
func (s *State) scratchFor(w *Waiter) []judge.ActionResult {
	actions := len(w.Call.Actions)
	if actions > len(s.scratch) {
		s.scratch = make([]judge.ActionResult, actions)
	}
	return s.scratch[:actions]
}

// judgeFinally judges a call that has been answered, by the book and the rules as they are now.
func (s *State) judgeFinally(w *Waiter, now time.Time) Reply {
	w.Call.Refresh(now)
	return s.Judge(w.Call, w.Results)
}
