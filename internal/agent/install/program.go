package install

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// OwnPath returns the absolute path by which the user ran grantbook. That may be a link
// which an upgrade points at the new version, so it outlasts the file that it leads to.
func OwnPath() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot find the path of grantbook itself: %w", err)
	}
	typed, err := exec.LookPath(os.Args[0])
	if err == nil && isSameFile(typed, program) {
		return filepath.Abs(typed)
	}
	return program, nil
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
