package store

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/grantbook/grantbook"
)

// An overlay is a journal that reads from a base journal, but keeps its own
// appends in memory. It lets the check command combine a book with a grants
// file without ever writing to the book.
type overlay struct {
	base grantbook.Journal

	mu        sync.Mutex
	records   [][]byte // The base's records and our own, in the order seen.
	dropped   uint64   // How many records before those the book has, and will not ask for again.
	baseCount uint64   // How many of the records came from the base.
}

func (o *overlay) Append(_ context.Context, record []byte) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.records = append(o.records, bytes.Clone(record))
	return nil
}

func (o *overlay) Read(ctx context.Context, after uint64) ([][]byte, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	fresh, err := o.base.Read(ctx, o.baseCount)
	if err != nil {
		return nil, err
	}
	o.records = slices.Concat(o.records[after-o.dropped:], fresh)
	o.dropped = after
	o.baseCount += uint64(len(fresh))
	return slices.Clone(o.records), nil
}

// Wait waits only for new records in the base. An overlay serves a single book,
// which reads its own appends back without being woken.
func (o *overlay) Wait(ctx context.Context, _ uint64) error {
	o.mu.Lock()
	after := o.baseCount
	o.mu.Unlock()
	return o.base.Wait(ctx, after)
}
