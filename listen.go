package grantbook

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/grantbook/grantbook/internal/state"
)

// This file runs OnGrant. A listener that has nothing to hear has no goroutine, which
// saves a fleet a stack for each agent. One goroutine watches the feed for all the listeners of
// a book, and starts a round of waking them after a change.

// listen calls onGrant for each change from a node of the feed on, serially and never
// on the caller's goroutine. The function that it returns ends that, once every
// earlier change is heard.
func (p *Policy) listen(from *state.FeedNode, onGrant func(Event)) (stop func()) {
	l := &listener{
		subscriber: subscriber{book: p.book, at: from},
		policy:     p,
		onGrant:    onGrant,
		stopping:   make(chan struct{}),
		stopped:    make(chan struct{}),
	}
	p.book.listeners.add(l, from)
	if isClosed(from.Ready) {
		go l.wake() // The round for this change may have started without the listener.
	}
	return l.stop
}

// A listener is the subscriber behind one OnGrant.
type listener struct {
	subscriber
	policy  *Policy
	onGrant func(Event)

	// wakeUps counts the calls of wake that have not been dealt with. The call that
	// raises it from zero owns the subscriber until it is zero again.
	wakeUps           atomic.Int64
	stopOnce          sync.Once
	stopping, stopped chan struct{}
}

// wake passes on the changes that the listener has not heard. If another goroutine is
// already doing so, it leaves them to that one and returns at once.
func (l *listener) wake() {
	if l.wakeUps.Add(1) > 1 {
		return
	}
	// A listener also ends if OnGrant ends the goroutine. Its count then stays above
	// zero, so nothing wakes it again.
	ended := true
	defer func() {
		if ended {
			close(l.stopped)
		}
	}()
	for seen := int64(1); seen > 0; seen = l.wakeUps.Add(-seen) {
		if err := l.hearReady(l.stopping, l.hear); err != nil {
			l.hearRest(l.stopping, l.hear)
			return
		}
	}
	ended = false
}

func (l *listener) hear(event Event) {
	defer l.policy.logPanic("OnGrant")
	l.onGrant(event)
}

func (l *listener) stop() {
	l.stopOnce.Do(func() {
		l.book.listeners.remove(l)
		close(l.stopping)
		go l.wake()
	})
	<-l.stopped
}

// listenerSet holds the listeners of a book. The actor never touches it.
type listenerSet struct {
	mu      sync.Mutex
	members map[*listener]struct{}
	emptied chan struct{} // closed when the last member leaves
}

// add adds a listener that starts at a node. The first one starts the watching.
func (s *listenerSet) add(l *listener, from *state.FeedNode) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.members) == 0 {
		s.members, s.emptied = map[*listener]struct{}{}, make(chan struct{})
		go s.watch(&subscriber{book: l.book, at: from}, s.emptied)
	}
	s.members[l] = struct{}{}
}

func (s *listenerSet) remove(l *listener) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.members, l)
	if len(s.members) == 0 {
		close(s.emptied)
	}
}

func (s *listenerSet) list() []*listener {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.AppendSeq(make([]*listener, 0, len(s.members)), maps.Keys(s.members))
}

// watch wakes the listeners after each change, until the book closes or they have all
// left. Changes that come during a round share the next one.
func (s *listenerSet) watch(feed *subscriber, emptied <-chan struct{}) {
	for bookClosed := false; !bookClosed; {
		select {
		case <-feed.at.Ready:
		case <-emptied:
			return
		}
		bookClosed = feed.skipReady()
		r := &round{listeners: s.list(), allTaken: make(chan struct{})}
		go r.work()
		<-r.allTaken
	}
}

// A round wakes each of a list of listeners once. While any OnGrant runs, a spare
// worker is ready to go on with the list. So one that blocks delays no other, and
// those that return at once share a few goroutines.
type round struct {
	listeners []*listener
	taken     atomic.Int64  // how many times a worker has asked for a listener
	hasSpare  atomic.Bool   // a worker has been started and has yet to run
	allTaken  chan struct{} // closed once every listener has a worker
}

func (r *round) work() {
	r.hasSpare.Store(false)
	for {
		i := int(r.taken.Add(1) - 1)
		if i == len(r.listeners) {
			close(r.allTaken)
		}
		if i >= len(r.listeners) {
			return
		}
		if r.hasSpare.CompareAndSwap(false, true) {
			go r.work()
		}
		r.listeners[i].wake()
	}
}
