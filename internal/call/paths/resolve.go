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

// maxSymlinks is the most symbolic links that one path may lead through.
const maxSymlinks = 64

// Resolve follows the symbolic links in p on this machine, and reports whether
// they lead elsewhere. The end of the path need not exist, nor a link's target.
// Links that cannot be followed give an unreadable path.
func Resolve(p Path) (Path, bool) {
	if !p.isNative() {
		return p, false
	}
	target, err := followSymlinks(filepath.FromSlash(p.String()))
	if err != nil {
		return Bad(p.String(), BadLink), true
	}
	resolved := new(Frame).Read([]byte(filepath.ToSlash(target)))
	resolved.Moved = p.Moved
	return resolved, resolved.Clean != p.Clean
}

// isNative reports whether p is of the kind that this machine's paths are.
func (p Path) isNative() bool {
	if runtime.GOOS == "windows" {
		return p.Kind == Windows
	}
	return p.Kind == POSIX
}

// Real returns the frame with the real names of its root and home. That is f itself
// unless a symbolic link leads to one of them.
func (f *Frame) Real() *Frame {
	realName := func(p Path) Path {
		if target, differs := Resolve(p); differs && target.Kind != Unreadable {
			return target
		}
		return p
	}
	root, home := realName(f.Root), realName(f.Home)
	if root == f.Root && home == f.Home {
		return f
	}
	return &Frame{Root: root, Home: home}
}

// Rebase returns p with the folder to in place of the folder from. It returns p itself if
// from does not hold it.
func (p Path) Rebase(from, to Path) Path {
	if !p.In(from) {
		return p
	}
	rest := p.Clean
	for range strings.Count(from.Clean, "/") {
		_, rest = Next(rest)
	}
	p.Clean, p.Folded, p.Kind = to.Clean+rest, to.Folded+Fold(rest), to.Kind
	return p
}

// ReadOnDisk is Read, but it also resolves each ".." that is known not to follow a
// symbolic link. After a link, ".." leads one way for a program that cleans the path and
// another for one that does not, so it stays unreadable.
func (f *Frame) ReadOnDisk(raw []byte) Path {
	// No system opens a longer path, and walking one would be slow.
	const maxPathBytes = 4096
	asWritten := f.Read(raw)
	if asWritten.Kind != Unreadable || asWritten.Fault != DotDot || len(raw) > maxPathBytes {
		return asWritten
	}
	p, rest := f.splitBase(string(raw))
	for segment := range strings.SplitSeq(filepath.ToSlash(rest), "/") {
		switch {
		case segment != "..":
			p = (&Frame{Root: p}).Read([]byte("./" + segment))
		case f.isNoLink(p):
			p = p.Parent()
		default:
			return asWritten
		}
	}
	if p.Kind == Unreadable {
		return asWritten
	}
	return p
}

// isNoLink reports whether p is a folder on this machine, or is missing from a root that
// exists. Any other missing path may be a link on another machine.
func (f *Frame) isNoLink(p Path) bool {
	if !p.isNative() {
		return false
	}
	info, err := os.Lstat(filepath.FromSlash(p.String()))
	if errors.Is(err, fs.ErrNotExist) && p.In(f.Root) {
		info, err = os.Stat(filepath.FromSlash(f.Root.String()))
	}
	return err == nil && info.Mode().Type() == fs.ModeDir
}

// followSymlinks resolves an absolute path one segment at a time. Unlike
// filepath.EvalSymlinks, it accepts a path whose end does not exist yet, because
// a call may be about to create it.
func followSymlinks(path string) (string, error) {
	const separator = string(filepath.Separator)
	resolved, remaining := splitTop(path)
	followed := 0
	for remaining != "" {
		var name string
		name, remaining, _ = strings.Cut(remaining, separator)
		next, info, err := lookUp(resolved, name)
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG):
			return filepath.Join(next, remaining), nil
		case err != nil:
			return "", err
		case info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0: // a Windows junction is irregular
			resolved = next
			continue
		}
		followed++
		if followed > maxSymlinks {
			return "", syscall.ELOOP
		}
		target, err := os.Readlink(next)
		if err != nil {
			return "", err
		}
		if filepath.IsAbs(target) {
			resolved, target = splitTop(target)
		}
		remaining = target + separator + remaining
	}
	return resolved, nil
}

// splitTop splits an absolute path into "/" or its drive, and the rest.
func splitTop(path string) (top, rest string) {
	n := len(filepath.VolumeName(path))
	return path[:n] + string(filepath.Separator), path[n:]
}

// lookUp finds name in dir or, failing that, the same name in another Unicode
// form, because some file servers fall back to that.
func lookUp(dir, name string) (string, fs.FileInfo, error) {
	path := filepath.Join(dir, name)
	info, err := os.Lstat(path)
	if !errors.Is(err, fs.ErrNotExist) || !mayHaveOtherForms(name) {
		return path, info, err
	}
	entries, _ := os.ReadDir(dir) // If this fails, a server could not list it either.
	want := norm.NFC.String(name)
	for _, entry := range entries {
		if norm.NFC.String(entry.Name()) == want {
			info, err := entry.Info()
			return filepath.Join(dir, entry.Name()), info, err
		}
	}
	return path, nil, err
}

// mayHaveOtherForms reports whether some other string may be the same name after
// Unicode normalization. In ASCII, only "K", ";" and "`" have such a twin.
func mayHaveOtherForms(name string) bool {
	return !isASCII(name) || strings.ContainsAny(name, "K;`")
}

// RealDirs returns where dirs lead, for those that symbolic links lead elsewhere.
func RealDirs(dirs []Dir, f *Frame) (targets []Dir) {
	for _, d := range dirs {
		base := f.Base(d.Anchor)
		p, differs := Resolve(Path{Clean: base.Clean + d.Clean, Kind: base.Kind})
		if !differs || p.Kind == Unreadable {
			continue
		}
		if target, err := ParseDir(p.String()); err == nil {
			targets = append(targets, target)
		}
	}
	return targets
}
