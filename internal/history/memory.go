package history

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// Memory is a [Reader] of the latest entries, for a program that has no database.
type Memory struct {
	limit int

	mu      sync.Mutex
	entries []Entry // the oldest first
	last    int64   // the highest number so far
	uses    Uses
}

// NewMemory returns a Memory that keeps at most limit entries.
func NewMemory(limit int) *Memory {
	return &Memory{limit: limit, uses: Uses{Since: time.Now(), ByGrant: map[string]Use{}}}
}

// Record adds an entry, and gives it its number.
func (m *Memory) Record(e Entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var counted []string
	if e.Key != "" {
		if i := slices.IndexFunc(m.entries, func(old Entry) bool { return old.Key == e.Key }); i >= 0 {
			counted = m.entries[i].Grants
			m.entries = slices.Delete(m.entries, i, i+1)
		}
	}
	for _, id := range e.Grants {
		if !slices.Contains(counted, id) {
			m.uses.ByGrant[id] = m.uses.ByGrant[id].Add(Use{Last: e.Time, Count: 1})
		}
	}
	m.forgetOldUses()
	m.last++
	e.Number = m.last
	m.entries = append(m.entries, e)
	m.entries = m.entries[max(0, len(m.entries)-m.limit):]
}

// forgetOldUses keeps a program that makes grants for ever from growing for ever.
func (m *Memory) forgetOldUses() {
	const maxUses = 100_000
	if len(m.uses.ByGrant) <= maxUses {
		return
	}
	byAge := slices.SortedFunc(maps.Values(m.uses.ByGrant), func(a, b Use) int { return a.Last.Compare(b.Last) })
	m.uses.Since = byAge[len(byAge)/2].Last
	maps.DeleteFunc(m.uses.ByGrant, func(_ string, u Use) bool { return !u.Last.After(m.uses.Since) })
}

// Find implements [Reader]. It never fails.
func (m *Memory) Find(_ context.Context, f Filter) ([]Entry, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return f.Page(m.entries), nil
}

// Uses implements [Reader]. It never fails.
func (m *Memory) Uses(context.Context) (Uses, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return Uses{Since: m.uses.Since, ByGrant: maps.Clone(m.uses.ByGrant)}, nil
}
