package programs

import (
	"os/exec"
	"testing"

	"github.com/grantbook/grantbook/e2e/internal/isolate"
)

const (
	// requiredVariable lists programs without which the test fails, where it would skip them.
	requiredVariable = "GRANTBOOK_PROGRAMS"
	// scratch is in memory, and is all that can be written in the sandbox.
	scratch = "/tmp"
)

var sandbox = isolate.Sandbox{
	Needs: []string{"strace"}, RequiredBy: requiredVariable, Mounts: mounts(), Scratch: scratch,
	Env: []string{"PATH=/usr/sbin:/usr/bin:/sbin:/bin:/tools"},
}

func TestMain(m *testing.M) { sandbox.Main(m) }

// mounts shows the tests the system's folders, and gofmt.
func mounts() (options []string) {
	for _, dir := range []string{"/bin", "/etc", "/lib", "/lib64", "/sbin", "/usr"} {
		options = append(options, "--ro-bind-try", dir, dir)
	}
	if gofmt, err := exec.LookPath("gofmt"); err == nil {
		options = append(options, "--ro-bind", gofmt, "/tools/gofmt")
	}
	return options
}

func isInstalled(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
