// Package floor is the danger floor: what no grant and no static allow can let through.
//
// A program's own dangers, such as a forced push, are in its entry in package catalog, and
// targets.go compares their paths. This file is the table of those that hold for every
// program and tool, and files.go that of the files which run later.
package floor

import (
	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
)

// Reason says why the floor stops an action, and whether it denies or asks.
type Reason = catalog.Reason

var protectedPath = Reason{
	Deny: true, Note: "agents may not touch a protected path", Hint: "leave it alone, and the directories above it in place",
}

// A row is a danger that the floor asks about.
type row struct {
	Reason
	fires func(subject) bool
}

// commandRows examine the parts of a shell line.
var commandRows = []row{
	{fires: avoidsHooks, Reason: Reason{
		Note: "this may run an agent without the hooks that put its calls to the human",
		Hint: "start it with its usual settings",
	}},
	{fires: runsUnseenScript, Reason: Reason{
		Note: "this runs a script that cannot be seen in the call",
		Hint: "save the script to a file, and run it by its literal name",
	}},
	{fires: isUnreadable, Reason: Reason{
		Note: "a command that cannot be read may do anything",
		Hint: "write it as plain commands",
	}},
}

// changeRows examine the files that any action changes.
var changeRows = []row{
	{fires: changes(isDiskDevice), Reason: Reason{
		Note: "this writes to a disk device",
		Hint: "write to an ordinary file",
	}},
	{fires: changes(isStartupFile), Reason: Reason{
		Note: "what is written to a shell start-up file runs later without asking",
		Hint: "tell the human what to put there",
	}},
	{fires: changes(isInGitDir), Reason: Reason{
		Note: "a change inside .git can lose history, or add a hook or a setting that runs later without asking",
		Hint: "use git's own commands, or tell the human what to change",
	}},
	{fires: changes(isAgentSetting), Reason: Reason{
		Note: "this changes an agent's own settings, hooks or rules",
		Hint: "tell the human what to change",
	}},
}

// A subject is what a row examines: one action, the call that it is part of,
// and the policy's protected paths.
type subject struct {
	call      *call.Call
	action    *call.Action
	protected []paths.Dir
	changes   []change // what it changes, apart from ordinary paths
}

// Check returns why the floor stops an action, or nil. A deny comes before any question.
func Check(c *call.Call, a *call.Action, protected []paths.Dir) *Reason {
	if a.Continues {
		return nil // The command was examined as a whole with its first action.
	}
	s := subject{call: c, action: a, protected: protected}
	var found *Reason
	if a.Shell != nil {
		found = s.programDanger()
	}
	if (found == nil || !found.Deny) && touchesProtected(s) {
		return &protectedPath
	}
	if found == nil && a.Shell != nil {
		found = s.firstOf(commandRows)
	}
	if found != nil {
		return found
	}
	if s.changes = s.findChanges(); len(s.changes) == 0 {
		return nil
	}
	return s.firstOf(changeRows)
}

func (s subject) firstOf(rows []row) *Reason {
	for i := range rows {
		if rows[i].fires(s) {
			return &rows[i].Reason
		}
	}
	return nil
}

func isUnreadable(s subject) bool { return s.action.Shell.Kind == shell.Unreadable }

func runsUnseenScript(s subject) bool { return s.action.Shell.ScriptUnseen }
