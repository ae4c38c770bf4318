package main

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/grantbook/grantbook"
)

// overlay is a journal that follows another, and keeps its own appends in
// memory. It lets check judge by a book and a grants file together, and makes
// sure that check never writes.
type overlay struct {
	base grantbook.Journal

	mu       sync.Mutex
	records  [][]byte // of both, in the order seen
	fromBase uint64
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
	fresh, err := o.base.Read(ctx, o.fromBase)
	if err != nil {
		return nil, err
	}
	o.records, o.fromBase = append(o.records, fresh...), o.fromBase+uint64(len(fresh))
	return slices.Clone(o.records[after:]), nil
}

// Wait follows the base alone: the one book on an overlay reads back its own appends.
func (o *overlay) Wait(ctx context.Context, _ uint64) error {
	o.mu.Lock()
	after := o.fromBase
	o.mu.Unlock()
	return o.base.Wait(ctx, after)
}
