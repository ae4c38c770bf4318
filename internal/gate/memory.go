package gate

import (
	"maps"
	"sync"
	"time"
)

// A memory is a map that forgets the entries that have not been updated for a while.
// A zero value is the same as no entry.
type memory[K, V comparable] struct {
	lasts time.Duration

	mu      sync.Mutex
	entries map[K]memoryEntry[V]
	// sweepAt is the size at which expired entries are next removed. It doubles, so
	// that sweeping takes constant time for each update.
	sweepAt int
}

type memoryEntry[V any] struct {
	value   V
	expires time.Time
}

func newMemory[K, V comparable](lasts time.Duration) *memory[K, V] {
	return &memory[K, V]{lasts: lasts, entries: map[K]memoryEntry[V]{}}
}

func (m *memory[K, V]) get(key K) (value V, found bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.lookUp(key)
}

func (m *memory[K, V]) lookUp(key K) (value V, found bool) {
	entry, found := m.entries[key]
	if !found || time.Now().After(entry.expires) {
		return value, false
	}
	return entry.value, true
}

// update replaces a key's value with what change makes of it, and returns that.
func (m *memory[K, V]) update(key K, change func(V) V) V {
	m.mu.Lock()
	defer m.mu.Unlock()
	old, _ := m.lookUp(key)
	value := change(old)
	var zero V
	if value == zero {
		delete(m.entries, key)
		return value
	}
	now := time.Now()
	m.entries[key] = memoryEntry[V]{value, now.Add(m.lasts)}
	if len(m.entries) >= m.sweepAt {
		maps.DeleteFunc(m.entries, func(_ K, entry memoryEntry[V]) bool { return now.After(entry.expires) })
		m.sweepAt = 2 * len(m.entries)
	}
	return value
}
