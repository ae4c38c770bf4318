package agent

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// otherGuards describe the settings of agents that have no hook of ours. Their hooks,
// plugins and servers run later without asking, so the floor asks about those too.
var otherGuards = []*Guard{
	{
		Folder:     ".copilot",
		Settings:   []string{"config.json", "settings*.json", "*-config.json", "hooks", "extensions", "installed-plugins"},
		Paths:      []string{".github/copilot", ".github/hooks", ".github/extensions", ".github/mcp.json", ".github/lsp.json"},
		Variables:  map[string]string{"COPILOT_HOME": ".copilot"},
		SystemDirs: []string{"/etc/github-copilot"},
		Commands:   []string{"copilot"}, Package: "@github/copilot",
		Hookless: regexp.MustCompile(`^--config-dir(=|$)`),
	},
	{
		Folder:     ".opencode",
		Settings:   []string{"plugin", "plugins", "tool", "tools", "agent", "agents", "package.json"},
		Files:      []string{"opencode.json", "opencode.jsonc"},
		Paths:      []string{".config/opencode"},
		Variables:  map[string]string{"OPENCODE_CONFIG_DIR": ".config/opencode", "XDG_CONFIG_HOME": ".config"},
		SystemDirs: []string{"/etc/opencode", "/library/application support/opencode"},
		Commands:   []string{"opencode", "opencode-ai"}, Package: "opencode-ai/",
		Hookless:          regexp.MustCompile(`^--pure(=|$)`),
		HooklessVariables: []string{"OPENCODE_PURE", "OPENCODE_CONFIG", "OPENCODE_CONFIG_CONTENT", "OPENCODE_PERMISSION", "OPENCODE_DISABLE_PROJECT_CONFIG"},
	},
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
	for _, guard := range otherGuards {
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
	names := []string{"TMPDIR"}
	for _, program := range programs {
		names = append(names, program.Install.FolderVariable)
	}
	for _, guard := range otherGuards {
		names = append(names, slices.Sorted(maps.Keys(guard.Variables))...)
	}
	return names
}

// Environment returns those of the Variables that this process has, each as NAME=value.
// A hook inherits its agent's keys too, and must pass none of them on.
func Environment() []string {
	var env []string
	for _, name := range Variables() {
		if value := os.Getenv(name); value != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}
