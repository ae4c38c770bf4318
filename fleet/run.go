package fleet

import (
	"bytes"
	"cmp"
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
	parent *grantbook.Policy // the policy that the agents' own are made from
	done   *atomic.Int64     // counts the calls that are finished

	// running counts the agents that have started and not ended, and busy those
	// among them that are not inside Decide.
	running, busy atomic.Int64
	idle          chan struct{} // gets a token when busy falls to zero

	late      chan struct{} // closed to start the late agents
	startLate func()

	// Only the holder of the turn touches these two.
	prompts      int
	countsToSkip int // see groupsPerAnswer

	lastAlways atomic.Pointer[time.Time] // when an answer last kept a grant
}

// agent is the tally of one agent. Its listener writes fanout, and its own
// goroutine writes the rest.
type agent struct {
	listener        *grantbook.Policy // has its OnGrant; nil until it has subscribed
	allowed, denied int
	answered        time.Time // when its own question was answered, until that is counted
	unblock, fanout []time.Duration
}

// agentKey is the key under which a call's context holds its *agent.
type agentKey struct{}

func newRun(cfg Config, done *atomic.Int64) *run {
	r := &run{Config: cfg, done: done, agents: make([]agent, cfg.Agents), idle: make(chan struct{}, 1), late: make(chan struct{})}
	r.startLate = sync.OnceFunc(func() {
		r.countAsRunning(r.lateAgents())
		close(r.late)
	})
	return r
}

func (r *run) lateAgents() int { return r.Agents / 10 }

func (r *run) countAsRunning(agents int) {
	r.busy.Add(int64(agents))
	r.running.Add(int64(agents))
}

// becomeIdle records that an agent is about to call Decide, or has ended.
func (r *run) becomeIdle() {
	if r.busy.Add(-1) == 0 {
		select {
		case r.idle <- struct{}{}:
		default:
		}
	}
}

func (r *run) run(ctx context.Context) (err error) {
	opts := *r.Policy
	opts.OnAsk, opts.OnGrant = r.ask, nil
	opts.NoSymlinks = true // A simulated agent's files are not on this machine.
	r.parent, err = grantbook.NewPolicy(r.Book, &opts)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	group, ctx := errgroup.WithContext(ctx)
	early := r.Agents - r.lateAgents()
	r.countAsRunning(early)
	err = r.start(ctx, group, 0, early)
	if err == nil {
		<-r.late
		err = r.start(ctx, group, early, r.Agents)
	}
	if err != nil {
		cancel()
	}
	err = cmp.Or(err, group.Wait())
	// Each agent stays subscribed to the end, as a live one would.
	for i := range r.agents {
		if listener := r.agents[i].listener; listener != nil {
			err = errors.Join(err, listener.Close())
		}
	}
	return err
}

// start starts the agents in a range, or none of them.
func (r *run) start(ctx context.Context, group *errgroup.Group, from, to int) error {
	for i := from; i < to; i++ {
		if err := r.listen(&r.agents[i]); err != nil {
			return err
		}
	}
	for i := from; i < to; i++ {
		group.Go(func() error {
			defer r.finish()
			policy, err := r.policyOf(i)
			if err != nil {
				return err
			}
			a := &r.agents[i]
			return r.work(context.WithValue(ctx, agentKey{}, a), a, policy)
		})
	}
	return nil
}

// policyOf returns the policy of the agent with an index.
func (r *run) policyOf(i int) (*grantbook.Policy, error) {
	if !r.Worktrees {
		return r.parent.Child(agentName(i)), nil
	}
	opts := inWorktree(*r.Policy, agentName(i))
	return r.parent.NewChild(&grantbook.ChildOptions{Agent: opts.Agent, Roots: opts.Roots})
}

func (r *run) finish() {
	if r.running.Add(-1) == 0 {
		r.startLate()
	}
	r.becomeIdle()
}

// listen subscribes an agent to the book, to measure how soon it hears of an answer.
func (r *run) listen(a *agent) (err error) {
	onGrant := func(e grantbook.Event) {
		// The book stamps a grant as it gets the answer.
		if !e.Reset && len(e.Added) > 0 && strings.HasPrefix(e.Added[0].Agent, "agent-") {
			a.fanout = append(a.fanout, max(time.Since(e.Added[0].Added), 0))
		}
		if r.Policy.OnGrant != nil {
			r.Policy.OnGrant(e)
		}
	}
	a.listener, err = grantbook.NewPolicy(r.Book, &grantbook.PolicyOptions{NoSymlinks: true, OnGrant: onGrant, Logger: r.Policy.Logger})
	return err
}

// work makes one agent's calls.
func (r *run) work(ctx context.Context, a *agent, policy *grantbook.Policy) error {
	for _, c := range r.Calls {
		alwaysBefore := r.lastAlways.Load()
		r.becomeIdle()
		verdict, err := policy.Decide(ctx, c)
		waited := a.recordUnblock(alwaysBefore, r.lastAlways.Load())
		r.busy.Add(1)
		if err != nil {
			return err
		}
		if waited {
			// A real agent would now wait for its tool. This one would keep its
			// core, and delay those that were released with it.
			runtime.Gosched()
		}
		if verdict.Allowed() {
			a.allowed++
			if err := r.provide(ctx, c); err != nil {
				return err
			}
		} else {
			a.denied++
		}
		r.done.Add(1)
	}
	return nil
}

func (r *run) provide(ctx context.Context, c grantbook.Call) error {
	if r.Provider == nil {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	c.Arguments = bytes.Clone(c.Arguments) // All the agents share the original.
	return r.Provider(ctx, c)
}

// recordUnblock notes how long ago the answer came that released the agent's call,
// and reports whether there was one. That is the answer to its own question, or an
// "always" that came while it was inside Decide.
func (a *agent) recordUnblock(alwaysBefore, alwaysAfter *time.Time) bool {
	answered := a.answered
	a.answered = time.Time{}
	if answered.IsZero() && alwaysAfter != alwaysBefore && alwaysAfter != nil {
		answered = *alwaysAfter
	}
	if answered.IsZero() {
		return false
	}
	a.unblock = append(a.unblock, time.Since(answered))
	return true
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
