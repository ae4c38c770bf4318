package grantbook

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/grantbook/grantbook/internal/state"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestPromise01Live(t *testing.T) {
	runInMemory(t, "add and revoke", func(d *driver) {
		decision := func() Decision { return Must(d.policy.Child("late").Evaluate(d.Context(), write("/a/x"))).Decision }
		Same(d, "before", decision(), Ask)
		grants := Must(d.book.Add(d.Context(), under(Allow, "/a")))
		Same(d, "after Add", decision(), Allow)
		Check(d, d.book.Revoke(d.Context(), grants[0].ID))
		Same(d, "after Revoke", decision(), Ask)
	})
	runInMemory(t, "always binds a policy made later", func(d *driver) {
		first := d.start(write("/a/x"))
		d.asked().say(AlwaysDeny)
		d.want("deny by answer", first)
		d.want("deny by grant", decideInBackground(d.Context(), d.newPolicy(project()), write("/a/x")))
	})
}

func TestPromise02AllOrNothing(t *testing.T) {
	b, ctx := testBook(t), t.Context()
	_, err := b.Add(ctx, under(Allow, "/a"), under(Allow, "/a/../b"))
	var bad *RuleError
	if !errors.As(err, &bad) || bad.Index != 1 || bad.Field != "under" {
		t.Fatalf("error is %#v, want one for under at index 1", err)
	}
	Same(t, "after a bad list", Must(b.List(ctx)), []Grant{})

	grants := Must(b.Add(ctx, under(Allow, "/b"), under(Allow, "/a"), under(Allow, "/b")))
	WantErr(t, b.Revoke(ctx, grants[0].ID, "nobody"), ErrUnknownGrant)
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	WantErr(t, b.Revoke(cancelled, grants[0].ID), context.Canceled)
	_, err = b.Add(cancelled, under(Allow, "/c"))
	WantErr(t, err, context.Canceled)
	Same(t, "order and duplicates", Must(b.List(ctx)), grants)

	Check(t, b.Revoke(ctx, grants[0].ID, grants[0].ID))
	Same(t, "after revoking one of two equal grants", Must(b.List(ctx)), grants[1:])
}

func TestPromise03Copies(t *testing.T) {
	runInMemory(t, "rules", func(d *driver) {
		events := make(chan Event, 1)
		p := Must(NewPolicy(d.book, &PolicyOptions{OnGrant: func(e Event) { events <- e }}))
		rule := Rule{Tool: "Bash", Decision: Allow, Command: "git", Args: []string{"log"}}
		added := d.add(rule)
		for _, args := range [][]string{
			rule.Args, added[0].Args, Must(d.book.List(d.Context()))[0].Args, (<-events).Added[0].Args,
			Must(d.policy.Decide(d.Context(), bash("git log"))).Rule.Args,
		} {
			args[0] = "push"
		}
		Same(d, "the grant", Must(d.book.List(d.Context()))[0].Args, []string{"log"})
		Same(d, "git push", Must(d.book.Decide(d.Context(), bash("git push"))).Decision, Ask)
		Check(d, p.Close())
	})
	runInMemory(t, "questions", func(d *driver) {
		c := write("/a/x")
		f := d.start(c)
		q := d.asked()
		clear(c.Arguments)
		clear(q.Call.Arguments)
		q.Verdict.Suggested[0].Under = "/"
		Same(d, "the pending call", Must(d.book.Pending(d.Context()))[0].Call, write("/a/x"))
		q.say(AlwaysAllow)
		d.want("allow by answer", f)
		Same(d, "kept", d.dirs(), []string{"/a"})
	})
}

