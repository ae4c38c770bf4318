package grantbook

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/grantbook/grantbook/internal/match"
)

// Policy judges an agent's calls: by the floor and its static rules, then by
// the book, then by asking the human. It holds no copy of the grants.
type Policy struct {
	book  *Book
	terms *terms
	agent string
	onAsk func(context.Context, Question) (Answer, error)
	log   logger
	stop  func() // ends OnGrant; nil if there is none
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
	t, err := newTerms(opts)
	if err != nil {
		return nil, err
	}
	view, err := b.view(false)
	if err != nil {
		return nil, err
	}
	p := &Policy{book: b, terms: t, agent: opts.Agent, onAsk: opts.OnAsk, log: logger{opts.Logger}}
	if opts.OnGrant != nil {
		stop, done := make(chan struct{}), make(chan struct{})
		p.stop = sync.OnceFunc(func() { close(stop); <-done })
		go p.listen(subscriber{b, view.tail}, opts.OnGrant, stop, done)
	}
	return p, nil
}

// Child returns a Policy for another agent, with the same rules, OnAsk and
// Logger, and no OnGrant. It is nearly free, and needs no Close.
func (p *Policy) Child(agent string) *Policy {
	child := *p
	child.agent, child.stop = agent, nil
	return &child
}

// Decide returns Allow or Deny, and may wait for the human. If ctx ends first,
// the error is the context's, and the call must not run.
func (p *Policy) Decide(ctx context.Context, c Call) (v Verdict, err error) {
	// A whole fleet wakes at once, with its stacks and policies long out of the
	// processor's cache. So this path keeps its frames small, fills in v in place,
	// and reads before the wait what it needs after it.
	logs, mayChange := p.log.Logger != nil, p.terms.timed || p.terms.symlinks
	for {
		var w *waiter
		if w, err = p.decideAtOnce(ctx, &c, &v); w == nil {
			break
		}
		// A call that was allowed on terms that ended while it waited starts over.
		if err = p.wait(ctx, w, c.Tool, &v); err != nil || !mayChange || v.Decision != Allow || p.terms.stillHold(w) {
			break
		}
	}
	if err != nil {
		v = Verdict{}
	}
	if logs {
		p.log.decision(ctx, p.agent, c.Tool, &v, err)
	}
	return v, err
}

// decideAtOnce sets v, or returns a waiter if the call needs the human.
func (p *Policy) decideAtOnce(ctx context.Context, c *Call, v *Verdict) (*waiter, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	q := p.book.inquiries.Get().(*inquiry)
	if err := p.terms.examine(q, c); err != nil {
		v.setMalformed(c.Tool, err)
		return nil, nil
	}
	r := p.consult(q, decideRequest{q})
	if r.err == nil && r.asks() && p.onAsk != nil { // q is not reused, because the book may go on showing it
		return &waiter{inquiry: q, agent: p.agent, call: Call{c.Tool, bytes.Clone(c.Arguments)}}, nil
	}
	if v.set(c.Tool, q, &r); r.asks() {
		v.refuse("it needs approval, and there is no human to ask")
	}
	p.book.inquiries.Put(q)
	return nil, r.err
}

// consult sends m to the book if the static findings leave it a say.
func (p *Policy) consult(q *inquiry, m request) (r ruling) {
	open := false
	for i := range q.static {
		r.add(i, q.static[i])
		open = open || q.static[i].open()
	}
	denied := r.strength == match.Deny
	if !open || denied && r.origin == fromFloor {
		return r
	}
	// Of a denied call the book can only change the reason, so it need not be well.
	if byBook := p.book.rule(m, q); byBook.err == nil || !denied {
		return byBook
	}
	return r
}

// Evaluate is Decide without the human, so it may return Ask, with what
// "always" would remember. It is not logged.
func (p *Policy) Evaluate(ctx context.Context, c Call) (v Verdict, err error) {
	if err := ctx.Err(); err != nil {
		return Verdict{}, err
	}
	q := p.book.inquiries.Get().(*inquiry)
	defer p.book.inquiries.Put(q)
	if err := p.terms.examine(q, &c); err != nil {
		v.setMalformed(c.Tool, err)
		return v, nil
	}
	findings := slices.Clone(q.static)
	if r := p.consult(q, explainRequest{q, findings}); r.err != nil {
		return Verdict{}, r.err
	}
	return q.report(findings), nil
}

// Explain is Evaluate action by action: it returns a verdict, with its Part, for
// each command, redirect or listed path. The call's verdict is the strongest.
func (p *Policy) Explain(ctx context.Context, c Call) ([]Verdict, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	q := p.book.inquiries.Get().(*inquiry)
	defer p.book.inquiries.Put(q)
	if err := p.terms.examine(q, &c); err != nil {
		var v Verdict
		v.setMalformed(c.Tool, err)
		return []Verdict{v}, nil
	}
	findings := make([]finding, len(q.static))
	if r := p.book.rule(explainRequest{q, findings}, q); r.err != nil {
		return nil, r.err
	}
	var verdicts []Verdict
	for i, f := range findings {
		if a := &q.call.Actions[i]; !a.Optional || f.strength != match.Allow {
			v := q.verdict(ruling{finding: f, action: int32(i)})
			v.Part = q.call.Describe(a)
			verdicts = append(verdicts, v)
		}
	}
	return verdicts, nil
}

// Forbids reports whether a static rule denies every call of a tool, so that it
// need not be offered to the model.
func (p *Policy) Forbids(tool string) bool {
	return slices.ContainsFunc(p.terms.blankets, func(e *entry) bool { return e.Tool.Matches(tool) && !e.Expired(time.Now()) })
}

// Close stops OnGrant, once it has heard every earlier change. Deciding goes
// on. Close may be repeated, but never from inside OnGrant.
func (p *Policy) Close() error {
	if p.stop != nil {
		p.stop()
	}
	return nil
}

// listen calls onGrant until stop is closed, and then until it has caught up.
func (p *Policy) listen(s subscriber, onGrant func(Event), stop <-chan struct{}, done chan<- struct{}) {
	defer close(done)
	for last := ^uint64(0); s.at.number < last; {
		switch event, err := s.next(stop); {
		case err == nil:
			p.log.guarded(p.agent, onGrant, event)
		case errors.Is(err, errStopped):
			stop = nil
			if view, err := p.book.view(false); err == nil { // a closed book's feed ends by itself
				last = view.tail.number
			}
		default:
			return
		}
	}
}

// Guard puts a policy in front of any tool provider. A refusal is a
// [*DeniedError]. The provider gets a copy of the arguments made before they
// were judged, and is not called once ctx has ended.
func Guard[T any](p *Policy, next func(context.Context, Call) (T, error)) func(context.Context, Call) (T, error) {
	return func(ctx context.Context, c Call) (none T, err error) {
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
