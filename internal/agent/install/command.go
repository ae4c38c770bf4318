package install

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/gate/checkout"
)

// Attach gives a hook to the one run of an agent that cmd will start. It fails if it can
// tell that the agent would not run the hook.
func Attach(cmd *exec.Cmd, hook Hook) error {
	program := hook.Kind.Program()
	if err := cmp.Or(hook.check(), checkRunsHooks(cmd, program)); err != nil {
		return err
	}
	if program.Install.Arguments != nil {
		cmd.Args = slices.Concat(cmd.Args, program.Install.Arguments(hook.handlers()))
		return nil
	}
	path, err := settingsOfRun(cmd, program)
	if err != nil {
		return err
	}
	if _, err := Install(path, hook); err != nil {
		return err
	}
	if problems := inspectFile(path, hook.Kind); len(problems) > 0 {
		return errors.New(problems[0])
	}
	return nil
}

func checkRunsHooks(cmd *exec.Cmd, program *agent.Program) error {
	switch {
	case cmd.Process != nil:
		return errors.New("the command has already started; attach it first")
	case len(cmd.Args) == 0:
		return errors.New("the command has no Args; make it with exec.Command")
	case slices.Contains(cmd.Args, "--") && program.Install.Arguments != nil:
		return fmt.Errorf(`%s reads no option after "--"; attach the command before you add that`, program.Name)
	}
	for _, word := range cmd.Args[1:] {
		option, _, _ := strings.Cut(word, "=")
		if program.Guard.Hookless.MatchString(word) && option != program.Install.HarmlessOption {
			return fmt.Errorf("with the argument %q, %s may not run the hook; leave it out", option, program.Name)
		}
	}
	for _, name := range program.Guard.HooklessVariables {
		if getenv(cmd, name) != "" {
			return fmt.Errorf("with the variable %s, %s may not run the hook; leave it out of the command's Env", name, program.Name)
		}
	}
	return nil
}

// settingsOfRun returns the settings file that the agent will read. It must not be this
// user's own, or the hook would take over the agents that the user starts.
func settingsOfRun(cmd *exec.Cmd, program *agent.Program) (string, error) {
	p := program.Install
	dir := getenv(cmd, p.FolderVariable)
	path := filepath.Join(dir, p.BelowVariable, p.File)
	// Without a home, the user has no settings there.
	current, _ := Path(program.Kind)
	home, _ := os.UserHomeDir()
	isSame := func(other string) bool { return checkout.RealPath(other) == checkout.RealPath(path) }
	if !filepath.IsAbs(dir) || isSame(current) || isSame(filepath.Join(home, p.Folder, p.File)) {
		return "", fmt.Errorf("%s takes a hook only from its settings file; in the command's Env, set %s to the absolute path "+
			"of a folder that only this agent uses", program.Name, p.FolderVariable)
	}
	return path, nil
}

// getenv is os.Getenv for the process that cmd will start.
func getenv(cmd *exec.Cmd, name string) string {
	for _, entry := range cmd.Environ() {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}
