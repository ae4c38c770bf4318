package grantbook

import (
	"context"

	"github.com/grantbook/grantbook/internal/judge"
)

// Evaluate is Decide without the human, so it may return Ask, with what
// "always" would remember. It is not reported or logged.
func (p *Policy) Evaluate(ctx context.Context, c Call) (Verdict, error) {
	verdicts, err := p.inspect(ctx, c, func(parsed *judge.ParsedCall, results []judge.ActionResult) []Verdict {
		return []Verdict{verdictWithSuggestion(parsed, results)}
	})
	if err != nil {
		return Verdict{}, err
	}
	return verdicts[0], nil
}

// Explain is Evaluate action by action: it returns a verdict, with its Part, for
// each command, redirect or listed path. The call's verdict is the strongest.
func (p *Policy) Explain(ctx context.Context, c Call) ([]Verdict, error) {
	return p.inspect(ctx, c, verdictsByAction)
}

// inspect judges every action of a call without asking, and returns what describe
// makes of the results. A malformed call gets one verdict that says so.
func (p *Policy) inspect(ctx context.Context, c Call, describe func(*judge.ParsedCall, []judge.ActionResult) []Verdict) ([]Verdict, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	r := p.book.decideRequests.Get().(*decideRequest)
	defer p.book.decideRequests.Put(r)
	if err := p.static.Parse(&r.call, c.Tool, c.Arguments); err != nil {
		return []Verdict{malformed(c.Tool, err)}, nil
	}
	if _, err := p.consultBook(ctx, r); err != nil {
		return nil, err
	}
	return describe(&r.call, r.results), nil
}
