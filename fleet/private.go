package fleet

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/hook"
	"github.com/grantbook/grantbook/internal/state"
)

// PrivatePrompts returns how many prompts the same fleet needs when each agent
// has a book of its own, which starts as a copy of cfg.Book. It never calls the
// Provider, and it calls the Human from several goroutines at once.
func PrivatePrompts(ctx context.Context, cfg Config) (int, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return 0, err
	}
	// A bad root must be reported as it was written, before a worktree hides it.
	if _, err := hook.CompileOptions(cfg.Policy); err != nil {
		return 0, err
	}
	r := &privateRun{Config: cfg}
	if cfg.Book != nil {
		if r.seeds, err = cfg.Book.List(ctx); err != nil {
			return 0, err
		}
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
//
// Every agent has every call judged by its own grants, and the human hears every
// question. But this run is counted and not timed, so it leaves out work that cannot
// change the count: nothing else uses a private book, so its state needs no actor, and
// agents with the same roots read a call alike, so a worker parses it once.
type privateRun struct {
	Config
	seeds                  []grantbook.Grant
	started, prompts, done atomic.Int64
}

// work runs one agent after another, until all have been started.
func (r *privateRun) work(ctx context.Context) (err error) {
	var calls []*parsedCall
	for {
		i := int(r.started.Add(1) - 1)
		if i >= r.Agents {
			return nil
		}
		opts := *r.Policy
		if r.Worktrees {
			opts = inWorktree(opts, agentName(i))
		}
		if calls == nil || r.Worktrees {
			if calls, err = parseCalls(opts, r.Calls); err != nil {
				return err
			}
		}
		if err := r.runAgent(ctx, agentName(i), calls); err != nil {
			return err
		}
		r.done.Add(int64(len(r.Calls)))
	}
}

func (r *privateRun) runAgent(ctx context.Context, agent string, calls []*parsedCall) error {
	seeds, err := hook.CompileSeeds(r.seeds)
	if err != nil {
		return err
	}
	book := state.New()
	book.Load(state.Change{Add: seeds}, time.Now())
	for _, c := range calls {
		if err := ctx.Err(); err != nil {
			return err
		}
		now := time.Now()
		book.Advance(now)
		c.ExpireStaticRules(now)
		if book.Judge(&c.ParsedCall, c.results).NeedsHuman() {
			r.ask(ctx, book, &state.Waiter{Call: &c.ParsedCall, Agent: agent, Arguments: c.arguments}, c)
		}
	}
	return ctx.Err()
}

// ask prompts the human, and adds to the book what the answer keeps. As with a Policy,
// an answer that is missing, invalid or too much for the book only refuses the call.
func (r *privateRun) ask(ctx context.Context, book *state.State, w *state.Waiter, c *parsedCall) {
	r.prompts.Add(1)
	question := c.questionFor(w)
	answer := r.prompt(ctx, cloneQuestion(question))
	// The suggestions are at hand, so they need not be worked out again.
	switch {
	case len(answer.Rules) > 0:
	case answer.Action == grantbook.AlwaysAllow:
		answer.Rules = question.Verdict.Suggested
	case answer.Action == grantbook.AlwaysDeny:
		answer.Rules = question.SuggestedDeny
	}
	now := time.Now()
	if grants, err := hook.GrantsToKeep(answer, w, c.results, now); err == nil {
		_ = book.Apply(state.Change{Add: grants}, now)
	}
}

// prompt returns the human's answer, or the zero Answer after an error or a panic.
func (r *privateRun) prompt(ctx context.Context, q grantbook.Question) grantbook.Answer {
	defer func() { _ = recover() }()
	answer, err := r.Human(ctx, q)
	if err != nil {
		return grantbook.Answer{}
	}
	return answer
}
