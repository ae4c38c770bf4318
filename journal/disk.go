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

// How long to wait for the lock. A reader gives up sooner, because its book
// goes on deciding meanwhile.
const (
	readPatience  = 5 * time.Second
	writePatience = 30 * time.Second
	lockRetry     = time.Millisecond
)

// locked opens the file and calls use while holding its lock.
func (f *File) locked(ctx context.Context, write bool, use func(*os.File) error) error {
	lock, mode, patience := newLock(f.path), os.O_RDONLY, readPatience
	try := lock.TryRLockContext
	if write {
		try, mode, patience = lock.TryLockContext, os.O_RDWR, writePatience
	}
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	switch ok, err := try(waiting, lockRetry); {
	case ok:
		defer closeQuietly(lock)
	case ctx.Err() != nil:
		return ctx.Err()
	case waiting.Err() != nil:
		return f.fail(fmt.Errorf("another process has held its lock for %v", patience))
	default:
		return f.fail(err)
	}
	file, err := os.OpenFile(f.path, mode, 0)
	if err == nil {
		defer closeQuietly(file)
		err = use(file)
	}
	if err != nil {
		return f.fail(err)
	}
	return nil
}

// newLock locks the journal itself, which then works by any of its names and in
// a read-only folder. On Windows a lock would block reading, so there it is a
// file beside the journal.
func newLock(path string) *flock.Flock {
	if runtime.GOOS != "windows" {
		return flock.New(path, flock.SetFlag(os.O_RDONLY))
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return flock.New(path + ".lock")
}

// closeQuietly closes what was only read, or has been synced.
func closeQuietly(c io.Closer) { _ = c.Close() }

// prepare readies a new journal: private, and with its name on the disk.
func prepare(file *os.File) error {
	if err := file.Chmod(0o600); err != nil || runtime.GOOS == "windows" {
		return err
	}
	dir, err := os.Open(filepath.Dir(file.Name()))
	if err != nil {
		return err
	}
	defer closeQuietly(dir)
	return dir.Sync()
}

// disk is the part of a file that commit uses.
type disk interface {
	io.WriterAt
	Truncate(size int64) error
	Sync() error
}

// commit writes text at end, in place of any torn record between end and size.
// If that fails it takes the text back, so that nothing is half applied.
func commit(file disk, end, size int64, text []byte) error {
	if size > end {
		if err := file.Truncate(end); err != nil {
			return err
		}
	}
	n, err := file.WriteAt(text, end)
	if err == nil {
		if err = file.Sync(); err == nil {
			return nil
		}
	}
	undone := file.Truncate(end) == nil && file.Sync() == nil
	if !undone && n >= len(text)-1 { // less than the whole line is torn, and ignored
		return fmt.Errorf("%w: %w", grantbook.ErrUnknownOutcome, err)
	}
	return fmt.Errorf("nothing was saved: %w", err)
}
