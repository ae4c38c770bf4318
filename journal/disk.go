package journal

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"github.com/grantbook/grantbook"
)

// closeQuietly closes something that was only read or is already synced, so an
// error from Close cannot mean that data was lost.
func closeQuietly(c io.Closer) { _ = c.Close() }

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

// syncParents syncs every folder above the file, and above any symbolic link to
// it, so that the path still leads to the file after a crash. It cannot stop at
// the folders that this process created, because another process may have created
// the rest a moment ago.
func syncParents(path string, sync func(folder string) error) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	var synced []string
	for _, name := range []string{target, path} {
		// The root is its own parent, so the loop ends there at the latest.
		for folder := filepath.Dir(name); !slices.Contains(synced, folder); folder = filepath.Dir(folder) {
			err := sync(folder)
			// A folder further up may be unreadable, or on a file system that is
			// read-only or cannot sync. Open did not create such a folder.
			notOurs := errors.Is(err, fs.ErrPermission) || errors.Is(err, errors.ErrUnsupported) ||
				errors.Is(err, syscall.EINVAL) || errors.Is(err, syscall.EROFS)
			if err != nil && (folder == filepath.Dir(target) || !notOurs) {
				return err
			}
			synced = append(synced, folder)
		}
	}
	return nil
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // Windows cannot sync a folder.
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	defer closeQuietly(folder)
	return folder.Sync()
}

// writableFile is the part of an os.File that commit uses. Tests make it fail.
type writableFile interface {
	io.WriterAt
	Truncate(size int64) error
	Sync() error
}

// commit writes text at end, in place of any torn record between end and size.
// If the write or the sync fails, it removes the text again.
//
// The newline that ends the text is written only after the sync. So a line that has
// its newline is never taken back, and can be read without the lock. The newline
// needs no sync of its own, because the line counts without it once the lock is free.
func commit(file writableFile, end, size int64, text []byte) error {
	if size > end {
		if err := file.Truncate(end); err != nil {
			return err
		}
	}
	line, newline := text[:len(text)-1], text[len(text)-1:]
	n, err := file.WriteAt(line, end)
	if err == nil {
		err = file.Sync()
	}
	if err == nil {
		_, err = file.WriteAt(newline, end+int64(n))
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
	if undoErr != nil && n == len(line) {
		return fmt.Errorf("%w: %w", grantbook.ErrUnknownOutcome, err)
	}
	return fmt.Errorf("nothing was saved: %w", err)
}
