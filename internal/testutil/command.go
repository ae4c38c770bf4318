package testutil

import (
	"fmt"
	"os/exec"
)

// BuildCommand builds the grantbook command in a folder. It leaves out the race detector, under
// which a process takes five times as long to start, and the debug information, which is slow to link.
func BuildCommand(dir string) error {
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", "-o", dir, "github.com/grantbook/grantbook/cmd/grantbook")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building the command: %w: %s", err, out)
	}
	return nil
}