func TestPromise04AskedOnce(t *testing.T) {
	runInMemory(t, "oldest first, and no other wakes", func(d *driver) {
		a1, b1, a2, c1 := d.start(write("/a/1")), d.start(write("/b/1")), d.start(write("/a/2")), d.start(write("/c/1"))
		var order []Call
		for _, q := range Must(d.book.Pending(d.Context())) {
			order = append(order, q.Call)
		}
		Same(d, "pending", order, []Call{write("/a/1"), write("/b/1"), write("/a/2"), write("/c/1")})
		d.asked().say(AlwaysAllow)
		d.want("allow by answer", a1)
		d.want("allow by grant", a2)
		d.want("waiting", b1, c1)
		q := d.asked()
		Same(d, "the next question", q.Call, write("/b/1"))
		d.add(under(Deny, "/c"))
		d.want("deny by grant", c1)
		q.say(DenyOnce)
		d.notAsked()
	})
	runInMemory(t, "each by its own policy's terms", func(d *driver) {
		first, sameRoot := d.start(write("/first/x")), d.start(write("src/x"))
		otherRoot := decideInBackground(d.Context(), d.newPolicy(&PolicyOptions{Roots: map[string]string{"": "/other"}}), write("src/x"))
		wary := decideInBackground(d.Context(), d.newPolicy(project(Rule{Tool: "write", Decision: Ask, Severity: Danger})), write("src/x"))
		d.add(under(Allow, "/w/app/src"))
		d.want("allow by grant", sameRoot)
		d.want("waiting", first, otherRoot, wary)
		for range 3 {
			d.asked().say(DenyOnce)
		}
	})
	for name, remove := range map[string]func(*driver, Grant){
		"revoking an ask grant": func(d *driver, g Grant) { Check(d, d.book.Revoke(d.Context(), g.ID)) },
		"its expiry":            func(*driver, Grant) { time.Sleep(time.Hour) },
	} {
		runInMemory(t, name+" settles", func(d *driver) {
			grants := d.add(Rule{Tool: "write", Decision: Ask, Under: "/a/hr", Expires: time.Now().Add(time.Hour)}, under(Allow, "/a"))
			d.start(write("/first/x"))
			f := d.start(write("/a/hr/pay"))
			d.want("waiting", f)
			remove(d, grants[0])
			d.want("allow by grant", f)
			d.asked().say(DenyOnce)
		})
	}
	runInMemory(t, "the suggestion is as of asking", func(d *driver) {
		d.start(write("/first/x"))
		d.start(bash("make check && git log"))
		q := d.asked()
		d.add(Rule{Tool: "Bash", Decision: Allow, Command: "make"})
		q.say(DenyOnce)
		q = d.asked()
		Same(d, "suggested", q.Verdict.Suggested, []Rule{{Tool: "Bash", Decision: Allow, Command: "git", Args: []string{"log"}}})
		q.say(DenyOnce)
	})
}

func TestPromise05OnceMeansOnce(t *testing.T) {
	runInMemory(t, "identical calls", func(d *driver) {
		first, second := d.start(write("/a/x")), d.start(write("/a/x"))
		d.asked().answer(Answer{Action: AllowOnce, Rules: []Rule{under(Allow, "/")}})
		d.want("allow by answer", first)
		d.want("waiting", second)
		d.asked().answer(Answer{Action: DenyOnce, Message: "use /b"})
		d.want("deny by answer", second)
		Same(d, "the message", second.v.Message, "use /b")
		Same(d, "kept", d.dirs(), nil)
	})
}

func TestPromise06AnOpenQuestionBlocksNothingElse(t *testing.T) {
	runInMemory(t, "while the human thinks", func(d *driver) {
		d.start(write("/open/x"))
		q := d.asked()
		d.add(under(Allow, "/a"))
		Same(d, "listed", d.dirs(), []string{"/a"})
		d.want("allow by grant", d.start(write("/a/x")))
		d.want("deny by default", decideInBackground(d.Context(), Must(NewPolicy(d.book, nil)), write("/b/x")))
		q.say(DenyOnce)
	})
}

