package grantbook

import (
	"context"

	"github.com/grantbook/grantbook/internal/hook"
)

// Package fleet needs these, and they are no part of the public API. Package hook
// says what each does.
func init() {
	hook.CountWaiting = func(ctx context.Context, book any) (int, error) { return book.(*Book).countWaiting(ctx) }
	hook.Listen = func(policy, onGrant any) (func(), error) {
		p := policy.(*Policy)
		snapshot, err := p.book.snapshot(context.Background())
		if err != nil {
			return nil, err
		}
		return p.listen(snapshot.Next, onGrant.(func(Event))), nil
	}
}
