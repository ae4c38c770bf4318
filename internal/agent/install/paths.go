package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/gate/checkout"
	"github.com/grantbook/grantbook/internal/jsonx/textfile"
)

// Path returns the file that holds an agent's hooks for this user.
func Path(kind agent.Kind) (string, error) { return pathIn(kind, os.Getenv) }

func pathIn(kind agent.Kind, getenv func(string) string) (string, error) {
	p := kind.Program().Install
	if dir := getenv(p.FolderVariable); dir != "" {
		return filepath.Abs(filepath.Join(dir, p.BelowVariable, p.File))
	}
	if getenv(homeVariable()) == "" {
		return "", fmt.Errorf("cannot find the settings of %s: $%s is not defined", kind.Program().Name, homeVariable())
	}
	return filepath.Abs(filepath.Join(getenv(homeVariable()), p.Folder, p.File))
}

func homeVariable() string {
	if runtime.GOOS == "windows" {
		return "USERPROFILE"
	}
	return "HOME"
}

// defaultDir returns the folder of a hook that has no --dir.
func defaultDir(getenv func(string) string) string {
	return filepath.Join(getenv(homeVariable()), ".grantbook")
}

func isSamePath(a, b string) bool { return checkout.RealPath(a) == checkout.RealPath(b) }

// executableAt returns the path if a program can be started from it, and otherwise "".
func executableAt(path string) string {
	found, _ := exec.LookPath(path) // On Windows it adds the file's extension.
	return found
}

// readFile reads a file of settings, which may be missing.
func readFile(path string) ([]byte, error) {
	text, err := textfile.ReadRegular(path, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}
