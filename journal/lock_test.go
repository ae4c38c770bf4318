//go:build unix

package journal

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/journaltest"
)

func TestALockOnAFileThatWasReplacedIsNotUsed(t *testing.T) {
	f, whole := newJournal(t, "1")
	lock := newLock(f.path)
	Check(t, lock.Lock())
	Check(t, os.Rename(fileWith(t, whole), f.path))
	if Must(openLocked(f.path, os.O_RDWR, lock)) != nil {
		t.Error("the new file was opened under the lock of the old one")
	}
	Same(t, "the old lock is held", lock.Locked(), false)
}

func TestAWriteToAFileThatWasReplacedIsNotAcknowledged(t *testing.T) {
	f, whole := newJournal(t, "1")
	file := Must(f.lock(t.Context(), os.O_RDWR))
	Check(t, os.Rename(fileWith(t, whole), f.path))
	Check(t, Must(Open(f.path, nil)).Append(t.Context(), []byte("2")))
	WantErr(t, f.appendLocked(t.Context(), file, []byte("3")), grantbook.ErrUnknownOutcome)
	file.release()
	Same(t, "the records", readAll(t, f), "1 2")
}

func TestAWriteThatWasOverwrittenInPlaceIsNotAcknowledged(t *testing.T) {
	f, _ := newJournal(t, "1")
	file := Must(f.lock(t.Context(), os.O_RDWR))
	defer file.release()
	rewrite(t, f.path, encodeJournal("1", "2"))
	const sumOfAnotherRecord = 7
	WantFailure(t, f.confirmAppend(t.Context(), file, 2, sumOfAnotherRecord), "replaced")
}

// appendInBackground starts an Append, and returns once it waits for the lock.
func appendInBackground(t *testing.T, f *File, record string) <-chan error {
	done := make(chan error, 1)
	go func() { done <- f.Append(t.Context(), []byte(record)) }()
	synctest.Wait()
	return done
}

func TestAnAppendThatWaitsForTheLockDoesNotBlockRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, _ := newJournal(t, "1")
		lock := newLock(f.path)
		Check(t, lock.Lock())
		appended := appendInBackground(t, f, "2")
		Same(t, "while the Append waits", readAll(t, f), "1")
		Same(t, "finished appends", len(appended), 0)
		Check(t, lock.Close())
		Check(t, <-appended)
		Same(t, "afterwards", readAll(t, f), "1 2")
	})
}

func TestReadDoesNotWaitForAWriterAndTakesOnlyWhatIsSynced(t *testing.T) {
	next := encodeJournal("1", "2", "3")
	syncing := next[:len(next)-1]
	for name, before := range map[string][]byte{
		"after a complete record":          encodeJournal("1"),
		"after one without its newline":    bytes.TrimSpace(encodeJournal("1")),
		"over a torn record of equal size": encodeJournal("1", strings.Repeat("2", 99))[:len(syncing)],
	} {
		for outcome, tc := range map[string]struct {
			left []byte
			want string
		}{
			"the writer finishes":      {next, "1 2 3"},
			"the writer is killed":     {syncing, "1 2 3"},
			"the writer takes it back": {encodeJournal("1", "2"), "1 2"},
		} {
			t.Run(name+", "+outcome, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					// The file system's clock does not tick during this test.
					path, start := fileWith(t, before), time.Now()
					Check(t, os.Chtimes(path, start, start))
					f, lock := Must(Open(path, nil)), newLock(path)
					save := func(content []byte) {
						Check(t, os.WriteFile(path, content, 0o600))
						Check(t, os.Chtimes(path, start, start))
					}
					Check(t, lock.Lock())
					save(syncing)
					Same(t, "under the lock", readAll(t, f), "1 2")
					Same(t, "the wait", time.Since(start), 0)

					time.Sleep(time.Minute)
					Same(t, "a minute later", readAll(t, f), "1 2")
					save(tc.left)
					Check(t, lock.Close())
					Same(t, "afterwards", readAll(t, f), tc.want)
					Check(t, f.Append(t.Context(), []byte("4")))
					Same(t, "after an Append", readAll(t, f), tc.want+" 4")
				})
			})
		}
	}
}

func TestOpenWaitsForTheLock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := fileWith(t, bytes.TrimSpace(encodeJournal("1")))
		lock := newLock(path)
		Check(t, lock.Lock())
		defer closeQuietly(lock)
		_, err := Open(path, nil)
		WantFailure(t, err, "held its lock for 5s")
	})
}

// unwatched is a File that tells its book of no change, and so starts no watcher.
type unwatched struct{ *File }

func (unwatched) Wait(ctx context.Context, _ uint64) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestSyncSeesARevokeWhileTheLockIsHeldAndAnAddWaitsForIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path, ctx := tempPath(t), t.Context()
		here := journaltest.OpenBook(t, unwatched{Must(Open(path, nil))})
		there := journaltest.OpenBook(t, unwatched{Must(Open(path, nil))})
		Check(t, there.Revoke(ctx, Must(here.Add(ctx, journaltest.Rule("a")))[0].ID))
		lock, start := newLock(path), time.Now()
		Check(t, lock.Lock())
		wantCurrent := func() {
			Check(t, here.Sync(ctx))
			Same(t, "the wait", time.Since(start), 0)
			Same(t, "grants", len(Must(here.List(ctx))), 0)
		}
		wantCurrent()

		added := make(chan []grantbook.Grant)
		go func() { added <- Must(here.Add(ctx, journaltest.Rule("b"))) }()
		synctest.Wait()
		wantCurrent()
		Check(t, lock.Close())
		Same(t, "grants added afterwards", len(<-added), 1)
	})
}

func TestCloseEndsAWaitForTheLock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, _ := newJournal(t, "1")
		lock := newLock(f.path)
		Check(t, lock.Lock())
		defer closeQuietly(lock)
		appended := appendInBackground(t, f, "2")
		Check(t, f.Close())
		WantErr(t, <-appended, fs.ErrClosed)
	})
}

func TestWaitDoesNotSpinDuringAFault(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, _ := newJournal(t, "1")
		Check(t, os.Remove(f.path))
		_, err := f.Read(t.Context(), 0)
		WantErr(t, err, fs.ErrNotExist)
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		WantErr(t, f.Wait(ctx, 0), context.DeadlineExceeded)
	})
}

func TestEveryFolderAboveANewJournalIsSynced(t *testing.T) {
	root := Must(filepath.EvalSymlinks(t.TempDir()))
	target, link := filepath.Join(root, "a", "b", "book.jsonl"), filepath.Join(root, "links", "book.jsonl")
	Check(t, create(target))
	Check(t, os.Mkdir(filepath.Dir(link), 0o700))
	Check(t, os.Symlink(target, link))
	synced := map[string]int{}
	Check(t, syncParents(link, func(folder string) error {
		synced[folder]++
		return nil
	}))
	for _, folder := range []string{"a/b", "a", "links", ".", ".."} {
		Same(t, "syncs of "+folder, synced[filepath.Join(root, folder)], 1)
	}

	for _, tc := range []struct {
		folder     string
		fail, want error
	}{
		{"a/b", syscall.EACCES, syscall.EACCES},
		{"a", syscall.EIO, syscall.EIO},
		{"..", syscall.EACCES, nil},
	} {
		WantErr(t, syncParents(target, func(folder string) error {
			if folder == filepath.Join(root, tc.folder) {
				return tc.fail
			}
			return nil
		}), tc.want)
	}
}
