package agents

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

const (
	agentsVariable = "GRANTBOOK_AGENTS"
	// programVariable is the path of the built grantbook. It is set only inside the namespaces.
	programVariable = "GRANTBOOK_ISOLATED_PROGRAM"
	systemPath      = "/usr/sbin:/usr/bin:/sbin:/bin"
)

func TestMain(m *testing.M) {
	if os.Getenv(agentsVariable) == "" || os.Getenv(programVariable) != "" {
		os.Exit(m.Run())
	}
	if err := runIsolated(); err != nil {
		fmt.Fprintln(os.Stderr, "the tests of the real agents failed, or could not be isolated:", err)
		os.Exit(1)
	}
}

// runIsolated builds grantbook, and runs this test binary again with only loopback and
// none of the environment. Whatever that leaves running ends with its PID namespace.
func runIsolated() (err error) {
	dir, err := os.MkdirTemp("", "grantbook")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	program := filepath.Join(dir, "grantbook")
	output, err := exec.Command("go", "-C", "../..", "build", "-o", program, "./cmd/grantbook").CombinedOutput()
	if err != nil {
		return fmt.Errorf("go build: %w: %s", err, output)
	}

	args := []string{"--net", "--pid", "--fork", "--kill-child", "--mount-proc"}
	if os.Geteuid() != 0 {
		// The user keeps their own ID, by which the agents name and check their folders in /tmp.
		args = append(args, "--map-current-user", "--keep-caps")
	}
	// The shell stays as process 1, where it collects orphans. Only ip needs the capabilities.
	args = append(args, "sh", "-c", `ip link set lo up && setpriv --inh-caps=-all --ambient-caps=-all "$@"; exit $?`, "sh")
	tests := exec.Command("unshare", append(args, os.Args...)...)
	tests.Env = []string{"PATH=" + systemPath, agentsVariable + "=" + os.Getenv(agentsVariable), programVariable + "=" + program}
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	return tests.Run()
}

// requireIsolation skips a test if the agents are not installed, and ends it if they could reach a network.
func requireIsolation(t *testing.T) {
	t.Helper()
	if os.Getenv(agentsVariable) == "" {
		t.Skip("this needs the real Claude Code, Codex and Gemini CLI; run .ci/agents, or name their folders in " + agentsVariable)
	}
	Check(t, checkOnlyLoopback(Must(net.Interfaces())))
}

func checkOnlyLoopback(interfaces []net.Interface) error {
	for _, each := range interfaces {
		if each.Flags&net.FlagUp != 0 && each.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("refusing to run an agent, since it could reach a network through %s", each.Name)
		}
	}
	return nil
}

func TestANetworkIsRefused(t *testing.T) {
	loopback := net.Interface{Name: "lo", Flags: net.FlagUp | net.FlagLoopback}
	Check(t, checkOnlyLoopback([]net.Interface{loopback, {Name: "tunl0"}}))
	WantFailure(t, checkOnlyLoopback([]net.Interface{loopback, {Name: "eth0", Flags: net.FlagUp}}), "refusing", "eth0")
}
