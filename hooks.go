package grantbook

import (
	"context"
	"time"

	"github.com/grantbook/grantbook/internal/hook"
	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/match"
	"github.com/grantbook/grantbook/internal/state"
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
	hook.CompileOptions = func(opts any) (*judge.Static, error) { return compileOptions(opts.(*PolicyOptions)) }
	hook.CompileSeeds = func(grants any) ([]*match.Rule, error) { return compileSeeds(grants.([]Grant)) }
	hook.QuestionOf = func(w *state.Waiter, results []judge.ActionResult) any { return questionOf(w, results) }
	hook.GrantsToKeep = func(answer any, w *state.Waiter, results []judge.ActionResult, now time.Time) ([]*match.Rule, error) {
		return grantsToKeep(answer.(Answer), w, results, now)
	}
}
