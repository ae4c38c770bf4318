package agent

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/paths"
)

// A locator rewrites the paths in a call, so that a policy finds the files that the
// agent will open.
type locator struct {
	dir     string // where the agent measures relative paths from
	root    string // where the policy does
	respell func(path string) string
}

func (l locator) workingDir() string {
	dir, _ := join(l.dir, "")
	return l.respell(dir)
}

// path returns a path as the policy should read it.
func (l locator) path(text string) string {
	// A policy reads these two forms by itself.
	if text == "" || strings.HasPrefix(text, "~") || paths.IsFileURI(text) {
		return text
	}
	if isPlainRelative(text) && l.workingDir() == l.root {
		return text
	}
	path, isCertain := join(l.dir, text)
	if !isCertain {
		return path
	}
	return l.respell(path)
}

// pattern is path for a glob, in which ".." cannot be resolved.
func (l locator) pattern(text string) string {
	if paths.IsAnchored(text) || l.workingDir() == l.root {
		return text
	}
	return filepath.ToSlash(l.workingDir()) + "/" + text
}

func isPlainRelative(path string) bool {
	return !paths.IsAnchored(path) && !slices.Contains(segments(path), "..")
}

func segments(path string) []string { return strings.Split(filepath.ToSlash(path), "/") }

// join returns the clean, absolute form of a path that starts from dir.
//
// After a symbolic link, ".." leads one way for a program that cleans the path and
// another for one that does not. Such a path is not certain, and keeps its "..", which
// makes it unreadable to a policy.
func join(dir, path string) (joined string, isCertain bool) {
	switch {
	case filepath.IsAbs(path):
	case paths.IsAnchored(path):
		return path, false
	default:
		path = dir + string(filepath.Separator) + path
	}
	if !slices.Contains(segments(path), "..") {
		return filepath.Clean(path), true
	}
	// No system opens a longer path, and walking one would be slow.
	const maxPathBytes = 4096
	if len(path) > maxPathBytes {
		return path, false
	}
	volume := filepath.VolumeName(path)
	joined = volume + string(filepath.Separator)
	for _, segment := range segments(path[len(volume):]) {
		if segment == ".." && isLink(joined) {
			return path, false
		}
		joined = filepath.Join(joined, segment)
	}
	return joined, true
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 // A Windows junction is irregular.
}
