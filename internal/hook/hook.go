// Package hook gives package fleet the few things that it needs from the root package
// and that are no part of the public API. The root sets each variable as it is
// initialised. This package cannot import the root, so the root's types appear as any.
package hook

import (
	"context"
	"time"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/match"
	"github.com/grantbook/grantbook/internal/state"
)

// CountWaiting returns how many calls wait in a *grantbook.Book, counting the one that
// has the turn. Unlike Book.Pending, it takes constant time.
var CountWaiting func(ctx context.Context, book any) (int, error)

// Listen subscribes a func(grantbook.Event) to the book of a *grantbook.Policy, exactly
// as OnGrant would be, without the memory of another policy.
var Listen func(policy, onGrant any) (stop func(), err error)

// These are the steps of a decision that the root takes on the caller's goroutine.
var (
	// CompileOptions validates a *grantbook.PolicyOptions.
	CompileOptions func(opts any) (*judge.Static, error)
	// CompileSeeds validates the []grantbook.Grant that a book starts with.
	CompileSeeds func(grants any) ([]*match.Rule, error)
	// QuestionOf returns the grantbook.Question about a call.
	QuestionOf func(w *state.Waiter, results []judge.ActionResult) any
	// GrantsToKeep validates a grantbook.Answer, and returns the grants that it leaves.
	GrantsToKeep func(answer any, w *state.Waiter, results []judge.ActionResult, now time.Time) ([]*match.Rule, error)
)
