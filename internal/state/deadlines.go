package state

import (
	"container/heap"
	"slices"
	"time"
)

// deadlines holds values that are each due at some time, soonest first.
type deadlines[T any] struct{ heap deadlineHeap[T] }

// A deadline is one value in a deadlines.
type deadline[T any] struct {
	at    time.Time
	value T
	index int // in the heap
}

// add schedules a value. For the zero time it does nothing, and returns nil.
func (d *deadlines[T]) add(at time.Time, value T) *deadline[T] {
	if at.IsZero() {
		return nil
	}
	added := &deadline[T]{at: at, value: value}
	heap.Push(&d.heap, added)
	return added
}

// remove takes out what add returned, which may be nil.
func (d *deadlines[T]) remove(added *deadline[T]) {
	if added != nil {
		heap.Remove(&d.heap, added.index)
	}
}

// next returns the soonest time, or zero if there is none.
func (d *deadlines[T]) next() time.Time {
	if len(d.heap) == 0 {
		return time.Time{}
	}
	return d.heap[0].at
}

// due returns the soonest value, if its time has come. It stays until it is removed.
func (d *deadlines[T]) due(now time.Time) (value T, ok bool) {
	if len(d.heap) == 0 || now.Before(d.heap[0].at) {
		return value, false
	}
	return d.heap[0].value, true
}

// deadlineHeap implements heap.Interface.
type deadlineHeap[T any] []*deadline[T]

func (h *deadlineHeap[T]) Len() int           { return len(*h) }
func (h *deadlineHeap[T]) Less(i, j int) bool { return (*h)[i].at.Before((*h)[j].at) }

func (h *deadlineHeap[T]) Swap(i, j int) {
	list := *h
	list[i], list[j] = list[j], list[i]
	list[i].index = i
	list[j].index = j
}

func (h *deadlineHeap[T]) Push(x any) {
	added := x.(*deadline[T])
	added.index = len(*h)
	*h = append(*h, added)
}

func (h *deadlineHeap[T]) Pop() any {
	last := len(*h) - 1
	removed := (*h)[last]
	*h = slices.Delete(*h, last, last+1)
	return removed
}
