package agent

import (
	"path/filepath"
	"slices"
)

// otherGuards describe the settings of agents that have no hook of ours. Their hooks,
// plugins and servers run later without asking, so the floor asks about those too.
var otherGuards = []*Guard{
	{
		Folder:     ".copilot",
		Settings:   []string{"config.json", "settings*.json", "mcp-config.json", "permissions-config.json", "hooks", "installed-plugins"},
		Paths:      []string{".github/copilot", ".github/hooks"},
		Variables:  map[string]string{"COPILOT_HOME": ".copilot"},
		SystemDirs: []string{"/etc/github-copilot"},
	},
	{
		Folder:     ".opencode",
		Settings:   []string{"plugin", "plugins", "tool", "tools", "agent", "agents", "package.json"},
		Files:      []string{"opencode.json", "opencode.jsonc"},
		Paths:      []string{".config/opencode"},
		Variables:  map[string]string{"OPENCODE_CONFIG_DIR": ".config/opencode", "XDG_CONFIG_HOME": ".config"},
		SystemDirs: []string{"/etc/opencode", "/library/application support/opencode"},
	},
	{
		Folder:     ".cursor",
		Settings:   []string{"hooks.json", "hooks", "mcp.json", "cli.json", "cli-config.json", "permissions.json", "sandbox.json"},
		Variables:  map[string]string{"CURSOR_CONFIG_DIR": ".cursor"},
		SystemDirs: []string{"/etc/cursor", "/library/application support/cursor"},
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

// Variables returns the names of the variables that a verdict depends on.
func Variables() []string {
	names := []string{"TMPDIR"}
	MovedFolders(func(name string) string {
		names = append(names, name)
		return ""
	})
	return names
}
