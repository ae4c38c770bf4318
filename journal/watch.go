package journal

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// defaultPollInterval bounds how late Wait notices a change that the watcher
	// does not report, or any change if there is no watcher.
	defaultPollInterval = time.Second
	// watchDelay is how long a Wait must block before the watcher starts. Every book
	// calls Wait, but a one-shot command is over by then, and so is spared the
	// milliseconds that Linux takes to close a watcher.
	watchDelay = 25 * time.Millisecond
)

// Wait returns when the file has records after the numbered one, or has changed.
func (f *File) Wait(ctx context.Context, after uint64) error {
	for waited := false; ; waited = true {
		if err := f.checkUsable(ctx); err != nil {
			return f.wrapError(err)
		}
		// Watch before looking, so that no change falls between the two.
		changed := f.changes.next()
		timeout := watchDelay
		if f.watcher.enabled.Load() {
			f.watcher.watch(f.path, &f.changes)
			timeout = f.pollInterval
		}
		idx := f.index.Load()
		info, _ := statRegular(f.path) // A missing file is a change, and Read reports why.
		hasMore := !idx.failed && idx.end.count > after
		// After a fault or a torn write, the index can be in doubt although the file
		// looks the same. Wait before returning for that, or the caller would spin.
		if hasMore || !idx.looksUnchanged(info) || waited && !idx.isCurrent(info) {
			return nil
		}
		select {
		case <-changed:
		case <-time.After(timeout):
			f.watcher.enabled.Store(true)
		case <-f.closed:
		case <-ctx.Done():
		}
	}
}

// watcher has the operating system report changes to one file. It is only a
// shortcut: whatever goes wrong with it, the poll in Wait finds the change.
//
// It watches the file and not its folder, where unrelated files could wake it all
// the time. Replacing the file is itself reported, and the Wait that wakes up then
// moves the watch to the new file.
type watcher struct {
	// enabled is set once a Wait has blocked for watchDelay.
	enabled atomic.Bool
	// create is fsnotify.NewWatcher, except in tests.
	create func() (*fsnotify.Watcher, error)

	mu         sync.Mutex
	closed     bool
	notifier   *fsnotify.Watcher // It is nil until create succeeds.
	watched    fs.FileInfo
	forwarding sync.WaitGroup
}

// watch makes sure, if it can, that changes to the file now at path are signalled.
// When they already are, it costs one stat.
func (w *watcher) watch(path string, changes *signal) {
	w.mu.Lock()
	defer w.mu.Unlock()
	info, err := statRegular(path)
	if w.closed || err != nil {
		return
	}
	if w.notifier == nil {
		notifier, err := w.create()
		if err != nil {
			return // The user may be at the limit of watchers. The next call tries again.
		}
		w.notifier = notifier
		w.forwarding.Go(func() { forward(notifier, changes) })
	}
	// The list is empty once the file was removed or renamed. Comparing the files is
	// not enough, because a new file can get the inode number of a removed one.
	names := w.notifier.WatchList()
	if len(names) > 0 && os.SameFile(w.watched, info) {
		return
	}
	for _, name := range names {
		_ = w.notifier.Remove(name) // It fails if the watch has just ended by itself.
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return
	}
	w.watched = info
	_ = w.notifier.Add(target) // If it fails the list stays empty, and the next call tries again.
}

// forward signals every event until the notifier is closed. It signals errors too,
// because an error may mean that events were lost.
func forward(notifier *fsnotify.Watcher, changes *signal) {
	for open := true; open; {
		select {
		case _, open = <-notifier.Events:
		case _, open = <-notifier.Errors:
		}
		changes.broadcast()
	}
}

// close returns once the watcher's goroutines and descriptors are gone.
func (w *watcher) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	if w.notifier != nil {
		closeQuietly(w.notifier)
	}
	w.forwarding.Wait()
}
