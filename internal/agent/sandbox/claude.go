package sandbox

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/agent/install"
)

var claude = program{
	needs:    []string{"socat"},
	settings: settingsOfClaude,
	locks: ".bash_profile .bashrc .gitconfig .gitmodules .idea .mcp.json .profile .ripgreprc .vscode .zprofile .zshrc " +
		".claude/agents .claude/commands .claude/hooks .claude/launch.json .claude/loop.md .claude/output-styles .claude/routines " +
		".claude/scheduled_tasks.json .claude/settings.json .claude/settings.local.json .claude/skills .claude/workflows",
	findOverrides: findOverridesOfClaude,
	breaks: []string{
		"A command that needs a credential or the network, such as `git push` or `gh`, must ask to leave the sandbox. One \"always\" each allows that.",
		"Unix sockets are closed, those of Docker and ssh-agent included.",
		"Claude Code refuses to read .env or to edit another agent's settings, where grantbook would have asked.",
	},
}

func settingsOfClaude(p *plan, _ install.Values) []install.Setting {
	settings := []install.Setting{
		{Keys: []string{"sandbox", "enabled"}, Value: "true"},
		{Keys: []string{"sandbox", "failIfUnavailable"}, Value: "true"},
		// Some versions would otherwise stop asking about any command that stays inside.
		{Keys: []string{"sandbox", "autoAllowBashIfSandboxed"}, Value: "false", IsOptional: true},
	}
	element := func(keys, text string) install.Setting {
		return install.Setting{Keys: strings.Split(keys, "."), Value: install.Literal(text), IsElement: true}
	}
	for _, e := range p.entries {
		list, tool := "denyRead", "Read"
		if e.access == readOnly {
			list, tool = "denyWrite", "Edit"
		}
		// In the sandbox's own lists, a relative path would start at ~/.claude.
		setting := element("permissions.deny", tool+"(./"+e.pattern()+")")
		if filepath.IsAbs(e.path) {
			setting = element("sandbox.filesystem."+list, e.pattern())
		}
		setting.IsOptional = e.isOptional
		settings = append(settings, setting)
	}
	for _, cache := range p.caches {
		if p.canOpen(cache) {
			settings = append(settings, optional(element("sandbox.filesystem.allowWrite", cache)))
		}
	}
	return append(settings, quietNPM("env"))
}

func findOverridesOfClaude(f *Findings, layers []install.Values) {
	for _, off := range []struct{ key, value string }{
		{"sandbox.enabled", "false"}, {"sandbox.filesystem.disabled", "true"}, {"sandbox.allowNestedUserNamespaces", "true"},
	} {
		keys := strings.Split(off.key, ".")
		if file, isSet := lastWith(layers, keys...); isSet && file.Text(keys...) == off.value {
			f.problem("The sandbox of Claude Code does not hold while %q is %s in %s. %s", off.key, off.value, file.Path(), file.Remedy())
		}
	}
	if file, isSet := lastWith(layers, "sandbox", "allowUnsandboxedCommands"); isSet && file.Text("sandbox", "allowUnsandboxedCommands") == "false" {
		f.hint("No command can leave the sandbox of Claude Code, even `git push`, while \"sandbox.allowUnsandboxedCommands\" is false in %s.", file.Path())
	}
	// These lists add up over all the files. What the user's own has is their choice, unless it is every command.
	for i, file := range layers {
		for _, key := range []string{"sandbox.excludedCommands", "sandbox.filesystem.allowRead"} {
			switch list := file.List(strings.Split(key, ".")...); {
			case len(list) == 0:
			case i > 0 || slices.Contains(list, "*"):
				f.problem("The sandbox of Claude Code does not hold for what %q lists in %s. %s", key, file.Path(), file.Remedy())
			default:
				f.hint("The sandbox of Claude Code does not hold for what %q lists in %s.", key, file.Path())
			}
		}
	}
}
