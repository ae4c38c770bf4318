// Package database keeps a folder's history in SQLite: the decisions, each grant's use, each
// session's project, and when each kind of agent was last heard.
//
// The server has the one [Database], which writes. Commands use a [Reader]. Nothing that
// goes wrong here may stop a call, so callers only add to a queue, and one goroutine writes.
package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/home"
)

// closeWait is how long Close goes on writing.
const closeWait = 5 * time.Second

// Database is the server's history. Its methods may be called from any goroutine.
type Database struct {
	reader Reader

	wake    chan struct{} // tells the writer that there is work
	opened  chan struct{} // closed after the first attempt to open the file
	closing chan struct{}
	done    chan struct{} // closed when the writer has ended, and has set closeErr
	abort   context.CancelFunc

	startClosing func()
	closeErr     error

	mu      sync.Mutex
	queued  *batch
	writing *batch        // what the writer has taken from the queue; it changes this only under mu
	tried   chan struct{} // closed once the writer has tried to write what is queued now
	damaged fs.FileInfo   // a file in which a reader has met damage
}

// Session is where an agent's session made its first call.
type Session struct{ Project, Root string }

// Open returns at once. The file is opened in the background, and created if it is missing.
// The folder's decisions.jsonl is imported and removed.
//
// onProblem gets a few sentences that say what is wrong and what to do, and "" when that is
// over. It is called from one goroutine, and only with a change. It must not read the Database.
func Open(folder home.Folder, onProblem func(string)) *Database {
	return open(&writer{folder: folder, onProblem: onProblem, maxEntries: maxEntries})
}

func open(w *writer) *Database {
	ctx, abort := context.WithCancel(context.Background())
	d := &Database{
		reader: ReadOnly(w.folder), abort: abort, queued: newBatch(), writing: newBatch(),
		wake: make(chan struct{}, 1), opened: make(chan struct{}), closing: make(chan struct{}),
		done: make(chan struct{}), tried: make(chan struct{}),
	}
	d.startClosing = sync.OnceFunc(func() { close(d.closing) })
	w.queue = d
	go func() {
		defer close(d.done)
		d.closeErr = w.run(ctx)
	}()
	return d
}

// Close writes what is queued, but gives up after a few seconds. Its error says that
// something was not written.
func (d *Database) Close() error {
	defer d.abort()
	d.startClosing()
	select {
	case <-d.done:
		return d.closeErr
	case <-time.After(closeWait):
		return errors.New("the latest decisions were not written to " + d.reader.folder.History() + " in time")
	}
}

// Record adds an entry, and never waits. While the history cannot be written, the latest
// 10,000 entries are held until it can.
func (d *Database) Record(e history.Entry) { d.enqueue(func(b *batch) { b.addEntry(e) }) }

// Heard notes that a kind of agent was heard just now. It never waits.
func (d *Database) Heard(kind string) { d.enqueue(func(b *batch) { b.heard[kind] = time.Now() }) }

// KeepSession keeps a session for 90 days from now, and never waits. If the session is
// already kept, its project and root stay as they are.
func (d *Database) KeepSession(kind, id string, s Session) {
	d.enqueue(func(b *batch) { b.addSession(sessionKey{kind, id}, s) })
}

func (d *Database) enqueue(change func(*batch)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change(d.queued)
	select {
	case d.wake <- struct{}{}:
	default:
	}
}

// Session returns what KeepSession was first given. It is zero for an unknown session. It waits
// for no writer and no lock. It opens the file, so remember its result.
func (d *Database) Session(kind, id string) (Session, error) {
	// After a crash, the file is locked while the writer opens it.
	select {
	case <-d.opened:
	case <-time.After(2 * lockWait):
	}
	d.mu.Lock()
	s := cmp.Or(d.writing.sessions[sessionKey{kind, id}], d.queued.sessions[sessionKey{kind, id}])
	d.mu.Unlock()
	err := d.noticingDamage(func() error {
		return view(context.Background(), d.reader.folder.History(), 0, func(tx *sql.Tx) error {
			return eachRow(tx, func() {}, []any{&s.Project, &s.Root},
				`SELECT project, root FROM sessions WHERE kind = ? AND id = ?`, kind, id)
		})
	})
	return s, err
}

// Find implements [history.Reader]. It sees all that was recorded before, unless that cannot be written.
func (d *Database) Find(ctx context.Context, f history.Filter) ([]history.Entry, error) {
	return afterWriting(ctx, d, func(ctx context.Context) ([]history.Entry, error) { return d.reader.Find(ctx, f) })
}

// Uses implements [history.Reader].
func (d *Database) Uses(ctx context.Context) (history.Uses, error) {
	return afterWriting(ctx, d, d.reader.Uses)
}

// LastHeard is [Reader.LastHeard]. Like Find it waits for an import, so do not call it on the
// way to serving the first call.
func (d *Database) LastHeard(ctx context.Context) (map[string]time.Time, error) {
	return afterWriting(ctx, d, d.reader.LastHeard)
}

// afterWriting reads once the writer has tried to write what is queued.
func afterWriting[T any](ctx context.Context, d *Database, read func(context.Context) (T, error)) (result T, err error) {
	var tried chan struct{}
	d.enqueue(func(*batch) { tried = d.tried })
	select {
	case <-tried:
	case <-d.done:
	case <-ctx.Done():
		return result, ctx.Err()
	}
	err = d.noticingDamage(func() (err error) {
		result, err = read(ctx)
		return err
	})
	return result, err
}

// noticingDamage runs a read, and tells the writer if that meets damage. It names the file,
// which the writer may have replaced by then.
func (d *Database) noticingDamage(read func() error) error {
	file, _ := os.Stat(d.reader.folder.History()) // A missing file is not damaged.
	err := read()
	if isDamage(err) {
		d.enqueue(func(*batch) { d.damaged = file })
	}
	return err
}

// take moves what is queued to the batch that is being written, and returns that.
func (d *Database) take() (b *batch, tried chan struct{}, damaged fs.FileInfo) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.writing.add(d.queued)
	tried, damaged = d.tried, d.damaged
	d.queued, d.tried, d.damaged = newBatch(), make(chan struct{}), nil
	return d.writing, tried, damaged
}

// changeWriting lets the writer change its batch, which Session reads.
func (d *Database) changeWriting(change func(*batch)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change(d.writing)
}
