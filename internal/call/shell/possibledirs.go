package shell

import (
	"slices"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// This file works out possibleDirs: the generous guess, for a deny, at where a command runs.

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
			moved[i] = w.line.guess(moved[i], target)
		}
	}
	return append(moved, dirs...)
}

// guess reads text as a deny does, as a path that starts from dir.
func (l *Line) guess(dir paths.Path, text string) paths.Path {
	frame := paths.Frame{Root: dir, Home: l.frame.Home}
	return frame.Guess(l.nativePath(text))
}

// possibleStartDirs returns the directories that the line may start in. An
// unreadable one, such as "a/../b", is replaced by what it most likely means.
func (w *walker) possibleStartDirs() []paths.Path {
	if !slices.ContainsFunc(w.startDir.paths, isUnreadable) {
		return slices.Clip(w.startDir.paths)
	}
	dirs := slices.Clone(w.startDir.paths)
	for i, dir := range dirs {
		switch {
		case dir.Kind != paths.Unreadable:
		case dir.Fault == paths.NotText: // A tool takes a value such as null to mean its root.
			dirs[i] = w.line.frame.Guess("")
		default:
			dirs[i] = w.line.frame.Guess(dir.Clean)
		}
	}
	return dirs
}

// followCdsGenerously appends to dirs every directory that the line's cds may lead to.
// It also sets the possibleDirs of each cd, from the directories known before it.
//
// Any cd may fail or be skipped, so its target is resolved against every
// directory so far. Once there are more than manyDirs, it is resolved only
// against the first one and the latest one.
func (w *walker) followCdsGenerously(dirs []paths.Path) []paths.Path {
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
			dir := w.line.guess(from, target)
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
		for _, list := range [...][]argv.Word{c.Words, c.inputFiles} {
			for i := range list {
				words++
				wordBytes += int64(list[i].Plain)
			}
		}
	}
	const overheadPerPath = 64
	for _, dir := range dirs {
		dirBytes += int64(len(dir.Clean)) + overheadPerPath
	}
	return words*dirBytes+wordBytes*int64(len(dirs)) > maxNameBytes
}