func TestPromise07Withdrawn(t *testing.T) {
	for _, tc := range []struct {
		grant  Decision
		answer Action
		want   string
		kept   []string
	}{
		{Allow, "", "allow by grant", []string{"/a/x"}},
		{Deny, "", "deny by grant", []string{"/a/x"}},
		{Allow, DenyOnce, "deny by answer", []string{"/a/x"}},
		{Deny, AllowOnce, "deny by grant", []string{"/a/x"}},
		{Deny, AlwaysAllow, "deny by grant", []string{"/a/x", "/a"}},
		{Allow, AlwaysAllow, "allow by answer", []string{"/a/x", "/a"}},
	} {
		runInMemory(t, fmt.Sprintf("by %s, then %q", tc.grant, tc.answer), func(d *driver) {
			f, next := d.start(write("/a/x")), d.start(write("/b/x"))
			q := d.asked()
			d.add(under(tc.grant, "/a/x"))
			WantErr(d, context.Cause(q.ctx), ErrSettled)
			d.notAsked() // the turn passes only when OnAsk returns
			q.say(tc.answer)
			d.want(tc.want, f)
			Same(d, "kept", d.dirs(), tc.kept)
			d.asked().say(AllowOnce)
			d.want("allow by answer", next)
		})
	}
	runInMemory(t, "by a grant that goes again", func(d *driver) {
		f := d.start(write("/a/x"))
		q := d.asked()
		Check(d, d.book.Revoke(d.Context(), d.add(under(Allow, "/a"))[0].ID))
		q.giveUp()
		d.asked().say(AllowOnce)
		d.want("allow by answer", f)
	})
	runInMemory(t, "by its agent", func(d *driver) {
		ctx, cancel := context.WithCancel(d.Context())
		asking, queued, other := decideInBackground(ctx, d.policy, write("/a/1")), decideInBackground(ctx, d.policy, write("/b/1")), d.start(write("/a/2"))
		q := d.asked()
		cancel()
		WantErr(d, q.ctx.Err(), context.Canceled)
		d.want("context canceled", queued)
		q.say(AlwaysAllow)
		d.want("context canceled", asking)
		d.want("allow by grant", other)
		d.notAsked()
	})
}

func TestPromise08FailsClosed(t *testing.T) {
	answer := func(a Answer) func() (Answer, error) { return func() (Answer, error) { return a, nil } }
	for reason, onAsk := range map[string]func() (Answer, error){
		"no tty":       func() (Answer, error) { return Answer{Action: AlwaysAllow}, errors.New("no tty") },
		"boom":         func() (Answer, error) { panic("boom") },
		"no answer":    answer(Answer{}),
		"is not known": answer(Answer{Action: "sure"}),
		"negative":     answer(Answer{Action: AlwaysAllow, For: -time.Second}),
		"rule 2":       answer(Answer{Action: AlwaysAllow, Rules: []Rule{under(Allow, "/a"), under(Allow, "..")}}),
	} {
		runInMemory(t, reason, func(d *driver) {
			f, next := d.start(write("/a/1")), d.start(write("/a/2"))
			d.asked().do(onAsk)
			d.want("deny by default", f)
			WantText(d, f.v.Message, reason)
			Same(d, "kept", d.dirs(), nil)
			d.asked().say(AllowOnce)
			d.want("allow by answer", next)
		})
	}
	runInMemory(t, "OnAsk ends its goroutine", func(d *driver) {
		d.start(write("/a/1"))
		next := d.start(write("/a/2"))
		d.asked().do(func() (Answer, error) { runtime.Goexit(); return Answer{}, nil })
		d.asked().say(AllowOnce)
		d.want("allow by answer", next)
	})
	runInMemory(t, "a deadline is no refusal", func(d *driver) {
		ctx, cancel := context.WithTimeout(d.Context(), time.Minute)
		defer cancel()
		f := decideInBackground(ctx, d.policy, write("/a/1"))
		q := d.asked()
		<-q.ctx.Done()
		q.giveUp()
		d.want("context deadline exceeded", f)
	})
	runInMemory(t, "nested", func(d *driver) {
		d.add(under(Allow, "/ok"))
		d.start(write("/a/1"))
		q := d.asked()
		d.want(ErrNestedAsk.Error(), decideInBackground(q.ctx, d.policy, write("/b/1")))
		d.want("allow by grant", decideInBackground(q.ctx, d.policy, write("/ok/1")))
		q.say(DenyOnce)
		later := decideInBackground(context.WithoutCancel(q.ctx), d.policy, write("/b/1"))
		d.asked().say(AllowOnce)
		d.want("allow by answer", later)
	})
}

