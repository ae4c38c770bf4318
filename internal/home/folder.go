// Package home is the one folder that holds everything for real agents: it finds the
// folder, names the files in it, creates it, and is the one way to open it.
package home

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Folder is the absolute path of the folder.
type Folder string

// Default is the folder that is used when none is named.
const Default = "~/.grantbook"

// Find returns the folder that a user named, or the default for "". It need not exist.
func Find(name string) (Folder, error) {
	path, err := Abs(cmp.Or(name, Default))
	return Folder(path), err
}

// Abs is filepath.Abs that also knows "~", which a shell leaves alone in --dir=~/agents.
func Abs(name string) (string, error) {
	if name == "~" || strings.HasPrefix(name, "~/") {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("cannot find %s: %w; give a whole path with --dir", name, err)
		}
		name = filepath.Join(home, name[1:])
	}
	return filepath.Abs(name)
}

// Command returns what the human types to run a subcommand, such as "open", on the folder.
func (f Folder) Command(name string) string {
	if usual, err := Find(""); err == nil && f == usual {
		return "grantbook " + name
	}
	word, _ := syntax.Quote(string(f), syntax.LangBash) // It fails only on a NUL, which no path has.
	return "grantbook " + name + " --dir " + word
}

// Book returns the path of the book's journal.
func (f Folder) Book() string { return filepath.Join(string(f), "book.jsonl") }

// Policy returns the path of the policy file.
func (f Folder) Policy() string { return filepath.Join(string(f), "policy.jsonc") }

// Log returns the path at which an older folder has its decisions, until the history imports them.
func (f Folder) Log() string { return filepath.Join(string(f), "decisions.jsonl") }

// Create makes the folder if it is missing, and leaves it open to its owner alone.
func (f Folder) Create() error {
	const ownerOnly = 0o700
	if err := os.MkdirAll(string(f), ownerOnly); err != nil {
		return err
	}
	if err := f.Check(); err != nil {
		return err
	}
	info, err := os.Stat(string(f))
	if err != nil || info.Mode().Perm() == ownerOnly || runtime.GOOS == "windows" {
		return err
	}
	return os.Chmod(string(f), ownerOnly)
}

// Check returns an error for a folder that Create would refuse, and changes nothing.
func (f Folder) Check() error {
	info, err := os.Stat(string(f))
	if err == nil && f.isShared(info) {
		return fmt.Errorf("%s holds other things than grantbook's; name a folder of its own with --dir", f)
	}
	return nil
}

// isShared reports whether the folder is one like /tmp or home. Closing that to other
// users, and to every agent, would do harm.
func (f Folder) isShared(info fs.FileInfo) bool {
	if info.Mode()&fs.ModeSticky != 0 || filepath.Dir(string(f)) == string(f) {
		return true
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return false
	}
	rest, err := filepath.Rel(string(f), home)
	return err == nil && filepath.IsLocal(rest)
}

// Exists reports whether anything is at a path, even a symbolic link that leads nowhere.
// If that cannot be told it reports true, so that opening the path shows the error.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
