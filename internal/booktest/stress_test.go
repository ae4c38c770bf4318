package booktest

import (
	"context"
	"errors"
	"fmt"
	"path"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/generate"
	. "github.com/grantbook/grantbook/internal/testutil"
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

// The bubble fails if a call hangs or a goroutine is left.
func TestStress(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { synctest.Test(t, func(t *testing.T) { stress(t, seed) }) })
	}
}

func stress(t *testing.T, seed uint64) {
	const agents, dirs, span = 3000, 150, 10 * time.Minute
	b := newBook(t)
	if seed%3 == 2 {
		b = openBook(t, NewMemoryJournal())
	}
	l := &ledger{once: map[string]bool{}, until: map[string]time.Time{}, settled: map[string]bool{}}
	var open, prompts, ran atomic.Int64
	human := generate.New(seed) // the turn guards it, or the race detector says otherwise
	onAsk := func(ctx context.Context, q Question) (Answer, error) {
		defer open.Add(-1)
		prompts.Add(1)
		if open.Add(1) > 1 {
			t.Error("two questions are open at once")
		}
		dir := q.Verdict.Suggested[0].Under
		l.Lock()
		if l.settled[dir] && ctx.Err() == nil {
			t.Errorf("asked again about %s", dir)
		}
		l.Unlock()
		time.Sleep(time.Duration(human.IntN(2000)) * time.Millisecond)
		switch human.IntN(8) {
		case 0:
			panic("the prompt broke")
		case 1:
			return Answer{}, ctx.Err()
		case 2:
			return Answer{Action: DenyOnce}, nil
		case 3:
			return Answer{Action: AlwaysDeny}, nil
		case 4:
			l.allow(dir, time.Now().Add(time.Minute))
			return Answer{Action: AlwaysAllow, For: time.Minute}, nil
		case 5:
			l.allow(dir, never)
			return Answer{Action: AlwaysAllow}, nil
		}
		l.Lock()
		defer l.Unlock()
		l.once[q.Agent] = true
		return Answer{Action: AllowOnce}, nil
	}

	stall := make(chan struct{})
	var work sync.WaitGroup
	policies := make([]*Policy, agents)
	for i := range agents {
		g, name := generate.New(seed<<32|uint64(i+1)), fmt.Sprint("agent-", i)
		opts := &PolicyOptions{Agent: name, OnAsk: onAsk}
		switch i % 100 {
		case 0:
			opts.OnGrant = func(Event) { <-stall }
		case 1:
			opts.OnGrant = func(e Event) {
				l.Lock()
				defer l.Unlock()
				for _, g := range e.Added {
					l.settled[g.Under] = l.settled[g.Under] || g.Expires.IsZero()
				}
			}
		}
		policies[i] = Must(NewPolicy(b, opts))
		work.Go(func() {
			time.Sleep(time.Duration(g.Int64N(int64(span))))
			ctx, cancel := context.WithTimeout(t.Context(), []time.Duration{time.Second, time.Minute, 1000 * time.Hour}[g.IntN(3)])
			defer cancel()
			file := fmt.Sprintf("/w/%d/%s", g.IntN(dirs), name)
			_, err := Guard(policies[i], func(context.Context, Call) (struct{}, error) {
				l.Lock()
				defer l.Unlock()
				ran.Add(1)
				if !l.once[name] && l.until[path.Dir(file)].Before(time.Now()) {
					t.Errorf("%s ran without consent", file)
				}
				return struct{}{}, nil
			})(ctx, write(file))
			if err != nil && !errors.As(err, new(*DeniedError)) && !errors.Is(err, ErrClosed) && !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("%s: %v", file, err)
			}
		})
	}
	work.Go(func() {
		for g := generate.New(seed + 1000); ; time.Sleep(time.Duration(g.IntN(20_000)) * time.Millisecond) {
			rule := Rule{Tool: "write", Decision: Allow, Under: fmt.Sprint("/w/", g.IntN(dirs)), Expires: time.Now().Add(30 * time.Second)}
			l.allow(rule.Under, rule.Expires)
			grants, err := b.Add(t.Context(), rule)
			if err != nil {
				return
			}
			if g.IntN(2) == 0 && b.Revoke(t.Context(), grants[0].ID) != nil {
				return
			}
		}
	})
	time.Sleep(span * 3 / 4)
	if seed%2 == 1 { // else it closes with calls in flight
		time.Sleep(2 * time.Hour)
		Same(t, "pending at the end", len(Must(b.Pending(t.Context()))), 0)
	}
	Check(t, b.Close())
	work.Wait()
	close(stall)
	for _, p := range policies {
		Check(t, p.Close())
	}
	if prompts.Load() < 100 || ran.Load() < 300 {
		t.Errorf("only %d prompts and %d calls, so the test stresses too little", prompts.Load(), ran.Load())
	}
}
