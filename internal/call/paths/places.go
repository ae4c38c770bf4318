package paths

import (
	"os"
	"path/filepath"
	"slices"
)

// TempDirs returns the temporary folders by each of their names: /tmp, and the value of
// TMPDIR if that is an absolute path.
func TempDirs(tmpdir string, followLinks bool) []Path {
	var dirs []Path
	for _, text := range []string{"/tmp", tmpdir} {
		dir := new(Frame).Read([]byte(filepath.ToSlash(text)))
		dirs = append(dirs, dir)
		if followLinks {
			dirs = append(dirs, new(Resolver).Resolve(dir))
		}
	}
	return slices.DeleteFunc(slices.Compact(dirs), func(p Path) bool { return p.Kind == Unreadable || p.Depth() == 0 })
}

// RepositoryOf returns the top of the git checkout that holds p on this machine, if any.
func RepositoryOf(p Path) (top Path, found bool) {
	if !p.isNative() || len(p.Clean) > maxPathBytes {
		return Path{}, false
	}
	for top = p.Plain(); top.Depth() > 0; top = top.Parent() {
		if _, err := os.Lstat(top.Child(".git").native()); err == nil {
			return top, true
		}
	}
	return Path{}, false
}

// IsFolder reports whether p is a folder on this machine, or a link to one.
func IsFolder(p Path) bool {
	if !p.isNative() {
		return false
	}
	info, err := os.Stat(p.native())
	return err == nil && info.IsDir()
}

// Exists reports whether p is a file or a folder on this machine.
func Exists(p Path) bool {
	_, err := os.Stat(p.native())
	return p.isNative() && err == nil
}
