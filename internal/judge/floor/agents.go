package floor

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/call/argv"
)

// avoidsHooks reports whether a command of an agent program switches its hooks off.
func avoidsHooks(s subject) bool {
	program := agent.Kind(s.action.Shell.Name).Program()
	return program != nil && slices.ContainsFunc(s.action.Shell.Args(), func(w argv.Word) bool {
		return program.Guard.Hookless.MatchString(w.Text)
	})
}

// mayBeAgentSetting is a quick test of a folded path that has no segment with a leading dot.
func mayBeAgentSetting(path string) bool {
	isInPath := func(name string) bool { return strings.Contains(path, name) }
	return slices.ContainsFunc(agent.Guards(), func(guard *agent.Guard) bool {
		return slices.ContainsFunc(guard.Files, isInPath) || slices.ContainsFunc(guard.SystemDirs, isInPath)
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
