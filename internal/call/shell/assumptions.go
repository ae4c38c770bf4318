package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// This file checks, at the end of a line, what known.go took as known during the walk.

// wrongAssumptions returns the variables that were taken as known and are not. It reports
// false if something else was wrong, which leaves nothing known.
func (w *walker) wrongAssumptions() (variables []string, othersHold bool) {
	if len(w.usedVariables)+len(w.usedInherited)+len(w.usedPrograms)+len(w.usedDirs) == 0 {
		return nil, true
	}
	if w.namesMayBeCut || w.hasAwkwardLoopNames() {
		return nil, false
	}
	places := w.countAssignments()
	isFunction := func(name string) bool { return w.definesFunction[name] }
	if w.mayAssignAnything || places["IFS"] > 0 || slices.ContainsFunc(w.usedPrograms, isFunction) || slices.ContainsFunc(w.usedDirs, (*workDir).isInDoubt) {
		return nil, false
	}
	variables = slices.Concat(
		slices.DeleteFunc(w.usedVariables, func(name string) bool { return places[name] == 1 }),
		slices.DeleteFunc(w.usedInherited, func(name string) bool { return places[name] == 0 }),
	)
	slices.Sort(variables)
	return slices.Compact(variables), true
}

// countAssignments counts the places in the line that assign to each variable. Loops that
// follow each other count as one, unless a function could run one inside another.
func (w *walker) countAssignments() map[string]int {
	type place struct {
		name string
		node syntax.Node
	}
	seen, count := map[place]bool{}, map[string]int{}
	for _, a := range w.assignments {
		at := place{a.name, a.node}
		isOneOfTheLoops := a.isOuterLoop && !w.hasDeferredCode
		if isOneOfTheLoops {
			at.node = nil
		}
		if !seen[at] || a.node == nil {
			count[a.name]++
		}
		seen[at] = seen[at] || a.node != nil
	}
	return count
}
