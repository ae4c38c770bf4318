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

const (
	// maxSymlinks is the most symbolic links that one path may lead through.
	maxSymlinks = 64
	// maxPathBytes is the longest path that any system opens.
	maxPathBytes = 4096
)

// A Resolver follows symbolic links on this machine. It looks at each folder once, so
// it must serve only one call. The zero value is ready.
type Resolver struct {
	seen map[string]resolution // by Path.Clean
}

type resolution struct {
	target Path
	exists bool
}

// Resolve returns where p leads. The end of the path need not exist, nor a link's target.
// Links that cannot be followed give an unreadable path.
func (r *Resolver) Resolve(p Path) Path {
	if !p.isNative() {
		return p
	}
	return p.renamed(r.resolve(p.Plain()).target)
}

// IsLink reports whether the last segment of p is a symbolic link.
func (r *Resolver) IsLink(p Path) bool {
	return p.isNative() && p.Depth() > 0 && r.Resolve(p.Plain()) != r.Resolve(p.Parent()).Child(p.LastSegment())
}

func (r *Resolver) exists(p Path) bool { return p.isNative() && r.resolve(p).exists }

func (r *Resolver) resolve(p Path) resolution {
	if found, isSeen := r.seen[p.Clean]; isSeen {
		return found
	}
	if p.Depth() == 0 {
		return resolution{p, true}
	}
	var found resolution
	if len(p.Clean) > maxPathBytes {
		found = follow(p, p.native())
	} else {
		found = r.resolveInParent(p)
	}
	if r.seen == nil {
		r.seen = map[string]resolution{}
	}
	r.seen[p.Clean] = found
	return found
}

func (r *Resolver) resolveInParent(p Path) resolution {
	parent := r.resolve(p.Parent())
	if parent.target.Kind == Unreadable {
		return resolution{target: Bad(p.String(), BadLink)}
	}
	child := p
	if parent.target != p.Parent() {
		child = parent.target.Child(p.LastSegment())
	}
	if !parent.exists {
		return resolution{target: child}
	}
	name := child.native()
	found, info, err := lookUp(name)
	switch {
	case isAbsent(err):
		return resolution{target: child}
	case err == nil && !isLink(info.Mode()) && found == name && isName(p.LastSegment()):
		return resolution{child, true}
	}
	return follow(p, name)
}

// follow resolves p, whose name on this machine is given.
func follow(p Path, name string) resolution {
	target, exists, err := followSymlinks(name)
	if err != nil {
		return resolution{target: Bad(p.String(), BadLink)}
	}
	if p.Kind == POSIX {
		return resolution{newPath(strings.TrimSuffix(target, "/"), POSIX), exists}
	}
	return resolution{new(Frame).Read([]byte(target)), exists}
}

// isAbsent reports whether an error says that no call can open a path either.
func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) ||
		errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}

// isLink reports whether a file is a symbolic link or a junction of Windows, which is irregular.
func isLink(mode fs.FileMode) bool { return mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 }

// native returns the path as this machine's system calls take it.
func (p Path) native() string { return filepath.FromSlash(p.String()) }

// ReadInShell is Read for a word of a shell line, which goes to the system as it is. There
// a backslash is only a character, and ".." leads to the folder above. With links, ".."
// first follows a symbolic link, as the system does.
func (f *Frame) ReadInShell(text string, links *Resolver) Path {
	p := f.read(text)
	if p.Kind != Unreadable || p.Fault != DotDot && p.Fault != Backslash || len(text) > maxPathBytes {
		return p
	}
	at, rest := f.splitBase(text)
	if at.Fault == Backslash {
		at = f.Root
	}
	if at.Kind != POSIX {
		return p
	}
	for segment := range strings.SplitSeq(rest, "/") {
		switch {
		case segment == "" || segment == ".":
		case segment != "..":
			at = at.Child(segment)
		case links != nil && links.IsLink(at):
			at = links.Resolve(at).Parent()
		default:
			at = at.Parent()
		}
		if at.Kind == Unreadable {
			return Bad(text, BadLink)
		}
	}
	return at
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
func (f *Frame) Real(links *Resolver) *Frame {
	realName := func(p Path) Path {
		if target := links.Resolve(p); target.Kind != Unreadable {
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
	info, err := os.Lstat(p.native())
	if errors.Is(err, fs.ErrNotExist) && p.In(f.Root) {
		info, err = os.Stat(f.Root.native())
	}
	return err == nil && info.Mode().Type() == fs.ModeDir
}

// followSymlinks resolves an absolute path one segment at a time. Unlike
// filepath.EvalSymlinks, it accepts a path whose end does not exist yet, because
// a call may be about to create it.
func followSymlinks(path string) (resolved string, exists bool, err error) {
	const separator = string(filepath.Separator)
	resolved, remaining := splitTop(path)
	followed := 0
	for remaining != "" {
		var name string
		name, remaining, _ = strings.Cut(remaining, separator)
		next, info, err := lookUp(filepath.Join(resolved, name))
		switch {
		case isAbsent(err):
			return filepath.Join(next, remaining), false, nil
		case err != nil:
			return "", false, err
		case !isLink(info.Mode()):
			resolved = next
			continue
		}
		followed++
		if followed > maxSymlinks {
			return "", false, syscall.ELOOP
		}
		target, err := os.Readlink(next)
		if err != nil {
			return "", false, err
		}
		if filepath.IsAbs(target) {
			resolved, target = splitTop(target)
		}
		remaining = target + separator + remaining
	}
	return resolved, true, nil
}

// splitTop splits an absolute path into "/" or its drive, and the rest.
func splitTop(path string) (top, rest string) {
	n := len(filepath.VolumeName(path))
	return path[:n] + string(filepath.Separator), path[n:]
}

// lookUp finds a file or, failing that, one in its folder with the same name in another
// Unicode form, because some file servers fall back to that.
func lookUp(path string) (string, fs.FileInfo, error) {
	info, err := os.Lstat(path)
	if err == nil {
		return path, info, nil
	}
	dir, name := filepath.Split(path)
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
