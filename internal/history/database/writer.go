package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"time"

	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/home"
)

const (
	// checkEvery is how often an idle writer looks at its file, or tries again after a failure.
	checkEvery = 5 * time.Second
	// gatherFor is the pause before a write, in which a call ends and a busy server's entries gather.
	gatherFor  = 10 * time.Millisecond
	pruneEvery = time.Hour
	// noticeLasts is how long something that has mended itself is still reported.
	noticeLasts = 10 * time.Minute
)

// A writer is the goroutine that writes the file.
type writer struct {
	folder     home.Folder
	onProblem  func(string)
	maxEntries int
	queue      *Database

	db      *sql.DB     // nil until the file is open, and after a failure
	file    fs.FileInfo // the file that was last opened
	failure error       // of the last attempt to write
	oldLogs error       // why they cannot be read or removed
	pruneAt time.Time
	written int // entries since the last pruning

	problem      string // as last reported
	damageNotice string
	notice       string
	noticeEnds   time.Time
}

// run writes until the Database is closed. It returns the error of its last attempt.
func (w *writer) run(ctx context.Context) error {
	_ = contain(func() error { return w.open(ctx) }) // The first round tries again, and reports.
	close(w.queue.opened)
	check := time.NewTicker(checkEvery)
	defer check.Stop()
	for isChecking := true; ; {
		w.round(ctx, isChecking)
		if w.failure == nil && w.isPruningDue() {
			w.queue.enqueue(func(*batch) {})
		}
		select {
		case <-w.queue.wake:
			time.Sleep(gatherFor)
			isChecking = false
		case <-check.C:
			isChecking = true
		case <-w.queue.closing:
			w.failure, w.pruneAt, w.written = nil, time.Now().Add(pruneEvery), 0
			w.round(ctx, false)
			return errors.Join(w.failure, w.close())
		}
	}
}

// round writes what is queued, and reports how that went. A round that is checking also looks
// at the rest of the folder, and only such a round tries again after a failure.
func (w *writer) round(ctx context.Context, isChecking bool) {
	b, tried, damaged := w.queue.take()
	defer close(tried)
	if w.failure != nil && !isChecking {
		return
	}
	err := errUnreadable
	if !w.pathNames(damaged) {
		err = contain(func() error { return w.write(ctx, b, isChecking) })
	}
	if isDamage(err) {
		if err = w.startAgain(ctx); err == nil {
			err = contain(func() error { return w.write(ctx, b, true) })
		}
		isChecking = true
	}
	if isChecking {
		w.damageNotice = damageNotice(w.folder.History())
	}
	if w.failure = explain(w.folder.History(), err); err != nil {
		_ = w.close() // The first error says more.
	}
	w.report()
}

func (w *writer) write(ctx context.Context, b *batch, isChecking bool) error {
	if w.file != nil && !w.pathNames(w.file) {
		w.letGo()
	}
	if w.db == nil {
		if err := w.open(ctx); err != nil {
			return err
		}
		isChecking = true
	}
	if isChecking {
		// The writer's own connection would read its cache, and not the file.
		if err := view(ctx, w.folder.History(), lockWait, probe); err != nil {
			return err
		}
		if err := w.importOldLogs(ctx); err != nil {
			return err
		}
	}
	if !b.isEmpty() {
		if err := transact(ctx, w.db, nil, b.write); err != nil {
			return err
		}
		if b.dropped > 0 {
			w.setNotice(fmt.Sprintf("The history lacks %d decisions, which could not be written in time.", b.dropped))
		}
		w.written += len(b.entries)
		w.queue.changeWriting(func(b *batch) { *b = *newBatch() })
	}
	if !w.isPruningDue() {
		return nil
	}
	return transact(ctx, w.db, nil, func(tx *sql.Tx) error {
		hasMore, err := prune(tx, w.maxEntries)
		if err == nil && !hasMore {
			w.pruneAt, w.written = time.Now().Add(pruneEvery), 0
		}
		return err
	})
}

