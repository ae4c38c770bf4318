package grantbook

import (
	"context"
	"sync"
	"time"

	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/state"
)

// Book is the list of grants that agents share. One goroutine, the actor, owns
// it: every method is a request to that goroutine, which runs no user code and
// does no I/O. Make one with [New] or [Open], and close it when done.
type Book struct {
	requests chan request
	closed   chan struct{}  // closed by the actor as it ends
	last     state.Snapshot // the book as it was then
	journal  *journalSync   // nil for a book in memory

	listeners listenerSet // the policies that have an OnGrant

	// copyingEvent is held by the one subscriber that is copying a large event.
	copyingEvent chan struct{}

	// restrictedDirs has the directories of the denies and asks that have entered the book, so
	// that callers can follow their links. It decides nothing.
	restrictedDirs paths.Watchlist

	// floorOnly returns the static side of Book.Decide, which has the floor and no rules.
	floorOnly func() (*judge.Static, error)

	// decideRequests holds requests for reuse, without which a decision takes about a
	// quarter longer. It belongs to the Book because a request holds a channel, and a
	// channel must not cross from one testing/synctest bubble to another.
	decideRequests sync.Pool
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
	grants, err := compileSeeds(opts.Grants)
	if err != nil {
		return nil, err
	}
	s := state.New()
	s.Load(state.Change{Add: grants}, time.Now())
	b := newBook()
	judge.Watch(&b.restrictedDirs, grants)
	go b.run(s)
	return b, nil
}

// newBook returns a book whose actor has yet to be started.
func newBook() *Book {
	b := &Book{requests: make(chan request), closed: make(chan struct{}), copyingEvent: make(chan struct{}, 1)}
	b.floorOnly = sync.OnceValues(func() (*judge.Static, error) { return b.compileOptions(&PolicyOptions{}) })
	b.decideRequests.New = func() any { return &decideRequest{reply: make(chan state.Reply, 1)} }
	return b
}

// run is the actor. It takes one request at a time until the book is closed, and
// is the only code that touches s.
func (b *Book) run(s *state.State) {
	alarm := alarm{ring: func() { b.post(alarmRequest{}) }}
	defer close(b.closed)
	defer alarm.stop()
	for {
		deadline := s.NextDeadline()
		alarm.set(deadline)
		next := <-b.requests
		if !deadline.IsZero() {
			// The alarm may be late, so every request first brings the book up to the present.
			s.Advance(time.Now())
		}
		switch r := next.(type) {
		case *decideRequest:
			r.reply <- s.Judge(&r.call, r.results)
		case waitRequest:
			s.Wait(r.waiter, r.keys, time.Now())
		case leaveRequest:
			s.Leave(r.waiter)
		case hideRequest:
			s.Hide(r.waiter)
		case openQuestionRequest:
			r.reply <- s.OpenQuestion(r.waiter, r.withdraw, time.Now())
		case closeQuestionRequest:
			s.CloseQuestion(r.waiter, r.keep, r.silent, r.reply, time.Now())
		case claimRequest:
			r.reply <- s.Claim(r.id)
		case settleRequest:
			r.reply <- s.Settle(r.waiter, r.answer, time.Now())
		case unclaimRequest:
			s.Unclaim(r.waiter)
		case setRulesRequest:
			s.SetRules(r.policy, r.rules, time.Now())
			r.reply <- struct{}{}
		case setPlanModeRequest:
			s.SetPlanMode(r.policy, r.on, time.Now())
			r.reply <- struct{}{}
		case checkRequest:
			r.reply <- s.Check(r.change)
		case changeRequest:
			r.reply <- s.Apply(r.change, time.Now())
		case replayRequest:
			s.Replay(r.reading, time.Now())
			r.reply <- struct{}{}
		case listRequest:
			r.reply <- s.Snapshot()
		case pendingRequest:
			r.reply <- s.Pending()
		case inboxRequest:
			r.reply <- s.Inbox()
		case statsRequest:
			r.reply <- s.Stats()
		case alarmRequest:
			// If the wall clock was put back, the deadline is still to come and needs a new timer.
			alarm.stop()
		case closeRequest:
			b.last = s.Snapshot()
			s.Close()
			return
		}
	}
}

