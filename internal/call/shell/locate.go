package shell

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/paths"
)

// These limits keep time and memory in step with the length of a line. Each cd
// can double the number of possible directories, and each word is resolved
// against all of them.
const (
	// maxDirBytes is the longest working directory that is read, as on Linux.
	maxDirBytes = 4096
	// manyDirs is the most directories that a line may start in, and the most
	// that the target of one cd is resolved against.
	manyDirs = 16
	// longDirBytes is the length past which a directory is costly to build on.
	longDirBytes = 512
	// maxNameBytes bounds the memory that Names may take for a whole line.
	maxNameBytes = 8 << 20
)

// locate sets the Paths, the Dirs and the possibleDirs of every command.
func (w *walker) locate() {
	w.resolveStartDir()
	possibleDirs := w.followCdsGenerously(w.possibleStartDirs())
	if w.namesAreTooLarge(possibleDirs) {
		possibleDirs = unknownDir.paths
		w.giveUpOnDirs()
	}
	for _, c := range w.line.Commands {
		if c.possibleDirs == nil { // A cd already has its own.
			c.possibleDirs = possibleDirs
		}
		if w.line.TooManyDirs {
			c.dir, c.shellDir = lostDir, lostDir
		}
		c.Paths = w.resolveDir(c.dir)
		c.Dirs = w.resolveEveryDir(c.dir)
		switch {
		case slices.ContainsFunc(c.Dirs, isUnreadable):
			c.possibleDirs = w.followOptionDirs(c.possibleDirs, c.dir)
		case c.shellDir != c.dir && c.shellDir != nil:
			// Words before the option, and redirects, start from where the shell is.
			c.possibleDirs = slices.Concat(c.Dirs, c.possibleDirs)
		default:
			c.possibleDirs = c.Dirs
		}
		if c.Kind == Redirect {
			c.Paths = w.targetOf(c)
		}
	}
}

// targetOf returns the file of a redirect, from the directory that it surely runs in.
func (w *walker) targetOf(redirect *Command) []paths.Path {
	target := redirect.Words[0]
	if target.Plain < len(target.Text) {
		return []paths.Path{paths.Bad(target.Text, paths.Expanded)}
	}
	return w.line.readFromEach(redirect.Paths, target.Text)
}

// followCdsStrictly returns every directory that the line may be in, or an unreadable
// path if one of them is not certain.
func (w *walker) followCdsStrictly() []paths.Path {
	if w.cdIsLost || w.distrustCd || w.line.TooManyDirs {
		return lostDir.paths
	}
	dirs := slices.Clip(w.startDir.paths)
	for _, cd := range w.cds {
		target, _ := literalTarget(cd)
		from := w.resolveDir(cd.dir)
		if from[0].Kind == paths.Unreadable {
			from = dirs
		}
		for _, dir := range w.move(from, target, false) {
			if dir.Kind == paths.Unreadable || isTooLong(dir) || len(dirs) == manyDirs {
				return lostDir.paths
			}
			if !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// resolveEveryDir is resolveDir, but gives all the directories that an unknown one may be.
func (w *walker) resolveEveryDir(dir *workDir) []paths.Path {
	if dir.unknown {
		if w.everyDir == nil {
			w.everyDir = w.followCdsStrictly()
		}
		return w.everyDir
	}
	sure := w.resolveDir(dir)
	if sure[0].Kind != paths.Unreadable || dir.parent == nil {
		return sure
	}
	if dir.everyPath == nil {
		dir.everyPath = w.move(w.resolveEveryDir(dir.parent), dir.target, dir.byOption)
		if isTooLong(dir.everyPath[0]) {
			dir.everyPath = lostDir.paths
		}
	}
	return dir.everyPath
}

// resolveStartDir sets the paths of the directory that the line starts in.
func (w *walker) resolveStartDir() {
	dirs := w.start.Dirs
	if len(dirs) == 0 {
		dirs = w.startDir.paths // That is the root.
	}
	if len(dirs) > manyDirs || slices.ContainsFunc(dirs, isTooLong) {
		dirs = unknownDir.paths
		w.giveUpOnDirs()
	}
	w.startDir.paths = dirs
}

func isUnreadable(p paths.Path) bool { return p.Kind == paths.Unreadable }

func isTooLong(dir paths.Path) bool { return len(dir.Clean) > maxDirBytes }

// giveUpOnDirs gives up on the line's directories, in a way that fails closed.
func (w *walker) giveUpOnDirs() {
	w.line.TooManyDirs = true
	w.unreadable("cd …", "it has too many or too long working directories to follow")
}

// resolveDir returns the paths of dir, and keeps them for the next command.
func (w *walker) resolveDir(dir *workDir) []paths.Path {
	if dir.unknown {
		return unknownDir.paths
	}
	if dir.paths != nil {
		return dir.paths
	}
	dir.paths = w.move(w.resolveDir(dir.parent), dir.target, dir.byOption)
	if isTooLong(dir.paths[0]) {
		dir.paths = unknownDir.paths
	}
	return dir.paths
}

// move returns where a cd, or an option such as git's -C, leads from each of dirs.
func (w *walker) move(dirs []paths.Path, target string, byOption bool) []paths.Path {
	if target == "" {
		return dirs
	}
	moved := w.line.readFromEach(dirs, target)
	for i := range moved {
		// After a symbolic link, "cd .." goes back the way it came, unless the shell is set otherwise.
		if !byOption && strings.Contains(target, "..") && moved[i] != w.line.guess(dirs[i], target) {
			moved[i] = lostDir.paths[0]
		}
	}
	return moved
}

// readFromEach is read from each of dirs.
func (l *Line) readFromEach(dirs []paths.Path, text string) []paths.Path {
	resolved := make([]paths.Path, len(dirs))
	for i, dir := range dirs {
		resolved[i] = l.read(dir, text)
	}
	return resolved
}

// read reads text as an allow does, as a path that starts from dir.
func (l *Line) read(dir paths.Path, text string) paths.Path {
	l.usesDisk = l.usesDisk || l.links != nil && goesUp(text)
	frame := paths.Frame{Root: dir, Home: l.frame.Home}
	return frame.ReadInShell(l.nativePath(text), l.links)
}

// goesUp reports whether a path has a ".." segment. Go's "./..." has none.
func goesUp(path string) bool {
	isSeparator := func(r rune) bool { return r == '/' || r == '\\' }
	return strings.Contains(path, "..") && slices.Contains(strings.FieldsFunc(path, isSeparator), "..")
}

// useDisk reports whether the disk may be read, and notes that the line then depends on it.
func (w *walker) useDisk() bool {
	w.line.usesDisk = w.line.links != nil
	return w.line.usesDisk
}
