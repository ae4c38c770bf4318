package journal

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fsnotify/fsnotify"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// openWithoutPoll opens a journal whose Wait can only be woken by its watcher.
func openWithoutPoll(t *testing.T, path string) *File {
	f := Must(Open(path, nil))
	t.Cleanup(func() { Check(t, f.Close()) })
	f.pollInterval = time.Hour
	return f
}

// isWatching reports whether f watches the file that is now at its path.
func isWatching(f *File) bool {
	f.watcher.mu.Lock()
	defer f.watcher.mu.Unlock()
	info, err := os.Stat(f.path)
	return err == nil && f.watcher.notifier != nil && len(f.watcher.notifier.WatchList()) == 1 && os.SameFile(f.watcher.watched, info)
}

// wantWake fails the test unless the change ends a Wait that started before it.
func wantWake(t *testing.T, f *File, change func() error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	count := uint64(len(Must(f.Read(ctx, 0))))
	woken := make(chan error, 1)
	go func() { woken <- f.Wait(ctx, count) }()
	Eventually(t, "the watch", func() bool { return isWatching(f) })
	Check(t, change())
	Check(t, <-woken)
}

func TestTheWatchSurvivesReplacementOfTheFile(t *testing.T) {
	for _, throughLink := range []bool{false, true} {
		writer, _ := newJournal(t, "1")
		path := writer.path
		if throughLink {
			path = filepath.Join(t.TempDir(), "link")
			Check(t, os.Symlink(writer.path, path))
		}
		f := openWithoutPoll(t, path)
		add := func() error { return writer.Append(t.Context(), []byte("2")) }
		wantWake(t, f, add)

		wantWake(t, f, func() error { return os.Rename(fileWith(t, Must(os.ReadFile(path))), writer.path) })
		wantWake(t, f, add)

		content := Must(os.ReadFile(path))
		wantWake(t, f, func() error { return os.Remove(writer.path) })
		Check(t, os.WriteFile(writer.path, content, 0o600))
		wantWake(t, f, add)
	}
}

func TestThePollWorksWithoutAWatcher(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		writer, _ := newJournal(t, "1")
		f := Must(Open(writer.path, nil))
		attempts := 0
		f.watcher.create = func() (*fsnotify.Watcher, error) {
			attempts++
			return nil, syscall.EMFILE
		}
		woken := make(chan error, 1)
		go func() { woken <- f.Wait(t.Context(), 1) }()
		time.Sleep(10 * time.Second)
		Check(t, writer.Append(t.Context(), []byte("2")))
		time.Sleep(defaultPollInterval)
		Same(t, "finished waits", len(woken), 1)
		Check(t, <-woken)
		Same(t, "wake-ups in 11 seconds", attempts, 11)
	})
}

func TestAShortLivedJournalStartsNoWatcher(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, _ := newJournal(t, "1")
		f.watcher.create = func() (*fsnotify.Watcher, error) {
			t.Error("a watcher was started")
			return nil, syscall.EMFILE
		}
		ctx, cancel := context.WithTimeout(t.Context(), watchDelay/2)
		defer cancel()
		WantErr(t, f.Wait(ctx, 1), context.DeadlineExceeded)
		Check(t, f.Append(t.Context(), []byte("2")))
		Same(t, "the records", readAll(t, f), "1 2")
		Check(t, f.Close())
	})
}

// watcherResources counts the process's inotify descriptors and forwarding goroutines.
func watcherResources() [2]int {
	descriptors := 0
	for _, entry := range Must(os.ReadDir("/proc/self/fd")) {
		if target, _ := os.Readlink("/proc/self/fd/" + entry.Name()); strings.Contains(target, "inotify") {
			descriptors++
		}
	}
	stacks := make([]byte, 1<<20)
	stacks = stacks[:runtime.Stack(stacks, true)]
	return [2]int{descriptors, strings.Count(string(stacks), "journal.forward(")}
}

func TestOneWatcherServesEveryWaitUntilClose(t *testing.T) {
	before := watcherResources()
	writer, _ := newJournal(t, "1")
	f := openWithoutPoll(t, writer.path)
	created := 0
	f.watcher.create = func() (*fsnotify.Watcher, error) {
		created++
		return fsnotify.NewWatcher()
	}
	for range 3 {
		wantWake(t, f, func() error { return writer.Append(t.Context(), []byte("2")) })
	}
	Same(t, "watchers", created, 1)
	Same(t, "while open", watcherResources(), [2]int{before[0] + 1, before[1] + 1})
	Check(t, f.Close())
	f.watcher.watch(f.path, &f.changes) // A Wait that raced with Close would do this.
	Same(t, "after Close", watcherResources(), before)
}
