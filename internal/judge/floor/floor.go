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

var (
	protectedPath = Reason{
		Deny: true, Note: "agents may not touch a protected path", Hint: "leave it alone, and the directories above it in place",
	}
	nearProtectedPath = Reason{Note: "this may reach a protected path", Hint: "name a smaller folder"}
	missingFile       = Reason{
		Note: "no such file is there, so the tool may change one of that name in any other folder",
		Hint: "give the file's absolute path",
	}
	deletesElsewhere = Reason{
		Note: "this recursive delete is outside both the project and the temporary folder",
		Hint: "tell the human what to remove",
	}
)

// A Finding is what the floor makes of an action. The zero value lets it pass.
type Finding struct {
	Reason *Reason
	// Denies is false for a question, which a reason to deny becomes if it only may apply.
	Denies bool
	// InDoubt says that it applies only if a word that cannot be read turns out so.
	InDoubt bool
	// Word is the argument or the path that it is about, if there is one.
	Word string
}

// A row is a danger that the floor asks about, with the test for a T that has it.
type row[T any] struct {
	Reason
	fires func(T) bool
}

// commandRows examine the parts of a shell line.
var commandRows = []row[subject]{
	{fires: avoidsHooks, Reason: Reason{
		Note: "this may run an agent without the hooks that put its calls to the human",
		Hint: "start it with its usual settings",
	}},
	{fires: runsUnseenScript, Reason: Reason{
		Note: "this runs a script that cannot be seen in the call",
		Hint: "give the script in single quotes after -c, or save it to a file and run that by its literal name",
	}},
	{fires: isUnreadable, Reason: Reason{
		Note: "a command that cannot be read may do anything",
		Hint: "write it as plain commands",
	}},
}

// changeRows examine the files that any action changes.
var changeRows = []row[change]{
	{fires: isDiskDevice, Reason: Reason{
		Note: "this writes to a disk device",
		Hint: "write to an ordinary file",
	}},
	{fires: isStartupFile, Reason: Reason{
		Note: "what is written to a shell start-up file runs later without asking",
		Hint: "tell the human what to put there",
	}},
	{fires: isInGitDir, Reason: Reason{
		Note: "a change inside .git can lose history, or add a hook or a setting that runs later without asking",
		Hint: "use git's own commands, or tell the human what to change",
	}},
	{fires: isAgentSetting, Reason: Reason{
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
	// isOwnView says that the call has its own root, and not an ancestor's or a second name of it.
	isOwnView bool
}

// Check returns what the floor makes of an action. A deny comes before any question.
func Check(c *call.Call, a *call.Action, protected []paths.Dir) Finding {
	s := subject{call: c, action: a, protected: protected, isOwnView: !c.IsView}
	switch {
	case a.Guard != nil:
		return Finding{}
	case a.Shell != nil && (a.Continues || a.IsOtherName):
		return s.deleteElsewhere() // The rest was examined with the command's first action.
	}
	found := s.programDanger()
	if found.Denies {
		return found
	}
	near := s.protectedPath()
	if near.Denies {
		return near
	}
	if found.Reason == nil {
		found = s.commandDanger()
	}
	if found.Reason == nil {
		found = s.deleteElsewhere()
	}
	if found.Reason == nil {
		found = s.changeDanger()
	}
	switch {
	case found.Reason != nil:
		return found
	case a.HasMissingFile:
		return Finding{Reason: &missingFile}
	}
	return near
}

func (s *subject) commandDanger() Finding {
	for i := 0; i < len(commandRows) && s.action.Shell != nil; i++ {
		if commandRows[i].fires(*s) {
			return Finding{Reason: &commandRows[i].Reason}
		}
	}
	return Finding{}
}

func (s *subject) changeDanger() Finding {
	for _, changed := range s.findChanges() {
		for i := range changeRows {
			if changeRows[i].fires(changed) {
				return Finding{Reason: &changeRows[i].Reason, Word: changed.String()}
			}
		}
	}
	return Finding{}
}

func isUnreadable(s subject) bool { return s.action.Shell.Kind == shell.Unreadable }

func runsUnseenScript(s subject) bool { return s.action.Shell.ScriptUnseen }
