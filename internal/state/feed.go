package state

import "sync/atomic"

// The feed keeps its last MaxLag deltas, or as few as minLag if those hold more
// than maxLagGrants grants. A subscriber that is further behind starts again from
// a snapshot.
const (
	MaxLag       = 1024
	minLag       = 16
	maxLagGrants = 100_000
)

// feed is a linked list of recent changes that all subscribers share. Those that
// have caught up all wait on its last node, so one close wakes every one of
// them, and a slow subscriber costs the actor nothing.
type feed struct {
	head   *FeedNode
	tail   *FeedNode // empty until the next change
	grants int       // in all the nodes
}

// FeedNode holds one change. A subscriber may read Delta and Closed, and call
// Next, once Ready is closed.
type FeedNode struct {
	Number uint64 // one more than that of the node before
	Ready  chan struct{}
	Delta  Delta
	Closed bool // the book closed, so this is the last node and has no change
	next   atomic.Pointer[FeedNode]
}

// Next returns the node after this one. It returns nil if the feed has dropped
// this node, because the subscriber is too far behind.
func (n *FeedNode) Next() *FeedNode { return n.next.Load() }

func newFeed() feed {
	first := &FeedNode{Ready: make(chan struct{})}
	return feed{head: first, tail: first}
}

func (f *feed) publish(d Delta) {
	if d.Size() == 0 {
		return
	}
	filled := f.tail
	f.tail = &FeedNode{Number: filled.Number + 1, Ready: make(chan struct{})}
	filled.Delta = d
	filled.next.Store(f.tail)
	close(filled.Ready)

	f.grants += d.Size()
	for f.isTooLong() {
		f.grants -= f.head.Delta.Size()
		f.head = f.head.next.Swap(nil)
	}
}

func (f *feed) isTooLong() bool {
	length := f.tail.Number - f.head.Number
	return length > MaxLag || length > minLag && f.grants > maxLagGrants
}

func (f *feed) end() {
	f.tail.Closed = true
	close(f.tail.Ready)
}