func TestPromise09AlwaysNeverWidens(t *testing.T) {
	for name, tc := range map[string]struct {
		call  Call
		rules []Rule
	}{
		"once only":            {bash("sudo ls"), nil},
		"once only, own rules": {bash("sudo ls"), []Rule{{Tool: "Bash"}}},
		"nothing to keep":      {bash("rm $X"), nil},
		"a tool named *":       {Call{Tool: "*"}, nil},
	} {
		runInMemory(t, name, func(d *driver) {
			f := d.start(tc.call)
			d.asked().answer(Answer{Action: AlwaysAllow, Rules: tc.rules})
			d.want("allow by answer", f)
			Same(d, "kept", d.dirs(), nil)
		})
	}
}

func TestPromise10FanOut(t *testing.T) {
	runInMemory(t, "in order, one event a change", func(d *driver) {
		before := d.add(under(Allow, "/before"))
		var heard []Event
		p := Must(NewPolicy(d.book, &PolicyOptions{OnGrant: func(e Event) { time.Sleep(time.Second); heard = append(heard, e) }}))
		ctx, cancel := context.WithCancel(d.Context())
		next, stop := iter.Pull2(d.book.Watch(ctx))
		defer stop()
		opening, _, _ := next()
		Same(d, "the opening event", opening, Event{Added: before, Reset: true})

		added := d.add(under(Allow, "/a"), under(Deny, "/b"))
		d.add()
		Check(d, d.book.Revoke(d.Context(), added[0].ID))
		want := []Event{{Added: added}, {Removed: added[:1]}}
		for _, event := range want {
			got, _, _ := next()
			Same(d, "watched", got, event)
		}
		Check(d, p.Close())
		d.add(under(Allow, "/after"))
		Same(d, "heard", heard, want)
		cancel()
		_, err, _ := next()
		WantErr(d, err, context.Canceled)
	})
	for _, closeFirst := range []bool{false, true} {
		runInMemory(t, fmt.Sprint("a slow subscriber gets a Reset; book closed: ", closeFirst), func(d *driver) {
			var heard []Event
			stall := make(chan struct{})
			p := Must(NewPolicy(d.book, &PolicyOptions{OnGrant: func(e Event) { <-stall; heard = append(heard, e) }}))
			all := d.add(under(Allow, "/first"))
			for range state.MaxLag + 1 {
				all = append(all, d.add(under(Allow, "/a"))...)
			}
			if closeFirst {
				Check(d, d.book.Close())
			}
			close(stall)
			Check(d, p.Close())
			Same(d, "heard", heard, []Event{{Added: all[:1]}, {Added: all, Reset: true}})
		})
	}
}

