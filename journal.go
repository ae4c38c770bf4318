package grantbook

import (
	"context"
	"errors"
	"fmt"
	"os/user"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/rule/format"
	"github.com/grantbook/grantbook/internal/state"
)

// Journal is a durable log that the books of several processes share. The
// packages journal and journal/natsjournal implement it.
//
// Records are opaque, and numbered from 1 without gaps. The methods are safe
// for concurrent use, and return soon after their context ends. Whoever opened
// a Journal closes it, after its books.
//
// If a Journal also has the method Path() string, the absolute path that it returns is
// among the [PolicyOptions.Protected] of every policy on its books.
type Journal interface {
	// Append adds one record, whole or not at all. Nil means that it is durable.
	// If it may have landed, the error wraps ErrUnknownOutcome or is the
	// context's; any other error means that it did not and never will.
	Append(ctx context.Context, record []byte) error

	// Read returns the records after the numbered one, or only the first of them,
	// so a caller reads until it gets none. None means that no later record was
	// acknowledged before the call. Read fails if it cannot be sure of that, and
	// for a gap, damage, or a log that is no longer the one it read.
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
// whatever needs the grants fails. It resumes when the journal does. During those 5
// seconds it may still decide by a grant that was revoked elsewhere. After them, static
// rules go on deciding, a call that already waits fails only if its turn to ask comes,
// and subscribers hear what they missed once the journal is back.
//
// A book reads to the end before it asks, so nobody is asked what was settled elsewhere.
// An "always" that cannot be saved refuses its call. A record of a later version than this
// release knows is an error, because skipping it could lose a deny.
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
	return b, nil
}

// ownFiles returns the path of the book's journal, if that is a file.
func (b *Book) ownFiles() []string {
	if b.journal == nil {
		return nil
	}
	if file, isFile := b.journal.journal.(interface{ Path() string }); isFile {
		return []string{file.Path()}
	}
	return nil
}

// journalSync keeps a Book in step with its Journal. A change reaches the actor
// only by being read back from the journal, so every process applies the same
// changes in the same order. The I/O happens on the callers' goroutines and on one
// follower, and never on the actor.
type journalSync struct {
	book    *Book
	journal Journal
	running context.Context // ends when the book closes
	stop    context.CancelFunc

	// writing is held from checking a change until it has been read back.
	writing *semaphore.Weighted
	// reading is held from reading records until the actor has them, which keeps
	// them in order. Only its holder changes the fields below.
	reading  *semaphore.Weighted
	lastRead atomic.Uint64 // the number of the last record that the actor has
	damage   error         // set for good by a record that cannot be decoded
}

// newJournalSync returns a journalSync whose follower passes the values of ctx to the journal.
func newJournalSync(ctx context.Context, b *Book, j Journal) *journalSync {
	s := &journalSync{book: b, journal: j, writing: semaphore.NewWeighted(1), reading: semaphore.NewWeighted(1)}
	s.running, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	return s
}

// readToEnd reads until the journal has no new record, and calls apply for each.
// It returns the number of the last one that it applied, and when the read that
// found none began.
func (s *journalSync) readToEnd(ctx context.Context, apply func(state.Change)) (last uint64, asOf time.Time, err error) {
	last = s.lastRead.Load()
	for s.damage == nil {
		asOf = time.Now()
		records, err := s.journal.Read(ctx, last)
		if err != nil {
			return last, asOf, fmt.Errorf("the book cannot be read: %w", err)
		}
		if len(records) == 0 {
			break
		}
		for _, data := range records {
			record, err := format.DecodeRecord(data)
			if err != nil {
				s.damage = fmt.Errorf("the book cannot be read: record %d %w", last+1, err)
				break
			}
			judge.Watch(&s.book.restrictedDirs, record.Add)
			apply(state.Change(record))
			last++
		}
	}
	return last, asOf, s.damage
}

// catchUp brings the actor to the end of the journal, or tells it why that failed.
func (s *journalSync) catchUp(ctx context.Context) error {
	ctx, cancel := s.untilClosed(ctx)
	defer cancel()
	if err := s.reading.Acquire(ctx, 1); err != nil {
		return s.closedOr(err)
	}
	defer s.reading.Release(1)

	reading, err := s.readAndReplay(ctx)
	if err == nil && len(reading.Changes) > 0 && time.Since(reading.AsOf) > heartbeat {
		// The actor took so long over the changes that the book may no longer count as current.
		_, err = s.readAndReplay(ctx)
	}
	return err
}

