package state

import (
	"errors"
	"time"
)

// MaxUnconfirmed is how long a book goes on deciding by its grants after it last
// confirmed that it had read all of its journal.
const MaxUnconfirmed = 5 * time.Second

var errUnconfirmed = errors.New("the book cannot be read: its journal has not answered for 5s, so its grants may be out of date")

// Reading is the outcome of reading a journal to its end.
type Reading struct {
	Changes []Change
	// AsOf is when the read that reached the end began. The book then has every
	// change that was acknowledged before that time.
	AsOf time.Time
	// Fault says why the end was not reached, if it was not.
	Fault error
}

// Load makes a change to a book that is still being opened, and so has no
// waiting call or subscriber to tell.
func (s *State) Load(c Change, now time.Time) { s.grants.apply(c, now) }

// Replay makes the changes that were read from the journal, and records how long
// the book may now trust its grants. Waiting calls see only the outcome of
// all the changes, so a grant that was revoked since releases nobody.
func (s *State) Replay(r Reading, now time.Time) {
	deltas := make([]Delta, len(r.Changes))
	for i, c := range r.Changes {
		deltas[i] = s.grants.apply(c, now)
	}
	trustedUntil := r.AsOf.Add(MaxUnconfirmed)
	switch {
	case r.Fault != nil:
		s.setFault(r.Fault)
	case !now.Before(trustedUntil):
		s.setFault(errUnconfirmed)
	default:
		s.trustedUntil = trustedUntil
		s.clearFault()
	}
	s.announce(deltas...)
}

func (s *State) setFault(fault error) {
	if s.fault == nil {
		s.recovered = make(chan struct{})
	}
	s.fault, s.trustedUntil = fault, time.Time{}
}

func (s *State) clearFault() {
	if s.fault == nil {
		return
	}
	s.fault = nil
	close(s.recovered)
	// Nothing was released during the fault, so every waiting call is judged again.
	s.releaseDecided(nil)
}
