package programs

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

const (
	// requiredVariable lists programs without which the test fails, where it would skip them.
	requiredVariable = "GRANTBOOK_PROGRAMS"
	// isolatedVariable is set only inside the sandbox.
	isolatedVariable = "GRANTBOOK_ISOLATED"
	// scratch is in memory, and is all that can be written in the sandbox.
	scratch = "/tmp"
)

func TestMain(m *testing.M) {
	if os.Getenv(isolatedVariable) != "" || !isInstalled("bwrap") || !isInstalled("strace") {
		os.Exit(m.Run())
	}
	if err := runIsolated(); err != nil {
		fmt.Fprintln(os.Stderr, "the tests of the real programs failed, or could not be isolated:", err)
		os.Exit(1)
	}
}

// runIsolated runs this test binary again in the sandbox. It sees the system's folders and
// Go's, and so no home and no socket. Whatever it leaves running ends with its PID namespace.
func runIsolated() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	path := "/usr/sbin:/usr/bin:/sbin:/bin"
	args := []string{"--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent", "--new-session"}
	for _, dir := range []string{"/bin", "/etc", "/lib", "/lib64", "/sbin", "/usr"} {
		args = append(args, "--ro-bind-try", dir, dir)
	}
	if gofmt, err := exec.LookPath("gofmt"); err == nil {
		args = append(args, "--ro-bind", gofmt, "/tools/gofmt")
		path += ":/tools"
	}
	args = append(args, "--ro-bind", self, "/tools/test", "--dev", "/dev", "--proc", "/proc", "--tmpfs", scratch, "--remount-ro", "/")
	args = append(args, "--chdir", scratch, "/tools/test")
	for _, arg := range os.Args[1:] {
		// The go command's log is in a folder that the sandbox lacks.
		if !strings.HasPrefix(arg, "-test.testlogfile=") {
			args = append(args, arg)
		}
	}
	tests := exec.Command("bwrap", args...)
	tests.Env = []string{"PATH=" + path, isolatedVariable + "=1", requiredVariable + "=" + os.Getenv(requiredVariable)}
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	return tests.Run()
}

// requireIsolation skips a test outside the sandbox, or ends it if it is required.
func requireIsolation(t *testing.T) {
	switch {
	case os.Getenv(isolatedVariable) != "":
	case os.Getenv(requiredVariable) != "":
		t.Fatal("strace or bubblewrap is not installed")
	default:
		t.Skip("strace or bubblewrap is not installed")
	}
}

func isInstalled(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
