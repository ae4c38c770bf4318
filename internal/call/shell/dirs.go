package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/paths"
)

// A command's directory is tracked in three ways:
//
//   - Paths is the one directory that it surely runs in, or is unreadable.
//   - Dirs holds every directory that it may run in, each read strictly, or is
//     unreadable. An allow with "does" must hold them all.
//   - possibleDirs is a generous guess at those directories, for a deny.
//
// This file gathers what the walk shows, and locate.go and possibledirs.go turn that into paths.

// A workDir is a working directory, described by how the line gets there. It is
// resolved only after the walk, because a cd late in a loop also moves the
// commands before it.
type workDir struct {
	parent    *workDir     // the directory before this one; nil at the start of the line
	target    string       // the operand of the cd that leads here; "" if it is the same as parent
	unknown   bool         // a cd may have led anywhere
	paths     []paths.Path // the resolved directory, once for each of Start.Dirs
	everyPath []paths.Path // all that it may be, if it is not certain
	byOption  bool         // the target is the value of an option such as git's -C
}

// All lines share these two, so they must never be changed.
var (
	// unknownDir is the directory after a cd that may have failed or been skipped.
	// It is still one of the line's possible directories.
	unknownDir = &workDir{unknown: true, paths: []paths.Path{paths.Bad("", paths.LostDir)}}
	// lostDir may be anywhere.
	lostDir = &workDir{paths: unknownDir.paths}
)

// directories is the part of a walker's state that follows cd.
type directories struct {
	startDir        *workDir   // where the line starts
	dir             *workDir   // where the current node runs
	cds             []*Command // every cd, pushd and popd so far
	moves           int        // how many of those were in this shell, and not in a subshell that has ended
	hasDeferredCode bool       // the line has a function or a trap
	// deferredDirs are where the bodies of functions and traps start. Those run
	// at some later time, so any later cd makes their directories unknown.
	deferredDirs []*workDir
	followedDirs []*workDir // where each "cd DIR &&" leads
	// bodiesWithCd are where those loops and functions start that have a relative cd.
	bodiesWithCd []*workDir
	// distrustCd says that no cd can be followed. It is set if a function or a trap
	// changes directory, a function is itself named cd, or the line sets CDPATH.
	distrustCd bool
	// cdIsLost says that a cd may lead somewhere that the line does not show.
	cdIsLost    bool
	everyDir    []paths.Path // every directory that the line may be in, read strictly; nil until needed
	lastCertain certainPath
}

// A certainPath is a directory with its path, as far as the line had been walked.
type certainPath struct {
	dir  *workDir
	path paths.Path
}

// changeDir records a command that changes directory. It may fail, so the
// directory after it is unknown, unless chain finds that it must have succeeded.
func (w *walker) changeDir(c *Command) {
	w.cds = append(w.cds, c)
	w.moves++
	target, isLiteral := literalTarget(c)
	movesEachRound := w.inLoop && !startsAtTopOrHome(target)
	if !isLiteral || w.movedByOption || movesEachRound {
		w.cdIsLost = true
	}
	w.dir = unknownDir
	for _, dir := range w.deferredDirs {
		dir.unknown = true
	}
	w.deferredDirs = nil
}

// doubtRepeatedCds takes back what a later part of the line has made untrue of a cd that
// may run again.
func (w *walker) doubtRepeatedCds() {
	for _, dir := range w.followedDirs {
		dir.unknown = dir.unknown || w.distrustCd
	}
	// In "f() (cd a; make); cd b; f", the first cd starts from where the second one leads.
	if slices.ContainsFunc(w.bodiesWithCd, func(body *workDir) bool { return body.unknown }) {
		w.cdIsLost = true
	}
}

func isRelativeCd(cd *Command) bool {
	target, _ := literalTarget(cd)
	return !startsAtTopOrHome(target)
}

func startsAtTopOrHome(path string) bool {
	return strings.HasPrefix(path, "/") || strings.HasPrefix(path, "~")
}

// literalTarget returns the directory that a cd or a pushd names.
func literalTarget(cd *Command) (string, bool) {
	args := cd.Args()
	switch {
	case len(args) == 0 && cd.Name == "cd":
		return "~", true
	case len(args) != 1 || cd.Name == "popd":
		return "", false
	}
	target := args[0]
	isLiteral := target.Plain == len(target.Text) && !target.Glob
	// "-" and "+1" are earlier directories, perhaps of an earlier call.
	isEarlierDir := strings.HasPrefix(target.Text, "-") || strings.HasPrefix(target.Text, "+")
	return target.Text, isLiteral && !isEarlierDir
}

