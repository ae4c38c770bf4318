package shell

import (
	"github.com/grantbook/grantbook/internal/call/catalog"
)

// addProgram adds a command whose first word is readable. Until the table of programs
// says otherwise, it may do anything.
func (w *walker) addProgram(words []Word) *Command {
	c := w.add(Run, words)
	c.Name = BaseName(words[0].Text)
	c.Bare = BareName(words[0].Text)
	c.Essential = c.Args()
	c.freeArgs = len(c.Args())
	return c
}

// run lists an argv, and whatever it runs and writes in turn.
func (w *walker) run(words, inputFiles []Word) *Command {
	if !words[0].Readable() {
		c := w.add(Unreadable, words)
		c.Why = "its program is not a literal word"
		c.inputFiles = inputFiles
		return c
	}
	c := w.addProgram(words)
	c.inputFiles = inputFiles
	program := catalog.LookupProgram(c.Name)
	if program == nil {
		return c
	}
	if program.Language == catalog.Find {
		w.find(c, program)
		return c
	}
	c.Usage.parse(program, c.Args())
	c.Essential = c.Usage.withoutSkipped(c.Args())
	c.freeArgs = c.Usage.countFreeArgs(c.Args())

	outer := w.callers
	dirBefore := w.dir
	w.followChdirOptions(c)
	w.describe(c)
	w.optionActions(c)
	w.applyRole(c)
	wasMovedByOwnOption := w.movedByOption != outer.movedByOption
	if wasMovedByOwnOption {
		w.dir = dirBefore
	}
	w.callers = outer
	return c
}

// applyRole does what a program needs beyond a look at its options.
func (w *walker) applyRole(c *Command) {
	u := &c.Usage
	switch u.Entry.Role {
	case catalog.NoRole:
		w.launchFromProgram(c)
	case catalog.Wrapper, catalog.Delegator:
		w.wrap(c)
	case catalog.Launcher:
		w.launch(c)
	case catalog.Shell, catalog.POSIXShell:
		w.shell(c)
	case catalog.ForeignShell:
		w.foreignShell(c)
	case catalog.Source:
		w.sourcesScript = true
		c.ScriptUnseen = len(u.Operands) == 0 || !u.Operands[0].Readable() || IsStandardInput(u.Operands[0].Text)
	case catalog.Eval:
		w.eval(c)
	case catalog.Trap:
		w.trap(c)
	case catalog.ChangeDir:
		w.changeDir(c)
	case catalog.SetOptions:
		w.setOptions(c)
	case catalog.Test:
		w.testBuiltin(c)
	case catalog.Unset:
		w.unset(c)
	case catalog.HidesCode:
		if len(u.Operands) > 0 {
			w.unreadable(c.String(), "it can assign or run code unseen")
		}
	case catalog.ApplyPatch:
		w.applyPatch(c)
	}
	if u.Entry.Sets != (catalog.Variables{}) {
		w.assignByBuiltin(c)
	}
}

// markWrapper makes c a wrapper, if it surely is the program that its name says.
func (w *walker) markWrapper(c *Command) {
	if c.Bare == c.Name {
		c.Kind = Wrapper
		w.mentionInputs(c.inputFiles)
	}
}
