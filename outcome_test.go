package grantbook

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"time"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestPromise17EveryDecisionIsReported(t *testing.T) {
	runInMemory(t, "who, how long, and by which grants", func(d *driver) {
		outcomes := make(chan Outcome, 8)
		var log strings.Builder
		lead := d.inboxPolicy(&PolicyOptions{OnDecision: func(o Outcome) { outcomes <- o }, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		p := Must(lead.NewChild(&ChildOptions{Agent: "a1", Project: "shop"}))
		earlier := d.add(running(Allow, "git"), running(Allow, "cargo"))
		line := bash("git log; cargo build; git diff; make")
		f := decideInBackground(d.Context(), p, line)
		time.Sleep(3 * time.Second)
		Check(d, d.book.Answer(d.Context(), d.questionFor(line).ID, Answer{Action: AlwaysAllow, Rules: []Rule{running(Allow, "make")}, By: "on-call"}))
		d.want("allow by answer", f)
		kept := Must(d.book.List(d.Context()))[2]
		Same(d, "who granted it", []string{kept.Agent, kept.By}, []string{"a1", "on-call"})
		ids := []string{earlier[0].ID, earlier[1].ID, kept.ID}
		about := Description{Subject: "git log; cargo build; git diff; make", CommandKeys: []string{"command"}}
		Same(d, "the outcome", <-outcomes, Outcome{
			Agent: "a1", Project: "shop", Call: line, About: about, Verdict: f.v, GrantIDs: ids, GrantedBy: []string{"on-call"},
			By: "on-call", Waited: 3 * time.Second, Parts: Must(p.Explain(d.Context(), line)),
		})
		WantText(d, log.String(), "agent=a1", "source=answer", "project=shop", "by=on-call", "waited=3s", `grants="[`+strings.Join(ids, " ")+`]"`)

		v := Must(p.Decide(d.Context(), line))
		Same(d, "at once", <-outcomes, Outcome{Agent: "a1", Project: "shop", Call: line, About: about, Verdict: v, GrantIDs: ids, GrantedBy: []string{"on-call"}})

		decideInBackground(d.Context(), p, bash("git log; mvn test"))
		later := d.add(running(Allow, "mvn"))
		Same(d, "the grants of a released call", (<-outcomes).GrantIDs, []string{earlier[0].ID, later[0].ID})
	})
	runInMemory(t, "once for each Decide and Resolve", func(d *driver) {
		var heard []string
		opts := project()
		opts.OnDecision = func(o Outcome) { heard = append(heard, string(o.Verdict.Source)+" "+o.By) }
		p := d.newPolicy(opts)
		cancelled, cancel := context.WithCancel(d.Context())
		cancel()
		Must(p.Evaluate(d.Context(), write("/a/1")))
		Must(p.Resolve(d.Context(), write("/a/1"), Answer{Action: DenyOnce, By: "reviewer"}))
		Must(p.Decide(d.Context(), Call{Tool: "write", Arguments: []byte("{")}))
		d.want(context.Canceled.Error(), decideInBackground(cancelled, p, write("/a/1")))
		decideInBackground(d.Context(), p, write("/a/1"))
		d.asked().answer(Answer{Action: AllowOnce, By: "lead"})
		Same(d, "what was heard", heard, []string{"answer reviewer", "malformed ", " ", "answer lead"})
	})
	t.Run("a panic is logged, and changes nothing", func(t *testing.T) {
		var log strings.Builder
		p := Must(NewPolicy(testBook(t, under(Allow, "/a")), &PolicyOptions{
			Logger: slog.New(slog.NewTextHandler(&log, nil)),
			OnDecision: func(o Outcome) {
				o.Verdict.Rule.Under = "/changed"
				panic("the sink broke")
			},
		}))
		Same(t, "the verdict's rule", Must(p.Decide(t.Context(), write("/a/1"))).Rule.Under, "/a")
		WantText(t, log.String(), "OnDecision panicked", "the sink broke")
	})
}

func TestResolve(t *testing.T) {
	for name, tc := range map[string]struct {
		call       Call
		answer     Answer
		want       string
		wantGrants int
	}{
		"yes":                        {write("/a/1"), Answer{Action: AllowOnce}, "allow by answer", 0},
		"always":                     {write("/a/1"), Answer{Action: AlwaysAllow}, "allow by answer", 1},
		"never":                      {write("/a/1"), Answer{Action: AlwaysDeny}, "deny by answer", 1},
		"no answer":                  {write("/a/1"), Answer{}, "deny by default", 0},
		"a bad rule":                 {write("/a/1"), Answer{Action: AlwaysAllow, Rules: []Rule{under(Allow, "..")}}, "deny by default", 0},
		"always on a once-only call": {bash("sudo ls"), Answer{Action: AlwaysAllow}, "allow by answer", 0},
		"a call that is denied now":  {write("/denied/1"), Answer{Action: AlwaysAllow}, "deny by rule", 0},
		"a call that is allowed now": {write("/allowed/1"), Answer{Action: AlwaysDeny}, "allow by rule", 0},
	} {
		runInMemory(t, name, func(d *driver) {
			p := d.newPolicy(project(under(Deny, "/denied"), under(Allow, "/allowed")))
			v := Must(p.Resolve(d.Context(), tc.call, tc.answer))
			Same(d, "the verdict", string(v.Decision)+" by "+string(v.Source), tc.want)
			Same(d, "the grants", len(d.dirs()), tc.wantGrants)
			d.notAsked()
		})
	}
}