func (w *writer) isPruningDue() bool { return w.written >= maxStep || !time.Now().Before(w.pruneAt) }

func (w *writer) open(ctx context.Context) (err error) {
	if w.db, err = openToWrite(ctx, w.folder.History()); err == nil {
		w.file, err = os.Stat(w.folder.History())
	}
	return err
}

func (w *writer) close() error {
	db := w.db
	if db == nil {
		return nil
	}
	w.db = nil
	return contain(db.Close)
}

// pathNames reports whether the database's path still names a file, which may be nil.
func (w *writer) pathNames(file fs.FileInfo) bool {
	if file == nil {
		return false
	}
	now, err := os.Stat(w.folder.History())
	return err == nil && os.SameFile(now, file)
}

// letGo closes a file that was removed or replaced. Its latest changes must not be applied
// to the file that takes its place.
func (w *writer) letGo() {
	path := w.folder.History()
	if w.db != nil {
		_ = errors.Join(w.close(), os.Remove(path+walSuffix), os.Remove(path+indexSuffix)) // They may have gone too.
	}
	w.file = nil
	if !home.Exists(path) {
		w.setNotice(fmt.Sprintf("The history in %s was removed, so a new one was started. No grant was lost.", path))
	}
}

// startAgain sets a damaged file aside. What can still be read of the sessions and the use
// of grants goes into the new one.
func (w *writer) startAgain(ctx context.Context) error {
	path := w.folder.History()
	saved := newBatch()
	_ = view(ctx, path, 0, func(tx *sql.Tx) error { // Any of it may be unreadable.
		uses := history.Uses{ByGrant: saved.uses}
		var key sessionKey
		var s Session
		err := errors.Join(readUses(tx, &uses), readHeard(tx, saved.heard), eachRow(tx, func() { saved.addSession(key, s) },
			[]any{&key.kind, &key.id, &s.Project, &s.Root}, `SELECT kind, id, project, root FROM sessions ORDER BY last DESC`))
		saved.since = uses.Since
		return err
	})
	_ = w.close() // It is damaged.
	if err := setAside(path); err != nil {
		return err
	}
	w.file = nil
	w.queue.changeWriting(func(b *batch) {
		saved.add(b)
		*b = *saved
	})
	return nil
}

// importOldLogs imports each file in one transaction, and removes it once that is on the disk.
func (w *writer) importOldLogs(ctx context.Context) error {
	var logs []oldLog
	logs, w.oldLogs = readOldLogs(w.folder)
	for _, log := range logs {
		if err := transact(ctx, w.db, nil, log.importInto); err != nil {
			return err
		}
		var isBlocked, pages, copied int
		if err := w.db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(full)`).Scan(&isBlocked, &pages, &copied); err != nil || isBlocked != 0 {
			return err // A reader is in the way, so the file stays until the next check.
		}
		if err := ignoreMissing(os.Remove(log.path)); err != nil {
			w.oldLogs = fmt.Errorf("the earlier decisions were imported, but %w; remove that file, since it may hold secrets", err)
		}
		_ = os.Remove(w.folder.Log() + ".lock") // It is empty, if it is there.
		defer debug.FreeOSMemory()              // An idle server would keep what the import needed for minutes.
	}
	return nil
}

func (w *writer) setNotice(text string) { w.notice, w.noticeEnds = text, time.Now().Add(noticeLasts) }

// report tells of the worst problem, if that has changed.
func (w *writer) report() {
	if !time.Now().Before(w.noticeEnds) {
		w.notice = ""
	}
	problem := cmp.Or(w.damageNotice, w.notice)
	switch {
	case w.failure != nil:
		problem = fmt.Sprintf("Cannot write the history in %v. Calls are still decided, and no grant is lost.", w.failure)
	case w.oldLogs != nil:
		problem = fmt.Sprintf("The history has a problem: %v.", w.oldLogs)
	}
	if problem != w.problem {
		w.problem = problem
		w.onProblem(problem)
	}
}
