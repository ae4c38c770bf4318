package shell

import (
	"slices"

	"github.com/grantbook/grantbook/internal/call/argv"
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
	maxNameBytes = 32 << 20
)

// locate sets the Paths, the Dirs and the possibleDirs of every command.
func (w *walker) locate() {
	w.resolveStartDir()
	possibleDirs := w.followCdsGenerously(w.possibleStartDirs())
	if w.namesAreTooLarge(possibleDirs) {
		possibleDirs = unknownDir.paths
		w.giveUpOnDirs()
	}
	w.everyDir = w.followCdsStrictly()
	for _, c := range w.line.Commands {
		if c.possibleDirs == nil { // A cd already has its own.
			c.possibleDirs = possibleDirs
		}
		if w.line.TooManyDirs {
			c.dir, c.shellDir = lostDir, lostDir
		}
		c.possibleDirs = w.followOptionDirs(c.possibleDirs, c.dir)
		c.Paths = w.resolveDir(c.dir)
		c.Dirs = w.resolveEveryDir(c.dir)
		if c.Kind == Redirect {
			c.Paths = w.readStrictly(c.Words[0], c.Paths)
		}
	}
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
		for _, dir := range w.readStrictly(argv.Literal(target), dirs) {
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
		return w.everyDir
	}
	sure := w.resolveDir(dir)
	if sure[0].Kind != paths.Unreadable || dir.parent == nil {
		return sure
	}
	if dir.everyPath == nil {
		dir.everyPath = w.resolveEveryDir(dir.parent)
		if dir.target != "" {
			dir.everyPath = w.readStrictly(argv.Literal(dir.target), dir.everyPath)
		}
		if isTooLong(dir.everyPath[0]) {
			dir.everyPath = lostDir.paths
		}
	}
	return dir.everyPath
}

// resolveStartDir sets the paths of the directory that the line starts in.
func (w *walker) resolveStartDir() {
	dirs := w.startDirs
	if len(dirs) == 0 {
		dirs = []paths.Path{w.line.frame.Root}
	}
	if len(dirs) > manyDirs || slices.ContainsFunc(dirs, isTooLong) {
		dirs = unknownDir.paths
		w.giveUpOnDirs()
	}
	w.startDir.paths = dirs
}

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
	dir.paths = w.resolveDir(dir.parent)
	if dir.target != "" {
		dir.paths = w.readStrictly(argv.Literal(dir.target), dir.paths)
		if isTooLong(dir.paths[0]) {
			dir.paths = unknownDir.paths
		}
	}
	return dir.paths
}

// readStrictly reads a word as an allow does, as a path that starts from each of dirs.
func (w *walker) readStrictly(word argv.Word, dirs []paths.Path) []paths.Path {
	if !word.Readable() {
		return []paths.Path{paths.Bad(word.Text, paths.Expanded)}
	}
	resolved := make([]paths.Path, len(dirs))
	for i, dir := range dirs {
		frame := paths.Frame{Root: dir, Home: w.line.frame.Home}
		resolved[i] = frame.Read([]byte(w.line.nativePath(word.Text)))
	}
	return resolved
}
