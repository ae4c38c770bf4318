package hooksocket

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Path returns the path of a folder's socket.
func Path(dir string) string { return filepath.Join(dir, "hook.sock") }

// lockPath returns the path of the file that a folder's server keeps locked.
func lockPath(dir string) string { return filepath.Join(dir, "serve.lock") }

// maxAddress is the longest path that fits in a socket's address on every system.
const maxAddress = 103

// shortAddress returns a name for a socket's path that fits in an address, and a
// function to call once it has been bound or dialled.
//
// A longer path is reached through a symbolic link to its folder, which lives only that
// long. The socket itself stays in the folder, whose mode keeps other users out.
func shortAddress(path string) (address string, release func(), err error) {
	if len(path) <= maxAddress {
		return path, func() {}, nil
	}
	links := "/tmp" // TMPDIR may itself be too long.
	if runtime.GOOS == "windows" {
		links = os.TempDir()
	}
	link := filepath.Join(links, "grantbook-"+rand.Text())
	if err := os.Symlink(filepath.Dir(path), link); err != nil {
		return "", nil, fmt.Errorf("%s is too long for a socket's address, and cannot be given a shorter name: %w", path, err)
	}
	release = func() { _ = os.Remove(link) } // A link that stays behind does no harm.
	return filepath.Join(link, filepath.Base(path)), release, nil
}
