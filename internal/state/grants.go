package state

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/grantbook/grantbook/internal/judge/match"
)

// grantList holds the grants: in order, by ID, by expiry, and indexed for matching.
//
// The ordered list is only ever appended to. Removing a grant marks its entry
// with a version number, and the list is copied once half of it is marked. A
// Snapshot is therefore just the slice and the version, and the work of listing
// a large book falls on the caller and not on the actor.
type grantList struct {
	entries  []*entry // oldest first
	version  uint64   // counts the removals
	byID     map[string]*entry
	expiries deadlines[*entry]
	index    match.Index
}

type entry struct {
	grant     *match.Rule
	removedAt atomic.Uint64 // the version that removed the grant, or 0
	expiry    *deadline[*entry]
}

// Delta is what one change or one expiry did to the book.
type Delta struct {
	Added, Removed []*match.Rule
}

// Size counts the grants in the delta.
func (d Delta) Size() int { return len(d.Added) + len(d.Removed) }

func newGrantList() grantList { return grantList{byID: map[string]*entry{}} }

func (l *grantList) len() int           { return len(l.byID) }
func (l *grantList) has(id string) bool { return l.byID[id] != nil }

// apply makes a change, and returns what it did. Revoking a grant that has gone
// does nothing, because two processes may revoke the same one.
func (l *grantList) apply(c Change, now time.Time) Delta {
	var d Delta
	for _, id := range c.Revoke {
		if e := l.byID[id]; e != nil {
			l.remove(e)
			d.Removed = append(d.Removed, e.grant)
		}
	}
	for _, grant := range c.Add {
		if !grant.Expired(now) && !l.has(grant.Spec.ID) {
			l.add(grant)
			d.Added = append(d.Added, grant)
		}
	}
	return d
}

func (l *grantList) add(grant *match.Rule) {
	e := &entry{grant: grant}
	l.entries = append(l.entries, e)
	l.byID[grant.Spec.ID] = e
	l.index.Add(grant)
	e.expiry = l.expiries.add(grant.Spec.Expires, e)
}

func (l *grantList) remove(e *entry) {
	l.version++
	e.removedAt.Store(l.version)
	delete(l.byID, e.grant.Spec.ID)
	l.index.Remove(e.grant)
	l.expiries.remove(e.expiry)
	if len(l.entries) > 2*l.len() {
		// Snapshots may still be reading the old slice, so it must stay as it is.
		l.entries = slices.DeleteFunc(slices.Clone(l.entries), func(e *entry) bool { return e.removedAt.Load() != 0 })
	}
}

// expire removes the grants whose time is up, and returns them.
func (l *grantList) expire(now time.Time) []*match.Rule {
	var expired []*match.Rule
	for e, ok := l.expiries.due(now); ok; e, ok = l.expiries.due(now) {
		expired = append(expired, e.grant)
		l.remove(e)
	}
	return expired
}

// Snapshot is a book at one moment. Any goroutine may read it.
type Snapshot struct {
	entries []*entry
	version uint64
	// Next is the node of the feed that will hold the first change after the snapshot.
	Next *FeedNode
	// Fault says why the journal could not be read at that moment, or is nil.
	Fault error
	// Recovered is closed once that fault has passed.
	Recovered <-chan struct{}
}

// Size returns the number of grants, or up to twice that.
func (s Snapshot) Size() int { return len(s.entries) }

// Grants returns the grants, oldest first.
func (s Snapshot) Grants() []*match.Rule {
	grants := make([]*match.Rule, 0, len(s.entries))
	for _, e := range s.entries {
		if removedAt := e.removedAt.Load(); removedAt == 0 || removedAt > s.version {
			grants = append(grants, e.grant)
		}
	}
	return grants
}
