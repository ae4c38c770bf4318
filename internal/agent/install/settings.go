// Package install adds grantbook's hook to an agent's user settings, takes it out again, and
// finds what keeps it from running. Every other byte of the file stays as it was.
package install

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/safe/atomicfile"
)

// Outcome is what [Install] did.
type Outcome int

// The outcomes.
const (
	Unchanged Outcome = iota // the file already had this very hook
	Added
	Updated
)

// FormatError says why a settings file cannot be edited. The file has not been touched.
type FormatError struct{ Err error }

func (e *FormatError) Error() string { return e.Err.Error() + "; the file was not changed" }

func (e *FormatError) Unwrap() error { return e.Err }

// cause returns what is wrong with a file, without the word that it was not changed.
func cause(err error) error {
	if format, ok := errors.AsType[*FormatError](err); ok {
		return format.Err
	}
	return err
}

// WriteError says why a settings file cannot be written, as when a dotfiles manager owns it.
type WriteError struct {
	Err error
	// ByHand is what the user can add to the file's source. It is empty after [Uninstall].
	ByHand string
}

func (e *WriteError) Error() string { return e.Err.Error() }

func (e *WriteError) Unwrap() error { return e.Err }

// Installed returns the hook that an earlier [Install] put in a file, with any edits that the user
// has made to its line. Without one, it returns a hook that has only its Kind.
func Installed(path string, kind agent.Kind) Hook {
	if doc, err := readHookFile(path, kind); err == nil { // Install reports the error.
		for _, line := range doc.lines(kind) {
			if hook, ok := parseLine(line, kind, os.Getenv); ok && isOurs(line, kind) {
				return hook
			}
		}
	}
	return Hook{Kind: kind}
}

// Install puts a hook in the settings file at path, in place of any that an earlier
// Install put there. It creates the file if there is none.
func Install(path string, hook Hook) (Outcome, error) {
	if err := hook.check(); err != nil {
		return Unchanged, err
	}
	doc, err := readHookFile(path, hook.Kind)
	if err != nil {
		return Unchanged, err
	}
	before, outcome := doc.bytes(), Added
	if slices.ContainsFunc(doc.lines(hook.Kind), func(line string) bool { return isOurs(line, hook.Kind) }) {
		outcome = Updated
	}
	if err := doc.setHook(hook); err != nil || bytes.Equal(before, doc.bytes()) {
		return Unchanged, err
	}
	if err := save(path, doc.bytes()); err != nil {
		return Unchanged, &WriteError{Err: err, ByHand: byHand(hook)}
	}
	return outcome, nil
}

// byHand returns a file that has nothing but the hook. It repeats none of the user's settings, which may hold keys.
func byHand(hook Hook) string {
	doc, _ := parseHookFile("", nil, hook.Kind) // An empty file can be parsed, and can take a hook.
	_ = doc.setHook(hook)
	return string(doc.bytes())
}

func save(path string, data []byte) error {
	// Replacing would succeed in a folder that can be written, against the user's wish.
	if info, err := os.Stat(path); err == nil && info.Mode()&0o200 == 0 {
		return fmt.Errorf("cannot write %s: it is read-only", path)
	}
	return atomicfile.Replace(path, data)
}

// Uninstall removes what [Install] added, and reports whether the file had any of it.
func Uninstall(path string, kind agent.Kind) (removed bool, err error) {
	doc, err := readHookFile(path, kind)
	if err != nil {
		return false, err
	}
	before := doc.bytes()
	if err := doc.removeHook(kind); err != nil {
		return false, err
	}
	after := doc.bytes()
	if bytes.Equal(before, after) {
		return false, nil
	}
	if rest := string(bytes.TrimSpace(after)); kind.Program().Install.IsOwnFile && (rest == "" || rest == "{}") {
		err = os.Remove(path)
	} else {
		err = save(path, after)
	}
	if err != nil {
		return false, &WriteError{Err: err}
	}
	return true, nil
}
