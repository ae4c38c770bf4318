package grantbook

import (
	"context"
	"errors"
	"iter"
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

func runOnJournal(t *testing.T, name string, test func(d *driver, j *MemoryJournal)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			j := NewMemoryJournal()
			d := newDriver(t, openBook(t, j))
			synctest.Wait()
			test(d, j)
		})
	})
}

func TestBooksOnOneJournal(t *testing.T) {
	runOnJournal(t, "a grant elsewhere withdraws and releases", func(d *driver, j *MemoryJournal) {
		asking, queued := d.start(write("/a/1")), d.start(write("/a/2"))
		q := d.asked()
		grants := Must(openBook(d, j).Add(d.Context(), under(Allow, "/a")))
		d.want("allow by grant", queued)
		WantErr(d, context.Cause(q.ctx), ErrSettled)
		q.giveUp()
		d.want("allow by grant", asking)
		Same(d, "the list", Must(d.book.List(d.Context())), grants)
	})
	runOnJournal(t, "nobody is asked what was settled elsewhere", func(d *driver, j *MemoryJournal) {
		j.Set(func() { j.Deaf = true })
		Must(openBook(d, j).Add(d.Context(), under(Deny, "/a")))
		d.want("deny by grant", d.start(write("/a/1")))
	})
	runOnJournal(t, "a grant that was revoked since releases nobody", func(d *driver, j *MemoryJournal) {
		d.start(write("/first/x"))
		f := d.start(write("/a/1"))
		j.Set(func() { j.Deaf = true })
		other := openBook(d, j)
		Check(d, other.Revoke(d.Context(), Must(other.Add(d.Context(), under(Allow, "/a")))[0].ID))
		Check(d, d.book.Sync(d.Context()))
		d.want("waiting", f)
		d.asked().say(DenyOnce)
		d.asked().say(DenyOnce)
	})
	runOnJournal(t, "always keeps the turn until it is durable", func(d *driver, j *MemoryJournal) {
		synced := make(chan struct{})
		j.OnAppend = func() error { <-synced; return nil }
		ctx, cancel := context.WithCancel(d.Context())
		asking, queued := decideInBackground(ctx, d.policy, write("/a/1")), d.start(write("/a/2"))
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
	runOnJournal(t, "an answer after Close is not saved", func(d *driver, j *MemoryJournal) {
		f := d.start(write("/a/1"))
		q := d.asked()
		Check(d, d.book.Close())
		q.say(AlwaysAllow)
		d.want(ErrClosed.Error(), f)
		Same(d, "records", len(j.Records), 0)
	})
}

func TestSync(t *testing.T) {
	Check(t, testBook(t).Sync(t.Context()))
	runOnJournal(t, "reads to the end while an Add waits", func(d *driver, j *MemoryJournal) {
		id := d.add(under(Allow, "/a"))[0].ID
		synced := make(chan struct{})
		defer close(synced)
		j.OnAppend = func() error { <-synced; return nil }
		go func() { _, _ = d.book.Add(d.Context(), under(Allow, "/b")) }()
		synctest.Wait()
		j.Set(func() {
			j.Deaf = true
			j.Records = append(j.Records, []byte(`{"v":2,"revoke":["`+id+`"]}`))
		})
		start := time.Now()
		Check(d, d.book.Sync(d.Context()))
		Same(d, "the wait", time.Since(start), 0)
		Same(d, "the grants", d.dirs(), nil)
	})
	runOnJournal(t, "says why it cannot", func(d *driver, j *MemoryJournal) {
		errDisk := errors.New("the disk is gone")
		j.Set(func() { j.ReadErr = errDisk })
		WantErr(d, d.book.Sync(d.Context()), errDisk)
		Check(d, d.book.Close())
		WantErr(d, d.book.Sync(d.Context()), ErrClosed)
	})
}

func TestAJournalThatFails(t *testing.T) {
	errDisk := errors.New("the disk is full")
	runOnJournal(t, "to append", func(d *driver, j *MemoryJournal) {
		j.OnAppend = func() error { return errDisk }
		_, err := d.book.Add(d.Context(), under(Allow, "/a"))
		WantErr(d, err, errDisk)
		f := d.start(write("/a/1"))
		d.asked().say(AlwaysAllow)
		d.want("deny by default", f)
		WantText(d, f.v.Message, "could not be saved", errDisk.Error())
		Same(d, "kept", d.dirs(), nil)
	})
	runOnJournal(t, "to acknowledge", func(d *driver, j *MemoryJournal) {
		j.Lands, j.OnAppend = true, func() error { return context.DeadlineExceeded }
		_, err := d.book.Add(d.Context(), under(Allow, "/a"))
		WantErr(d, err, ErrUnknownOutcome)
		if errors.Is(err, context.DeadlineExceeded) {
			d.Errorf("%v wraps a context's error", err)
		}
		synctest.Wait()
		Same(d, "it landed once", d.dirs(), []string{"/a"})
	})
	runOnJournal(t, "to read, for a while", func(d *driver, j *MemoryJournal) {
		d.add(under(Allow, "/a"))
		j.Set(func() { j.ReadErr = errDisk })
		synctest.Wait()
		d.want("the book cannot be read: the disk is full", d.start(write("/a/1")))
		d.want("allow by rule", decideInBackground(d.Context(), d.newPolicy(project(allowAll)), write("/a/1")))
		_, err := d.book.List(d.Context())
		WantErr(d, err, errDisk)
		_, err = d.book.Add(d.Context(), under(Allow, "/b"))
		WantErr(d, err, errDisk)
		j.Set(func() { j.ReadErr = nil })
		time.Sleep(time.Second)
		Same(d, "afterwards", d.dirs(), []string{"/a"})
	})
	for record, want := range map[string]string{
		`{"v":3,"grant":[]}`: "record 2 has version 3",
		`{"revoke":["a"]}`:   "record 2 is damaged",
		`{"v":1}`:            "record 2 is damaged",
		`{"v":1,"add":[{"id":"a","tool":"*","decision":"allow","undr":"/a"}]}`: "record 2 is damaged: undr",
	} {
		runOnJournal(t, "for good: "+want, func(d *driver, j *MemoryJournal) {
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

func TestABookThatCannotConfirmItsJournalStopsDecidingAfterFiveSeconds(t *testing.T) {
	for name, meanwhile := range map[string]func(*driver){
		"by itself":           func(*driver) {},
		"with an Add waiting": func(d *driver) { _, _ = d.book.Add(d.Context(), under(Allow, "/b")) },
		"with callers that time out": func(d *driver) {
			for range 10 {
				ctx, cancel := context.WithTimeout(d.Context(), 700*time.Millisecond)
				_ = d.book.Sync(ctx)
				cancel()
			}
		},
	} {
		runOnJournal(t, name, func(d *driver, j *MemoryJournal) {
			d.add(under(Allow, "/a"))
			j.Set(func() { j.Stalled = true })
			go meanwhile(d)
			time.Sleep(5*time.Second - 1)
			d.want("allow by grant", d.start(write("/a/1")))
			time.Sleep(time.Nanosecond)
			_, err := d.policy.Decide(d.Context(), write("/a/1"))
			WantFailure(d, err, "has not answered for 5s")
			time.Sleep(time.Minute)
			j.Set(func() { j.Stalled = false })
			time.Sleep(time.Second)
			d.want("allow by grant", d.start(write("/a/1")))
		})
	}
	runOnJournal(t, "but a journal that is only quiet is confirmed", func(d *driver, _ *MemoryJournal) {
		d.add(under(Allow, "/a"))
		time.Sleep(time.Hour)
		d.want("allow by grant", d.start(write("/a/1")))
	})
}

func TestDuringAFault(t *testing.T) {
	errDisk := errors.New("the disk is gone")
	runOnJournal(t, "Explain agrees with Evaluate", func(d *driver, j *MemoryJournal) {
		p := d.newPolicy(project(running(Allow, "ls"), running(Deny, "rm")))
		j.Set(func() { j.ReadErr = errDisk })
		synctest.Wait()
		for line, want := range map[string]error{"ls": nil, "make; rm a": nil, "make": errDisk} {
			_, err := p.Evaluate(d.Context(), bash(line))
			WantErr(d, err, want)
			_, err = p.Explain(d.Context(), bash(line))
			WantErr(d, err, want)
		}
	})
	runOnJournal(t, "Watch has no Reset until it has passed", func(d *driver, j *MemoryJournal) {
		added := d.add(under(Allow, "/a"), under(Allow, "/b"))
		j.Set(func() { j.ReadErr = errDisk })
		synctest.Wait()
		next, stop := iter.Pull2(d.book.Watch(d.Context()))
		defer stop()
		_, err, _ := next()
		WantErr(d, err, errDisk)
		time.AfterFunc(time.Minute, func() {
			j.Set(func() {
				j.ReadErr = nil
				j.Records = append(j.Records, []byte(`{"v":1,"revoke":["`+added[0].ID+`"]}`))
			})
		})
		event, err, _ := next()
		Check(d, err)
		Same(d, "the first event", event, Event{Added: added[1:], Reset: true})
	})
}

// pagedJournal returns one record at a time.
type pagedJournal struct{ *MemoryJournal }

func (j pagedJournal) Read(ctx context.Context, after uint64) ([][]byte, error) {
	records, err := j.MemoryJournal.Read(ctx, after)
	return records[:min(len(records), 1)], err
}

func TestABookReadsEveryPageBeforeItDecides(t *testing.T) {
	runOnJournal(t, "at Open, and later", func(d *driver, j *MemoryJournal) {
		d.add(under(Allow, "/a"))
		d.add(under(Allow, "/b"))
		paged := newDriver(d.T, openBook(d, pagedJournal{j}))
		Same(d, "at Open", paged.dirs(), []string{"/a", "/b"})
		f := paged.start(write("/c/1"))
		q := paged.asked()
		j.Set(func() { j.Deaf = true })
		Check(d, d.book.Revoke(d.Context(), d.add(under(Allow, "/c"))[0].ID))
		Check(d, paged.book.Sync(d.Context()))
		Check(d, q.ctx.Err())
		q.say(DenyOnce)
		paged.want("deny by answer", f)
	})
}
