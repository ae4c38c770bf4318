package daemon

import "os/exec"

// endWithChildren does nothing on Windows, where only the command itself is ended.
func endWithChildren(*exec.Cmd) {}
