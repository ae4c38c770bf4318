// Package isolate runs a test binary again inside bubblewrap, with no network, no home and
// no socket. Whatever the tests leave running ends with its PID namespace.
package isolate

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// insideVariable is set only inside the sandbox.
const insideVariable = "GRANTBOOK_ISOLATED"

// Sandbox says what the tests need, and what they see of this machine.
type Sandbox struct {
	// Needs are the programs without which the tests skip.
	Needs []string
	// RequiredBy names a variable that makes them fail instead. It is passed on to them.
	RequiredBy string
	// Mounts are bubblewrap's options for what can be read.
	Mounts []string
	// Scratch is where the tests start. It is in memory, and is all that can be written.
	Scratch string
	Env     []string
}

// Main is the body of a TestMain.
func (s Sandbox) Main(m *testing.M) {
	if os.Getenv(insideVariable) != "" || s.findMissing() != nil {
		os.Exit(m.Run())
	}
	if err := s.run(); err != nil {
		fmt.Fprintln(os.Stderr, "the tests failed, or could not be isolated:", err)
		os.Exit(1)
	}
}

// Require skips a test outside the sandbox, or ends it if it is required.
func (s Sandbox) Require(t *testing.T) {
	switch {
	case os.Getenv(insideVariable) != "":
	case os.Getenv(s.RequiredBy) != "":
		t.Fatal(s.findMissing())
	default:
		t.Skip(s.findMissing())
	}
}

func (s Sandbox) findMissing() error {
	for _, program := range append([]string{"bwrap"}, s.Needs...) {
		if _, err := exec.LookPath(program); err != nil {
			return err
		}
	}
	return nil
}

func (s Sandbox) run() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// The go command's log is in a folder that the sandbox lacks.
	isLogFlag := func(arg string) bool { return strings.HasPrefix(arg, "-test.testlogfile=") }
	tests := exec.Command("bwrap", slices.Concat(
		[]string{"--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent", "--new-session"},
		s.Mounts,
		[]string{"--ro-bind", self, "/test", "--dev", "/dev", "--proc", "/proc", "--tmpfs", s.Scratch, "--remount-ro", "/"},
		[]string{"--chdir", s.Scratch, "/test"},
		slices.DeleteFunc(slices.Clone(os.Args[1:]), isLogFlag),
	)...)
	tests.Env = slices.Concat(s.Env, []string{insideVariable + "=1", s.RequiredBy + "=" + os.Getenv(s.RequiredBy)})
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	return tests.Run()
}
