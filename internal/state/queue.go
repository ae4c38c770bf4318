package state

import (
	"iter"
	"slices"

	"github.com/grantbook/grantbook/internal/match"
)

// queue holds the waiters that do not have the turn, oldest first. A waiter that
// leaves is only marked, and the slice is compacted once half of it is marked.
type queue struct {
	items []queueItem
	gone  int // how many items have a waiter that has left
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
	w.queued = true
	q.items = append(q.items, queueItem{bloom, w})
}

// pop removes the oldest waiter and returns it. It returns nil if there is none.
func (q *queue) pop() *Waiter {
	for len(q.items) > 0 {
		item := q.items[0]
		q.items[0] = queueItem{}
		q.items = q.items[1:]
		if item.isWaiting() {
			item.waiter.queued = false
			return item.waiter
		}
		q.gone--
	}
	return nil
}

// remove marks a waiter as gone. The caller calls compact afterwards.
func (q *queue) remove(w *Waiter) {
	w.queued = false
	q.gone++
}

func (q *queue) compact() {
	switch {
	case q.gone == len(q.items):
		*q = queue{}
	case q.gone > len(q.items)/2:
		*q = queue{items: slices.DeleteFunc(q.items, func(item queueItem) bool { return !item.isWaiting() })}
	}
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
