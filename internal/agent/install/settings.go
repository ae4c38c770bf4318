// Package install adds grantbook's hook to the user settings of Claude Code, Codex and
// Gemini CLI, and takes it out again. Every other byte of the file stays as it was.
package install

import (
	"bytes"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/safe/atomicfile"
)

// Outcome is what [Install] did.
type Outcome struct {
	// Changed is false if the file already had this very hook.
	Changed bool
	// Warnings are sentences about what in the file changes how the hook works, or keeps it from working.
	Warnings []string
}

// FormatError says why a settings file cannot be edited. The file has not been touched.
type FormatError struct{ Err error }

func (e *FormatError) Error() string { return e.Err.Error() + "; the file was not changed" }

func (e *FormatError) Unwrap() error { return e.Err }

// Install puts a hook in the settings file at path, in place of any that an earlier
// Install put there, but with any --wait that the user added to that.
// It creates the file if there is none.
func Install(path string, hook Hook) (Outcome, error) {
	if err := hook.check(); err != nil {
		return Outcome{}, err
	}
	doc, err := readDocument(path)
	if err != nil {
		return Outcome{}, err
	}
	before := doc.bytes()
	if hook.Name == "" { // Nobody edits a supervisor's line.
		hook.wait = doc.editedWait(hook.Kind)
	}
	if err := doc.setHook(hook); err != nil {
		return Outcome{}, err
	}
	after := doc.bytes()
	outcome := Outcome{Changed: !bytes.Equal(before, after), Warnings: doc.warnings(hook.Kind)}
	if hook.wait != "" {
		outcome.Warnings = append(outcome.Warnings, "the hook's line also has the --wait "+hook.wait+" that you added")
	}
	if !outcome.Changed {
		return outcome, nil
	}
	return outcome, atomicfile.Replace(path, after)
}

// Uninstall removes what [Install] added, and reports whether the file had any of it.
func Uninstall(path string, kind agent.Kind) (removed bool, err error) {
	doc, err := readDocument(path)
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
	return true, atomicfile.Replace(path, after)
}
