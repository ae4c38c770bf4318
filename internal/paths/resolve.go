package paths

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/text/unicode/norm"
)

const maxLinks = 64

// Resolve follows the symbolic links in p on this machine, and reports whether
// they lead elsewhere. The end of the path need not exist, nor a link's target.
// Links that cannot be followed give an unreadable path.
func Resolve(p Path) (Path, bool) {
	native := POSIX
	if runtime.GOOS == "windows" {
		native = Windows
	}
	if p.Kind != native {
		return p, false
	}
	target, err := follow(filepath.FromSlash(p.String()))
	if err != nil {
		return Bad(p.String(), BadLink), true
	}
	resolved := new(Frame).Read([]byte(filepath.ToSlash(target)))
	resolved.Moved = p.Moved
	return resolved, resolved.Clean != p.Clean
}

func follow(path string) (string, error) {
	const separator = string(filepath.Separator)
	done, todo := splitTop(path)
	for links := 0; todo != ""; {
		var name string
		name, todo, _ = strings.Cut(todo, separator)
		next, info, err := lookUp(done, name)
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG):
			return filepath.Join(next, todo), nil
		case err != nil:
			return "", err
		case info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0: // a Windows junction is irregular
			done = next
			continue
		}
		if links++; links > maxLinks {
			return "", syscall.ELOOP
		}
		target, err := os.Readlink(next)
		if err != nil {
			return "", err
		}
		if filepath.IsAbs(target) {
			done, target = splitTop(target)
		}
		todo = target + separator + todo
	}
	return done, nil
}

func splitTop(path string) (top, rest string) {
	n := len(filepath.VolumeName(path))
	return path[:n] + string(filepath.Separator), path[n:]
}

// lookUp finds name in dir or, failing that, the same name in another Unicode
// form, which is what some servers then open.
func lookUp(dir, name string) (string, fs.FileInfo, error) {
	path := filepath.Join(dir, name)
	info, err := os.Lstat(path)
	// Only three ASCII characters have another form.
	if !errors.Is(err, fs.ErrNotExist) || isASCII(name) && !strings.ContainsAny(name, "K;`") {
		return path, info, err
	}
	entries, _ := os.ReadDir(dir) // a server could not list it either
	want := norm.NFC.String(name)
	for _, entry := range entries {
		if norm.NFC.String(entry.Name()) == want {
			info, err := entry.Info()
			return filepath.Join(dir, entry.Name()), info, err
		}
	}
	return path, nil, err
}

// RealDirs returns the real names of the absolute dirs that links lead to.
func RealDirs(dirs []Dir, f *Frame) (targets []Dir) {
	for _, d := range dirs {
		base := f.Base(d.Anchor)
		if p, differs := Resolve(Path{Clean: base.Clean + d.Clean, Kind: base.Kind}); differs && p.Kind != Unreadable {
			if target, err := ParseDir(p.String()); err == nil {
				targets = append(targets, target)
			}
		}
	}
	return targets
}
