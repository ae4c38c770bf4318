package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// This file follows the names of files from a search or a glob to the command that gets
// them: through a pipe, "$(…)" or a loop's variable. They stay known only while they stay whole.

// listings is the part of a walker's state that does so.
type listings struct {
	// pipesRead has the first word of each pipe of names that some command takes input from.
	pipesRead map[*argv.Word]bool
	// namesMayBeCut says that a second command takes from such a pipe, and may leave half a name.
	namesMayBeCut bool

	loopGlobs []loopGlob
	// alteredGlobs has the text of those whose names are used otherwise than they were matched.
	alteredGlobs map[string]bool
}

// A loopGlob is a glob that a for loop goes through, and where it does so.
type loopGlob struct {
	argv.Word
	dir *workDir
}

// listedNames returns the words for the names of files that the last statement prints, if
// it prints nothing else.
func (w *walker) listedNames() []argv.Word {
	if w.printer == nil || w.distrustAll {
		return nil
	}
	names := slices.Clone(w.printer.Lists())
	if names != nil {
		w.usedPrograms = append(w.usedPrograms, w.printer.Name)
	}
	return names
}

// namesFrom returns the names of files in a word such as $(find …) that was just walked.
func (w *walker) namesFrom(node *syntax.Word) []argv.Word {
	if !isOneSubstitution(node) {
		return nil
	}
	names := w.listedNames()
	for i := range names {
		names[i].SplitsAtSpaces = true
	}
	return names
}

// pipedNames returns the names that go through a pipe to a simple command or to "while read".
func (w *walker) pipedNames(pipe *syntax.BinaryCmd) []argv.Word {
	_, isSimple := pipe.Y.Cmd.(*syntax.CallExpr)
	if pipe.Op == syntax.PipeAll || !isSimple && !isWhileRead(pipe.Y) { // "|&" adds the errors.
		return nil
	}
	return w.listedNames()
}

// isWhileRead reports whether a statement is a loop whose body runs only after read has found a line.
func isWhileRead(s *syntax.Stmt) bool {
	loop, isLoop := s.Cmd.(*syntax.WhileClause)
	if !isLoop || loop.Until || len(loop.Cond) != 1 || loop.Cond[0].Negated {
		return false
	}
	call, isSimple := loop.Cond[0].Cmd.(*syntax.CallExpr)
	return isSimple && len(call.Args) > 0 && call.Args[0].Lit() == "read"
}

// defineLineRead defines the variable of "read -r f", if its input is the names of files.
func (w *walker) defineLineRead(c *Command) {
	isPlainRead := c.Bare == "read" && len(c.Assigns) == 1 && (len(c.Args()) == 1 || len(c.Args()) == 2 && c.Args()[0].Text == "-r")
	if isPlainRead && len(c.Input.Names) == 1 {
		w.usedPrograms = append(w.usedPrograms, c.Name)
		w.define(c.Assigns[0].Name, &c.Input.Names[0])
	}
}

// noteReaderOfNames notes a command that takes from a pipe of names, or may put another input in its place.
func (w *walker) noteReaderOfNames(c *argv.Command) {
	if len(w.input.Names) > 0 && w.takesInput(c) {
		if w.pipesRead == nil {
			w.pipesRead = map[*argv.Word]bool{}
		}
		pipe := &w.input.Names[0]
		w.namesMayBeCut, w.pipesRead[pipe] = w.namesMayBeCut || w.pipesRead[pipe], true
	}
	if c.Name == "exec" && c.Started == nil && w.pipesRead != nil && w.inLoop {
		w.namesMayBeCut = true
	}
}

// takesInput reports whether a command may stop partway through its input. What other
// programs do with their input is their own doing, as is all else that they do.
func (w *walker) takesInput(c *argv.Command) bool {
	isInput := func(word argv.Word) bool { return word.Text == "-" || word.IsStream() }
	switch {
	case catalog.Has("read mapfile readarray xargs dd", c.Name) || w.definesFunction[c.Name]:
		return true
	case catalog.Has("head sed awk gawk grep egrep fgrep rg od xxd hexdump cmp jq file", c.Name):
		return len(c.Files) == 0 || c.Files[0].IsWorkingDir() || slices.ContainsFunc(c.Args(), isInput)
	}
	return c.Started != nil && w.takesInput(c.Started)
}

// canUseNames reports whether a variable that holds one of many names is still known in a word.
// The word is looked up as one glob, which finds the right files only if the name is whole.
func (w *walker) canUseNames(b *wordBuilder, part syntax.WordPart, quoted bool, names argv.Word) bool {
	isWholeWord := len(b.text) == 0 && part == b.lastPart
	hasMoved := false
	if p, isVariable := part.(*syntax.ParamExp); isVariable {
		d, _ := w.definitionOf(p.Param.Value)
		hasMoved = len(w.cds) > d.cds && !startsAtTopOrHome(names.Text)
	}
	if names.Search != paths.ShellGlob {
		return isWholeWord && !hasMoved // A search also reports ".", and "$f./a" is then "../a".
	}
	if hasMoved || !isWholeWord && (!quoted || w.inValue) {
		if w.alteredGlobs == nil {
			w.alteredGlobs = map[string]bool{}
		}
		w.alteredGlobs[names.Text] = true
	}
	return true
}

// hasAwkwardLoopNames reports whether one of the alteredGlobs matches a name that may be
// split, expanded again or taken for an option. With a file "a .env", old/$f names .env.
func (w *walker) hasAwkwardLoopNames() bool {
	if len(w.alteredGlobs) == 0 || !w.useDisk() {
		return false
	}
	w.resolveStartDir()
	w.everyDir = w.followCdsStrictly()
	isAwkward := func(m paths.Match) bool {
		return strings.HasPrefix(m.Name, "-") || strings.ContainsAny(m.Name, " \t\n*?[")
	}
	return slices.ContainsFunc(w.loopGlobs, func(glob loopGlob) bool {
		if !w.alteredGlobs[glob.Text] {
			return false
		}
		found := w.expand(w.resolveEveryDir(glob.dir), glob.Word)
		return found.isTooLarge || slices.ContainsFunc(found.matches, isAwkward)
	})
}
