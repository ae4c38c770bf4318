package booktest

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/generate"
)

// ledger is what the human and the administrator have consented to, kept apart
// from the book. An entry is made before the book can know of it.
type ledger struct {
	sync.Mutex
	once    map[string]bool      // by agent
	until   map[string]time.Time // by directory: the end of its latest allow
	settled map[string]bool      // by directory: it is known to have a lasting grant
}

var never = time.Unix(1<<35, 0)

func (l *ledger) allow(dir string, until time.Time) {
	l.Lock()
	defer l.Unlock()
	if until.After(l.until[dir]) {
		l.until[dir] = until
	}
}

// A stress is one run of thousands of agents against a careless human, an inbox and an
// administrator. Time is that of a synctest bubble.
type stress struct {
	*testing.T
	ledger
	book    *Book
	journal *MemoryJournal // nil for a book in memory
	// leads are the parents of most agents: one has an OnAsk, and one an inbox.
	leads [2]*Policy

	openQuestions, prompts, answers, ran, reported atomic.Int64
}

const (
	stressDirs = 150
	stressSpan = 10 * time.Minute
)

var errJournalDown = errors.New("the journal is down")

func stressAgents() int { return Rounds(400) }

// The bubble fails if a call hangs or a goroutine is left.
func TestStress(t *testing.T) {
	t.Parallel()
	for i, tc := range []stressCase{{}, {drains: true}, {onJournal: true}, {onJournal: true, drains: true}} {
		t.Run(fmt.Sprintf("%+v", tc), func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) { runStress(t, uint64(i), tc) })
		})
	}
}

type stressCase struct {
	onJournal bool
	drains    bool // Otherwise the book closes while calls wait.
}

func runStress(t *testing.T, seed uint64, tc stressCase) {
	s := &stress{T: t, book: newBook(t)}
	s.once, s.until, s.settled = map[string]bool{}, map[string]time.Time{}, map[string]bool{}
	if tc.onJournal {
		s.journal = NewMemoryJournal()
		// A slow append keeps an answer's claim open while other things happen.
		s.journal.OnAppend = func() error { time.Sleep(100 * time.Millisecond); return nil }
		s.book = openBook(t, s.journal)
	}
	onAsk := s.onAsk(generate.New(seed))
	onDecision := func(Outcome) { s.reported.Add(1) }
	s.leads[0] = Must(NewPolicy(s.book, &PolicyOptions{OnAsk: onAsk, OnDecision: onDecision}))
	s.leads[1] = Must(NewPolicy(s.book, &PolicyOptions{Inbox: true, OnDecision: onDecision}))

	stall := make(chan struct{})
	var work sync.WaitGroup
	policies := make([]*Policy, stressAgents())
	for i := range policies {
		name := fmt.Sprint("agent-", i)
		policies[i] = s.leads[i%3/2].Child(name)
		if i%100 < 2 {
			onGrant := []func(Event){func(Event) { <-stall }, s.noteSettled}[i%100]
			policies[i] = Must(NewPolicy(s.book, &PolicyOptions{Agent: name, OnAsk: onAsk, OnGrant: onGrant, OnDecision: onDecision}))
		}
		work.Go(func() { s.call(generate.New(seed<<32|uint64(i+1)), policies[i], name) })
	}
	work.Go(func() { s.administer(generate.New(seed + 1000)) })
	for i := range uint64(3) {
		work.Go(func() { s.answerInbox(generate.New(seed + 2000 + 100*i)) })
	}

	time.Sleep(stressSpan * 3 / 4)
	if tc.drains {
		time.Sleep(2 * time.Hour)
		Same(t, "pending at the end", len(Must(s.book.Pending(t.Context()))), 0)
	}
	Check(t, s.book.Close())
	work.Wait()
	close(stall)
	for _, p := range policies {
		Check(t, p.Close())
	}
	Same(t, "decisions reported", int(s.reported.Load()), stressAgents())
	if s.prompts.Load() < 100 || s.answers.Load() < 30 || int(s.ran.Load()) < stressAgents()/10 {
		t.Errorf("only %d prompts, %d answers and %d calls, so the test stresses too little", s.prompts.Load(), s.answers.Load(), s.ran.Load())
	}
}

// onAsk returns a slow and unreliable human. The turn guards g, or the race detector says otherwise.
func (s *stress) onAsk(g generate.Generator) func(context.Context, Question) (Answer, error) {
	return func(ctx context.Context, q Question) (Answer, error) {
		defer s.openQuestions.Add(-1)
		s.prompts.Add(1)
		if s.openQuestions.Add(1) > 1 {
			s.Error("two questions are open at once")
		}
		s.Lock()
		if dir := q.Verdict.Suggested[0].Under; s.settled[dir] && ctx.Err() == nil {
			s.Errorf("asked again about %s", dir)
		}
		s.Unlock()
		time.Sleep(time.Duration(g.IntN(2000)) * time.Millisecond)
		switch g.IntN(8) {
		case 0:
			panic("the prompt broke")
		case 1:
			return Answer{}, ctx.Err()
		}
		return s.choose(g, q), nil
	}
}

