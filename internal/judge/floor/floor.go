// Package floor is the danger floor: what no grant and no static allow can let
// through. This file is the table of dangers, and files.go that of the files which run
// later. The other files say how each row examines an action.
package floor

import "github.com/grantbook/grantbook/internal/call/catalog"

// Row is one danger.
type Row struct {
	Deny bool   // otherwise it asks, once only
	Note string // tells the human why
	Hint string // tells the model what to do instead

	// programs lists the programs that the row is about, with spaces between them. It
	// is empty for a row that examines every command and redirect.
	programs string
	// plainCalls says that the row also examines calls that run no command.
	plainCalls bool
	fires      func(subject) bool
}

// table lists the denies first, because the first row that fires is reported.
var table = []*Row{
	{
		Deny: true, programs: "rm", fires: removesEverything,
		Note: "this would delete the home directory or the whole disk",
		Hint: "name the very files to remove",
	},
	{
		Deny: true, plainCalls: true, fires: touchesProtected,
		Note: "agents may not touch a protected path",
		Hint: "leave it alone, and the directories above it in place",
	},
	{
		Deny: true, programs: "grantbook", fires: mayChangeBook,
		Note: "agents may not change their own grants",
		Hint: "ask the human for the permission that you need",
	},
	{
		programs: "rm", fires: removesBroadly,
		Note: "this recursive delete may take far more than was meant",
		Hint: "name each directory to remove, without variables or globs",
	},
	{
		programs: "find gfind", fires: deletesTree,
		Note: "this deletes every file that it finds",
		Hint: "put a test such as -name before -delete",
	},
	{
		programs: "rsync", fires: mirrorsOverVitalDir,
		Note: "this deletes whatever the source lacks from the home directory, the project or the whole disk",
		Hint: "copy into a directory of its own, or use a dry run",
	},
	{
		programs: "chmod chown chgrp", fires: changesVitalTree,
		Note: "this changes every file in the home directory or on the whole disk",
		Hint: "name the very directory to change",
	},
	{
		programs: "git", fires: pushesDestructively,
		Note: "a forced, mirroring or deleting push can destroy commits on the remote",
		Hint: "push a literal branch name, without force",
	},
	{
		programs: "git", fires: discardsWork,
		Note: "this can discard work that was never committed",
		Hint: "commit or stash the work instead, name the very files, or use a dry run",
	},
	{
		programs: "git", fires: configuresProgram,
		Note: "this setting makes git run a program later without asking",
		Hint: "tell the human what to set",
	},
	{
		programs: "claude codex gemini", fires: avoidsHooks,
		Note: "this may run an agent without the hooks that put its calls to the human",
		Hint: "start it with its usual settings",
	},
	{
		fires: hasDanger(catalog.ChangesUser),
		Note:  "this runs with another user's privileges",
		Hint:  "do it as this user if you can",
	},
	{
		fires: hasDanger(catalog.WritesDisks),
		Note:  "this can overwrite a disk",
		Hint:  "use a tool that works on ordinary files",
	},
	{
		fires: hasDanger(catalog.StopsMachine),
		Note:  "this stops the machine",
		Hint:  "leave that to the human",
	},
	{
		fires: runsUnseenScript,
		Note:  "this runs a script that cannot be seen in the call",
		Hint:  "save the script to a file, and run it by its literal name",
	},
	{
		fires: isUnreadable,
		Note:  "a command that cannot be read may do anything",
		Hint:  "write it as plain commands",
	},
	{
		plainCalls: true, fires: changes(isDiskDevice),
		Note: "this writes to a disk device",
		Hint: "write to an ordinary file",
	},
	{
		plainCalls: true, fires: changes(isStartupFile),
		Note: "what is written to a shell start-up file runs later without asking",
		Hint: "tell the human what to put there",
	},
	{
		plainCalls: true, fires: changes(isInGitDir),
		Note: "a change inside .git can lose history, or add a hook or a setting that runs later without asking",
		Hint: "use git's own commands, or tell the human what to change",
	},
	{
		plainCalls: true, fires: changes(isAgentSetting),
		Note: "this changes an agent's own settings, hooks or rules",
		Hint: "tell the human what to change",
	},
}
