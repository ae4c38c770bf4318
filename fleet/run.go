package fleet

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/grantbook/grantbook"
)

// run is one fleet at work.
type run struct {
	Config
	agents []agent
	done   *atomic.Int64

	// running counts the agents that have started and not ended, and busy those
	// among them that are not inside Decide.
	running, busy atomic.Int64
	idle          chan struct{} // gets a token when busy falls to zero

	late      chan struct{} // closed to start the late agents
	startLate func()

	prompts int                       // only the holder of the turn touches it
	always  atomic.Pointer[time.Time] // the latest answer that kept a grant
}

// agent is the tally of one agent. Its listener writes fanout, and its own
// goroutine the rest.
type agent struct {
	allowed, denied int
	answered        time.Time // when its own question was last answered
	unblock, fanout []time.Duration
}

func newRun(cfg Config, done *atomic.Int64) *run {
	r := &run{Config: cfg, done: done, agents: make([]agent, cfg.Agents), idle: make(chan struct{}, 1), late: make(chan struct{})}
	r.startLate = sync.OnceFunc(func() { r.enlist(r.Agents / 10); close(r.late) })
	return r
}

func (r *run) enlist(agents int) {
	r.busy.Add(int64(agents))
	r.running.Add(int64(agents))
}

func (r *run) rest() {
	if r.busy.Add(-1) == 0 {
		select {
		case r.idle <- struct{}{}:
		default:
		}
	}
}

func (r *run) run(ctx context.Context) error {
	g, ctx := errgroup.WithContext(ctx)
	policies := make([]*grantbook.Policy, r.Agents)
	launch := func(from, to int) {
		for i := from; i < to; i++ {
			g.Go(func() (err error) {
				defer func() {
					if r.running.Add(-1) == 0 {
						r.startLate()
					}
					r.rest()
				}()
				if policies[i], err = r.policy(i); err != nil {
					return err
				}
				return r.work(ctx, &r.agents[i], policies[i])
			})
		}
	}
	early := r.Agents - r.Agents/10
	r.enlist(early)
	launch(0, early)
	<-r.late
	launch(early, r.Agents)
	err := g.Wait()
	for _, p := range policies { // each stays subscribed to the end, as a live agent would
		if p != nil {
			err = errors.Join(err, p.Close())
		}
	}
	return err
}

func (r *run) policy(i int) (*grantbook.Policy, error) {
	a, opts := &r.agents[i], *r.Policy
	opts.Agent = agentName(i)
	opts.OnAsk = func(ctx context.Context, q grantbook.Question) (grantbook.Answer, error) { return r.ask(ctx, a, q) }
	opts.OnGrant = func(e grantbook.Event) {
		// The book stamps a grant as it gets the answer.
		if !e.Reset && len(e.Added) > 0 && strings.HasPrefix(e.Added[0].Agent, "agent-") {
			a.fanout = append(a.fanout, max(time.Since(e.Added[0].Added), 0))
		}
		if r.Policy.OnGrant != nil {
			r.Policy.OnGrant(e)
		}
	}
	return grantbook.NewPolicy(r.Book, &opts)
}

func (r *run) work(ctx context.Context, a *agent, policy *grantbook.Policy) error {
	var before *time.Time
	decided := func() {
		now, waits := time.Now(), len(a.unblock)
		if always := r.always.Load(); !a.answered.IsZero() {
			a.unblock, a.answered = append(a.unblock, now.Sub(a.answered)), time.Time{}
		} else if always != before && always != nil && always.Before(now) {
			a.unblock = append(a.unblock, now.Sub(*always))
		}
		if r.busy.Add(1); len(a.unblock) > waits {
			// A real agent would now wait for its tool. This one would keep its
			// core, and delay those that were released with it.
			runtime.Gosched()
		}
	}
	ran := false
	call := grantbook.Guard(policy, func(ctx context.Context, c grantbook.Call) (struct{}, error) {
		decided()
		if ran = true; r.Provider == nil {
			return struct{}{}, nil
		}
		return struct{}{}, r.Provider(ctx, c)
	})
	for _, c := range r.Calls {
		before, ran = r.always.Load(), false
		r.rest()
		_, err := call(ctx, c)
		if !ran {
			decided()
		}
		var denied *grantbook.DeniedError
		switch {
		case err == nil:
			a.allowed++
		case !ran && errors.As(err, &denied):
			a.denied++
		default:
			return err
		}
		r.done.Add(1)
	}
	return nil
}

// ask gets the human's answer, and holds it back until the fleet is waiting.
func (r *run) ask(ctx context.Context, a *agent, q grantbook.Question) (grantbook.Answer, error) {
	r.prompts++
	answer, err := r.Human(ctx, q)
	keeps := answer.Action == grantbook.AlwaysAllow && !q.Verdict.OnceOnly && len(answer.Rules)+len(q.Verdict.Suggested) > 0 ||
		answer.Action == grantbook.AlwaysDeny && len(answer.Rules)+len(q.SuggestedDeny) > 0
	if err == nil {
		err = r.settle(ctx, keeps)
	}
	if err == nil && r.prompts == 2 {
		r.startLate()
		err = r.settle(ctx, keeps)
	}
	if err != nil {
		r.always.Store(nil) // whatever releases the others now, it is not our last answer
		return grantbook.Answer{}, err
	}
	now := time.Now()
	if a.answered = now; keeps {
		r.always.Store(&now)
	}
	return answer, nil
}

// settle waits until every running agent is inside Decide and, if queued is
// set, until the book has them all in its queue. That takes time in step with
// the fleet, so it is spared for an answer that releases nobody else.
func (r *run) settle(ctx context.Context, queued bool) error {
	for pause := 50 * time.Microsecond; ; pause = min(2*pause, 50*time.Millisecond) {
		for r.busy.Load() > 0 {
			select {
			case <-r.idle:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		if !queued {
			return nil
		}
		pending, err := r.Book.Pending(ctx)
		if err != nil || int64(len(pending)) >= r.running.Load() {
			return err
		}
		time.Sleep(pause)
	}
}

func (r *run) report() Report {
	report := Report{Agents: r.Agents, Prompts: r.prompts}
	var unblock, fanout []time.Duration
	for _, a := range r.agents {
		report.Allowed += a.allowed
		report.Denied += a.denied
		unblock, fanout = append(unblock, a.unblock...), append(fanout, a.fanout...)
	}
	report.Calls = report.Allowed + report.Denied
	report.Unblock, report.Fanout = summarize(unblock), summarize(fanout)
	return report
}
