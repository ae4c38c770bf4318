package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/grantbook/grantbook/internal/safe"
)

// A tally counts what became of some calls.
type tally struct{ calls, questions, refused int }

func (t *tally) add(other tally) {
	t.calls += other.calls
	t.questions += other.questions
	t.refused += other.refused
}

func (t tally) String() string {
	rate := 100 * float64(t.questions) / float64(t.calls)
	return fmt.Sprintf("%.1f questions in 100 calls (%d in %d, and %d refused)", rate, t.questions, t.calls, t.refused)
}

// A result is what became of one project's calls.
type result struct {
	tally
	events []string // one line for each question and each refusal
}

// replayAll replays several projects at once, and reports on them in their order.
func replayAll(ctx context.Context, opts options, projects []project, out io.Writer) (total tally, err error) {
	results := make([]result, len(projects))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range projects {
		group.Go(func() (err error) {
			results[i], err = replayProject(ctx, opts, p)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return total, err
	}
	for _, r := range results {
		total.add(r.tally)
		for i := 0; opts.verbose && i < len(r.events); i++ {
			printf(out, "%s\n", safe.Text(r.events[i]))
		}
	}
	return total, nil
}

func replayProject(ctx context.Context, opts options, p project) (r result, err error) {
	home, err := os.MkdirTemp(opts.homes, "")
	if err != nil {
		return r, err
	}
	p = p.movedTo(home)
	user := &user{command: opts.command, home: home}
	if err := user.makeCheckouts(ctx, p.checkouts(home)); err != nil {
		return r, err
	}
	stop, err := user.serve(ctx)
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, stop()) }()
	for _, call := range p {
		asked, refusal, err := user.hook(ctx, call)
		if err != nil {
			return r, err
		}
		r.calls++
		for _, q := range asked {
			r.questions++
			r.events = append(r.events, fmt.Sprintf("asked: %s %s -> %s", call.tool, safe.Clip(call.input), q.kept()))
		}
		if refusal != "" {
			r.refused++
			r.events = append(r.events, "refused: "+refusal)
		}
	}
	return r, nil
}
