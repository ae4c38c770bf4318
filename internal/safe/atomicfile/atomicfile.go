// Package atomicfile replaces a file that belongs to the user, such as their settings.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/grantbook/grantbook/internal/gate/checkout"
)

// Replace writes a file so that a reader sees all of the old text or all of the new.
// A symbolic link stays a link, and the file keeps its mode.
func Replace(path string, data []byte) error {
	target := checkout.RealPath(path)
	mode := fs.FileMode(0o600) // Settings may come to hold keys.
	info, err := os.Stat(target)
	switch {
	case err == nil:
		mode = info.Mode().Perm()
	case errors.Is(err, fs.ErrNotExist):
		err = os.MkdirAll(filepath.Dir(target), 0o700)
	}
	if err == nil {
		err = writeAndRename(target, data, mode)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func writeAndRename(target string, data []byte, mode fs.FileMode) error {
	temp, err := os.CreateTemp(filepath.Dir(target), "."+filepath.Base(target)+".*")
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	err = errors.Join(err, temp.Chmod(mode), temp.Sync(), temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), target)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temp.Name()))
	}
	return nil
}
