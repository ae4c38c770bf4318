package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/agent"
)

// Inspection is what the files on this machine say about one agent's hook.
type Inspection struct {
	Kind agent.Kind
	// Path is the file that holds the hook, or would.
	Path string
	// IsFound says that the agent's program is on PATH, or that its folder of settings exists.
	IsFound bool
	// IsInstalled says that the file has the hook, which may still have Problems.
	IsInstalled bool
	// Problems keep the hook from working. Each is a sentence or two with its remedy, and has
	// any command between backquotes. They quote files, so they must be escaped.
	Problems []string
}

// Inspect looks for an agent and its hook, and for each way in which the hook is off without
// the agent saying so. It only reads files. dir is the absolute path of grantbook's folder,
// and projects are the directories whose own settings are read too.
func Inspect(kind agent.Kind, getenv func(string) string, dir string, projects []string) Inspection {
	in := &inspector{program: kind.Program(), getenv: getenv, dir: dir, projects: projects}
	in.Kind = kind
	path, err := pathIn(kind, getenv)
	if err != nil {
		return in.Inspection // Without a home, the agent has no settings either.
	}
	in.Path = path
	in.IsFound = exists(in.folder()) || in.lookPath(string(kind)) != ""
	entries := in.checkFile()
	if !in.IsInstalled {
		return in.Inspection
	}
	for _, line := range in.lines {
		in.checkLine(line)
	}
	in.checkSwitches()
	in.checkVariables()
	switch kind {
	case agent.Codex:
		in.checkTrustOfCodex(entries)
	case agent.Gemini:
		in.checkTrustOfGemini(entries)
	}
	return in.Inspection
}

// InspectAll inspects every agent, and also returns the problems of them all. An agent
// without the hook is no problem, unless none has it.
func InspectAll(getenv func(string) string, dir string, projects []string) (all []Inspection, problems []string) {
	for _, kind := range agent.Kinds() {
		inspection := Inspect(kind, getenv, dir, projects)
		all, problems = append(all, inspection), append(problems, inspection.Problems...)
	}
	if !slices.ContainsFunc(all, func(i Inspection) bool { return i.IsInstalled }) {
		problems = append(problems, fmt.Sprintf("No agent has grantbook's hook. Run `grantbook install%s`.", dirOption(dir, getenv)))
	}
	return all, problems
}

// An inspector gathers one Inspection.
type inspector struct {
	Inspection
	program  *agent.Program
	getenv   func(string) string
	dir      string
	projects []string
	lines    []string // those that run the hook
}

// folder returns the agent's folder of settings.
func (in *inspector) folder() string {
	return strings.TrimSuffix(in.Path, string(filepath.Separator)+filepath.FromSlash(in.program.Install.File))
}

// report adds a problem, unless it is there already.
func (in *inspector) report(format string, args ...any) {
	if problem := fmt.Sprintf(format, args...); !slices.Contains(in.Problems, problem) {
		in.Problems = append(in.Problems, problem)
	}
}

// reinstall returns the command that writes the hook afresh.
func (in *inspector) reinstall() string {
	return "`grantbook install " + string(in.Kind) + dirOption(in.dir, in.getenv) + "`"
}

// dirOption returns what a command needs to mean a folder, which is nothing for the default.
func dirOption(dir string, getenv func(string) string) string {
	if dir == "" || isSamePath(dir, defaultDir(getenv)) {
		return ""
	}
	return " --dir " + Quote(dir)
}

// lookPath returns the executable file that a shell would run for a name, or "".
func (in *inspector) lookPath(name string) string {
	if filepath.IsAbs(name) {
		return executableAt(name)
	}
	for _, dir := range filepath.SplitList(in.getenv("PATH")) {
		if path := executableAt(filepath.Join(dir, name)); path != "" && filepath.IsAbs(dir) {
			return path
		}
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
