package state

import (
	"iter"
	"slices"

	"github.com/grantbook/grantbook/internal/judge/match"
)

// queue holds the waiting calls, oldest first. A waiter that leaves is only marked,
// and the slice is compacted once half of it is marked.
type queue struct {
	items  []queueItem
	gone   int    // how many items have a waiter that has left
	pushed uint64 // how many waiters there have ever been
	// passed counts the items at the start that are known not to want the turn.
	passed int
}

// A queueItem has a copy of its waiter's Bloom filter, so that passing over a
// waiter does not touch the waiter's own memory.
type queueItem struct {
	bloom  match.Bloom
	waiter *Waiter
}

func (item *queueItem) isWaiting() bool { return item.waiter.queued }

func (q *queue) len() int { return len(q.items) - q.gone }

func (q *queue) push(w *Waiter, bloom match.Bloom) {
	q.pushed++
	w.queued, w.number = true, q.pushed
	q.items = append(q.items, queueItem{bloom, w})
}

// nextToAsk returns the oldest waiter that can take the turn, or nil if there is none.
func (q *queue) nextToAsk() *Waiter {
	for ; q.passed < len(q.items); q.passed++ {
		if w := q.items[q.passed].waiter; w.queued && w.TakesTurn && w.claim == nil {
			return w
		}
	}
	return nil
}

// rewind makes nextToAsk look again at the waiters that it has passed over.
func (q *queue) rewind() { q.passed = 0 }

// remove marks a waiter as gone. The caller calls compact afterwards.
func (q *queue) remove(w *Waiter) {
	w.queued = false
	q.gone++
}

func (q *queue) isMostlyGone() bool { return q.gone > len(q.items)/2 }

func (q *queue) compact() {
	if q.len() == 0 {
		q.items = nil
	}
	q.items = slices.DeleteFunc(q.items, func(item queueItem) bool { return !item.isWaiting() })
	q.gone, q.passed = 0, 0
}

// all yields the waiters, oldest first.
func (q *queue) all() iter.Seq[*Waiter] { return q.affectedBy(nil) }

// affectedBy yields the waiters on which one of the rules may fire, oldest first
// and once each. With no rules it yields every waiter.
func (q *queue) affectedBy(rules []match.Needs) iter.Seq[*Waiter] {
	return func(yield func(*Waiter) bool) {
		for i := range q.items {
			item := &q.items[i]
			affected := len(rules) == 0
			for j := 0; j < len(rules) && !affected; j++ {
				affected = rules[j].MetBy(&item.bloom)
			}
			if affected && item.isWaiting() && !yield(item.waiter) {
				return
			}
		}
	}
}
