package grantbook

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// inboxPolicy returns a policy whose calls wait for Book.Answer.
func (d *driver) inboxPolicy(opts *PolicyOptions) *Policy {
	opts.Inbox = true
	return Must(NewPolicy(d.book, opts))
}

func (d *driver) groups() []Group {
	synctest.Wait()
	for groups, err := range d.book.Inbox(d.Context()) {
		Check(d, err)
		return groups
	}
	return nil
}

// questionFor returns the oldest waiting question about a call.
func (d *driver) questionFor(c Call) Question {
	d.Helper()
	for _, q := range Must(d.book.Pending(d.Context())) {
		if string(q.Call.Arguments) == string(c.Arguments) {
			return q
		}
	}
	d.Fatalf("nothing waits with %s", c.Arguments)
	return Question{}
}

func (d *driver) answer(c Call, a Action) error {
	defer synctest.Wait()
	return d.book.Answer(d.Context(), d.questionFor(c).ID, Answer{Action: a})
}

func sizesOf(groups []Group) (sizes []int) {
	for _, g := range groups {
		sizes = append(sizes, g.Calls)
	}
	return sizes
}

func TestPromise13AnyOrder(t *testing.T) {
	runInMemory(t, "the last call first", func(d *driver) {
		p := d.inboxPolicy(project())
		first, second, third := decideInBackground(d.Context(), p, write("/a/1")), decideInBackground(d.Context(), p, write("/b/1")), decideInBackground(d.Context(), p, write("/b/2"))
		Check(d, d.answer(write("/b/2"), AlwaysAllow))
		d.want("allow by answer", third)
		d.want("allow by grant", second)
		d.want("waiting", first)
		id := d.questionFor(write("/a/1")).ID
		Check(d, d.book.Answer(d.Context(), id, Answer{Action: DenyOnce, Message: "use /b"}))
		d.want("deny by answer", first)
		Same(d, "the message", first.v.Message, "use /b")
		WantErr(d, d.book.Answer(d.Context(), id, Answer{Action: AlwaysAllow}), ErrUnknownQuestion)
		WantErr(d, d.book.Answer(d.Context(), "", Answer{Action: AlwaysAllow}), ErrUnknownQuestion)
		Same(d, "the grants", d.dirs(), []string{"/b"})
	})
	runInMemory(t, "a call in the inbox never takes the turn", func(d *driver) {
		silent := decideInBackground(d.Context(), d.inboxPolicy(project()), write("/a/1"))
		asking := d.start(write("/b/1"))
		d.asked().say(AllowOnce)
		d.want("allow by answer", asking)
		d.want("waiting", silent)
	})
	runInMemory(t, "an invalid answer leaves the call waiting", func(d *driver) {
		f := decideInBackground(d.Context(), d.inboxPolicy(project()), write("/a/1"))
		id := d.questionFor(write("/a/1")).ID
		for _, bad := range []Answer{{}, {Action: "maybe"}, {Action: AlwaysAllow, For: -1}, {Action: AlwaysAllow, Rules: []Rule{under(Allow, "..")}}} {
			WantFailure(d, d.book.Answer(d.Context(), id, bad), "the answer is not valid")
		}
		d.want("waiting", f)
		Check(d, d.book.Answer(d.Context(), id, Answer{Action: AllowOnce}))
		d.want("allow by answer", f)
	})
	runInMemory(t, "a question that changes gets a new ID", func(d *driver) {
		line := bash("git log && make")
		f := decideInBackground(d.Context(), d.inboxPolicy(project()), line)
		both := d.questionFor(line)
		d.add(running(Allow, "cargo"))
		Same(d, "the ID after an unrelated grant", d.questionFor(line).ID, both.ID)
		grant := d.add(running(Allow, "make"))[0]
		narrower := d.questionFor(line)
		Same(d, "the rules suggested", []int{len(both.Verdict.Suggested), len(narrower.Verdict.Suggested)}, []int{2, 1})
		Check(d, d.book.Revoke(d.Context(), grant.ID))
		wider := d.questionFor(line)
		d.add(running(Ask, "make"))
		for _, stale := range []Question{both, narrower, wider} {
			WantErr(d, d.book.Answer(d.Context(), stale.ID, Answer{Action: AlwaysAllow}), ErrUnknownQuestion)
		}
		d.want("waiting", f)
		Same(d, "once-only", d.questionFor(line).Verdict.OnceOnly, true)
	})
	runInMemory(t, "from inside OnAsk", func(d *driver) {
		f := d.start(write("/a/1"))
		q := d.asked()
		q.do(func() (Answer, error) { return Answer{}, d.book.Answer(q.ctx, q.ID, Answer{Action: AllowOnce}) })
		d.want("allow by answer", f)
	})
	for _, tc := range []struct {
		inInbox, fromOnAsk Action
		want               string
		wantGrants         int
	}{
		{AllowOnce, "", "allow by answer", 0},
		{DenyOnce, "", "deny by answer", 0},
		{AllowOnce, DenyOnce, "deny by answer", 0},
		{DenyOnce, AlwaysAllow, "deny by answer", 1},
		{AlwaysAllow, AlwaysDeny, "deny by answer", 2},
	} {
		runInMemory(t, fmt.Sprintf("%s while OnAsk goes on to say %q", tc.inInbox, tc.fromOnAsk), func(d *driver) {
			f := d.start(write("/a/1"))
			q := d.asked()
			next := d.start(write("/b/1"))
			Check(d, d.book.Answer(d.Context(), q.ID, Answer{Action: tc.inInbox}))
			WantErr(d, context.Cause(q.ctx), ErrSettled)
			Same(d, "the groups", sizesOf(d.groups()), []int{1})
			d.notAsked()
			q.say(tc.fromOnAsk)
			d.want(tc.want, f)
			Same(d, "the grants", len(d.dirs()), tc.wantGrants)
			d.asked().say(AllowOnce)
			d.want("allow by answer", next)
		})
	}
}

