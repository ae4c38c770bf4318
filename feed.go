package grantbook

import (
	"errors"
	"sync/atomic"
)

// Event is one change to a [Book]: an Add, a Revoke, an "always", or an expiry.
type Event struct {
	Added, Removed []Grant
	// Reset says that Added is the whole book: forget what came before.
	Reset bool
}

// A delta is what one edit or expiry changed.
type delta struct{ added, removed []*entry }

func (d delta) size() int { return len(d.added) + len(d.removed) }

// The feed keeps its last maxLag deltas, or as few as minLag where those hold
// more than maxLagGrants. A subscriber that is further behind gets a Reset.
const (
	maxLag       = 1024
	minLag       = 16
	maxLagGrants = 100_000
)

// feed is the part of state that fans changes out. All subscribers wait on the
// same slot, so one close pushes a change to every one of them, and a slow one
// costs a pointer.
type feed struct {
	head, tail *slot // tail is empty, and awaits the next change
	grants     int   // in the slots from head on
}

// A slot holds one delta. It is written before ready is closed, and then only
// next changes: to nil, when the slot drops out of the feed.
type slot struct {
	ready chan struct{}
	delta
	next   atomic.Pointer[slot]
	number uint64
	closed bool // the book closed instead
}

func newFeed() feed {
	first := &slot{ready: make(chan struct{})}
	return feed{head: first, tail: first}
}

func (f *feed) publish(d delta) {
	if d.size() == 0 {
		return
	}
	full := f.tail
	f.tail = &slot{ready: make(chan struct{}), number: full.number + 1}
	full.delta = d
	full.next.Store(f.tail)
	close(full.ready)
	f.grants += d.size()
	for lag := f.tail.number - f.head.number; lag > maxLag || lag > minLag && f.grants > maxLagGrants; lag-- {
		f.grants -= f.head.size()
		f.head = f.head.next.Swap(nil)
	}
}

func (f *feed) end() {
	f.tail.closed = true
	close(f.tail.ready)
}

var errStopped = errors.New("stopped")

// A subscriber reads the feed, on a goroutine of its own.
type subscriber struct {
	book *Book
	at   *slot
}

// next waits for the next event. It returns ErrClosed after the last one, and
// errStopped if stop is closed first.
func (s *subscriber) next(stop <-chan struct{}) (Event, error) {
	select {
	case <-s.at.ready:
	case <-stop:
		return Event{}, errStopped
	}
	if s.at.closed {
		return Event{}, ErrClosed
	}
	next := s.at.next.Load()
	if next == nil {
		return s.reset(), nil
	}
	event := Event{Added: grantsOf(s.at.added), Removed: grantsOf(s.at.removed)}
	s.at = next
	return event, nil
}

// reset skips to the present. It works on a closed book too, so that even the
// slowest subscriber ends with the book's last state.
func (s *subscriber) reset() Event {
	view, err := s.book.view(true)
	if err != nil {
		view.entries, view.tail = s.book.state.list(), s.book.state.tail
	}
	s.at = view.tail
	return Event{Added: grantsOf(view.entries), Reset: true}
}
