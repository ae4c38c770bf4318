package grantbook

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"time"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestAnIDAndALabelAreOnlyPassedOn(t *testing.T) {
	for _, line := range []string{"make", "sudo make"} {
		runInMemory(t, line, func(d *driver) {
			outcomes := make(chan Outcome, 2)
			var log strings.Builder
			p := d.inboxPolicy(&PolicyOptions{OnDecision: func(o Outcome) { outcomes <- o }, Logger: slog.New(slog.NewTextHandler(&log, nil))})
			first, second := bash(line), bash(line)
			first.ID, first.Label, second.ID = "c1", "fix\x1b[2J", "c2"
			decideInBackground(d.Context(), p, first)
			decideInBackground(d.Context(), p, second)
			groups := d.groups()
			Same(d, "the groups", len(groups), 1)
			Same(d, "the calls", []Call{groups[0].Questions[0].Call, groups[0].Questions[1].Call}, []Call{first, second})
			Check(d, d.book.Answer(d.Context(), groups[0].Questions[0].ID, Answer{Action: AllowOnce}))
			Same(d, "the outcome's call", (<-outcomes).Call, first)
			WantText(d, log.String(), "id=c1", `label=fix\x1b[2J`)
		})
	}
}

func TestACallThatAGrantAllowsSaysWhoApproved(t *testing.T) {
	runInMemory(t, "released, and later", func(d *driver) {
		outcomes := make(chan Outcome, 2)
		var log strings.Builder
		p := d.inboxPolicy(&PolicyOptions{OnDecision: func(o Outcome) { outcomes <- o }, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		f := decideInBackground(d.Context(), p, bash("go test"))
		Must(d.book.Import(d.Context(), Grant{Rule: d.questionFor(bash("go test")).Verdict.Suggested[0], By: "ana"}, Grant{Rule: running(Allow, "make"), By: "bo"}))
		d.want("allow by grant", f)
		Same(d, "the released call", (<-outcomes).GrantedBy, []string{"ana"})
		Must(p.Decide(d.Context(), bash("go test; make; make all")))
		Same(d, "the later call", (<-outcomes).GrantedBy, []string{"ana", "bo"})
		WantText(d, log.String(), `granted_by="[ana bo]"`)
	})
}

func TestTheLogHasTheSubjectWithoutSecrets(t *testing.T) {
	var log strings.Builder
	opts := project(Rule{Tool: "Bash", Decision: Deny, Command: "deploy", Args: []string{"--token=hunter2"}})
	opts.Logger = slog.New(slog.NewTextHandler(&log, nil))
	p := Must(NewPolicy(testBook(t), opts))
	c := bash("deploy --token=hunter2")
	c.Label = "try PASSWORD=hunter2"
	Must(p.Decide(t.Context(), c))
	Must(p.Decide(t.Context(), Call{Tool: "Write", Arguments: []byte(`{"path": "a.txt", "content": "hunter2"}`)}))
	Must(p.Decide(t.Context(), bash(strings.Repeat(" ", 4070)+"curl https://me:hunter2"+strings.Repeat("x", 50)+"@example.com")))
	WantText(t, log.String(), `subject="deploy --token=***"`, "source=rule", "subject=a.txt")
	if strings.Contains(log.String(), "hunter2") {
		t.Errorf("the log has the secret: %s", &log)
	}
}

func TestACallWaitsNoLongerThanWait(t *testing.T) {
	runInMemory(t, "in the inbox, for a child", func(d *driver) {
		outcomes := make(chan Outcome, 1)
		p := d.inboxPolicy(&PolicyOptions{Wait: time.Minute, OnDecision: func(o Outcome) { outcomes <- o }}).Child("a1")
		f := decideInBackground(d.Context(), p, bash("make"))
		id := d.questionFor(bash("make")).ID
		time.Sleep(time.Minute - time.Nanosecond)
		d.want("waiting", f)
		time.Sleep(time.Nanosecond)
		d.want("deny by default", f)
		WantText(d, f.v.String(), `"make"`, "nobody answered within 1m0s")
		Same(d, "the wait", (<-outcomes).Waited, time.Minute)
		Same(d, "the groups", len(d.groups()), 0)
		WantErr(d, d.book.Answer(d.Context(), id, Answer{Action: AllowOnce}), ErrUnknownQuestion)
	})
	runInMemory(t, "with OnAsk, and behind it", func(d *driver) {
		d.policy = d.newPolicy(&PolicyOptions{Wait: time.Minute})
		first, second := d.start(bash("make")), d.start(bash("mvn"))
		asked := d.asked()
		time.Sleep(time.Minute)
		d.want("deny by default", second)
		WantErr(d, asked.ctx.Err(), context.DeadlineExceeded)
		asked.giveUp()
		d.want("deny by default", first)
		WantText(d, first.v.String(), "nobody answered within")
		d.notAsked()
	})
	for action, want := range map[Action]string{AllowOnce: "deny by default", DenyOnce: "deny by answer"} {
		runInMemory(t, "a late "+string(action), func(d *driver) {
			d.policy = d.newPolicy(&PolicyOptions{Wait: time.Minute})
			f := d.start(bash("make"))
			asked := d.asked()
			time.Sleep(time.Hour)
			asked.say(action)
			d.want(want, f)
		})
	}
	runInMemory(t, "an answer in time, and the caller's own deadline", func(d *driver) {
		p := d.inboxPolicy(&PolicyOptions{Wait: time.Minute})
		ctx, cancel := context.WithTimeout(d.Context(), time.Second)
		defer cancel()
		answered, ended := decideInBackground(d.Context(), p, bash("make")), decideInBackground(ctx, p, bash("mvn"))
		time.Sleep(2 * time.Second)
		d.add(running(Allow, "make"))
		d.want("allow by grant", answered)
		d.want(context.DeadlineExceeded.Error(), ended)
	})
	_, err := NewPolicy(testBook(t), &PolicyOptions{Wait: -1})
	WantFailure(t, err, "Wait", "negative")
}

func TestStats(t *testing.T) {
	runInMemory(t, "grants, calls and groups", func(d *driver) {
		p := d.inboxPolicy(project())
		d.add(running(Allow, "git"), Rule{Tool: "a", Decision: Allow, Expires: time.Now().Add(time.Second)})
		ctx, cancel := context.WithCancel(d.Context())
		decideInBackground(d.Context(), p, bash("go test ./a"))
		decideInBackground(d.Context(), p, bash("go test ./b"))
		leaving := decideInBackground(ctx, p, bash("make"))
		Same(d, "the counts", Must(d.book.Stats(d.Context())), Stats{Grants: 2, Waiting: 3, Groups: 2})
		cancel()
		<-leaving.done
		time.Sleep(time.Second)
		Same(d, "later", Must(d.book.Stats(d.Context())), Stats{Grants: 1, Waiting: 2, Groups: 1})
		Check(d, d.book.Close())
		_, err := d.book.Stats(d.Context())
		WantErr(d, err, ErrClosed)
	})
}

func TestBookDecideAppliesTheFloor(t *testing.T) {
	b := testBook(t, Rule{Tool: "Bash", Decision: Allow})
	for line, want := range map[string]Decision{"rm -rf /": Deny, "sudo ls": Ask, "cat .env": Ask, "ls": Allow} {
		Same(t, line, Must(b.Decide(t.Context(), bash(line))).Decision, want)
	}
}

func TestPlanMode(t *testing.T) {
	runInMemory(t, "only reads are allowed, and the rules stay", func(d *driver) {
		d.add(allowAll)
		opts := project(Rule{Tool: "*", Decision: Deny, Under: "private"}, running(Allow, "make"))
		opts.Params = ownTools
		lead := d.inboxPolicy(opts)
		p := lead.Child("a1")
		check := func(want Decision, calls ...Call) {
			for _, c := range calls {
				Same(d, c.Tool+string(c.Arguments), Must(p.Decide(d.Context(), c)).Decision, want)
			}
		}
		changes := []Call{
			bash("make"), bash("ls > a"), bash("ls | xargs rm"), bash(`find . -name a -exec rm {} \;`), bash("timeout 1 touch a"), write("a"),
			callOf("save_note", "path", "a"), callOf("deploy", "command", "ls"), {Tool: "unknown"}, callOf("unknown", "command", "ls"),
		}
		Check(d, lead.SetPlanMode(true))
		Check(d, p.SetPlanMode(false))
		Check(d, p.SetRules())
		check(Deny, append(changes, bash("cat private/a"))...)
		check(Allow, bash("timeout 1 git log | head"), callOf("fs_read_file", "path", "a"), callOf("sh", "script", "ls"), Call{Tool: "search"})
		WantText(d, Must(p.Decide(d.Context(), write("a"))).String(), "plan mode is on")
		Check(d, lead.SetPlanMode(false))
		check(Allow, changes[0], changes[1], write("a"), Call{Tool: "unknown"})
		check(Deny, bash("cat private/a"))
	})
	runInMemory(t, "waiting calls are judged again", func(d *driver) {
		other := d.inboxPolicy(project())
		edit := decideInBackground(d.Context(), d.policy.Child("a1"), write("a"))
		others := decideInBackground(d.Context(), other, write("a"))
		asked := d.asked()
		Check(d, d.policy.SetPlanMode(true))
		WantErr(d, asked.ctx.Err(), context.Canceled)
		asked.say(AllowOnce)
		d.want("deny by rule", edit)
		d.want("waiting", others)
		Check(d, other.SetPlanMode(true))
		d.want("deny by rule", others)
	})
}
