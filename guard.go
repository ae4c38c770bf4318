package grantbook

import (
	"bytes"
	"context"
)

// Guard puts a policy in front of any tool provider. A refusal is a
// [*DeniedError]. The provider gets a copy of the arguments made before they
// were judged, and is not called once ctx has ended.
func Guard[T any](p *Policy, next func(context.Context, Call) (T, error)) func(context.Context, Call) (T, error) {
	return func(ctx context.Context, c Call) (T, error) {
		var none T
		c.Arguments = bytes.Clone(c.Arguments)
		v, err := p.Decide(ctx, c)
		switch {
		case err != nil:
			return none, err
		case !v.Allowed():
			return none, &DeniedError{Verdict: v}
		case ctx.Err() != nil:
			return none, ctx.Err()
		}
		return next(ctx, c)
	}
}

// DeniedError is how [Guard] reports a refusal.
type DeniedError struct {
	Verdict Verdict
}

// Error returns the verdict's sentence.
func (e *DeniedError) Error() string { return e.Verdict.String() }
