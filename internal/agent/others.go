package agent

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// otherGuards describe the settings of agents that have no hook of ours. Their hooks,
// plugins and servers run later without asking, so the floor asks about those too.
var otherGuards = []*Guard{
	{
		Folder:     ".cursor",
		Settings:   []string{"hooks.json", "hooks", "mcp.json", "cli.json", "cli-config.json", "permissions.json", "sandbox.json"},
		Paths:      []string{".config/cursor/cli-config.json"},
		Variables:  map[string]string{"CURSOR_CONFIG_DIR": ".cursor"},
		SystemDirs: []string{"/etc/cursor", "/library/application support/cursor"},
		Commands:   []string{"cursor-agent"},
	},
	// A repository's own rules for grantbook.
	{Paths: []string{".grantbook"}},
}

var guards = func() []*Guard {
	all := slices.Clone(otherGuards)
	for _, program := range programs {
		all = append(all, &program.Guard)
	}
	return all
}()

// Guards returns the settings of every agent. The result must not be changed.
func Guards() []*Guard { return guards }

// MovedFolders returns the folders below home that an agent's variable, such as
// CODEX_HOME, has moved, each with its new place.
func MovedFolders(getenv func(string) string) map[string]string {
	moved := map[string]string{}
	add := func(folder, variable, below string) {
		if place := getenv(variable); filepath.IsAbs(place) {
			moved[folder] = filepath.Join(place, below)
		}
	}
	for _, program := range programs {
		add(program.Install.Folder, program.Install.FolderVariable, program.Install.BelowVariable)
	}
	for _, guard := range guards {
		for variable, folder := range guard.Variables {
			add(folder, variable, "")
		}
	}
	return moved
}

// DependsOn reports whether a variable can decide which hooks the agent runs.
func (g *Guard) DependsOn(variable string) bool {
	movesFolder := func(p *Program) bool { return g == &p.Guard && variable == p.Install.FolderVariable }
	return variable == "HOME" || variable == "USERPROFILE" || g.Variables[variable] != "" ||
		slices.Contains(g.HooklessVariables, variable) || slices.ContainsFunc(programs, movesFolder)
}

// Variables returns the names of the variables that a verdict depends on.
func Variables() []string {
	var names []string
	for _, program := range programs {
		names = append(names, program.Install.FolderVariable)
	}
	for _, guard := range guards {
		names = append(names, slices.Collect(maps.Keys(guard.Variables))...)
	}
	slices.Sort(names)
	return append([]string{"HOME", "TMPDIR"}, slices.Compact(names)...) // One variable may move two folders.
}

// Environment returns those of the Variables that this process has, each as NAME=value.
// A hook inherits its agent's keys too, and must pass none of them on. The hook of Copilot CLI
// adds that agent's own rules.
func Environment() []string {
	var env []string
	for _, name := range Variables() {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return append(env, copilotEnvironment()...)
}