func TestPromise11Expiry(t *testing.T) {
	runInMemory(t, "to the nanosecond", func(d *driver) {
		var removed []string
		p := Must(NewPolicy(d.book, &PolicyOptions{OnGrant: func(e Event) { removed = append(removed, dirsOf(e.Removed)...) }}))
		d.start(write("/a/x"))
		d.asked().answer(Answer{Action: AlwaysAllow, For: time.Hour})
		time.Sleep(time.Hour - 1)
		Same(d, "just before", Must(d.book.Decide(d.Context(), write("/a/x"))).Decision, Allow)
		time.Sleep(time.Nanosecond) // this races with the timer, on purpose
		Same(d, "at the time", Must(d.book.Decide(d.Context(), write("/a/x"))).Decision, Ask)
		Same(d, "listed", d.dirs(), nil)
		Check(d, p.Close())
		Same(d, "removed", removed, []string{"/a"})
	})
	runInMemory(t, "of a static allow, while the call waits", func(d *driver) {
		p := d.newPolicy(project(Rule{Tool: "Bash", Decision: Allow, Command: "rm", Expires: time.Now().Add(time.Hour)}))
		f := decideInBackground(d.Context(), p, bash("make && rm x"))
		q := d.asked()
		time.Sleep(time.Hour)
		d.add(Rule{Tool: "Bash", Decision: Allow, Command: "make"})
		q.giveUp()
		d.asked().say(DenyOnce)
		d.want("deny by answer", f)
	})
	hourly := func(severity Severity) *PolicyOptions {
		return project(Rule{Tool: "write", Decision: Ask, Severity: severity, Expires: time.Now().Add(time.Hour)})
	}
	runInMemory(t, "of a static ask, which a grant then settles", func(d *driver) {
		d.add(under(Allow, "/a"))
		p := d.newPolicy(hourly(Danger))
		asking, queued := decideInBackground(d.Context(), p, write("/a/1")), decideInBackground(d.Context(), p, write("/a/2"))
		q := d.asked()
		time.Sleep(time.Hour)
		d.want("allow by grant", queued)
		WantErr(d, context.Cause(q.ctx), ErrSettled)
		q.giveUp()
		d.want("allow by grant", asking)
	})
	runInMemory(t, "of a static ask, which is then no longer the reason", func(d *driver) {
		p := d.newPolicy(hourly(Danger))
		decideInBackground(d.Context(), p, write("/a/1"))
		decideInBackground(d.Context(), p, write("/b/1"))
		q := d.asked()
		time.Sleep(time.Hour)
		synctest.Wait()
		q.giveUp()
		for range 2 {
			q = d.asked()
			Same(d, "the reason", q.Verdict.Source, SourceDefault)
			Same(d, "once only", q.Verdict.OnceOnly, false)
			q.say(DenyOnce)
		}
	})
}

// A bubble fails if a goroutine remains, so every test here shows that too.
func TestPromise12Close(t *testing.T) {
	runInMemory(t, "with a question open", func(d *driver) {
		var last error
		events := 0
		go func() {
			for _, last = range d.book.Watch(d.Context()) {
				time.Sleep(time.Second)
				events++
			}
		}()
		synctest.Wait()
		d.add(Rule{Tool: "clock", Decision: Allow, Expires: time.Now().Add(time.Hour)})
		asking, queued := d.start(write("/a/1")), d.start(write("/a/2"))
		q := d.asked()
		Check(d, d.book.Close())
		Check(d, d.book.Close())
		WantErr(d, context.Cause(q.ctx), ErrClosed)
		d.want(ErrClosed.Error(), queued, d.start(write("/a/3")))
		q.say(AlwaysAllow)
		d.want(ErrClosed.Error(), asking)

		_, err := d.book.Add(d.Context(), under(Allow, "/a"))
		WantErr(d, err, ErrClosed)
		_, err = d.book.List(d.Context())
		WantErr(d, err, ErrClosed)
		_, err = d.book.Pending(d.Context())
		WantErr(d, err, ErrClosed)
		time.Sleep(time.Minute)
		synctest.Wait()
		Same(d, "the Reset, the change and the end", events, 3)
		WantErr(d, last, ErrClosed)
	})
}

func TestABusyActorDoesNotHoldACallerPastItsDeadline(t *testing.T) {
	runInMemory(t, "sending and leaving", func(d *driver) {
		d.start(write("/first/x"))
		q := d.asked()
		ctx, cancel := context.WithTimeout(d.Context(), time.Second)
		defer cancel()
		queued := decideInBackground(ctx, d.policy, write("/a/1"))
		// A reply channel with no room keeps the actor busy until it is read.
		busy := make(chan state.Snapshot)
		d.book.post(listRequest{busy})
		sending := decideInBackground(ctx, d.policy, write("/a/2"))
		_, err := d.book.Add(ctx, under(Allow, "/a"))
		WantErr(d, err, context.DeadlineExceeded)
		d.want("context deadline exceeded", queued, sending)
		<-busy
		Same(d, "pending", len(Must(d.book.Pending(d.Context()))), 1)
		Same(d, "kept", d.dirs(), nil)
		q.say(DenyOnce)
		d.notAsked()
	})
}
