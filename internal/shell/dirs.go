package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/paths"
)

// A command's directory is tracked in two ways. An allow needs the one
// directory that the command surely runs in, which is a workDir. A deny needs
// every directory that it may run in, and those are its possibleDirs. This file
// gathers what the walk shows about both, and locate.go turns that into paths.

// A workDir is a working directory, described by how the line gets there. It is
// resolved only after the walk, because a cd late in a loop also moves the
// commands before it.
type workDir struct {
	parent  *workDir     // the directory before this one; nil at the start of the line
	target  string       // the operand of the cd that leads here; "" if it is the same as parent
	unknown bool         // a cd may have led anywhere
	paths   []paths.Path // the resolved directory, once for each of Start.Dirs
}

// unknownDir is the directory after a cd that is not followed. All lines share
// it, so it must never be changed.
var unknownDir = &workDir{paths: []paths.Path{paths.Bad("", paths.LostDir)}}

// directories is the part of a walker's state that follows cd.
type directories struct {
	startDir *workDir   // where the line starts
	dir      *workDir   // where the current node runs
	cds      []*Command // every cd, pushd and popd so far
	// deferredDirs are where the bodies of functions and traps start. Those run
	// at some later time, so any later cd makes their directories unknown.
	deferredDirs []*workDir
	// distrustCd stops the walker from following any more cds. It is set once a
	// function or a trap changes directory, or a function is itself named cd.
	distrustCd bool
}

// changeDir records a command that changes directory. It may fail, so the
// directory after it is unknown, unless chain finds that it must have succeeded.
func (w *walker) changeDir(c *Command) {
	w.cds = append(w.cds, c)
	w.dir = unknownDir
	for _, dir := range w.deferredDirs {
		dir.unknown = true
	}
	w.deferredDirs = nil
}

// cdTarget returns DIR if s is exactly "cd DIR", and DIR is literal. s must be
// the statement that was walked last.
func (w *walker) cdTarget(s *syntax.Stmt) (string, bool) {
	call, ok := s.Cmd.(*syntax.CallExpr)
	if !ok || s.Negated || w.distrustCd {
		return "", false
	}
	if len(call.Assigns) > 0 || len(call.Args) != 2 || call.Args[0].Lit() != "cd" {
		return "", false
	}
	target := w.cds[len(w.cds)-1].Words[1]
	if !target.Readable() || target.Text == "" || target.Text[0] == '-' {
		return "", false
	}
	return target.Text, true
}

// loopBody walks code that may run many times, and returns the directory that
// it starts in. That is unknown if the code has a cd anywhere, because the next
// round starts where the last one ended.
func (w *walker) loopBody(walk func()) *workDir {
	bodyDir := &workDir{parent: w.dir}
	cdsBefore := len(w.cds)
	w.dir = bodyDir
	w.nested(walk)
	if len(w.cds) > cdsBefore {
		bodyDir.unknown = true
	} else {
		w.dir = bodyDir.parent
	}
	return bodyDir
}

// deferredBody walks the body of a function or a trap, which may run many
// times, and at any later point in the line.
func (w *walker) deferredBody(walk func()) {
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
