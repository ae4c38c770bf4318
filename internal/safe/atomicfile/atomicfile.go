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
// A symbolic link stays a link, and the file keeps its mode, owner and group. What root
// creates in a user's folder becomes that user's.
func Replace(path string, data []byte) error {
	if err := replace(checkout.RealPath(path), data); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func replace(target string, data []byte) error {
	info, err := os.Stat(target)
	if err == nil {
		return writeAndRename(target, data, info.Mode().Perm(), ownerOf(info))
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	heir := heirAt(target)
	if err := makeFolders(filepath.Dir(target), heir); err != nil {
		return err
	}
	return writeAndRename(target, data, 0o600, heir) // Settings may come to hold keys.
}

// An owner is a user and a group. A nil one leaves a new file to whoever creates it.
type owner struct{ user, group int }

// IsAnotherUsers reports whether this process is root's, and a path is in a folder of another user.
func IsAnotherUsers(path string) bool { return heirAt(checkout.RealPath(path)) != nil }

// heirAt returns the user to whom root must give what it creates at a path.
func heirAt(path string) *owner {
	info, err := os.Stat(path)
	if parent := filepath.Dir(path); err != nil && parent != path {
		return heirAt(parent)
	}
	if err != nil || os.Geteuid() != 0 || ownerOf(info).user == 0 {
		return nil
	}
	return ownerOf(info)
}

func makeFolders(dir string, heir *owner) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(dir) == dir {
		return err
	}
	if err := makeFolders(filepath.Dir(dir), heir); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil || heir == nil {
		return err
	}
	return os.Lchown(dir, heir.user, heir.group)
}

func writeAndRename(target string, data []byte, mode fs.FileMode, to *owner) error {
	temp, err := os.CreateTemp(filepath.Dir(target), "."+filepath.Base(target)+".*")
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	err = errors.Join(err, give(temp, to), temp.Chmod(mode), temp.Sync(), temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), target)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temp.Name()))
	}
	return nil
}

// give changes a file's owner only if it must, since some file systems refuse even the same one.
func give(file *os.File, to *owner) error {
	info, err := file.Stat()
	if err != nil || to == nil || *ownerOf(info) == *to {
		return err
	}
	return file.Chown(to.user, to.group)
}
