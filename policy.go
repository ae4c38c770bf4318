package grantbook

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/match"
	"github.com/grantbook/grantbook/internal/state"
)

// Policy judges an agent's calls: by the floor and its static rules, then by
// the book, then by asking the human. It holds no copy of the grants.
type Policy struct {
	book   *Book
	static *judge.Static
	agent  string
	onAsk  func(context.Context, Question) (Answer, error)
	logger *slog.Logger // may be nil
	// stopListening ends OnGrant. It is nil if there is no OnGrant.
	stopListening func()
}

// NewPolicy returns a Policy on a book. Options may be nil. A bad rule is a
// [*RuleError]. If OnGrant is set, close the Policy before its book.
func NewPolicy(b *Book, opts *PolicyOptions) (*Policy, error) {
	if b == nil {
		return nil, errors.New("a policy needs a book; make one with New or Open")
	}
	if opts == nil {
		opts = &PolicyOptions{}
	}
	static, err := compileOptions(opts)
	if err != nil {
		return nil, err
	}
	snapshot, err := b.snapshot(context.Background())
	if err != nil {
		return nil, err
	}
	p := &Policy{book: b, static: static, agent: opts.Agent, onAsk: opts.OnAsk, logger: opts.Logger}
	if opts.OnGrant != nil {
		p.stopListening = p.listen(snapshot.Next, opts.OnGrant)
	}
	return p, nil
}

// Child returns a Policy for another agent, with the same rules, OnAsk and
// Logger, and no OnGrant. It is nearly free, and needs no Close.
func (p *Policy) Child(agent string) *Policy {
	child := *p
	child.agent = agent
	child.stopListening = nil
	return &child
}

// Decide returns Allow or Deny, and may wait for the human. If ctx ends first,
// the error is the context's, and the call must not run.
func (p *Policy) Decide(ctx context.Context, c Call) (v Verdict, err error) {
	// These are read before the wait, and v is filled in place. See wait.go for why.
	logs, resolvesSymlinks := p.logger != nil, p.static.ResolvesSymlinks()
	for {
		var w *state.Waiter
		w, err = p.decideAtOnce(ctx, &c, &v)
		if w == nil {
			break
		}
		err = p.wait(ctx, w, c.Tool, &v)
		// If a symbolic link in the call has changed while it waited, it starts over.
		if err != nil || v.Decision != Allow || !resolvesSymlinks || p.static.LinksUnchanged(w.Call, w.Arguments) {
			break
		}
	}
	if err != nil {
		v = Verdict{}
	}
	if logs {
		p.logDecision(ctx, c.Tool, &v, err)
	}
	return v, err
}

// decideAtOnce sets v to the verdict, unless the call needs the human. It then
// returns a waiter for the call.
func (p *Policy) decideAtOnce(ctx context.Context, c *Call, v *Verdict) (*state.Waiter, error) {
	*v = Verdict{}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	r := p.book.decideRequests.Get().(*decideRequest)
	if err := p.static.Parse(&r.call, c.Tool, c.Arguments); err != nil {
		v.setMalformed(c.Tool, err)
		return nil, nil
	}
	r.results = nil
	result, err := p.consultBook(ctx, r)
	if err != nil {
		return nil, err
	}
	if result.Asks() && p.onAsk != nil {
		// The waiter keeps the request's memory, so the request is not reused.
		return &state.Waiter{Call: &r.call, Reply: r.reply, Agent: p.agent, Arguments: r.call.Detach()}, nil
	}
	v.set(c.Tool, &r.call, &result)
	if result.Asks() {
		v.setNoHuman()
	}
	p.book.decideRequests.Put(r)
	return nil, nil
}

// consultBook asks the actor, unless the floor and the static rules have already
// decided every action.
func (p *Policy) consultBook(ctx context.Context, r *decideRequest) (judge.CallResult, error) {
	static, needsGrants := r.call.StaticResult()
	if !needsGrants {
		return static, nil
	}
	reply, err := roundTrip(ctx, p.book, r, r.reply)
	if err == nil {
		err = reply.Err
	}
	if err != nil && static.Strength == match.Deny {
		// The call is already denied. A grant could only change the reported
		// reason, so it does not matter that the book cannot answer.
		return static, nil
	}
	return reply.CallResult, err
}

// Evaluate is Decide without the human, so it may return Ask, with what
// "always" would remember. It is not logged.
func (p *Policy) Evaluate(ctx context.Context, c Call) (Verdict, error) {
	verdicts, err := p.report(ctx, c, func(parsed *judge.ParsedCall, results []judge.ActionResult) []Verdict {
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
	return p.report(ctx, c, verdictsByAction)
}

// report judges every action of a call without asking, and returns what describe
// makes of the results. A malformed call gets one verdict that says so.
func (p *Policy) report(ctx context.Context, c Call, describe func(*judge.ParsedCall, []judge.ActionResult) []Verdict) ([]Verdict, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	r := p.book.decideRequests.Get().(*decideRequest)
	defer p.book.decideRequests.Put(r)
	if err := p.static.Parse(&r.call, c.Tool, c.Arguments); err != nil {
		return []Verdict{malformed(c.Tool, err)}, nil
	}
	r.results = r.call.StaticResults()
	if _, err := p.consultBook(ctx, r); err != nil {
		return nil, err
	}
	return describe(&r.call, r.results), nil
}

// Forbids reports whether a static rule denies every call of a tool, so that it
// need not be offered to the model.
func (p *Policy) Forbids(tool string) bool { return p.static.Forbids(tool, time.Now()) }

// Close stops OnGrant, once it has heard every earlier change. Deciding goes
// on. Close may be repeated, but never from inside OnGrant.
func (p *Policy) Close() error {
	if p.stopListening != nil {
		p.stopListening()
	}
	return nil
}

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
