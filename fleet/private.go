package fleet

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/grantbook/grantbook"
)

// PrivatePrompts returns how many prompts the same fleet needs when each agent
// has a book of its own, which starts as a copy of cfg.Book. It never calls the
// Provider, and it calls the Human from several goroutines at once.
func PrivatePrompts(ctx context.Context, cfg Config) (int, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return 0, err
	}
	r := &privateRun{Config: cfg}
	if cfg.Book != nil {
		if r.seed.Grants, err = cfg.Book.List(ctx); err != nil {
			return 0, err
		}
	}
	// A bad root must be reported as it was written, before a worktree hides it.
	if err := r.runAgent(ctx, *cfg.Policy, nil); err != nil {
		return 0, err
	}
	defer cfg.showProgress(&r.done)()
	group, workerCtx := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), cfg.Agents) {
		group.Go(func() error { return r.work(workerCtx) })
	}
	if err := group.Wait(); err != nil {
		return 0, err
	}
	return int(r.prompts.Load()), ctx.Err()
}

// privateRun is a fleet in which each agent has a book of its own.
type privateRun struct {
	Config
	seed                   grantbook.Options
	started, prompts, done atomic.Int64
}

// work runs one agent after another, until all have been started.
func (r *privateRun) work(ctx context.Context) error {
	for {
		i := int(r.started.Add(1) - 1)
		if i >= r.Agents {
			return nil
		}
		opts := *r.Policy
		opts.Agent = agentName(i)
		if r.Worktrees {
			opts = inWorktree(opts, opts.Agent)
		}
		if err := r.runAgent(ctx, opts, r.Calls); err != nil {
			return err
		}
		r.done.Add(int64(len(r.Calls)))
	}
}

func (r *privateRun) runAgent(ctx context.Context, opts grantbook.PolicyOptions, calls []grantbook.Call) (err error) {
	book, err := grantbook.New(&r.seed)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, book.Close()) }()
	opts.OnAsk, opts.OnGrant, opts.OnDecision, opts.Logger = r.ask, nil, nil, nil
	opts.NoSymlinks = true
	policy, err := grantbook.NewPolicy(book, &opts)
	for i := 0; i < len(calls) && err == nil; i++ {
		_, err = policy.Decide(ctx, calls[i])
	}
	return err
}

func (r *privateRun) ask(ctx context.Context, q grantbook.Question) (grantbook.Answer, error) {
	r.prompts.Add(1)
	return r.Human(ctx, q)
}
