// Package fleet simulates many agents that share one grant book, and measures
// how fast one answer unblocks them.
package fleet

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/grantbook/grantbook"
)

// Config describes a fleet.
type Config struct {
	// Agents is how many there are. A tenth of them start late, once the others
	// have dealt with the first answer.
	Agents int
	// Calls are made by every agent, in order.
	Calls []grantbook.Call
	// Policy is the pattern for each agent's own Policy. The fleet sets Agent and
	// OnAsk, and calls OnGrant once for each agent, after its own. It may be nil.
	Policy *grantbook.PolicyOptions
	// Worktrees gives each agent roots of its own, as if it had its own checkout:
	// for agent-1, the root /srv/shop becomes /worktrees/agent-1/srv/shop. Calls and
	// rules are not rewritten, so only their relative paths move with the root.
	Worktrees bool
	// Book is shared by the agents, and left open. The default is an empty book.
	Book *grantbook.Book
	// Human answers the questions. The fleet holds each answer back until all
	// running agents are waiting. The default is Script(grantbook.AlwaysAllow).
	Human func(context.Context, grantbook.Question) (grantbook.Answer, error)
	// Provider runs the calls that are allowed. An error from it ends the run.
	// The default does nothing.
	Provider func(context.Context, grantbook.Call) error
	// Progress, if set, is told ten times a second how many calls are done.
	Progress func(done, total int)
}

// Report is what a run measured.
type Report struct {
	Agents  int           `json:"agents"`
	Calls   int           `json:"calls"` // of all agents together
	Allowed int           `json:"allowed"`
	Denied  int           `json:"denied"`
	Prompts int           `json:"prompts"`
	Elapsed time.Duration `json:"elapsed_ns"`
	// Unblock is from the human's answer to each waiting Decide returning.
	Unblock Latency `json:"unblock"`
	// Fanout is from an "always" answer to each Policy's OnGrant.
	Fanout Latency `json:"fanout"`
}

// Script returns a human who gives the same answer to every question.
func Script(action grantbook.Action) func(context.Context, grantbook.Question) (grantbook.Answer, error) {
	return func(context.Context, grantbook.Question) (grantbook.Answer, error) {
		return grantbook.Answer{Action: action}, nil
	}
}

func (c Config) withDefaults() (Config, error) {
	if c.Agents < 1 {
		return c, fmt.Errorf("a fleet needs at least 1 agent, not %d", c.Agents)
	}
	if c.Policy == nil {
		c.Policy = &grantbook.PolicyOptions{}
	}
	if c.Human == nil {
		c.Human = Script(grantbook.AlwaysAllow)
	}
	return c, nil
}

// Run runs a fleet until every agent has made every call, or ctx ends.
func Run(ctx context.Context, cfg Config) (report Report, err error) {
	if cfg, err = cfg.withDefaults(); err != nil {
		return Report{}, err
	}
	if cfg.Book == nil {
		if cfg.Book, err = grantbook.New(nil); err != nil {
			return Report{}, err
		}
		defer func() { err = errors.Join(err, cfg.Book.Close()) }()
	}
	var done atomic.Int64
	defer cfg.showProgress(&done)()
	r, start := newRun(cfg, &done), time.Now()
	if err := r.run(ctx); err != nil {
		return Report{}, err
	}
	report = r.report()
	report.Elapsed = time.Since(start)
	return report, nil
}

func agentName(i int) string { return fmt.Sprintf("agent-%d", i+1) }

// showProgress reports done until the function that it returns is called.
func (c Config) showProgress(done *atomic.Int64) (stop func()) {
	if c.Progress == nil {
		return func() {}
	}
	quit, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		for running := true; running; {
			select {
			case <-time.After(100 * time.Millisecond):
			case <-quit:
				running = false
			}
			c.Progress(int(done.Load()), c.Agents*len(c.Calls))
		}
	}()
	return func() { close(quit); <-ended }
}
