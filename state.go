package grantbook

import (
	"container/heap"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/grantbook/grantbook/internal/match"
	"github.com/grantbook/grantbook/internal/safe"
)

const maxGrants = 1_000_000

var errTooManyGrants = errors.New("a book holds at most 1,000,000 grants")

// An entry is a grant or a static rule. Its grant and its match.Rule never
// change, so any goroutine may read them; the rest belongs to its owner.
type entry struct {
	match.Item[*entry]
	grant        Grant
	older, newer *entry
	expiryIndex  int
}

// grantsOf copies entries for a caller.
func grantsOf(entries []*entry) []Grant {
	if len(entries) == 0 {
		return nil
	}
	grants := make([]Grant, len(entries))
	for i, e := range entries {
		grants[i] = e.grant
		grants[i].unshare()
	}
	return grants
}

// An edit is one change that is asked of the book.
type edit struct {
	add    []*entry
	revoke []string
}

// state is all that the actor owns. It has no goroutine, lock or clock, and its
// only outputs are sends and closes that cannot block.
type state struct {
	index          match.Index[*entry]
	byID           map[string]*entry
	oldest, newest *entry
	expiries       expiries
	fault          error // why the journal cannot be read, if so
	queue
	feed
}

func newState() *state { return &state{byID: map[string]*entry{}, feed: newFeed()} }

// judge completes an inquiry's static findings by the grants. If findings is
// not nil, it gets one for each action.
func (s *state) judge(q *inquiry, findings []finding) (r ruling) {
	for i, f := range q.static {
		if f.open() {
			// No time is needed: expired grants leave before each request.
			if it := s.index.Find(&q.call, &q.call.Actions[i], time.Time{}); it != nil {
				f = f.with(it.Value)
			}
		}
		if r.add(i, f); findings != nil {
			findings[i] = f
		}
	}
	r.err = s.fault
	return r
}

// vet says why an edit cannot be made, if it cannot.
func (s *state) vet(e edit) error {
	if s.fault != nil {
		return s.fault
	}
	if len(s.byID)+len(e.add) > maxGrants {
		return errTooManyGrants
	}
	for _, id := range e.revoke {
		if s.byID[id] == nil {
			return fmt.Errorf("%w: %s", ErrUnknownGrant, safe.Quote(safe.Clip(id)))
		}
	}
	return nil
}

// store makes an edit, and returns what changed. Revoking a grant that has gone
// changes nothing, because two processes may revoke the same one.
func (s *state) store(e edit, now time.Time) (d delta) {
	for _, id := range e.revoke {
		if gone := s.byID[id]; gone != nil {
			s.unlink(gone)
			d.removed = append(d.removed, gone)
		}
	}
	for _, added := range e.add {
		if !added.Expired(now) && s.byID[added.grant.ID] == nil {
			s.link(added)
			d.added = append(d.added, added)
		}
	}
	return d
}

// announce releases the waiting calls that deltas decide, and only then tells
// the subscribers.
func (s *state) announce(deltas ...delta) {
	s.settle(deltas)
	for _, d := range deltas {
		s.publish(d)
	}
}

// replay makes the edits read from the journal, and records whether the rest
// of it could be read. Waiting calls see only the outcome of them all, so a
// grant that has since been revoked releases nobody.
func (s *state) replay(edits []edit, fault error, now time.Time) {
	deltas := make([]delta, len(edits))
	for i, e := range edits {
		deltas[i] = s.store(e, now)
	}
	recovered := s.fault != nil && fault == nil
	if s.fault = fault; recovered {
		s.release(nil)
	}
	s.announce(deltas...)
}

// expire removes the grants whose time is up.
func (s *state) expire(now time.Time) {
	var d delta
	for len(s.expiries) > 0 && s.expiries[0].Expired(now) {
		d.removed = append(d.removed, s.expiries[0])
		s.unlink(s.expiries[0])
	}
	if d.removed != nil {
		s.announce(d)
	}
}

// nextExpiry returns when a grant next expires, or zero.
func (s *state) nextExpiry() time.Time {
	if len(s.expiries) == 0 {
		return time.Time{}
	}
	return s.expiries[0].Expires
}

// list returns the grants, oldest first.
func (s *state) list() []*entry {
	entries := slices.Grow([]*entry(nil), len(s.byID))
	for e := s.oldest; e != nil; e = e.newer {
		entries = append(entries, e)
	}
	return entries
}

func (s *state) link(e *entry) {
	s.byID[e.grant.ID] = e
	s.index.Add(&e.Item)
	if e.older = s.newest; e.older == nil {
		s.oldest = e
	} else {
		e.older.newer = e
	}
	s.newest = e
	if !e.Expires.IsZero() {
		heap.Push(&s.expiries, e)
	}
}

func (s *state) unlink(e *entry) {
	delete(s.byID, e.grant.ID)
	s.index.Remove(&e.Item)
	if e.older == nil {
		s.oldest = e.newer
	} else {
		e.older.newer = e.newer
	}
	if e.newer == nil {
		s.newest = e.older
	} else {
		e.newer.older = e.older
	}
	e.older, e.newer = nil, nil
	if !e.Expires.IsZero() {
		heap.Remove(&s.expiries, e.expiryIndex)
	}
}

// expiries is a heap of the grants that expire, soonest first.
type expiries []*entry

func (h *expiries) Len() int           { return len(*h) }
func (h *expiries) Less(i, j int) bool { return (*h)[i].Expires.Before((*h)[j].Expires) }

func (h *expiries) Swap(i, j int) {
	list := *h
	list[i], list[j] = list[j], list[i]
	list[i].expiryIndex, list[j].expiryIndex = i, j
}

func (h *expiries) Push(x any) {
	e := x.(*entry)
	e.expiryIndex, *h = len(*h), append(*h, e)
}

func (h *expiries) Pop() any {
	last := len(*h) - 1
	e := (*h)[last]
	(*h)[last], *h = nil, (*h)[:last]
	return e
}
