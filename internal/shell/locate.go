package shell

import (
	"slices"

	"github.com/grantbook/grantbook/internal/paths"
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
	possibleDirs := w.followCds(w.possibleStartDirs())
	if w.namesAreTooLarge(possibleDirs) {
		possibleDirs = unknownDir.paths
		w.markCrowded()
	}
	w.everyDir = w.followCdsStrictly()
	for _, c := range w.line.Commands {
		if c.possibleDirs == nil { // A cd already has its own.
			c.possibleDirs = possibleDirs
		}
		if w.line.Crowded {
			c.dir, c.shellDir = lostDir, lostDir
		}
		c.possibleDirs = w.followOptionDirs(c.possibleDirs, c.dir)
		c.Paths = w.resolveDir(c.dir)
		c.Dirs = w.resolveEveryDir(c.dir)
		if c.Kind == Redirect {
			c.Paths = w.resolveWord(c.Words[0], c.Paths)
		}
	}
}

// followOptionDirs adds to dirs where the options that lead to dir go from each of them.
func (w *walker) followOptionDirs(dirs []paths.Path, dir *workDir) []paths.Path {
	var targets []string
	for ; dir != nil && len(targets) < manyDirs; dir = dir.parent {
		if dir.byOption {
			targets = append(targets, dir.target)
		}
	}
	if len(targets) == 0 {
		return dirs
	}
	moved := slices.Clone(dirs)
	for i := range moved {
		for _, target := range slices.Backward(targets) {
			moved[i] = w.line.paper(moved[i], target)
		}
	}
	return append(moved, dirs...)
}

// followCdsStrictly returns every directory that the line may be in, or an unreadable
// path if one of them is not certain.
func (w *walker) followCdsStrictly() []paths.Path {
	if w.cdIsLost || w.distrustCd || w.line.Crowded {
		return lostDir.paths
	}
	dirs := slices.Clip(w.startDir.paths)
	for _, cd := range w.cds {
		target, _ := literalTarget(cd)
		for _, dir := range w.resolveWord(Literal(target), dirs) {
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
	if sure := w.resolveDir(dir); sure[0].Kind != paths.Unreadable || dir.parent == nil {
		return sure
	}
	if dir.everyPath == nil {
		dir.everyPath = w.resolveEveryDir(dir.parent)
		if dir.target != "" {
			dir.everyPath = w.resolveWord(Literal(dir.target), dir.everyPath)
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
		w.markCrowded()
	}
	w.startDir.paths = dirs
}

func isTooLong(dir paths.Path) bool { return len(dir.Clean) > maxDirBytes }

// markCrowded gives up on the line's directories, in a way that fails closed.
func (w *walker) markCrowded() {
	w.line.Crowded = true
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
		dir.paths = w.resolveWord(Literal(dir.target), dir.paths)
		if isTooLong(dir.paths[0]) {
			dir.paths = unknownDir.paths
		}
	}
	return dir.paths
}

// resolveWord reads a word strictly, as a path that starts from each of dirs.
func (w *walker) resolveWord(word Word, dirs []paths.Path) []paths.Path {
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

// paper reads text generously, as a path that starts from dir.
func (l *Line) paper(dir paths.Path, text string) paths.Path {
	frame := paths.Frame{Root: dir, Home: l.frame.Home}
	return frame.Paper(l.nativePath(text))
}

// possibleStartDirs returns the directories that the line may start in. An
// unreadable one, such as "a/../b", is replaced by what it most likely means.
func (w *walker) possibleStartDirs() []paths.Path {
	dirs := slices.Clone(w.startDir.paths)
	for i, dir := range dirs {
		switch {
		case dir.Kind != paths.Unreadable:
		case dir.Fault == paths.NotText: // A tool takes a value such as null to mean its root.
			dirs[i] = w.line.frame.Paper("")
		default:
			dirs[i] = w.line.frame.Paper(dir.Clean)
		}
	}
	return dirs
}

// followCds appends to dirs every directory that the line's cds may lead to. It
// also sets the possibleDirs of each cd, from the directories known before it.
//
// Any cd may fail or be skipped, so its target is resolved against every
// directory so far. Once there are more than manyDirs, it is resolved only
// against the first one and the latest one.
func (w *walker) followCds(dirs []paths.Path) []paths.Path {
	if len(w.cds) == 0 {
		return dirs
	}
	seen := map[paths.Path]bool{}
	for _, dir := range dirs {
		seen[dir] = true
	}
	first, latest := dirs[0], dirs[0]
	for _, cd := range w.cds {
		cd.possibleDirs = dirs
		if len(dirs) > manyDirs {
			cd.possibleDirs = []paths.Path{first, latest}
		}
		target, ok := likelyTarget(cd)
		if !ok {
			continue
		}
		for _, from := range cd.possibleDirs {
			dir := w.line.paper(from, target)
			if !seen[dir] {
				seen[dir] = true
				dirs = append(dirs, dir)
			}
			latest = dir
			if len(dir.Clean) > longDirBytes {
				latest = first
			}
		}
	}
	return dirs
}

// likelyTarget returns as much as is known of where a cd, pushd or popd leads.
// Without an operand, cd goes home, and the others go to no new directory.
func likelyTarget(cd *Command) (string, bool) {
	for _, arg := range cd.Args() {
		if !arg.IsOption() {
			named, _ := arg.Split()
			return named, true
		}
	}
	return "~", cd.Name == "cd"
}

// namesAreTooLarge estimates whether resolving every word of the line against
// each of dirs would take more than maxNameBytes.
func (w *walker) namesAreTooLarge(dirs []paths.Path) bool {
	if len(dirs) == 1 && len(dirs[0].Clean) <= longDirBytes {
		return false // The limit on the length of the line is enough.
	}
	var words, wordBytes, dirBytes int64
	for _, c := range w.line.Commands {
		// A cd has a short list of its own, and a wrapper names nothing.
		if c.possibleDirs != nil || c.Kind == Wrapper {
			continue
		}
		for _, word := range c.wordsAndInputFiles() {
			words++
			wordBytes += int64(word.Plain)
		}
	}
	const overheadPerPath = 64
	for _, dir := range dirs {
		dirBytes += int64(len(dir.Clean)) + overheadPerPath
	}
	return words*dirBytes+wordBytes*int64(len(dirs)) > maxNameBytes
}
