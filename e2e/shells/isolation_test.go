package shells

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

const (
	// requiredVariable makes the tests fail where they would skip.
	requiredVariable = "GRANTBOOK_SHELLS"
	// isolatedVariable is set only inside the sandbox.
	isolatedVariable = "GRANTBOOK_ISOLATED"
	// tools is the only folder on PATH in the sandbox.
	tools = "/tools"
)

var (
	stubs = strings.Fields("one two fail cat rm cp touch")
	// realPrograms start other programs, or print what the reader claims to know.
	realPrograms = strings.Fields("bash zsh dash env find xargs sort head tail seq wc grep tr")
)

func TestMain(m *testing.M) {
	if os.Getenv(isolatedVariable) != "" || missingProgram() != nil {
		os.Exit(m.Run())
	}
	if err := runIsolated(); err != nil {
		fmt.Fprintln(os.Stderr, "the tests of the real shells failed, or could not be isolated:", err)
		os.Exit(1)
	}
}

func missingProgram() error {
	for _, program := range append([]string{"bwrap"}, realPrograms...) {
		if _, err := exec.LookPath(program); err != nil {
			return err
		}
	}
	return nil
}

// runIsolated runs this test binary again in the sandbox. Of this machine it sees only the
// libraries and realPrograms. Whatever it leaves running ends with its PID namespace.
func runIsolated() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	args := []string{"--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent", "--new-session"}
	for _, dir := range []string{"/lib", "/lib64", "/usr/lib"} {
		args = append(args, "--ro-bind-try", dir, dir)
	}
	for _, program := range realPrograms {
		path, err := exec.LookPath(program)
		if err != nil {
			return err
		}
		args = append(args, "--ro-bind", path, tools+"/"+program)
	}
	for _, stub := range stubs {
		args = append(args, "--ro-bind", "testdata/stub", tools+"/"+stub)
	}
	args = append(args, "--symlink", "dash", tools+"/sh", "--ro-bind", self, "/test", "--dev", "/dev", "--proc", "/proc")
	args = append(args, "--tmpfs", scratch, "--remount-ro", "/", "--chdir", "/", "/test")
	for _, arg := range os.Args[1:] {
		// The go command's log is in a folder that the sandbox lacks.
		if !strings.HasPrefix(arg, "-test.testlogfile=") {
			args = append(args, arg)
		}
	}
	tests := exec.Command("bwrap", args...)
	tests.Env = []string{isolatedVariable + "=1"}
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	return tests.Run()
}

// requireIsolation skips a test outside the sandbox, or ends it if it is required.
func requireIsolation(t *testing.T) {
	switch {
	case os.Getenv(isolatedVariable) != "":
	case os.Getenv(requiredVariable) != "":
		t.Fatal(missingProgram())
	default:
		t.Skip(missingProgram())
	}
}
