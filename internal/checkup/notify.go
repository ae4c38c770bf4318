package checkup

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/grantbook/grantbook/internal/daemon/launch"
	"github.com/grantbook/grantbook/internal/home"
)

// FindNotifier returns the path of the program that "notify" names. It does not go by this
// process's PATH, so that every server and "grantbook status" find the same.
func FindNotifier(name string) (string, error) {
	candidates := []string{name}
	if strings.HasPrefix(name, "~/") {
		candidates[0], _ = home.Abs(name) // Without a home, it is not found.
	} else if !filepath.IsAbs(name) {
		candidates = nil
		for dir := range strings.SplitSeq(launch.Path, ":") {
			candidates = append(candidates, filepath.Join(dir, name))
		}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("there is no program %q that can be run; write its whole path, since the server does not have your PATH", name)
}
