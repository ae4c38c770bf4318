package shell

import (
	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
)

// run adds a simple command, and whatever it runs and writes in turn. inputFiles are
// the files that are redirected to it.
func (w *walker) run(facts *argv.Command, inputFiles []argv.Word) {
	c := w.add(Run, facts)
	c.inputFiles = inputFiles
	if !c.Words[0].Readable() {
		c.Kind, c.Why = Unreadable, "its program is not a literal word"
		return
	}
	outer, dirBefore := w.callers, w.dir
	w.followChdirOptions(c)
	w.recordAssignmentsOf(facts)
	w.builtin(c)
	w.checkShellOptions(c)
	w.noteZshAssignment(c)
	w.mayLackHome = w.mayLackHome || removesHome(c)
	w.defineLineRead(c)
	if c.IsWrapper {
		c.Kind = Wrapper
		w.addSharedInputs(inputFiles)
	}
	for i := range c.Steps {
		w.step(c, &c.Steps[i])
	}
	if len(c.Chdirs) > 0 {
		w.dir = dirBefore
	}
	w.callers = outer
}

// step adds one of the things that a command does besides its own work.
func (w *walker) step(c *Command, step *argv.Step) {
	outer, dirBefore := w.callers, w.dir
	w.noteCaller(c, step)
	if step.Elsewhere {
		w.dir, w.movedByOption = lostDir, true
	}
	w.nested(func() {
		switch {
		case step.Command != nil:
			w.run(step.Command, nil)
		case step.Script != nil:
			w.childScript(step.Script)
		case step.Write != nil && step.DeletesBelow:
			deletion := w.addRedirect(*step.Write)
			deletion.Effect, deletion.DeletesBelow = catalog.Runs, true
		case step.Write != nil:
			w.addRedirect(*step.Write)
		default:
			w.unreadable(c.String(), step.Unreadable)
		}
	})
	if step.Elsewhere {
		w.dir = dirBefore
	}
	w.callers = outer
}

// noteCaller records which command's allow can cover a step of c.
//
// In "uv run pytest --junitxml=a", pytest is launched and needs no allow. The writing of
// "a" does need one, and an allow of uv that names the option is enough.
func (w *walker) noteCaller(c *Command, step *argv.Step) {
	if step.OptionEnd > 0 && w.origin.Command == nil {
		w.origin = Origin{Command: c, ArgsAfter: max(0, len(c.Args())-step.OptionEnd)}
		if w.launcher != nil {
			w.origin.Command, w.launched = w.launcher, false
		}
	}
	if step.Launched && !w.launched {
		w.launched, w.launcher = true, c
	}
	w.remote = w.remote || step.Remote
	if !step.SharesWords {
		w.launcher = nil
	}
}

// childScript walks text that another shell process runs. That shell does not see
// the variables of this one.
func (w *walker) childScript(script *argv.Script) {
	if len(script.Args) > 0 {
		w.add(LooseWords, &argv.Command{Words: script.Args, Effect: catalog.Runs})
	}
	if w.mayLackHome {
		w.assignments = append(w.assignments, assignment{name: "HOME", isUnset: true})
	}
	defined := w.defined
	w.defined, w.isPOSIX, w.inChildShell = nil, script.IsPOSIX, true
	w.inOwnProcess(func() { w.script(script.Text) })
	w.defined = defined
}