func (s *journalSync) readAndReplay(ctx context.Context) (state.Reading, error) {
	var reading state.Reading
	last, asOf, fault := s.readToEnd(ctx, func(c state.Change) { reading.Changes = append(reading.Changes, c) })
	if s.damage != nil {
		// Nothing past the damage is ever read again, so the actor must hear of it now.
		ctx = s.running
	}
	if isContextError(fault) {
		// The journal's own timeout must not pass for that of a later caller.
		fault = errors.New(fault.Error())
	}
	reading.AsOf, reading.Fault = asOf, fault
	// If the caller has given up, this sends nothing. That says nothing about the
	// journal, and the next reader gets the same records.
	done := make(chan struct{}, 1)
	if _, err := roundTrip(ctx, s.book, replayRequest{reading, done}, done); err != nil {
		return reading, s.closedOr(err)
	}
	s.lastRead.Store(last)
	return reading, fault
}

// save makes a change by appending it to the journal and reading it back.
func (s *journalSync) save(ctx context.Context, c state.Change) error {
	ctx, cancel := s.untilClosed(ctx)
	defer cancel()
	if err := s.writing.Acquire(ctx, 1); err != nil {
		return s.closedOr(err)
	}
	defer s.writing.Release(1)

	if err := s.catchUp(ctx); err != nil {
		return err
	}
	if err := s.book.checkChange(ctx, c); err != nil {
		return s.closedOr(err)
	}
	if len(c.Add) == 0 && len(c.Revoke) == 0 {
		return nil
	}
	record, err := format.EncodeRecord(format.Record(c), time.Now(), userName())
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return s.closedOr(err)
	}
	err = s.journal.Append(ctx, record)
	if isContextError(err) {
		return fmt.Errorf("%w: %s", ErrUnknownOutcome, err.Error())
	}
	if err != nil {
		return err
	}
	// The record is durable, so the caller's context no longer has a say.
	if err := s.catchUp(s.running); err != nil {
		return fmt.Errorf("%w: it was written, but not read back: %s", ErrUnknownOutcome, err.Error())
	}
	return nil
}

// heartbeat is how often the follower reads a journal that reports no change. Each
// read confirms the grants for state.MaxUnconfirmed.
const heartbeat = time.Second

// After a failure the follower pauses, twice as long each time.
const (
	shortestPause = 10 * time.Millisecond
	longestPause  = 500 * time.Millisecond
)

// follow keeps the book up with other processes until it closes.
func (s *journalSync) follow() {
	pause, readAt := shortestPause, time.Now()
	var readErr error
	for s.running.Err() == nil {
		if readErr == nil && s.waitForChange(readAt.Add(heartbeat)) == nil {
			pause = shortestPause
		} else {
			select {
			case <-time.After(pause):
				pause = min(2*pause, longestPause)
			case <-s.running.Done():
				return
			}
		}
		readAt = time.Now()
		readErr = s.catchUp(s.running)
	}
}

// waitForChange returns nil when the journal may have changed, or at the deadline.
func (s *journalSync) waitForChange(deadline time.Time) error {
	ctx, cancel := context.WithDeadline(s.running, deadline)
	defer cancel()
	if err := s.journal.Wait(ctx, s.lastRead.Load()); ctx.Err() == nil {
		return err
	}
	return nil
}

// untilClosed returns a context that also ends when the book closes.
func (s *journalSync) untilClosed(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	detach := context.AfterFunc(s.running, cancel)
	return ctx, func() {
		detach()
		cancel()
	}
}

// closedOr returns ErrClosed if the book has closed, since that is then why a
// context from untilClosed has ended. Otherwise it returns err.
func (s *journalSync) closedOr(err error) error {
	if s.running.Err() != nil {
		return ErrClosed
	}
	return err
}

func isContextError(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// userName returns the name of this process's user, for the records that it writes.
var userName = sync.OnceValue(func() string {
	if u, err := user.Current(); err == nil {
		return u.Username
	}
	return ""
})
