package grantbook

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestPromise14TheInboxIsCurrent(t *testing.T) {
	runInMemory(t, "groups", func(d *driver) {
		p := d.inboxPolicy(project())
		for _, c := range []Call{write("/b/1"), bash("sudo ls"), write("/a/1"), bash("sudo id"), bash("sudo ls"), write("/b/2")} {
			decideInBackground(d.Context(), p, c)
		}
		decideInBackground(d.Context(), Must(p.NewChild(&ChildOptions{Project: "other"})), bash("sudo ls"))
		for i := range 30 {
			decideInBackground(d.Context(), p, write(fmt.Sprint("/a/more", i)))
		}
		groups := d.groups()
		Same(d, "the sizes", sizesOf(groups), []int{2, 2, 31, 1, 1})
		Same(d, "the questions shown", len(groups[2].Questions), 20)
		Same(d, "the oldest", groups[2].Questions[0].Call, write("/a/1"))
		Check(d, d.answer(bash("sudo ls"), AlwaysAllow))
		Check(d, d.answer(write("/b/1"), AllowOnce))
		Same(d, "the sizes after two single answers", sizesOf(d.groups()), []int{31, 1, 1, 1, 1})
	})
	runInMemory(t, "a question", func(d *driver) {
		start := time.Now()
		child := Must(d.inboxPolicy(project(running(Allow, "ls"))).NewChild(&ChildOptions{Agent: "a1", Project: "shop"}))
		decideInBackground(d.Context(), child, bash("ls && make"))
		time.Sleep(time.Minute)
		q := d.groups()[0].Questions[0]
		Same(d, "its origin", []string{q.Agent, q.Project, q.Root}, []string{"a1", "shop", "/w/app"})
		Same(d, "since", q.Since, start)
		Same(d, "its parts", q.Parts, Must(child.Explain(d.Context(), q.Call)))
	})
	runInMemory(t, "calls move between groups, and keep their order", func(d *driver) {
		p := d.inboxPolicy(project())
		decideInBackground(d.Context(), p, bash("git log && make"))
		decideInBackground(d.Context(), p, bash("make"))
		for range 2 {
			grant := d.add(running(Allow, "git"))[0]
			groups := d.groups()
			Same(d, "together", sizesOf(groups), []int{2})
			Same(d, "the oldest", groups[0].Questions[0].Call, bash("git log && make"))
			Same(d, "the questions shown", len(groups[0].Questions), 2)
			Check(d, d.book.Revoke(d.Context(), grant.ID))
			Same(d, "apart", sizesOf(d.groups()), []int{1, 1})
		}
	})
	runInMemory(t, "a call leaves when a grant makes it malformed", func(d *driver) {
		f := decideInBackground(d.Context(), d.inboxPolicy(project()), Call{Tool: "deploy", Arguments: []byte(`{"env": "a", "Env": "b"}`)})
		d.add(Rule{Tool: "deploy", Decision: Allow, Host: "example.org", Where: map[string]string{"env": "dev"}})
		d.want("deny by malformed", f)
	})
	runInMemory(t, "a slow reader skips to the latest", func(d *driver) {
		p, seen, ended := d.inboxPolicy(project()), make(chan []int), make(chan error, 1)
		go func() {
			for groups, err := range d.book.Inbox(d.Context()) {
				if err != nil {
					ended <- err
					continue
				}
				seen <- sizesOf(groups)
			}
		}()
		synctest.Wait()
		for range 3 {
			decideInBackground(d.Context(), p, write("/a/1"))
		}
		Same(d, "at first", <-seen, nil)
		Same(d, "then", <-seen, []int{3})
		d.add(under(Allow, "/a"))
		Same(d, "after a grant", <-seen, nil)
		Check(d, d.book.Close())
		WantErr(d, <-ended, ErrClosed)
	})
	runInMemory(t, "a call leaves when it is cancelled, even while OnAsk is stuck", func(d *driver) {
		ctx, cancel := context.WithCancel(d.Context())
		decideInBackground(ctx, d.policy, write("/a/1"))
		decideInBackground(ctx, d.policy, write("/a/2"))
		q := d.asked()
		cancel()
		Same(d, "the groups", d.groups(), []Group{})
		WantErr(d, d.book.Answer(d.Context(), q.ID, Answer{Action: AlwaysAllow}), ErrUnknownQuestion)
		q.giveUp()
	})
}

func TestOneAnswerReleasesTwentyWorktrees(t *testing.T) {
	runInMemory(t, "edits", func(d *driver) {
		lead := d.inboxPolicy(&PolicyOptions{Project: "shop", Roots: map[string]string{"": "/src/shop"}})
		var futures []*futureVerdict
		for i := range 20 {
			root := fmt.Sprint("/src/worktree", i)
			worker := Must(lead.NewChild(&ChildOptions{Roots: map[string]string{"": root}}))
			futures = append(futures, decideInBackground(d.Context(), worker, callOf("Write", "file_path", root+"/main.go")))
		}
		groups := d.groups()
		Same(d, "the groups", sizesOf(groups), []int{20})
		Check(d, d.book.Answer(d.Context(), groups[0].Questions[0].ID, Answer{Action: AlwaysAllow}))
		d.want("allow by answer", futures[0])
		d.want("allow by grant", futures[1:]...)
	})
}

func TestAReleasedCallGetsTheVerdictThatALaterCallGets(t *testing.T) {
	calls := map[string]Call{
		"a file":       write("/a/1"),
		"a command":    bash("go test ./..."),
		"two commands": bash("make && go test ./..."),
		"a URL":        callOf("fetch", "url", "https://example.org/a"),
	}
	changes := map[string]func(*Rule){
		"as suggested": func(*Rule) {},
		"with an end":  func(r *Rule) { r.Expires = time.Now().Add(time.Hour) },
		"with a note":  func(r *Rule) { r.Note = "for the release" },
	}
	for callName, c := range calls {
		for changeName, change := range changes {
			runInMemory(t, callName+", "+changeName, func(d *driver) {
				p := d.inboxPolicy(project())
				first, second := decideInBackground(d.Context(), p, c), decideInBackground(d.Context(), p, c)
				rules := d.groups()[0].Questions[0].Verdict.Suggested
				for i := range rules {
					change(&rules[i])
				}
				d.add(rules...)
				d.want("allow by grant", first, second)
				later := Must(p.Decide(d.Context(), c))
				Same(d, "the first verdict", first.v, later)
				clear(first.v.Rule.Args)
				*first.v.Rule = Rule{}
				Same(d, "the second verdict, after the first was overwritten", second.v, later)
			})
		}
	}
}
