package grantbook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/state"
)

// Policy judges an agent's calls: by the floor and its static rules, then by
// the book, then by asking the human. It holds no copy of the grants.
type Policy struct {
	book       *Book
	static     *judge.Static
	agent      string
	onAsk      func(context.Context, Question) (Answer, error)
	inbox      bool
	waitLimit  time.Duration // zero if there is none
	onDecision func(Outcome) // may be nil
	logger     *slog.Logger  // may be nil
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
	if opts.Wait < 0 {
		return nil, fmt.Errorf("the Wait of %v is negative; write zero for no limit", opts.Wait)
	}
	static, err := b.compileOptions(opts)
	if err != nil {
		return nil, err
	}
	snapshot, err := b.snapshot(context.Background())
	if err != nil {
		return nil, err
	}
	p := &Policy{
		book: b, static: static, agent: opts.Agent,
		onAsk: opts.OnAsk, inbox: opts.Inbox, waitLimit: opts.Wait, onDecision: opts.OnDecision, logger: opts.Logger,
	}
	if opts.OnGrant != nil {
		p.stopListening = p.listen(snapshot.Next, opts.OnGrant)
	}
	return p, nil
}

// SetRules replaces the static rules. Once it returns, this Policy and its descendants
// decide by the new rules, and their waiting calls have been judged again. On a child
// it replaces the child's own rules, which cannot allow. One bad rule changes nothing,
// and is a [*RuleError]. Roots and the other settings need a new Policy.
//
// To pause the agents, granted calls included, add {Tool: "*", Decision: Ask, Severity: Danger}.
func (p *Policy) SetRules(rules ...Rule) error {
	compile := compileRules
	if p.static.IsChild() {
		compile = compileChildRules
	}
	compiled, err := compile(rules)
	if err != nil {
		return err
	}
	done := make(chan struct{}, 1)
	_, err = roundTrip(context.Background(), p.book, setRulesRequest{p.static, judge.NewRuleSet(compiled), done}, done)
	return err
}

// SetPlanMode switches plan mode on or off, and leaves the rules as they are. While it is
// on, this Policy and its descendants deny every action that does not only read, whatever
// the rules and grants allow. A read still needs a rule, a grant or an answer. A tool of
// one's own reads only if [Params] says so.
//
// Once it returns, the waiting calls have been judged again. A child cannot switch off the
// plan mode of an ancestor.
func (p *Policy) SetPlanMode(on bool) error {
	done := make(chan struct{}, 1)
	_, err := roundTrip(context.Background(), p.book, setPlanModeRequest{p.static, on, done}, done)
	return err
}

// Decide returns Allow or Deny, and may wait for the human, for at most [PolicyOptions.Wait].
// If ctx ends first, the error is the context's, and the call must not run.
func (p *Policy) Decide(ctx context.Context, c Call) (v Verdict, err error) {
	// These are read before the wait, and v is filled in place. See wait.go for why.
	t, resolvesSymlinks := p.newTrail(), p.static.ResolvesSymlinks()
	var deadline time.Time
	for {
		var w *state.Waiter
		w, err = p.decideAtOnce(ctx, &c, &v, t)
		if w == nil {
			break
		}
		t.noteWaiting(w)
		if p.waitLimit == 0 {
			err = p.wait(ctx, w, c.Tool, &v, t)
		} else {
			err = p.waitWithLimit(ctx, w, &deadline, &v, t)
		}
		// If a symbolic link in the call has changed while it waited, it starts over.
		if err != nil || v.Decision != Allow || !resolvesSymlinks || p.static.LinksUnchanged(w.Call) {
			break
		}
	}
	if err != nil {
		v = Verdict{}
	}
	if t != nil {
		p.reportDecision(ctx, &c, &v, err, t)
	}
	return v, err
}

// decideAtOnce sets v to the verdict, unless the call needs the human. It then
// returns a waiter for the call.
func (p *Policy) decideAtOnce(ctx context.Context, c *Call, v *Verdict, t *trail) (*state.Waiter, error) {
	*v = Verdict{}
	t.startOver()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	r := p.book.decideRequests.Get().(*decideRequest)
	if err := p.static.Parse(&r.call, c.Tool, c.Arguments, c.Dir); err != nil {
		v.setMalformed(c.Tool, err)
		return nil, nil
	}
	result, err := p.consultBook(ctx, r)
	if err != nil {
		return nil, err
	}
	if result.Asks() && (p.onAsk != nil || p.inbox) {
		// The waiter keeps the request's memory, so the request is not reused.
		r.call.Detach()
		return &state.Waiter{
			Call: &r.call, Results: r.results, Reply: r.reply, TakesTurn: p.onAsk != nil, WantsResults: t != nil,
			Agent: p.agent, CallID: c.ID, Label: c.Label,
		}, nil
	}
	v.set(c.Tool, &r.call, &result)
	if result.Asks() {
		v.setNoHuman()
	}
	t.noteResults(&r.call, r.results)
	p.book.decideRequests.Put(r)
	return nil, nil
}

// consultBook decides a parsed call, and leaves each action's result in r.results.
func (p *Policy) consultBook(ctx context.Context, r *decideRequest) (judge.CallResult, error) {
	for {
		result, err := p.applyGrants(ctx, r)
		if err != nil || r.call.IsCurrent() {
			return result, err
		}
		// SetRules came in between, and the old rules must not meet newer grants.
		r.call.Refresh(time.Now())
	}
}

// applyGrants asks the actor, unless the floor and the static rules have already
// decided every action.
func (p *Policy) applyGrants(ctx context.Context, r *decideRequest) (judge.CallResult, error) {
	r.results = r.call.AppendStaticResults(r.results[:0])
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

// Forbids reports whether every call of a tool is now denied, whatever the grants, so that it
// need not be offered to the model. It goes by the static rules, a child's Only and plan
// mode, and by what the tool does, as in [Params].
func (p *Policy) Forbids(tool string) bool { return p.static.Forbids(tool, time.Now()) }

// Close stops OnGrant, once it has heard every earlier change. Deciding goes
// on. Close may be repeated, but never from inside OnGrant.
func (p *Policy) Close() error {
	if p.stopListening != nil {
		p.stopListening()
	}
	return nil
}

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
	if err := p.static.Parse(&r.call, c.Tool, c.Arguments, c.Dir); err != nil {
		return []Verdict{malformed(c.Tool, err)}, nil
	}
	if _, err := p.consultBook(ctx, r); err != nil {
		return nil, err
	}
	return describe(&r.call, r.results), nil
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

// DeniedError is how [Guard] reports a refusal.
type DeniedError struct {
	Verdict Verdict
}

// Error returns the verdict's sentence.
func (e *DeniedError) Error() string { return e.Verdict.String() }
