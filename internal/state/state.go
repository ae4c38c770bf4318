// Package state is all that a book's actor owns: the grants, the calls that
// wait, the inbox that shows them, the turn to ask the human, and the feed of changes.
//
// It is a state machine with no goroutine, lock or clock. The actor calls one
// method for each request, and passes the time in. The only outputs are return
// values, cancelled contexts, and sends and closes that cannot block. Tests can
// therefore drive it directly.
package state

import (
	"errors"
	"fmt"
	"time"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/safe"
)

// MaxGrants is the most grants that a change may bring a book to.
const MaxGrants = 1_000_000

// The errors of a book. The root package documents those that it exports.
var (
	ErrClosed          = errors.New("the book is closed")
	ErrSettled         = errors.New("the question was settled elsewhere")
	ErrUnknownQuestion = errors.New("no such question is waiting")
	ErrUnknownGrant    = errors.New("no such grant")
	ErrTooManyGrants   = errors.New("a book holds at most 1,000,000 grants")
)

// State is the state of one book.
type State struct {
	maxGrants int // MaxGrants, except in tests

	grants grantList
	queue  queue
	inbox  inbox
	turn   turn
	feed   feed
	// ruleExpiries holds the waiters that were judged by a static rule that expires.
	ruleExpiries deadlines[*Waiter]
	scratch      []judge.ActionResult

	// fault says why the journal cannot be read. While it is set, the grants may
	// be out of date, so they decide nothing.
	fault     error
	recovered chan struct{} // closed when the fault passes
	// trustedUntil is when the journal's silence becomes a fault. It is zero during
	// a fault, and for a book in memory.
	trustedUntil time.Time
}

// New returns the state of an empty book.
func New() *State {
	return &State{maxGrants: MaxGrants, grants: newGrantList(), inbox: newInbox(), feed: newFeed()}
}

// Change is one addition or revocation, which is made whole or not at all.
type Change struct {
	Add    []*match.Rule
	Revoke []string // IDs
}

// Reply is what the actor tells a call.
type Reply struct {
	judge.CallResult
	// Turn means that there is no verdict yet, and the call may ask the human.
	Turn bool
	// BySuggestedRule means that the call is allowed by a grant whose rule equals the one that
	// the call suggested when it was queued. That rule is the SuggestedRule of its [SearchKeys].
	BySuggestedRule bool
	// Answer is what the call was answered in the inbox, if it was.
	Answer *Answer
	// Err means that there is no verdict, because the book is closed or cannot be read.
	Err error
}

// needsHuman reports whether the reply is a decision to ask.
func (r Reply) needsHuman() bool { return r.Err == nil && r.Asks() }

// Judge decides a call by its static results and the grants. If results is not
// nil, it receives the result of each action.
func (s *State) Judge(c *judge.ParsedCall, results []judge.ActionResult) Reply {
	if s.fault != nil {
		return Reply{Err: s.fault}
	}
	return Reply{CallResult: c.WithGrants(&s.grants.index, results)}
}

// Check returns why a change cannot be made, or nil if it can.
func (s *State) Check(c Change) error {
	if s.fault != nil {
		return s.fault
	}
	// Several processes can add at once and pass the limit together. Such a book
	// must still let grants be revoked.
	if len(c.Add) > 0 && s.grants.len()+len(c.Add) > s.maxGrants {
		return ErrTooManyGrants
	}
	for _, id := range c.Revoke {
		if !s.grants.has(id) {
			return fmt.Errorf("%w: %s", ErrUnknownGrant, safe.Quote(safe.Clip(id)))
		}
	}
	return nil
}

// Apply checks a change and makes it.
func (s *State) Apply(c Change, now time.Time) error {
	if err := s.Check(c); err != nil {
		return err
	}
	s.announce(s.grants.apply(c, now))
	return nil
}

// NextDeadline returns the next time at which Advance has work to do, or zero if
// there is none.
func (s *State) NextDeadline() time.Time {
	var next time.Time
	for _, t := range [...]time.Time{s.trustedUntil, s.grants.expiries.next(), s.ruleExpiries.next()} {
		if !t.IsZero() && (next.IsZero() || t.Before(next)) {
			next = t
		}
	}
	return next
}

// Advance does all that is due by now. The book stops trusting a journal that has
// not answered, grants expire, and so do the static rules of waiting calls.
func (s *State) Advance(now time.Time) {
	if !s.trustedUntil.IsZero() && !now.Before(s.trustedUntil) {
		s.setFault(errUnconfirmed)
	}
	// Everything expires before any call is judged, so that none is released by a
	// rule or a grant whose time is also up.
	expired := s.grants.expire(now)
	s.expireStaticRules(now)
	if len(expired) > 0 {
		s.announce(Delta{Removed: expired})
	}
}

// announce releases the waiting calls that the deltas decide, and only then
// tells the subscribers.
func (s *State) announce(deltas ...Delta) {
	s.releaseAfter(deltas)
	for _, d := range deltas {
		s.feed.publish(d)
	}
}

// Snapshot returns the book as it is now. It takes constant time.
func (s *State) Snapshot() Snapshot {
	return Snapshot{entries: s.grants.entries, version: s.grants.version, Next: s.feed.tail, Fault: s.fault, Recovered: s.recovered}
}

// Stats has the counts of a book, and why its journal cannot be read, if it cannot.
type Stats struct {
	Grants, Waiting, Groups int
	Fault                   error
}

// Stats returns the counts, at a cost in step with the waiting calls.
func (s *State) Stats() Stats {
	calls, groups := s.inbox.count()
	return Stats{Grants: s.grants.len(), Waiting: calls, Groups: groups, Fault: s.fault}
}

// Close withdraws the open question, releases every waiting call, and ends the feed.
func (s *State) Close() {
	s.turn.withdrawQuestion(ErrClosed)
	for w := range s.queue.all() {
		if w != s.turn.holder {
			w.Reply <- Reply{Err: ErrClosed}
		}
	}
	s.inbox.noteChange()
	s.feed.end()
}
