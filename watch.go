package grantbook

import (
	"context"
	"errors"
	"iter"

	"github.com/grantbook/grantbook/internal/state"
)

// Event is one change to a [Book]: an Add, a Revoke, an "always", or an expiry.
type Event struct {
	Added, Removed []Grant
	// Reset says that Added is the whole book: forget what came before.
	Reset bool
}

// Watch yields a Reset with the whole book, and then each change in order. It
// ends by yielding [ErrClosed] or the context's error. A reader that falls far
// behind delays nobody, and gets another Reset.
//
// If the book's journal cannot be read at the start, Watch yields that error, as
// [Book.List] would. A reader that goes on gets the Reset once the journal is back.
func (b *Book) Watch(ctx context.Context) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		snapshot, err := b.snapshot(ctx)
		if snapshot.Fault != nil && !yield(Event{}, snapshot.Fault) {
			return
		}
		s := subscriber{book: b}
		var event Event
		if err == nil {
			event, err = s.restartFrom(snapshot, ctx.Done())
		}
		for err == nil && ctx.Err() == nil {
			if !yield(event, nil) {
				return
			}
			event, err = s.next(ctx.Done())
		}
		if ctx.Err() != nil {
			err = ctx.Err()
		}
		yield(Event{}, err)
	}
}

// A subscriber reads the feed of changes. Only one goroutine at a time may use it.
type subscriber struct {
	book *Book
	at   *state.FeedNode // holds, or will hold, the next change to hear
}

var errStopped = errors.New("stopped")

// hearReady passes on events until the subscriber would have to wait for a change. It
// returns ErrClosed after the last event, and errStopped once stop is closed.
func (s *subscriber) hearReady(stop <-chan struct{}, hear func(Event)) error {
	for !isClosed(stop) {
		if !isClosed(s.at.Ready) {
			return nil
		}
		event, err := s.read(stop)
		if err != nil {
			return err
		}
		hear(event)
	}
	return errStopped
}

// hearRest passes on the changes that have been made up to now.
func (s *subscriber) hearRest(stop <-chan struct{}, hear func(Event)) {
	// The nodes before the end are all ready, so none of these reads has to wait.
	for end := s.latest().Next.Number; s.at.Number < end; {
		event, err := s.read(stop)
		if err != nil {
			return
		}
		hear(event)
	}
}

// skipReady moves past the changes that have been made, without reading them. It
// reports whether the book has closed.
func (s *subscriber) skipReady() (bookClosed bool) {
	for isClosed(s.at.Ready) {
		if s.at.Closed {
			return true
		}
		s.at = s.at.Next()
		if s.at == nil {
			s.at = s.latest().Next
		}
	}
	return false
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// next waits for the next event. It returns ErrClosed after the last one, and
// errStopped if stop is closed first.
func (s *subscriber) next(stop <-chan struct{}) (Event, error) {
	select {
	case <-s.at.Ready:
		return s.read(stop)
	case <-stop:
		return Event{}, errStopped
	}
}

// read is next for a node that is ready.
func (s *subscriber) read(stop <-chan struct{}) (Event, error) {
	node := s.at
	if node.Closed {
		return Event{}, ErrClosed
	}
	following := node.Next()
	if following == nil {
		return s.restartFrom(s.latest(), stop)
	}
	s.at = following
	defer s.book.limitCopying(node.Delta.Size())()
	return Event{Added: copyGrants(node.Delta.Added), Removed: copyGrants(node.Delta.Removed)}, nil
}

// latest returns the book as it is now, or as it was when it closed. So even the
// slowest subscriber ends with the book's last state.
func (s *subscriber) latest() state.Snapshot {
	snapshot, err := s.book.snapshot(context.Background())
	if err != nil {
		return s.book.last
	}
	return snapshot
}

// restartFrom skips to a snapshot, and returns the Reset for it. A Reset claims to
// be the whole book, so it waits for a fault of the journal to pass.
func (s *subscriber) restartFrom(snapshot state.Snapshot, stop <-chan struct{}) (Event, error) {
	for snapshot.Fault != nil {
		select {
		case <-snapshot.Recovered:
			snapshot = s.latest()
		case <-s.book.closed:
			return Event{}, ErrClosed
		case <-stop:
			return Event{}, errStopped
		}
	}
	s.at = snapshot.Next
	defer s.book.limitCopying(snapshot.Size())()
	return Event{Added: copyGrants(snapshot.Grants()), Reset: true}, nil
}

// limitCopying makes subscribers copy a large event one at a time. Otherwise a
// thousand of them would all allocate their copies before any had been heard and
// freed. Call the function that it returns as soon as the copy is made, so that a
// slow subscriber still delays nobody.
func (b *Book) limitCopying(grants int) (done func()) {
	const largeEvent = 100
	if grants < largeEvent {
		return func() {}
	}
	b.copyingEvent <- struct{}{}
	return func() { <-b.copyingEvent }
}
