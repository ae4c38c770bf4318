package suggest

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/shell"
)

// This file finds how many of a command's first arguments name what it does. Each
// function reports false if no such words are narrow enough, and the whole command is
// then remembered.

// namingArgs counts the arguments that "always allow" remembers.
func (s suggester) namingArgs(cmd *shell.Command) (count int, ok bool) {
	u, args := &cmd.Usage, cmd.Args()
	switch {
	case cmd.Kind != shell.Run && cmd.Kind != shell.Wrapper:
		return 0, false
	case u.Entry == nil || cmd.Bare == "" && u.Program.Effect != catalog.Runs: // ./ls may be anything.
		return s.unknownProgramArgs(cmd)
	case u.UnknownSubcommand || u.HasUnknownOption && u.FirstUnknown < u.NameEnd:
		return 0, false
	case cmd.Started != nil:
		return s.launchedArgs(cmd)
	case u.NameEnd < len(args) && args[u.NameEnd].Readable() && catalog.Has(u.Entry.KeepAfter, args[u.NameEnd].Text):
		return u.NameEnd + 1, true
	case u.Entry.Operands == catalog.Tasks && len(u.Operands) > 0:
		return u.Operands[len(u.Operands)-1].Index + 1, true
	case u.Entry.Operands == catalog.Script || runsShellScript(u.Entry.Role):
		return s.scriptArgs(cmd)
	case u.Entry.Keep == catalog.KeepNext && hasSureOperand(u):
		return u.Operands[0].Index + 1, true
	}
	// The name alone would also cover every subcommand and every task.
	hasMoreToName := len(u.Entry.Subcommands) > 0 || u.Entry.Operands == catalog.Tasks
	return u.NameEnd, u.Entry.Keep == catalog.KeepName && !hasMoreToName
}

// hasSureOperand reports whether there is a first operand that cannot be the value of
// an unknown option.
func hasSureOperand(u *shell.Usage) bool {
	return len(u.Operands) > 0 && (!u.HasUnknownOption || u.Operands[0].Index < u.FirstUnknown)
}

// launchedArgs counts a launcher's arguments up to the name of what it launches.
func (s suggester) launchedArgs(cmd *shell.Command) (count int, ok bool) {
	u := &cmd.Usage
	if u.HasUnknownOption || u.Entry.Launch.Feeds || u.Entry.Role == catalog.Delegator {
		return 0, false
	}
	count, ok = s.namingArgs(cmd.Started)
	leftOut := len(cmd.Started.Args()) - count // Both commands end in the same words.
	return len(cmd.Args()) - leftOut, ok
}

func runsShellScript(role catalog.Role) bool {
	return role == catalog.Shell || role == catalog.POSIXShell || role == catalog.Source
}

// scriptArgs counts an interpreter's arguments up to its script. Only a project's
// scripts are remembered with any arguments.
func (s suggester) scriptArgs(cmd *shell.Command) (count int, ok bool) {
	u := &cmd.Usage
	at := slices.IndexFunc(cmd.Args(), func(w shell.Word) bool { return !w.IsOption() })
	if len(u.Operands) > 0 && u.Entry.Operands == catalog.Script {
		at = u.Operands[0].Index
	}
	isInline := cmd.HasInlineScript || slices.ContainsFunc(u.Options, func(o shell.Option) bool { return o.Kind == catalog.Inline })
	if s.Project == "" || at < 0 || isInline || isEditing(u) || takesScriptOnInput(cmd, cmd.Input) {
		return 0, false
	}
	// A word with no dot or slash may be an option's value, or a program to launch.
	return at + 1, strings.ContainsAny(cmd.Args()[at].Text, "./")
}

// subcommandWord is what a subcommand looks like, as opposed to a file or a value.
var subcommandWord = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z]+)*$`)

// unknownProgramArgs counts the subcommands of a program that is not in the table.
func (s suggester) unknownProgramArgs(cmd *shell.Command) (count int, ok bool) {
	if s.Project == "" || cmd.Input == shell.Document {
		return 0, false
	}
	if cmd.Bare == "" && isScriptPath(cmd.Words[0].Text) {
		return 0, true
	}
	args := cmd.Args()
	isSubcommand := func(w shell.Word) bool { return w.Readable() && subcommandWord.MatchString(w.Text) }
	// Flags may come first only if the word after them is hardly an option's value.
	firstWord := slices.IndexFunc(args, func(w shell.Word) bool { return !strings.HasPrefix(w.Text, "--") })
	if firstWord > 0 && catalog.Has(catalog.ReadingVerbs, args[firstWord].Text) {
		count = firstWord
	}
	for count < len(args) && isSubcommand(args[count]) {
		count++
		if catalog.Has(catalog.ReadingVerbs, args[count-1].Text) {
			break
		}
	}
	isRisky := func(w shell.Word) bool {
		return slices.ContainsFunc(strings.Split(w.Text, "-"), func(part string) bool { return catalog.Has(catalog.RiskyWords, part) })
	}
	// Asking a command for help says nothing about running it.
	asksForHelp := slices.ContainsFunc(args, func(w shell.Word) bool { return catalog.Has(catalog.TrialOptions, w.Text) })
	// A further subcommand may follow an option, and would not be remembered.
	hidesSubcommand := slices.ContainsFunc(args[count:], func(w shell.Word) bool { return isSubcommand(w) && isRisky(w) })
	return count, count > 0 && !slices.ContainsFunc(args[:count], isRisky) && !asksForHelp && !hidesSubcommand
}

// isScriptPath reports whether a program's path looks like a script, and not like a
// built or installed program with subcommands of its own.
func isScriptPath(program string) bool {
	return catalog.Has(catalog.ScriptExtensions, path.Ext(program)) || catalog.Has(catalog.ScriptFolders, path.Base(path.Dir(program))) ||
		catalog.Has(catalog.ScriptNames, path.Base(program))
}

// isUtility reports whether a program only reads or prints, whatever its arguments.
func isUtility(cmd *shell.Command) bool {
	program := cmd.Usage.Program
	return program != nil && cmd.Bare != "" && program.Effect == catalog.Reads && program.Keep == catalog.KeepName && len(program.Subcommands) == 0
}

// deniedArgs counts the arguments that "always deny" remembers.
func deniedArgs(cmd *shell.Command) (count int, ok bool) {
	u, args := &cmd.Usage, cmd.Args()
	if isUtility(cmd) {
		return 0, true
	}
	if u.Program == nil || cmd.Bare == "" || !u.Program.DenySubcommand || u.Entry.Open {
		return 0, false
	}
	count = u.NameEnd
	if u.UnknownSubcommand || u.Entry.Keep == catalog.KeepNext || u.Entry.Operands == catalog.Tasks {
		count++
	}
	isOdd := func(w shell.Word) bool {
		return !w.Readable() || w.Text == "" || strings.ContainsAny(w.Text[:1], "-+") || strings.ContainsAny(w.Text, "=*")
	}
	if count == 0 || count > len(args) || slices.ContainsFunc(args[:count], isOdd) {
		return 0, false
	}
	return count, true
}
