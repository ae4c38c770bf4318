package grantbook

import (
	"context"
	"errors"
	"iter"
	"sync"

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
func (b *Book) Watch(ctx context.Context) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		snapshot, err := b.snapshot(ctx)
		if err != nil {
			yield(Event{}, err)
			return
		}
		s := subscriber{book: b}
		event := s.restartFrom(snapshot)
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

// listen calls onGrant on a new goroutine for each change from a node of the feed
// on. The function that it returns ends that, once every earlier change is heard.
func (p *Policy) listen(from *state.FeedNode, onGrant func(Event)) (stop func()) {
	s := &subscriber{book: p.book, at: from}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		s.forEach(stopping, func(event Event) {
			defer p.logPanic("OnGrant")
			onGrant(event)
		})
	}()
	return sync.OnceFunc(func() {
		close(stopping)
		<-stopped
	})
}

// A subscriber reads the feed of changes. Only one goroutine may use it.
type subscriber struct {
	book *Book
	at   *state.FeedNode // holds, or will hold, the next change to hear
}

var errStopped = errors.New("stopped")

// forEach passes on events until the book closes, or until stop is closed and the
// changes up to then have been passed on.
func (s *subscriber) forEach(stop <-chan struct{}, hear func(Event)) {
	event, err := s.next(stop)
	for ; err == nil; event, err = s.next(stop) {
		hear(event)
	}
	for end := s.latest().Next.Number; s.at.Number < end; {
		event, err := s.next(nil)
		if err != nil {
			return
		}
		hear(event)
	}
}

// next waits for the next event. It returns ErrClosed after the last one, and
// errStopped if stop is closed first.
func (s *subscriber) next(stop <-chan struct{}) (Event, error) {
	node := s.at
	select {
	case <-node.Ready:
	case <-stop:
		return Event{}, errStopped
	}
	if node.Closed {
		return Event{}, ErrClosed
	}
	following := node.Next()
	if following == nil {
		return s.restartFrom(s.latest()), nil
	}
	s.at = following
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

// restartFrom skips to a snapshot, and returns the Reset for it.
func (s *subscriber) restartFrom(snapshot state.Snapshot) Event {
	s.at = snapshot.Next
	return Event{Added: copyGrants(snapshot.Grants()), Reset: true}
}
