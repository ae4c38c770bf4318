package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/agent"
)

// CheckMachine returns an error unless an agent's sandbox can start here. It starts an empty one to see.
func CheckMachine(ctx context.Context, kind agent.Kind) error {
	var err error
	switch runtime.GOOS {
	case "linux":
		err = checkLinux(ctx, programs[kind].needs)
	case "darwin":
		err = try(ctx, "/usr/bin/sandbox-exec", "-p", "(version 1) (allow default)", "/usr/bin/true")
	default:
		err = errors.New("grantbook sets it up only on Linux and macOS; on Windows, use WSL 2")
	}
	if err != nil {
		return fmt.Errorf("the sandbox of %s cannot start on this machine: %w", kind.Program().Name, err)
	}
	return nil
}

func checkLinux(ctx context.Context, needs []string) error {
	for _, name := range append([]string{"bwrap"}, needs...) {
		if _, err := exec.LookPath(name); err != nil {
			return fmt.Errorf("%s is not on PATH; install the package %s", name, strings.Replace(name, "bwrap", "bubblewrap", 1))
		}
	}
	err := try(ctx, "bwrap", "--unshare-user", "--unshare-pid", "--unshare-net", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "/bin/sh", "-c", ":")
	if err != nil {
		return fmt.Errorf("%w; it needs user namespaces, which a container or AppArmor, as on Ubuntu 24.04, may forbid to bwrap", err)
	}
	return nil
}

func try(ctx context.Context, program string, args ...string) error {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	if output, err := exec.CommandContext(ctx, program, args...).CombinedOutput(); err != nil {
		return errors.New(cmp.Or(strings.TrimSpace(string(output)), program+": "+err.Error()))
	}
	return nil
}