// Add appends rules to the book, in order, and returns the new grants. One bad
// rule adds none, and is a [*RuleError]. Any error but [ErrUnknownOutcome]
// means that nothing changed. A rule that has already expired is checked, but
// makes no grant.
func (b *Book) Add(ctx context.Context, rules ...Rule) ([]Grant, error) {
	grants := make([]Grant, len(rules))
	for i, r := range rules {
		grants[i].Rule = r
	}
	return b.Import(ctx, grants...)
}

// Import is [Book.Add] for grants from a file or another book: it keeps their
// Agent, By and Added. They get new IDs, so that a revoked ID never returns.
func (b *Book) Import(ctx context.Context, grants ...Grant) ([]Grant, error) {
	added, err := compileAdded(grants, time.Now())
	if err != nil {
		return nil, err
	}
	if err := b.change(ctx, state.Change{Add: added}); err != nil {
		return nil, err
	}
	return copyGrants(added), nil
}

// Revoke removes grants. One unknown ID revokes none, and is [ErrUnknownGrant].
// Any error but [ErrUnknownOutcome] means that nothing changed.
func (b *Book) Revoke(ctx context.Context, ids ...string) error {
	return b.change(ctx, state.Change{Revoke: ids})
}

func (b *Book) change(ctx context.Context, c state.Change) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if b.journal != nil {
		return b.journal.save(ctx, c)
	}
	judge.Watch(&b.restrictedDirs, c.Add)
	return b.applyChange(ctx, c)
}

// Sync reads the book's journal to its end, so that a decision that starts
// afterwards sees every change that any process had finished before the call. It
// waits for no writer, in this process or another. For a book in memory it does nothing.
//
// A book follows its journal by itself, a moment late. Sync is for a caller who
// cannot allow that moment.
func (b *Book) Sync(ctx context.Context) error {
	if b.journal == nil {
		return nil
	}
	return b.journal.catchUp(ctx)
}

// List returns the grants that have not expired, oldest first. An empty list is
// not nil, so that it is saved as [] and not as null.
func (b *Book) List(ctx context.Context) ([]Grant, error) {
	snapshot, err := b.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	if snapshot.Fault != nil {
		return nil, snapshot.Fault
	}
	if grants := copyGrants(snapshot.Grants()); grants != nil {
		return grants, nil
	}
	return []Grant{}, nil
}

// Stats has the counts of a book at one moment.
type Stats struct {
	Grants  int // that have not expired
	Waiting int // calls that wait for the human
	Groups  int // that those calls form in the [Book.Inbox]
}

// Stats counts the grants and the waiting calls, and copies neither. While the journal
// cannot be read, it returns that error along with the counts.
func (b *Book) Stats(ctx context.Context) (Stats, error) {
	reply := make(chan state.Stats, 1)
	counted, err := roundTrip(ctx, b, statsRequest{reply}, reply)
	if err != nil {
		return Stats{}, err
	}
	return Stats{Grants: counted.Grants, Waiting: counted.Waiting, Groups: counted.Groups}, counted.Fault
}

// Decide judges a call by the floor and the grants: with no rules or roots, and
// without asking, so it may return Ask. To guard an agent, use a [Policy].
func (b *Book) Decide(ctx context.Context, c Call) (Verdict, error) {
	static, err := b.floorOnly()
	if err != nil {
		return Verdict{}, err
	}
	return (&Policy{book: b, static: static}).Evaluate(ctx, c)
}

// Close ends the book. It cancels the open question and drops its answer,
// releases waiting calls with [ErrClosed], and lets subscribers drain. It waits
// for no user code, may be repeated, and leaves a [Journal] open.
func (b *Book) Close() error {
	b.post(closeRequest{})
	<-b.closed
	if b.journal != nil {
		b.journal.stop()
	}
	return nil
}

// An alarm calls ring at the time that it was last set to. The actor uses it to
// send itself a request, so that its loop is one plain receive and no select.
type alarm struct {
	ring  func()
	due   time.Time
	timer *time.Timer
}

// set moves the alarm to a time. The zero time switches it off.
func (a *alarm) set(due time.Time) {
	if due.Equal(a.due) {
		return
	}
	a.stop()
	if !due.IsZero() {
		a.due = due
		a.timer = time.AfterFunc(time.Until(due), a.ring)
	}
}

func (a *alarm) stop() {
	if a.timer != nil {
		a.timer.Stop()
	}
	a.due, a.timer = time.Time{}, nil
}
