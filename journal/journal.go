// Package journal keeps a grant book in one file, which any number of processes
// on a machine can share. It needs no server.
//
// The file is append-only JSON Lines, readable by its owner alone. Each record
// is synced before it is acknowledged. A torn last record is ignored, and
// mended by the next write; any other damage is an error, and the file is then
// left as it is.
package journal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/grantbook/grantbook"
)

// pollInterval is how often Wait looks at the file.
const pollInterval = 40 * time.Millisecond

// Options configures [Open].
type Options struct {
	// MustExist makes a missing file an error that wraps [fs.ErrNotExist]. The
	// default is to create it, and the folders above it.
	MustExist bool
}

// File is a [grantbook.Journal] in a file. It opens the file anew for each
// operation, so it notices when the file is removed or replaced.
type File struct {
	path   string
	closed chan struct{}
	close  func()

	indexLock *semaphore.Weighted // It guards the index.
	index
}

var _ grantbook.Journal = (*File)(nil)

// Open opens the journal at path, and checks all of it. Options may be nil.
func Open(path string, opts *Options) (*File, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if opts == nil || !opts.MustExist {
		if err := create(path); err != nil {
			return nil, fmt.Errorf("cannot create the journal: %w", err)
		}
	}
	f := &File{path: path, closed: make(chan struct{}), indexLock: semaphore.NewWeighted(1)}
	f.close = sync.OnceFunc(func() { close(f.closed) })
	if err := f.refresh(context.Background()); err != nil {
		return nil, err
	}
	return f, nil
}

// create makes an empty file unless there is one. The first Append writes the
// header, under the lock.
func create(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

// Close makes later calls fail, and ends any Wait. Close the books on it first.
func (f *File) Close() error {
	f.close()
	return nil
}

// lockIndex takes indexLock, unless the journal is closed.
func (f *File) lockIndex(ctx context.Context) error {
	select {
	case <-f.closed:
		return f.wrapError(fs.ErrClosed)
	default:
		return f.indexLock.Acquire(ctx, 1)
	}
}

// wrapError adds the path of the file to an error that does not already name it.
func (f *File) wrapError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == f.path {
		return fmt.Errorf("journal: %w", err)
	}
	return fmt.Errorf("journal %s: %w", f.path, err)
}

// Read returns the records after the numbered one.
func (f *File) Read(ctx context.Context, after uint64) ([][]byte, error) {
	if err := f.lockIndex(ctx); err != nil {
		return nil, err
	}
	defer f.indexLock.Release(1)
	if err := f.refresh(ctx); err != nil {
		return nil, err
	}
	switch count := f.count(); {
	case after > count:
		return nil, f.wrapError(fmt.Errorf("it has %d records, but %d were read before; it was replaced", count, after))
	case after == count:
		return nil, nil
	}
	file, err := os.Open(f.path)
	if err != nil {
		return nil, f.wrapError(err)
	}
	defer closeQuietly(file)
	records, err := f.records(file, after)
	if err != nil {
		return nil, f.wrapError(err)
	}
	return records, nil
}

// refresh checks what other processes have appended. It takes the lock, so it
// never sees a record whose writer may yet fail to sync it.
func (f *File) refresh(ctx context.Context) error {
	info, err := os.Stat(f.path)
	switch {
	case err != nil:
		return f.wrapError(err)
	case !info.Mode().IsRegular():
		return f.wrapError(errors.New("it is not a regular file"))
	case f.isCurrent(info):
		return nil
	}
	return f.withLock(ctx, false, f.scan)
}

// Append adds a record, and returns once it is synced.
func (f *File) Append(ctx context.Context, record []byte) error {
	if err := f.lockIndex(ctx); err != nil {
		return err
	}
	defer f.indexLock.Release(1)
	return f.withLock(ctx, true, func(file *os.File) error {
		if err := f.scan(file); err != nil {
			return err
		}
		if len(f.lines) == 0 {
			if err := prepareNewJournal(file); err != nil {
				return err
			}
		}
		if err := commit(file, f.end, f.info.Size(), f.encode(record)); err != nil {
			return err
		}
		f.info = nil // The next scan indexes this record like one from another process.
		return nil
	})
}

// Wait returns when the file has records after the numbered one, or has changed.
func (f *File) Wait(ctx context.Context, after uint64) error {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for polled := false; ; polled = true {
		if err := f.lockIndex(ctx); err != nil {
			return err
		}
		info, err := os.Stat(f.path)
		more, changed := f.count() > after, err != nil || !f.isCurrent(info)
		torn := f.info != nil && f.end < f.info.Size() // A fresh torn record always counts as a change, so wait for one poll.
		f.indexLock.Release(1)
		if more || changed && (polled || !torn) {
			return nil
		}
		select {
		case <-ticker.C:
		case <-f.closed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