// followChdirOptions moves a command, and what it starts, by options such as git's -C.
func (w *walker) followChdirOptions(c *Command) {
	for _, target := range c.Chdirs {
		w.dir, w.movedByOption = &workDir{parent: w.dir, target: target.Text, byOption: true}, true
		if target.Plain < len(target.Text) {
			w.dir = lostDir
		}
	}
	c.shellDir, c.dir = c.dir, w.dir
}

// cdTarget returns DIR if s is exactly "cd DIR", and DIR is literal. s must be
// the statement that was walked last.
func (w *walker) cdTarget(s *syntax.Stmt) (string, bool) {
	if s == nil || s.Negated || w.distrustCd {
		return "", false
	}
	call, ok := s.Cmd.(*syntax.CallExpr)
	if !ok {
		return "", false
	}
	if len(call.Assigns) > 0 || len(call.Args) != 2 || call.Args[0].Lit() != "cd" {
		return "", false
	}
	cd := w.cds[len(w.cds)-1]
	target, isLiteral := literalTarget(cd)
	return target, isLiteral && target != "" && len(cd.Args()) == 1
}

// subshell walks statements whose cds end with them.
func (w *walker) subshell(list []*syntax.Stmt) { w.inOwnProcess(func() { w.block(list) }) }

func (w *walker) inOwnProcess(walk func()) {
	dir, moves, inLoop := w.dir, w.moves, w.inLoop
	w.inLoop = false
	walk()
	w.dir, w.moves, w.inLoop = dir, moves, inLoop
}

// certainDir returns the directory that the current node surely runs in, as far as the
// line has been walked.
func (w *walker) certainDir() (paths.Path, bool) {
	if w.lastCertain.dir != w.dir { // A line may ask many times in one place.
		w.lastCertain = certainPath{w.dir, w.followCdsSoFar()}
		if w.lastCertain.path.Kind == paths.POSIX {
			w.usedDirs = append(w.usedDirs, w.dir)
		}
	}
	return w.lastCertain.path, w.lastCertain.path.Kind == paths.POSIX
}

// followCdsSoFar returns the path of the current directory, which is unreadable if it is in doubt.
func (w *walker) followCdsSoFar() paths.Path {
	var steps []*workDir
	for dir := w.dir; dir.parent != nil && len(steps) <= maxDepth; dir = dir.parent {
		steps = append(steps, dir)
	}
	if len(steps) > maxDepth || w.dir.isInDoubt() || len(w.start.Dirs) > 1 {
		return paths.Path{}
	}
	at := w.line.frame.Root
	if len(w.start.Dirs) == 1 {
		at = w.start.Dirs[0]
	}
	for _, step := range slices.Backward(steps) {
		at = w.move([]paths.Path{at}, step.target, step.byOption)[0]
	}
	return at
}

// isInDoubt reports whether a directory, or one that leads to it, is not certain.
func (d *workDir) isInDoubt() bool {
	for ; d != nil; d = d.parent {
		if d.unknown || d == lostDir {
			return true
		}
	}
	return false
}

// loopBody walks code that may run many times, and returns the directory that
// it starts in. That is unknown if the code has a cd anywhere, because the next
// round starts where the last one ended.
func (w *walker) loopBody(walk func()) *workDir {
	bodyDir := &workDir{parent: w.dir}
	movesBefore, cdsBefore := w.moves, len(w.cds)
	w.dir = bodyDir
	inLoop := w.inLoop
	w.inLoop = true
	w.nested(walk)
	w.inLoop = inLoop
	if slices.ContainsFunc(w.cds[cdsBefore:], isRelativeCd) {
		w.bodiesWithCd = append(w.bodiesWithCd, bodyDir)
	}
	if w.moves > movesBefore {
		bodyDir.unknown = true
	} else {
		w.dir = bodyDir.parent
	}
	return bodyDir
}

// deferredBody walks the body of a function or a trap, which may run many
// times, and at any later point in the line.
func (w *walker) deferredBody(walk func()) {
	w.hasDeferredCode = true
	bodyDir := w.loopBody(walk)
	if bodyDir.unknown {
		w.distrustCd = true
	}
	// A body that is defined after "cd DIR &&" may run once that chain has ended.
	if bodyDir.parent != w.startDir {
		bodyDir.unknown = true
	}
	w.deferredDirs = append(w.deferredDirs, bodyDir)
}