// choose returns a random answer, and enters any consent in the ledger.
func (s *stress) choose(g generate.Generator, q Question) Answer {
	dir := q.Verdict.Suggested[0].Under
	switch g.IntN(6) {
	case 0:
		return Answer{Action: DenyOnce}
	case 1:
		return Answer{Action: AlwaysDeny}
	case 2:
		until := time.Now().Add(time.Minute)
		s.allow(dir, until)
		return Answer{Action: AlwaysAllow, Rules: []Rule{{Tool: "write", Under: dir, Expires: until}}}
	case 3:
		s.allow(dir, never)
		return Answer{Action: AlwaysAllow}
	}
	s.Lock()
	defer s.Unlock()
	s.once[q.Agent] = true
	return Answer{Action: AllowOnce}
}

// answerInbox answers one of the oldest questions now and then, so that it often meets OnAsk
// and the other answerers.
func (s *stress) answerInbox(g generate.Generator) {
	for groups, err := range s.book.Inbox(s.Context()) {
		if err != nil || len(groups) == 0 {
			continue
		}
		time.Sleep(time.Duration(g.IntN(8)) * time.Second)
		q := groups[g.IntN(min(len(groups), 3))].Questions[0]
		answer := s.choose(g, q)
		err := s.book.Answer(s.Context(), q.ID, answer)
		for errors.Is(err, errJournalDown) {
			time.Sleep(time.Second)
			err = s.book.Answer(s.Context(), q.ID, answer)
		}
		if err == nil {
			s.answers.Add(1)
		} else if !isAnyOf(err, ErrUnknownQuestion, ErrClosed, ErrUnknownOutcome) {
			s.Errorf("answering: %v", err)
		}
	}
}

func isAnyOf(err error, expected ...error) bool {
	return slices.ContainsFunc(expected, func(target error) bool { return errors.Is(err, target) })
}

func (s *stress) noteSettled(e Event) {
	s.Lock()
	defer s.Unlock()
	for _, g := range e.Added {
		s.settled[g.Under] = s.settled[g.Under] || g.Expires.IsZero()
	}
}

// call makes one agent's only call, and checks that it runs only with consent.
func (s *stress) call(g generate.Generator, p *Policy, name string) {
	time.Sleep(time.Duration(g.Int64N(int64(stressSpan))))
	ctx, cancel := context.WithTimeout(s.Context(), []time.Duration{time.Second, time.Minute, 1000 * time.Hour}[g.IntN(3)])
	defer cancel()
	file := fmt.Sprintf("/w/%d/%s", g.IntN(stressDirs), name)
	_, err := Guard(p, func(context.Context, Call) (struct{}, error) {
		s.Lock()
		defer s.Unlock()
		s.ran.Add(1)
		if !s.once[name] && s.until[path.Dir(file)].Before(time.Now()) {
			s.Errorf("%s ran without consent", file)
		}
		return struct{}{}, nil
	})(ctx, write(file))
	if err != nil && !errors.As(err, new(*DeniedError)) && !isAnyOf(err, ErrClosed, context.DeadlineExceeded, errJournalDown) {
		s.Errorf("%s: %v", file, err)
	}
}

// administer adds and revokes grants, changes the leads' rules and breaks the journal,
// until the book closes.
func (s *stress) administer(g generate.Generator) {
	for ; ; time.Sleep(time.Duration(g.IntN(20_000)) * time.Millisecond) {
		rule := Rule{Tool: "write", Decision: Allow, Under: fmt.Sprint("/w/", g.IntN(stressDirs)), Expires: time.Now().Add(30 * time.Second)}
		s.allow(rule.Under, rule.Expires)
		grants, err := s.book.Add(s.Context(), rule)
		if err == nil && g.IntN(2) == 0 {
			_ = s.book.Revoke(s.Context(), grants[0].ID) // A closed book is noticed below.
		}
		rule.Decision = Decision(g.Pick("allow|deny|ask"))
		if s.leads[g.IntN(2)].SetRules(rule, under(Ask, fmt.Sprint("/w/", g.IntN(stressDirs)))) != nil {
			return
		}
		if s.journal != nil && g.IntN(8) == 0 {
			s.journal.Set(func() { s.journal.ReadErr = errJournalDown })
			time.Sleep(3 * time.Second)
			s.journal.Set(func() { s.journal.ReadErr = nil })
		}
	}
}
