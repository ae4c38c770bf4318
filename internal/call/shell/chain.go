package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/argv"
)

// chain walks statements that are joined by &&, || and pipes.
//
// This is the only construct in which a cd is followed. After "cd DIR &&", a statement
// runs only if the cd succeeded, so it surely runs in DIR. That ends at the first other
// operator, and at the end of the chain.
func (w *walker) chain(cmd *syntax.BinaryCmd) {
	first, rest := flatten(cmd)
	dirBefore, outerInput := w.dir, w.input
	// Only the first statement surely runs, and only without a pipe does it run in this shell.
	if isPipe(rest[0]) {
		w.conditionally(func() { w.stmt(first) })
	} else {
		w.stmt(first)
	}
	surelyDefined := len(w.defined)

	// previous is the statement before the next operator, if it surely ran when that operator is "&&".
	previous, followedCds := first, 0
	for i, next := range rest {
		if target, isCd := w.cdTarget(previous); isCd && next.Op == syntax.AndStmt && followedCds < manyDirs {
			w.dir = &workDir{parent: dirBefore, target: target}
			w.followedDirs = append(w.followedDirs, w.dir)
			followedCds++
		} else if followedCds > 0 && next.Op != syntax.AndStmt {
			w.dir = unknownDir
		}
		if isPipe(next) {
			w.input = argv.Input{Source: argv.Stream, Names: w.pipedNames(next)}
		}
		// A statement can count on the variables of the one before only within a run of "&&".
		continuesRun := next.Op == syntax.AndStmt && (i == 0 || rest[i-1].Op == syntax.AndStmt)
		if !continuesRun {
			w.defined = w.defined[:surelyDefined]
		}
		previous, dirBefore = nil, w.dir
		if next.Op == syntax.AndStmt {
			previous = next.Y
		}
		w.stmt(next.Y)
		w.input = outerInput
	}
	w.defined = w.defined[:surelyDefined]
	if followedCds > 0 {
		w.dir = unknownDir
	}
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

// flatten returns the first statement of a chain, and then one node for each
// operator (Op) and the statement after it (Y), from left to right. The parser
// nests a chain to the left, so recursing would mistake a long one for a deep one.
func flatten(cmd *syntax.BinaryCmd) (first *syntax.Stmt, rest []*syntax.BinaryCmd) {
	for {
		rest = append(rest, cmd)
		first = cmd.X
		left, isChain := first.Cmd.(*syntax.BinaryCmd)
		if !isChain || first.Negated || len(first.Redirs) > 0 {
			slices.Reverse(rest)
			return first, rest
		}
		cmd = left
	}
}
