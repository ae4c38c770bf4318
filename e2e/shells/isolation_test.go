package shells

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/grantbook/grantbook/e2e/internal/isolate"
)

// tools is the only folder on PATH in the sandbox.
const tools = "/tools"

var (
	stubs = strings.Fields("one two fail cat rm cp touch")
	// realPrograms start other programs, or print what the reader claims to know.
	realPrograms = strings.Fields("bash zsh dash env find xargs sort head tail seq wc grep tr")

	sandbox = isolate.Sandbox{Needs: realPrograms, RequiredBy: "GRANTBOOK_SHELLS", Mounts: mounts(), Scratch: scratch}
)

func TestMain(m *testing.M) { sandbox.Main(m) }

// mounts shows the tests only the libraries and realPrograms of this machine.
func mounts() (options []string) {
	for _, dir := range []string{"/lib", "/lib64", "/usr/lib"} {
		options = append(options, "--ro-bind-try", dir, dir)
	}
	for _, program := range realPrograms {
		path, _ := exec.LookPath(program) // If one is missing, the sandbox does not start.
		options = append(options, "--ro-bind", path, tools+"/"+program)
	}
	for _, stub := range stubs {
		options = append(options, "--ro-bind", "testdata/stub", tools+"/"+stub)
	}
	return append(options, "--symlink", "dash", tools+"/sh")
}
