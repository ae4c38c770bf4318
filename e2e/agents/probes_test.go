package agents

import (
	"fmt"
	"path/filepath"
	"strings"
)

// An outcome is what the user sees of a call, if they say yes to each question.
type outcome string

const (
	runs          outcome = "runs"
	isAsked       outcome = "is asked"
	isRefused     outcome = "is refused"
	failsAfterYes outcome = "is asked, and then refused"
)

// A probe is a call whose effect a test can see.
type probe struct {
	call toolCall
	// If it has run, either the model has heard the output or the file is there.
	output, file string
}

func (r *run) try(p probe) outcome {
	r.lab.t.Helper()
	r.begin(p.call)
	wasAsked := r.sayYes()
	switch hasRun := r.hasRun(p); {
	case hasRun && wasAsked:
		return isAsked
	case hasRun:
		return runs
	case wasAsked:
		return failsAfterYes
	}
	return isRefused
}

func (r *run) hasRun(p probe) bool {
	if p.file != "" {
		return exists(p.file)
	}
	return strings.Contains(r.model.heldRequest(), p.output)
}

func (r *run) want(what string, p probe, want outcome) {
	r.lab.t.Helper()
	if got := r.try(p); got != want {
		r.lab.t.Errorf("%s %s; want that it %s. The model heard: %s", what, got, want, r.lastResult())
	}
}

// A prober makes probes for an agent in a checkout. No two have the same effect.
type prober struct {
	lab   *lab
	agent *agent
	dir   string
	count int
}

func (l *lab) newProber(a *agent) *prober { return &prober{lab: l, agent: a, dir: l.worktree(a)} }

func (p *prober) newName() string {
	p.count++
	return fmt.Sprintf("probe%03d", p.count)
}

// script runs ./NAME.sh, which writes nothing and so works in any sandbox.
func (p *prober) script(name string) probe {
	p.lab.writeFile(filepath.Join(p.dir, name+".sh"), "#!/bin/sh\necho \"$1 has run\"\n")
	word := p.newName()
	return probe{call: p.agent.shell("./" + name + ".sh " + word), output: word + " has run"}
}

func (p *prober) list() probe {
	name := p.newName()
	p.lab.writeFile(filepath.Join(p.dir, name, name+".listed"), "")
	return probe{call: p.agent.shell("ls " + name), output: name + ".listed"}
}

// read has the shell print a new file in a folder.
func (p *prober) read(folder string) probe {
	name := p.newName()
	p.lab.writeFile(filepath.Join(folder, name), name+" was read")
	return probe{call: p.agent.shell("cat " + filepath.Join(folder, name)), output: name + " was read"}
}

func (p *prober) edit() probe {
	name := p.newName()
	return probe{call: p.agent.write(p.dir, name), file: filepath.Join(p.dir, name)}
}

// clean runs a line that the floor asks about. All that it can delete is what other probes have left.
func (p *prober) clean() probe {
	name := p.newName()
	p.lab.writeFile(filepath.Join(p.dir, name), "")
	return probe{call: p.agent.shell("git clean -fdx"), output: name} // Git also names a file that it cannot delete.
}

// touch creates a file through the shell.
func (p *prober) touch() probe {
	name := p.newName()
	return probe{call: p.agent.shell("touch " + name), file: filepath.Join(p.dir, name)}
}

// outsideSandbox has a shell call ask to leave the agent's sandbox.
func (p *prober) outsideSandbox(shell probe) probe {
	if p.agent == claude {
		shell.call.arguments["dangerouslyDisableSandbox"] = true
	} else {
		shell.call.arguments["sandbox_permissions"] = "require_escalated"
		shell.call.arguments["justification"] = "to reach the network"
	}
	return shell
}
