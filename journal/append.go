package journal

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"

	"github.com/grantbook/grantbook"
)

// Append adds a record, and returns once it is synced.
func (f *File) Append(ctx context.Context, record []byte) error {
	if err := f.appending.Acquire(ctx, 1); err != nil {
		return err
	}
	defer f.appending.Release(1)
	if err := f.checkUsable(ctx); err != nil {
		return f.wrapError(err)
	}
	file, err := f.lock(ctx, os.O_RDWR)
	if err != nil {
		return f.wrapError(err)
	}
	err = f.appendLocked(ctx, file, record)
	file.release()
	f.changes.broadcast()
	return f.wrapError(err)
}

func (f *File) appendLocked(ctx context.Context, file *lockedFile, record []byte) error {
	idx, err := f.updateIndex(ctx, file.File, wholeFile)
	if err != nil {
		return err
	}
	text := idx.encode(record)
	if len(text) > maxLineSize {
		return fmt.Errorf("a change of %d bytes is larger than the limit of %d; add fewer grants at a time", len(text), maxLineSize)
	}
	end, size := idx.end.offset, idx.info.Size()
	if end == 0 {
		err := f.initialize(file, size)
		if errors.Is(err, grantbook.ErrUnknownOutcome) {
			// Only the header is in doubt. The record was not written.
			return errors.New("nothing was saved: the header could not be synced")
		}
		if err != nil {
			return err
		}
		end = int64(len(header + "\n"))
		size = end
	}
	if err := commit(file, end, size, text); err != nil {
		return err
	}
	// The record is synced, so it is too late for the caller to cancel it.
	sum := crc32.Update(idx.end.sum, crc32.IEEETable, record)
	if err := f.confirmAppend(context.WithoutCancel(ctx), file, idx.end.count+1, sum); err != nil {
		return fmt.Errorf("%w: %w", grantbook.ErrUnknownOutcome, err)
	}
	return nil
}

// initialize turns a file that has no header yet into a durable, private journal.
func (f *File) initialize(file *lockedFile, size int64) error {
	if err := file.Chmod(0o600); err != nil {
		return err
	}
	if err := syncParents(f.path, syncFolder); err != nil {
		return err
	}
	return commit(file, 0, size, []byte(header+"\n"))
}

// confirmAppend checks that the file at the path now ends in the record that was
// just written. An editor or a restore takes no lock, so it may have replaced the
// file meanwhile, with a copy made either before or after the write.
func (f *File) confirmAppend(ctx context.Context, file *lockedFile, count uint64, sum uint32) error {
	errReplaced := errors.New("the file was replaced while the change was written")
	written, err := file.Stat()
	if err != nil {
		return err
	}
	// Compare the files first, so that a record in the old file is never indexed.
	atPath, err := os.Stat(f.path)
	if err != nil {
		return err
	}
	if !os.SameFile(written, atPath) {
		return errReplaced
	}
	idx, err := f.updateIndex(ctx, file.File, wholeFile)
	if err != nil {
		return err
	}
	if idx.end.count != count || idx.end.sum != sum {
		return errReplaced
	}
	return nil
}
