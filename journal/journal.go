package journal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sync/semaphore"

	"github.com/grantbook/grantbook"
)

// Options configures [Open].
type Options struct {
	// MustExist makes a missing file an error that wraps [fs.ErrNotExist]. The
	// default is to create it, and the folders above it.
	MustExist bool
}

// File is a [grantbook.Journal] in a file. It opens the file anew for each
// operation, so it notices when the file is removed or replaced.
type File struct {
	path      string
	closed    chan struct{}
	closeOnce sync.Once

	// index is the result of the latest scan.
	index atomic.Pointer[index]
	// changes signals that the file may have changed.
	changes      signal
	watcher      watcher
	pollInterval time.Duration

	// The order of locking is appending, then the file lock, then scanning.
	appending *semaphore.Weighted
	scanning  *semaphore.Weighted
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
	f := &File{
		path:         path,
		closed:       make(chan struct{}),
		watcher:      watcher{create: fsnotify.NewWatcher},
		pollInterval: defaultPollInterval,
		appending:    semaphore.NewWeighted(1),
		scanning:     semaphore.NewWeighted(1),
	}
	f.index.Store(&index{})
	if _, err := f.currentIndex(context.Background()); err != nil {
		return nil, f.wrapError(err)
	}
	return f, nil
}

// Path returns the file's absolute path. No policy of a book on it lets a call touch that path.
func (f *File) Path() string { return f.path }

// Close makes later calls fail, ends any Wait, and stops watching the file. Close
// the books on it first.
func (f *File) Close() error {
	f.closeOnce.Do(func() {
		close(f.closed)
		f.watcher.close()
	})
	return nil
}

// checkUsable returns an error if the journal is closed or the context has ended.
func (f *File) checkUsable(ctx context.Context) error {
	select {
	case <-f.closed:
		return fs.ErrClosed
	default:
		return ctx.Err()
	}
}

// wrapError adds the path of the file to an error that does not already name it.
// It leaves nil and the errors of a context as they are.
func (f *File) wrapError(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == f.path {
		return fmt.Errorf("journal: %w", err)
	}
	return fmt.Errorf("journal %s: %w", f.path, err)
}

// Read returns the records after the numbered one, or about the first MiB of them.
func (f *File) Read(ctx context.Context, after uint64) ([][]byte, error) {
	records, err := f.read(ctx, after)
	return records, f.wrapError(err)
}

func (f *File) read(ctx context.Context, after uint64) ([][]byte, error) {
	if err := f.checkUsable(ctx); err != nil {
		return nil, err
	}
	idx, err := f.currentIndex(ctx)
	switch {
	case err != nil:
		return nil, err
	case after > idx.end.count:
		return nil, fmt.Errorf("it has %d records, but %d were read before; it was replaced", idx.end.count, after)
	case after == idx.end.count:
		return nil, nil
	}
	file, err := os.Open(f.path)
	if err != nil {
		return nil, err
	}
	defer closeQuietly(file)
	start, stop := idx.page(after)
	records, err := readRecords(ctx, file, start, stop, after)
	if err != nil {
		if ctx.Err() == nil {
			f.index.CompareAndSwap(idx, idx.afterFailure(idx.info))
		}
		return nil, err
	}
	return records, nil
}

// currentIndex returns an index with every record that was acknowledged before
// the call.
//
// Once the file is open, this waits for no writer. An unchanged file has nothing
// new, whoever holds the lock, and a changed one can be scanned without it; see commit.
func (f *File) currentIndex(ctx context.Context) (*index, error) {
	idx := f.index.Load()
	info, err := statRegular(f.path)
	if err != nil {
		f.index.CompareAndSwap(idx, idx.afterFailure(nil))
		return nil, err
	}
	if idx.isCurrent(info) {
		return idx, nil
	}
	file, err := tryLock(f.path, os.O_RDONLY)
	if file == nil && err == nil {
		if next, ok := f.indexWithoutLock(ctx); ok {
			return next, nil
		}
		file, err = f.lock(ctx, os.O_RDONLY)
	}
	if err != nil {
		return nil, err
	}
	defer file.release()
	return f.updateIndex(ctx, file.File, wholeFile)
}

// indexWithoutLock is updateIndex while a writer holds the lock. If it reports false,
// only a scan under the lock can tell what the file holds.
func (f *File) indexWithoutLock(ctx context.Context) (*index, bool) {
	// The first scan must be whole, because a crash can take the newline from an
	// acknowledged record.
	if f.index.Load().scannedAt.IsZero() {
		return nil, false
	}
	file, err := os.Open(f.path)
	if err != nil {
		return nil, false
	}
	defer closeQuietly(file)
	// This can also fail because the writer replaces a torn record during the scan.
	idx, err := f.updateIndex(ctx, file, finishedLines)
	return idx, err == nil
}

// updateIndex brings f.index up to date with the file, and returns it.
func (f *File) updateIndex(ctx context.Context, file *os.File, extent extent) (*index, error) {
	if err := f.scanning.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer f.scanning.Release(1)
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	idx := f.index.Load()
	if idx.isCurrent(info) {
		return idx, nil
	}
	next, err := idx.update(ctx, file, info, extent)
	if err == nil {
		f.index.Store(next)
		return next, nil
	}
	if ctx.Err() == nil {
		f.index.Store(idx.afterFailure(info))
	}
	if errors.Is(err, errBadHeader) {
		return nil, explainBadHeader(f.path, file)
	}
	return nil, err
}
