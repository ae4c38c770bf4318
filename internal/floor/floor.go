// Package floor is the danger floor: what no grant and no static allow can
// let through. This file is the whole table. check.go walks it, and commands.go
// and files.go hold the conditions of its rows.
package floor

import (
	"strings"

	"github.com/grantbook/grantbook/internal/shell"
)

// Row is one danger.
type Row struct {
	Deny bool   // otherwise it asks, once only
	Note string // tells the human why
	Hint string // tells the model what to do instead

	// programs lists the programs that the row applies to, with spaces between
	// them. If it is empty, the row applies to every action.
	programs string
	// fires is the row's condition. If it is nil, any use of the programs fires.
	fires func(subject) bool
}

// table lists the denies first, because the first row that fires is reported.
var table = []*Row{
	{
		Deny: true, programs: "rm", fires: removesEverything,
		Note: "this would delete the home directory or the whole disk",
		Hint: "name the very files to remove",
	},
	{
		Deny: true, fires: touchesProtected,
		Note: "agents may not touch a protected path",
		Hint: "leave it alone, and the directories above it in place",
	},
	{
		Deny: true, programs: "grantbook", fires: subcommand("add", "revoke"),
		Note: "agents may not change their own grants",
		Hint: "ask the human for the permission that you need",
	},
	{
		programs: "rm", fires: removesBroadly,
		Note: "this recursive delete may take far more than was meant",
		Hint: "name each directory to remove, without variables or globs",
	},
	{
		programs: "git", fires: pushesDestructively,
		Note: "a forced, mirroring or deleting push can destroy commits on the remote",
		Hint: "push a literal branch name, without force",
	},
	{
		programs: "git", fires: discardsWork,
		Note: "this can discard work that was never committed",
		Hint: "commit or stash the work instead, or use a dry run",
	},
	{
		programs: "sudo doas su pkexec run0",
		Note:     "this runs with another user's privileges",
		Hint:     "do it as this user if you can",
	},
	{
		programs: "dd mkfs wipefs",
		Note:     "this can overwrite a disk",
		Hint:     "use a tool that works on ordinary files",
	},
	{
		programs: "shutdown reboot halt poweroff",
		Note:     "this stops the machine",
		Hint:     "leave that to the human",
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
		fires: writesStartupFile,
		Note:  "what is written to a shell start-up file, a git hook or git's configuration runs later without asking",
		Hint:  "tell the human what to put there",
	},
}

// These are the files that later run by themselves, in lower case.
var (
	// startupFiles are base names, which match in any directory.
	startupFiles = shell.NewSet(".bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv " +
		".zprofile .zlogin .zlogout .kshrc .mkshrc .shrc .cshrc .tcshrc .login .xprofile bash.bashrc config.fish")
	// startupPaths match at any depth, with all below them. Each starts with "/.".
	startupPaths = strings.Fields("/.git/hooks /.git/config /.config/fish/conf.d")
	// systemFiles match from the top, with all below them. Each starts with "/etc/".
	systemFiles = strings.Fields("/etc/profile /etc/profile.d /etc/bashrc /etc/fish /etc/zsh /etc/zshrc /etc/zshenv /etc/zprofile")
)

// writers are the programs that may write to any of their operands.
var writers = shell.NewSet("tee cp mv ln install")

// These words in a tool's name say what it does with its paths.
var (
	readingWords  = shell.NewSet("read view")
	removingWords = shell.NewSet("delete remove rm rmdir trash")
)
