package grantbook

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func openBook(t testing.TB, j Journal) *Book {
	b := Must(Open(t.Context(), j))
	t.Cleanup(func() { Check(t, b.Close()) })
	return b
}

func journalled(t *testing.T, name string, test func(d *desk, j *MemoryJournal)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			j := NewMemoryJournal()
			d := newDesk(t, openBook(t, j))
			synctest.Wait()
			test(d, j)
		})
	})
}

func TestBooksOnOneJournal(t *testing.T) {
	journalled(t, "a grant elsewhere withdraws and releases", func(d *desk, j *MemoryJournal) {
		asking, queued := d.start(write("/a/1")), d.start(write("/a/2"))
		q := d.asked()
		grants := Must(openBook(d, j).Add(d.Context(), under(Allow, "/a")))
		d.want("allow by grant", queued)
		WantErr(d, context.Cause(q.ctx), ErrSettled)
		q.giveUp()
		d.want("allow by grant", asking)
		Same(d, "the list", Must(d.book.List(d.Context())), grants)
	})
	journalled(t, "nobody is asked what was settled elsewhere", func(d *desk, j *MemoryJournal) {
		j.Set(func() { j.Deaf = true })
		Must(openBook(d, j).Add(d.Context(), under(Deny, "/a")))
		d.want("deny by grant", d.start(write("/a/1")))
	})
	journalled(t, "a grant that was revoked since releases nobody", func(d *desk, j *MemoryJournal) {
		d.start(write("/first/x"))
		f := d.start(write("/a/1"))
		j.Set(func() { j.Deaf = true })
		other := openBook(d, j)
		Check(d, other.Revoke(d.Context(), Must(other.Add(d.Context(), under(Allow, "/a")))[0].ID))
		d.add()
		d.want("waiting", f)
		d.asked().say(DenyOnce)
		d.asked().say(DenyOnce)
	})
	journalled(t, "always keeps the turn until it is durable", func(d *desk, j *MemoryJournal) {
		synced := make(chan struct{})
		j.OnAppend = func() error { <-synced; return nil }
		ctx, cancel := context.WithCancel(d.Context())
		asking, queued := fly(ctx, d.policy, write("/a/1")), d.start(write("/a/2"))
		q := d.asked()
		cancel()
		q.say(AlwaysAllow)
		d.want("waiting", asking, queued)
		d.notAsked()
		Same(d, "before the sync", d.dirs(), nil)
		close(synced)
		d.want("allow by grant", queued)
		d.want("context canceled", asking)
	})
	journalled(t, "an answer after Close is not saved", func(d *desk, j *MemoryJournal) {
		f := d.start(write("/a/1"))
		q := d.asked()
		Check(d, d.book.Close())
		q.say(AlwaysAllow)
		d.want(ErrClosed.Error(), f)
		Same(d, "records", len(j.Records), 0)
	})
}

func TestAJournalThatFails(t *testing.T) {
	errDisk := errors.New("the disk is full")
	journalled(t, "to append", func(d *desk, j *MemoryJournal) {
		j.OnAppend = func() error { return errDisk }
		_, err := d.book.Add(d.Context(), under(Allow, "/a"))
		WantErr(d, err, errDisk)
		f := d.start(write("/a/1"))
		d.asked().say(AlwaysAllow)
		d.want("deny by default", f)
		WantText(d, f.v.Message, "could not be saved", errDisk.Error())
		Same(d, "kept", d.dirs(), nil)
	})
	journalled(t, "to acknowledge", func(d *desk, j *MemoryJournal) {
		j.Lands, j.OnAppend = true, func() error { return context.DeadlineExceeded }
		_, err := d.book.Add(d.Context(), under(Allow, "/a"))
		WantErr(d, err, ErrUnknownOutcome)
		if errors.Is(err, context.DeadlineExceeded) {
			d.Errorf("%v wraps a context's error", err)
		}
		synctest.Wait()
		Same(d, "it landed once", d.dirs(), []string{"/a"})
	})
	journalled(t, "to read, for a while", func(d *desk, j *MemoryJournal) {
		d.add(under(Allow, "/a"))
		j.Set(func() { j.ReadErr = errDisk })
		synctest.Wait()
		d.want("the book cannot be read: the disk is full", d.start(write("/a/1")))
		d.want("allow by rule", fly(d.Context(), d.newPolicy(project(allowAll)), write("/a/1")))
		_, err := d.book.List(d.Context())
		WantErr(d, err, errDisk)
		_, err = d.book.Add(d.Context(), under(Allow, "/b"))
		WantErr(d, err, errDisk)
		j.Set(func() { j.ReadErr = nil })
		time.Sleep(time.Second)
		Same(d, "afterwards", d.dirs(), []string{"/a"})
	})
	for record, want := range map[string]string{
		`{"v":2,"grant":[]}`: "record 2 has version 2",
		`{"revoke":["a"]}`:   "record 2 is damaged",
		`{"v":1}`:            "record 2 is damaged",
		`{"v":1,"add":[{"id":"a","tool":"*","decision":"allow","undr":"/a"}]}`: "record 2 is damaged: undr",
	} {
		journalled(t, "for good: "+want, func(d *desk, j *MemoryJournal) {
			d.add(under(Allow, "/a"))
			Check(d, j.Append(d.Context(), []byte(record)))
			_, err := Open(d.Context(), j)
			WantFailure(d, err, want)
			time.Sleep(time.Minute)
			_, err = d.policy.Decide(d.Context(), write("/a/1"))
			WantFailure(d, err, want)
		})
	}
}
