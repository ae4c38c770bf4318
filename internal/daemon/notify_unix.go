//go:build unix

package daemon

import (
	"os/exec"
	"syscall"
)

// endWithChildren makes the end of a command's context end all that it has started.
func endWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
