package testutil

import (
	"context"
	"slices"
	"sync"
)

// MemoryJournal is a grantbook.Journal whose faults a test chooses. While a book
// is open on it, change its fields through Set.
type MemoryJournal struct {
	Records  [][]byte
	Deaf     bool         // Wait hears nothing
	ReadErr  error        // every Read fails with this
	Stalled  bool         // Read hangs until this is cleared
	OnAppend func() error // runs before each Append, and can make it fail
	Lands    bool         // an Append that fails has written its record all the same

	mu      sync.Mutex
	changed chan struct{}
}

// NewMemoryJournal returns an empty journal.
func NewMemoryJournal() *MemoryJournal { return &MemoryJournal{changed: make(chan struct{})} }

// Set runs a change to the journal's fields, and then wakes Wait.
func (j *MemoryJournal) Set(change func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change()
	if !j.Deaf {
		close(j.changed)
		j.changed = make(chan struct{})
	}
}

// Append adds a record.
func (j *MemoryJournal) Append(_ context.Context, record []byte) (err error) {
	if j.OnAppend != nil {
		err = j.OnAppend()
	}
	if err == nil || j.Lands {
		j.Set(func() { j.Records = append(j.Records, slices.Clone(record)) })
	}
	return err
}

// Read returns the records after the numbered one.
func (j *MemoryJournal) Read(ctx context.Context, after uint64) ([][]byte, error) {
	for {
		j.mu.Lock()
		records, err, stalled, changed := slices.Clone(j.Records[after:]), j.ReadErr, j.Stalled, j.changed
		j.mu.Unlock()
		if !stalled {
			return records, err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Wait returns when the journal has changed.
func (j *MemoryJournal) Wait(ctx context.Context, after uint64) error {
	j.mu.Lock()
	more := uint64(len(j.Records)) > after && !j.Deaf
	changed := j.changed
	j.mu.Unlock()
	if !more {
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
