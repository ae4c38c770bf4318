package journal

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"github.com/grantbook/grantbook"
)

// These say how long to wait for the file lock. A reader gives up sooner than a
// writer, so that its book can report why it has stopped deciding by grants.
const (
	readLockTimeout   = 5 * time.Second
	writeLockTimeout  = 30 * time.Second
	lockRetryInterval = time.Millisecond
)

// withLock opens the file and calls use while holding the file lock, which is
// exclusive for a write and shared otherwise.
func (f *File) withLock(ctx context.Context, write bool, use func(*os.File) error) error {
	lock, mode, timeout := newLock(f.path), os.O_RDONLY, readLockTimeout
	try := lock.TryRLockContext
	if write {
		try, mode, timeout = lock.TryLockContext, os.O_RDWR, writeLockTimeout
	}
	lockCtx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	locked, err := try(lockCtx, lockRetryInterval)
	switch {
	case locked:
		defer closeQuietly(lock)
	case ctx.Err() != nil:
		return ctx.Err()
	case lockCtx.Err() != nil:
		return f.wrapError(fmt.Errorf("another process has held its lock for %v", timeout))
	default:
		return f.wrapError(err)
	}
	file, err := os.OpenFile(f.path, mode, 0)
	if err == nil {
		defer closeQuietly(file)
		err = use(file)
	}
	if err != nil {
		return f.wrapError(err)
	}
	return nil
}

// newLock returns the file lock of a journal. The lock is on the journal itself,
// so that it works under any of the file's names and in a read-only folder. On
// Windows such a lock would block reading, so there it is on a separate file.
func newLock(path string) *flock.Flock {
	if runtime.GOOS != "windows" {
		return flock.New(path, flock.SetFlag(os.O_RDONLY))
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return flock.New(path + ".lock")
}

// closeQuietly closes something that was only read or is already synced, so an
// error from Close cannot mean that data was lost.
func closeQuietly(c io.Closer) { _ = c.Close() }

// prepareNewJournal makes the file private, and syncs its folder so that the
// file is still there after a crash.
func prepareNewJournal(file *os.File) error {
	if err := file.Chmod(0o600); err != nil {
		return err
	}
	if runtime.GOOS == "windows" {
		return nil // Windows cannot sync a folder.
	}
	dir, err := os.Open(filepath.Dir(file.Name()))
	if err != nil {
		return err
	}
	defer closeQuietly(dir)
	return dir.Sync()
}

// writableFile is the part of an os.File that commit uses. Tests make it fail.
type writableFile interface {
	io.WriterAt
	Truncate(size int64) error
	Sync() error
}

// commit writes text at end, in place of any torn record between end and size.
// If the write or the sync fails, it removes the text again.
func commit(file writableFile, end, size int64, text []byte) error {
	if size > end {
		if err := file.Truncate(end); err != nil {
			return err
		}
	}
	n, err := file.WriteAt(text, end)
	if err == nil {
		err = file.Sync()
	}
	if err == nil {
		return nil
	}
	undoErr := file.Truncate(end)
	if undoErr == nil {
		undoErr = file.Sync()
	}
	// Readers accept a line that lacks only its newline. They ignore a shorter
	// one as torn, so that one does no harm if it stays.
	if undoErr != nil && n >= len(text)-1 {
		return fmt.Errorf("%w: %w", grantbook.ErrUnknownOutcome, err)
	}
	return fmt.Errorf("nothing was saved: %w", err)
}
