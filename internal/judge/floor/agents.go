package floor

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/shell"
)

// avoidsHooks reports whether a command starts an agent in a way that may switch its hooks off.
func avoidsHooks(s subject) bool {
	cmd := s.action.Shell
	guard := agentStartedBy(cmd)
	if guard == nil {
		return false
	}
	isHookless := func(w argv.Word) bool {
		mayBeAnyOptions := w.Expanded && w.Splits
		return guard.Hookless != nil && (mayBeAnyOptions || guard.Hookless.MatchString(w.Text))
	}
	setsVariable := func(assignment string) bool {
		name, _, _ := strings.Cut(assignment, "=")
		return guard.DependsOn(strings.TrimSuffix(name, "+"))
	}
	return slices.ContainsFunc(cmd.Args(), isHookless) || slices.ContainsFunc(cmd.Line.Env, setsVariable) ||
		slices.ContainsFunc(cmd.Line.Commands, func(other *shell.Command) bool { return unsetsVariable(other, guard) })
}

// agentStartedBy returns the agent that a command is, or whose script it runs, or nil.
func agentStartedBy(cmd *shell.Command) *agent.Guard {
	if cmd.Kind != shell.Run {
		return nil
	}
	scripts := cmd.Words[:1]
	if cmd.Name == "node" || cmd.Name == "bun" || cmd.Name == "deno" {
		scripts = cmd.Args()
	}
	for _, guard := range agent.Guards() {
		isItsScript := func(w argv.Word) bool {
			_, name, isLinked := strings.Cut(w.Text, ".bin/")
			return guard.Package != "" && strings.Contains(w.Text, guard.Package) || isLinked && slices.Contains(guard.Commands, name)
		}
		if slices.Contains(guard.Commands, cmd.Name) || slices.ContainsFunc(scripts, isItsScript) {
			return guard
		}
	}
	return nil
}

// unsetsVariable reports whether a command takes away a variable such as CODEX_HOME, which
// sends the agent to a folder that may have no hook.
func unsetsVariable(cmd *shell.Command, guard *agent.Guard) bool {
	if cmd.Name != "env" && cmd.Name != "unset" {
		return false
	}
	own := cmd.Args()
	if cmd.Started != nil {
		own = own[:max(0, len(own)-len(cmd.Started.Words))]
	}
	return slices.ContainsFunc(own, func(w argv.Word) bool {
		unsetsAll := w.Text == "-" || w.Text == "-i" || w.Text == "--ignore-environment"
		return unsetsAll || guard.DependsOn(strings.TrimPrefix(strings.TrimPrefix(w.Text, "--unset="), "-u"))
	})
}

func isAgentSetting(c change) bool {
	isBelow := func(folder string) bool { return strings.Contains(c.Folded+"/", "/"+folder+"/") }
	return slices.ContainsFunc(agent.Guards(), func(guard *agent.Guard) bool {
		return c.endsIn(guard.Files) || slices.ContainsFunc(guard.SystemDirs, c.isIn) || slices.ContainsFunc(guard.Paths, isBelow) ||
			guard.Folder != "" && c.isSettingInFolder(guard)
	})
}

// isSettingInFolder reports whether a change is to a setting in an agent's own folder.
func (c change) isSettingInFolder(guard *agent.Guard) bool {
	segments := strings.Split(c.Folded, "/")
	for i, segment := range segments {
		switch {
		case !c.SegmentMeets(segment, guard.Folder):
		case i == len(segments)-1:
			return !c.makesFolder // Replacing or removing the folder changes all that is in it.
		case slices.ContainsFunc(guard.Settings, func(name string) bool { return c.SegmentMeets(segments[i+1], name) }):
			return true
		}
	}
	return false
}
