package grantbook

import (
	"context"
	"encoding/json"
	"testing"
	"testing/synctest"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func callOf(tool, key, value string) Call {
	return Call{Tool: tool, Arguments: Must(json.Marshal(map[string]string{key: value}))}
}

func write(path string) Call { return callOf("write", "path", path) }
func bash(line string) Call  { return callOf("Bash", "command", line) }

func under(d Decision, dir string) Rule { return Rule{Tool: "write", Decision: d, Under: dir} }

func running(d Decision, program string, args ...string) Rule {
	return Rule{Tool: "Bash", Decision: d, Command: program, Args: args}
}

var allowAll = Rule{Tool: "*", Decision: Allow}

func testBook(t testing.TB, rules ...Rule) *Book {
	t.Helper()
	b := Must(New(nil))
	t.Cleanup(func() { Check(t, b.Close()) })
	Must(b.Add(t.Context(), rules...))
	return b
}

// project returns options with the root /w/app and the home /home/u.
func project(rules ...Rule) *PolicyOptions {
	return &PolicyOptions{Roots: map[string]string{"": "/w/app"}, Home: "/home/u", Rules: rules}
}

func dirsOf(grants []Grant) (dirs []string) {
	for _, g := range grants {
		dirs = append(dirs, g.Under)
	}
	return dirs
}

// A driver lets a test start calls and play the human, inside a synctest bubble.
type driver struct {
	*testing.T
	book    *Book
	policy  *Policy
	prompts chan prompt
}

// prompt is an open question. OnAsk returns only when it is answered, even if
// it was withdrawn.
type prompt struct {
	Question
	ctx   context.Context
	reply chan func() (Answer, error)
}

func (p prompt) do(f func() (Answer, error)) { p.reply <- f; synctest.Wait() }
func (p prompt) answer(a Answer)             { p.do(func() (Answer, error) { return a, nil }) }
func (p prompt) say(a Action)                { p.answer(Answer{Action: a}) }
func (p prompt) giveUp()                     { p.do(func() (Answer, error) { return Answer{}, p.ctx.Err() }) }

func runInMemory(t *testing.T, name string, test func(*driver)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { test(newDriver(t, testBook(t))) })
	})
}

func newDriver(t *testing.T, b *Book) *driver {
	d := &driver{T: t, book: b, prompts: make(chan prompt, 16)}
	d.policy = d.newPolicy(project())
	return d
}

func (d *driver) newPolicy(opts *PolicyOptions) *Policy {
	opts.OnAsk = func(ctx context.Context, q Question) (Answer, error) {
		p := prompt{q, ctx, make(chan func() (Answer, error))}
		d.prompts <- p
		return (<-p.reply)()
	}
	return Must(NewPolicy(d.book, opts))
}

func (d *driver) add(rules ...Rule) []Grant {
	defer synctest.Wait()
	return Must(d.book.Add(d.Context(), rules...))
}

func (d *driver) dirs() []string { return dirsOf(Must(d.book.List(d.Context()))) }

// asked returns the one open question.
func (d *driver) asked() prompt {
	d.Helper()
	synctest.Wait()
	if len(d.prompts) != 1 {
		d.Fatalf("%d questions are open, want 1", len(d.prompts))
	}
	return <-d.prompts
}

func (d *driver) notAsked() {
	d.Helper()
	synctest.Wait()
	if len(d.prompts) != 0 {
		d.Fatalf("asked about %s", (<-d.prompts).Call.Arguments)
	}
}

// A futureVerdict is the result of a Decide on a goroutine of its own.
type futureVerdict struct {
	done chan struct{}
	v    Verdict
	err  error
}

func decideInBackground(ctx context.Context, p *Policy, c Call) *futureVerdict {
	f := &futureVerdict{done: make(chan struct{})}
	go func() {
		defer close(f.done)
		f.v, f.err = p.Decide(ctx, c)
	}()
	synctest.Wait()
	return f
}

func (d *driver) start(c Call) *futureVerdict { return decideInBackground(d.Context(), d.policy, c) }

// want checks what has become of calls: "waiting", an error's text, or "allow by grant" and the like.
func (d *driver) want(state string, futures ...*futureVerdict) {
	d.Helper()
	synctest.Wait()
	for i, f := range futures {
		got := "waiting"
		select {
		case <-f.done:
			got = string(f.v.Decision) + " by " + string(f.v.Source)
			if f.err != nil {
				got = f.err.Error()
				Same(d, "the verdict beside an error", f.v, Verdict{})
			}
		default:
		}
		if got != state {
			d.Errorf("call %d: %s, want %s", i, got, state)
		}
	}
}

// questionAbout returns what a policy with the options would ask about a call.
func questionAbout(t *testing.T, opts *PolicyOptions, c Call) (asked Question) {
	opts.OnAsk = func(_ context.Context, q Question) (Answer, error) {
		asked = q
		return Answer{Action: DenyOnce}, nil
	}
	Must(Must(NewPolicy(testBook(t), opts)).Decide(t.Context(), c))
	return asked
}
