package grantbook

import (
	"context"
	"iter"
	"sync"
	"time"
)

// Book is the list of grants that agents share. One goroutine, the actor, owns
// it: every method is a request to that goroutine, which runs no user code and
// does no I/O. Make one with [New] or [Open], and close it when done.
type Book struct {
	inbox  chan request
	closed chan struct{} // closed by the actor as it ends
	state  *state        // the actor's until then, and frozen after
	link   *link         // nil for a book in memory
	bare   func() *terms // how Book.Decide reads calls

	// inquiries belongs to the Book because they hold channels, and a channel
	// must not cross from one testing/synctest bubble to another.
	inquiries sync.Pool
}

// Options configures [New].
type Options struct {
	// Grants are what the book starts with, as from [ReadGrants]. Each that has
	// no ID gets one.
	Grants []Grant
}

// New returns a book in memory. Options may be nil. A bad grant is a [*RuleError].
func New(opts *Options) (*Book, error) {
	if opts == nil {
		opts = &Options{}
	}
	entries, err := newEntries(opts.Grants)
	if err != nil {
		return nil, err
	}
	ids := idSet{}
	for i, e := range entries {
		if err := ids.add(e.grant.ID, i); err != nil {
			return nil, err
		}
	}
	return start([]edit{{add: entries}}, nil), nil
}

func start(edits []edit, l *link) *Book {
	b := &Book{inbox: make(chan request), closed: make(chan struct{}), state: newState(), link: l}
	b.bare = sync.OnceValue(bareTerms)
	b.inquiries.New = func() any { return &inquiry{reply: make(chan ruling, 1)} }
	now := time.Now()
	for _, e := range edits {
		b.state.store(e, now)
	}
	go b.loop()
	return b
}

// loop is the actor.
func (b *Book) loop() {
	s := b.state
	alarm := alarm{ring: func() { _ = b.send(timerRequest{}) }} // a closed book needs no waking
	defer close(b.closed)
	defer alarm.set(time.Time{})
	for {
		alarm.set(s.nextExpiry())
		m := <-b.inbox
		if len(s.expiries) > 0 {
			s.expire(time.Now()) // before each request, so expiry never waits for the timer
		}
		switch m := m.(type) {
		case decideRequest:
			m.reply <- s.judge(m.inquiry, nil)
		case explainRequest:
			m.reply <- s.judge(m.inquiry, m.findings)
		case waitRequest:
			s.wait(m.place)
		case leaveRequest:
			s.leave(m.waiter)
		case openRequest:
			m.reply <- s.open(m.findings, m.withdraw)
		case answerRequest:
			s.answer(m, time.Now())
		case editRequest:
			err := s.vet(m.edit)
			if err == nil && !m.vetOnly {
				s.announce(s.store(m.edit, time.Now()))
			}
			m.reply <- err
		case replayRequest:
			s.replay(m.edits, m.fault, time.Now())
		case listRequest:
			reply := listReply{tail: s.tail, fault: s.fault}
			if m.withGrants {
				reply.entries = s.list()
			}
			m.reply <- reply
		case pendingRequest:
			m.reply <- s.pending()
		case timerRequest:
			alarm.set(time.Time{}) // so that it is set anew, should the wall clock have gone back
		case closeRequest:
			s.close()
			return
		}
	}
}

// alarm rings once at the time that it was last set to, unless that is zero.
type alarm struct {
	ring  func()
	due   time.Time
	timer *time.Timer
}

func (a *alarm) set(due time.Time) {
	if due.Equal(a.due) {
		return
	}
	if a.timer != nil {
		a.timer.Stop()
	}
	if a.due = due; !due.IsZero() {
		a.timer = time.AfterFunc(time.Until(due), a.ring)
	}
}

// Add appends rules to the book, in order, and returns the new grants. One bad
// rule adds none, and is a [*RuleError]. Any error but [ErrUnknownOutcome]
// means that nothing changed.
//
// On a journal it first reads to the end, even with no rules to add.
func (b *Book) Add(ctx context.Context, rules ...Rule) ([]Grant, error) {
	grants := make([]Grant, len(rules))
	for i, r := range rules {
		grants[i].Rule = r
	}
	return b.Import(ctx, grants...)
}

// Import is [Book.Add] for grants from a file or another book: it keeps their
// Agent and Added. They get new IDs, so that a revoked ID never returns.
func (b *Book) Import(ctx context.Context, grants ...Grant) ([]Grant, error) {
	entries, err := newGrants(grants)
	if err != nil {
		return nil, err
	}
	if err := b.change(ctx, edit{add: entries}); err != nil {
		return nil, err
	}
	return grantsOf(entries), nil
}

// Revoke removes grants. One unknown ID revokes none, and is [ErrUnknownGrant].
// Any error but [ErrUnknownOutcome] means that nothing changed.
func (b *Book) Revoke(ctx context.Context, ids ...string) error {
	return b.change(ctx, edit{revoke: ids})
}

func (b *Book) change(ctx context.Context, e edit) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if b.link != nil {
		return b.save(ctx, e)
	}
	return b.submit(e, false)
}

// List returns the grants that have not expired, oldest first. An empty list is
// not nil, so that it is saved as [] and not as null.
func (b *Book) List(ctx context.Context) ([]Grant, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	view, err := b.view(true)
	switch {
	case err != nil:
		return nil, err
	case view.fault != nil:
		return nil, view.fault
	case len(view.entries) == 0:
		return []Grant{}, nil
	}
	return grantsOf(view.entries), nil
}

// Decide judges a call by the grants alone: with no floor, rules or roots, and
// without asking, so it may return Ask. To guard an agent, use a [Policy].
func (b *Book) Decide(ctx context.Context, c Call) (Verdict, error) {
	return (&Policy{book: b, terms: b.bare()}).Evaluate(ctx, c)
}

// Pending returns the open question, and then those that wait, oldest first.
func (b *Book) Pending(ctx context.Context) ([]Question, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	calls, err := roundTrip(b, func(reply chan<- pendingReply) request { return pendingRequest{reply} })
	if len(calls) == 0 {
		return nil, err
	}
	questions := make([]Question, len(calls))
	for i, c := range calls {
		questions[i] = c.question(c.findings)
	}
	return questions, nil
}

// Watch yields a Reset with the whole book, and then each change in order. It
// ends by yielding [ErrClosed] or the context's error. A reader that falls far
// behind delays nobody, and gets another Reset.
func (b *Book) Watch(ctx context.Context) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		view, err := b.view(true)
		event, s := Event{Added: grantsOf(view.entries), Reset: true}, subscriber{b, view.tail}
		for err == nil && ctx.Err() == nil {
			if !yield(event, nil) {
				return
			}
			event, err = s.next(ctx.Done())
		}
		if ctx.Err() != nil {
			err = ctx.Err()
		}
		yield(Event{}, err)
	}
}

// Close ends the book. It cancels the open question and drops its answer,
// releases waiting calls with [ErrClosed], and lets subscribers drain. It waits
// for no user code, may be repeated, and leaves a [Journal] open.
func (b *Book) Close() error {
	_ = b.send(closeRequest{}) // it fails only if the book is closed already
	<-b.closed
	if b.link != nil {
		b.link.stop()
	}
	return nil
}
