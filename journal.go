package grantbook

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/semaphore"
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
	// journal that can be cut off returns now and then, so that Read finds out.
	Wait(ctx context.Context, after uint64) error
}

// link ties a Book to its Journal. All I/O happens on the callers' goroutines
// and on one follower, never on the actor.
type link struct {
	journal Journal
	life    context.Context // ends when the book closes
	stop    context.CancelFunc

	writing *semaphore.Weighted // held from vetting an edit until it is read back
	reading *semaphore.Weighted // keeps records in order; guards the fields below
	read    uint64
	damage  error
}

// Open returns a book that is durable, and shared with every other book on the
// same journal. The context covers the opening only.
//
// A change takes effect once it is durable; other processes follow a moment
// later. While the journal cannot be read, whatever needs the grants fails, and
// resumes when it can.
func Open(ctx context.Context, j Journal) (*Book, error) {
	if j == nil {
		return nil, errors.New("the journal is nil; use New for a book in memory")
	}
	l := &link{journal: j, writing: semaphore.NewWeighted(1), reading: semaphore.NewWeighted(1)}
	edits, err := l.fetch(ctx)
	if err != nil {
		return nil, err
	}
	l.life, l.stop = context.WithCancel(context.WithoutCancel(ctx))
	b := start(edits, l)
	go b.follow(l.read)
	return b, nil
}

// fetch reads and decodes the records that are new. With an error, it returns
// those before the first bad one.
func (l *link) fetch(ctx context.Context) ([]edit, error) {
	if l.damage != nil {
		return nil, l.damage
	}
	records, err := l.journal.Read(ctx, l.read)
	if err != nil {
		return nil, fmt.Errorf("the book cannot be read: %w", err)
	}
	edits := make([]edit, 0, len(records))
	for _, record := range records {
		e, err := decodeRecord(record)
		if err != nil {
			// Not wrapped: a RuleError here is no fault of the caller's rules.
			l.damage = fmt.Errorf("the book cannot be read: record %d %s", l.read+1, err.Error())
			return edits, l.damage
		}
		edits = append(edits, e)
		l.read++
	}
	return edits, nil
}

// catchUp brings the actor to the end of the journal.
func (b *Book) catchUp(ctx context.Context) error {
	_, err := b.readOn(ctx)
	return err
}

// readOn is catchUp that also returns the number of the last record.
func (b *Book) readOn(ctx context.Context) (uint64, error) {
	l := b.link
	ctx, cancel := l.bound(ctx)
	defer cancel()
	if err := l.reading.Acquire(ctx, 1); err != nil {
		return 0, l.why(err)
	}
	defer l.reading.Release(1)
	edits, fault := l.fetch(ctx)
	if fault != nil && l.damage == nil && ctx.Err() != nil { // the caller gave up; the journal may be well
		return 0, l.why(ctx.Err())
	}
	fault = withoutContext(fault)
	if err := b.send(replayRequest{edits, fault}); err != nil {
		return 0, err
	}
	return l.read, fault
}

// bound returns ctx, ending also when the book closes.
func (l *link) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	detach := context.AfterFunc(l.life, cancel)
	return ctx, func() { detach(); cancel() }
}

// why tells a context that Close ended from one that its owner did.
func (l *link) why(err error) error {
	if l.life.Err() != nil {
		return ErrClosed
	}
	return err
}

func isContextError(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// withoutContext keeps a journal's own timeout from passing for the caller's.
func withoutContext(err error) error {
	if isContextError(err) {
		return errors.New(err.Error())
	}
	return err
}

// save makes an edit by way of the journal: append, then read back.
func (b *Book) save(ctx context.Context, e edit) error {
	l := b.link
	ctx, cancel := l.bound(ctx)
	defer cancel()
	if err := l.writing.Acquire(ctx, 1); err != nil {
		return l.why(err)
	}
	defer l.writing.Release(1)
	if err := b.catchUp(ctx); err != nil {
		return err
	}
	if err := b.submit(e, true); err != nil || len(e.add)+len(e.revoke) == 0 {
		return err
	}
	record, err := encodeRecord(e)
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return l.why(err)
	}
	switch err := l.journal.Append(ctx, record); {
	case isContextError(err):
		return fmt.Errorf("%w: %s", ErrUnknownOutcome, err.Error())
	case err != nil:
		return err
	}
	// The record is durable, so the caller's context no longer has a say.
	if err := b.catchUp(l.life); err != nil {
		return fmt.Errorf("%w: it was written, but not read back: %s", ErrUnknownOutcome, err.Error())
	}
	return nil
}

// follow keeps the book up with other processes until it closes.
func (b *Book) follow(read uint64) {
	const firstRetry, lastRetry = 10 * time.Millisecond, 500 * time.Millisecond
	l, retry := b.link, firstRetry
	for failed := false; l.life.Err() == nil; {
		var waitErr error
		if !failed {
			waitErr = l.journal.Wait(l.life, read)
		}
		if waitErr != nil || failed {
			select {
			case <-time.After(retry):
				retry = min(2*retry, lastRetry)
			case <-l.life.Done():
				return
			}
		} else {
			retry = firstRetry
		}
		last, err := b.readOn(l.life)
		if failed = err != nil; !failed {
			read = last
		}
	}
}