// slowJournal runs a test on a book each of whose appends waits for its outcome on a channel.
func slowJournal(t *testing.T, name string, test func(d *driver, outcomes chan<- error)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			j, outcomes := NewMemoryJournal(), make(chan error)
			j.OnAppend = func() error { return <-outcomes }
			b := Must(Open(t.Context(), j))
			defer func() { Check(t, b.Close()) }()
			test(newDriver(t, b), outcomes)
		})
	})
}

func (d *driver) startAnswer(id string, a Action) <-chan error {
	defer synctest.Wait()
	result := make(chan error, 1)
	go func() { result <- d.book.Answer(d.Context(), id, Answer{Action: a}) }()
	return result
}

func TestWhileAnAnswerIsBeingSaved(t *testing.T) {
	errDisk := errors.New("the disk is full")
	slowJournal(t, "a second answer wins if the first fails", func(d *driver, outcomes chan<- error) {
		f := decideInBackground(d.Context(), d.inboxPolicy(project()), write("/a/1"))
		id := d.questionFor(write("/a/1")).ID
		first, second := d.startAnswer(id, AlwaysAllow), d.startAnswer(id, DenyOnce)
		d.want("waiting", f)
		outcomes <- errDisk
		WantErr(d, <-first, errDisk)
		Check(d, <-second)
		d.want("deny by answer", f)
	})
	slowJournal(t, "a later yes from OnAsk does not overtake it", func(d *driver, outcomes chan<- error) {
		f := d.start(write("/a/1"))
		q := d.asked()
		first, second := d.startAnswer(q.ID, AlwaysDeny), d.startAnswer(q.ID, AllowOnce)
		q.say(AllowOnce)
		d.want("waiting", f)
		outcomes <- nil
		Check(d, <-first)
		WantErr(d, <-second, ErrUnknownQuestion)
		d.want("deny by answer", f)
	})
	slowJournal(t, "one from OnAsk is not overtaken either", func(d *driver, outcomes chan<- error) {
		f := d.start(write("/a/1"))
		q := d.asked()
		q.say(AlwaysDeny)
		WantErr(d, d.book.Answer(d.Context(), q.ID, Answer{Action: AllowOnce}), ErrUnknownQuestion)
		Same(d, "the groups", d.groups(), []Group{})
		outcomes <- nil
		d.want("deny by answer", f)
	})
	slowJournal(t, "the turn passes over the call, and comes back", func(d *driver, outcomes chan<- error) {
		d.start(write("/a/1"))
		q := d.asked()
		claimed := d.start(write("/b/1"))
		failed := d.startAnswer(d.questionFor(write("/b/1")).ID, AlwaysAllow)
		q.say(DenyOnce)
		d.notAsked()
		outcomes <- errDisk
		WantErr(d, <-failed, errDisk)
		d.asked().say(AllowOnce)
		d.want("allow by answer", claimed)
	})
	slowJournal(t, "always holds though the call is cancelled", func(d *driver, outcomes chan<- error) {
		ctx, cancel := context.WithCancel(d.Context())
		f := decideInBackground(ctx, d.inboxPolicy(project()), write("/a/1"))
		saving := d.startAnswer(d.questionFor(write("/a/1")).ID, AlwaysAllow)
		cancel()
		d.want(context.Canceled.Error(), f)
		outcomes <- nil
		Check(d, <-saving)
		Same(d, "the grants", d.dirs(), []string{"/a"})
	})
	slowJournal(t, "a new deny rule wins", func(d *driver, outcomes chan<- error) {
		p := d.inboxPolicy(project())
		f := decideInBackground(d.Context(), p, write("/a/1"))
		saving := d.startAnswer(d.questionFor(write("/a/1")).ID, AlwaysAllow)
		Check(d, p.SetRules(under(Deny, "/a")))
		outcomes <- nil
		Check(d, <-saving)
		d.want("deny by rule", f)
	})
}
