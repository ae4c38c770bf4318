//go:build unix

package launch

import (
	"os/exec"
	"syscall"
)

func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// A pipe or a lock that the agent has leaked to its hook must not stay open in the server.
	const usualLimit = 1024
	for fd := syscall.Stderr + 1; fd < usualLimit; fd++ {
		syscall.CloseOnExec(fd)
	}
}
