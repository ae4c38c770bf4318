package journal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// These say how long to wait for the file lock. A reader gives up sooner than a
// writer, so that its book can report why it has stopped deciding by grants.
const (
	readLockTimeout   = 5 * time.Second
	writeLockTimeout  = 30 * time.Second
	lockRetryInterval = time.Millisecond
)

// lockedFile is an open journal whose file lock is held.
type lockedFile struct {
	*os.File
	lock *flock.Flock
}

func (l *lockedFile) release() {
	closeQuietly(l.File)
	closeQuietly(l.lock)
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

// lock waits for the file lock and opens the file. The flag is os.O_RDONLY for a
// shared lock, or os.O_RDWR for an exclusive one. The caller must hold nothing
// that a Read needs, because the wait can be long.
func (f *File) lock(ctx context.Context, flag int) (*lockedFile, error) {
	timeout := readLockTimeout
	if flag == os.O_RDWR {
		timeout = writeLockTimeout
	}
	deadline := time.Now().Add(timeout)
	for {
		// If the holder is an Append of this File, it signals when it is done.
		changed := f.changes.next()
		file, err := tryLock(f.path, flag)
		if file != nil || err != nil {
			return file, err
		}
		if !time.Now().Before(deadline) {
			return nil, fmt.Errorf("another process has held its lock for %v", timeout)
		}
		select {
		case <-changed:
		case <-time.After(lockRetryInterval):
		case <-f.closed:
			return nil, fs.ErrClosed
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// tryLock makes one attempt to lock and open the file. It returns nil and no
// error if the caller should try again.
func tryLock(path string, flag int) (*lockedFile, error) {
	if _, err := statRegular(path); err != nil {
		return nil, err
	}
	lock := newLock(path)
	try := lock.TryRLock
	if flag == os.O_RDWR {
		try = lock.TryLock
	}
	locked, err := try()
	if !locked {
		return nil, err
	}
	return openLocked(path, flag, lock)
}

// openLocked opens the file for the holder of its lock. If the path has come to
// name another file since it was locked, the lock protects nothing: openLocked
// then releases it, and returns nil and no error.
func openLocked(path string, flag int, lock *flock.Flock) (*lockedFile, error) {
	file, err := os.OpenFile(path, flag, 0)
	if err != nil {
		closeQuietly(lock)
		return nil, err
	}
	locked := &lockedFile{File: file, lock: lock}
	if runtime.GOOS == "windows" {
		return locked, nil // There the lock covers the path, whichever file it names.
	}
	lockInfo, lockErr := lock.Stat()
	fileInfo, fileErr := file.Stat()
	err = errors.Join(lockErr, fileErr)
	if err != nil || !os.SameFile(lockInfo, fileInfo) {
		locked.release()
		return nil, err
	}
	return locked, nil
}

// statRegular is os.Stat that refuses folders, pipes and devices. Opening a pipe
// could block for ever.
func statRegular(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	return info, nil
}
