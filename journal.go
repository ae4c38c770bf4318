package grantbook

import (
	"context"
	"errors"
	"time"

	"github.com/grantbook/grantbook/internal/state"
)

// Journal is a durable log that the books of several processes share. The
// packages journal and journal/natsjournal implement it.
//
// Records are opaque, and numbered from 1 without gaps. The methods are safe
// for concurrent use, and return soon after their context ends. Whoever opened
// a Journal closes it, after its books.
type Journal interface {
	// Append adds one record, whole or not at all. Nil means that it is durable.
	// If it may have landed, the error wraps ErrUnknownOutcome or is the
	// context's; any other error means that it did not and never will.
	Append(ctx context.Context, record []byte) error

	// Read returns all the records after the numbered one, including every one
	// that was acknowledged before the call. It fails if it cannot be sure of
	// that, and for a gap, damage, or a log that is no longer the one it read.
	Read(ctx context.Context, after uint64) ([][]byte, error)

	// Wait returns nil when there may be records after the numbered one. A
	// book ends the context after about a second, and then calls Read anyway.
	Wait(ctx context.Context, after uint64) error
}

// Open returns a book that is durable, and shared with every other book on the
// same journal. The context covers the opening only.
//
// A change takes effect once it is durable; other processes follow a moment
// later. While the journal cannot be read, or has not answered for 5 seconds,
// whatever needs the grants fails. It resumes when the journal does.
func Open(ctx context.Context, j Journal) (*Book, error) {
	if j == nil {
		return nil, errors.New("the journal is nil; use New for a book in memory")
	}
	s, b := state.New(), newBook()
	b.journal = newJournalSync(ctx, b, j)
	// Each change is applied as it is read, so only the live grants stay in memory.
	last, asOf, err := b.journal.readToEnd(ctx, func(c state.Change) { s.Load(c, time.Now()) })
	if err != nil {
		b.journal.stop()
		return nil, err
	}
	b.journal.lastRead.Store(last)
	s.Replay(state.Reading{AsOf: asOf}, time.Now())
	go b.run(s)
	go b.journal.follow()
	if time.Since(asOf) > heartbeat {
		// Loading took so long that the book may not count as current.
		if err := b.journal.catchUp(ctx); err != nil {
			return nil, errors.Join(err, b.Close())
		}
	}
	return b, nil
}
