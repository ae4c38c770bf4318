package argv

import (
	"path"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// A command's name is its program and the first arguments that say what it does: "go test"
// in "go test -race ./...". "Always" remembers the name, and leaves the rest open. Where no
// name is narrow enough, the functions below report false, and every word is remembered.

// AllowName returns the arguments of the name that "always allow" remembers. Scripts and
// unknown programs have a name only in a project.
func (c *Command) AllowName(inProject bool) (args []Word, ok bool) {
	count, ok := c.namingArgs(inProject)
	// An option that an allow must name is remembered with the whole command.
	if !ok || !c.MayLeaveOut(len(c.Args())-count, true) {
		return nil, false
	}
	// "Always" on "git push --dry-run" must not allow a real push, so it keeps every word.
	if slices.ContainsFunc(c.Args(), func(w Word) bool { return catalog.Has(catalog.DryRunOptions, w.Text) }) {
		return nil, false
	}
	args = c.firstMainArgs(count)
	return args, AllReadable(args)
}

// ReadingName returns the subcommand of a program that can read, such as "tag" for git tag.
// Together with the effect "read", that is a name.
func (c *Command) ReadingName() (args []Word, ok bool) {
	u := &c.usage
	if u.Entry == nil || u.Entry.Effect != catalog.Reads || u.NameEnd == 0 && len(u.Entry.Subcommands) > 0 {
		return nil, false
	}
	args = c.firstMainArgs(u.NameEnd)
	return args, AllReadable(args)
}

// ReadsOnlyThisTime reports whether the command reads, but its program could also write, as sed can.
func (c *Command) ReadsOnlyThisTime() bool {
	return c.Effect == catalog.Reads && c.IsKnown() && c.usage.Entry.Keep != catalog.KeepName
}

// ProgramAloneIsAName reports whether "any use of this program" makes sense as a wider
// choice. It does not for one that runs whatever it is given.
func (c *Command) ProgramAloneIsAName() bool {
	p := c.usage.Program
	runsItsArguments := p != nil && (p.Operands == catalog.Command || p.Operands == catalog.Script || p.Session || p.Builtin == catalog.Eval)
	return !runsItsArguments && c.Started == nil && c.MayLeaveOut(len(c.Args()), true)
}

// firstMainArgs returns those of the first count arguments that are among MainArgs.
func (c *Command) firstMainArgs(count int) []Word {
	return c.MainArgs[:max(0, len(c.MainArgs)-(len(c.Args())-count))]
}

// namingArgs counts the arguments that "always allow" remembers.
func (c *Command) namingArgs(inProject bool) (count int, ok bool) {
	u, args := &c.usage, c.Args()
	switch {
	case u.Entry == nil || c.Bare == "" && u.Program.Effect != catalog.Runs: // ./ls may be anything.
		return c.unknownProgramArgs(inProject)
	case u.UnknownSubcommand && !u.Entry.Launch.OnlyWraps || u.HasUnknownOption && u.FirstUnknown < u.NameEnd:
		return 0, false
	case c.Started != nil:
		return c.launchedArgs(inProject)
	case u.NameEnd < len(args) && args[u.NameEnd].Readable() && catalog.Has(u.Entry.KeepAfter, args[u.NameEnd].Text):
		return u.NameEnd + 1, true
	case u.Entry.Operands == catalog.Tasks && len(u.Operands) > 0:
		return u.Operands[len(u.Operands)-1].Index + 1, true
	case u.Entry.Operands == catalog.Script || runsShellScript(u.Entry.Role):
		return c.scriptArgs(inProject)
	case u.Entry.Keep == catalog.KeepNext && hasSureOperand(u):
		return u.Operands[0].Index + 1, true
	}
	// The name alone would also cover every subcommand and every task.
	hasMoreToName := len(u.Entry.Subcommands) > 0 || u.Entry.Operands == catalog.Tasks
	return u.NameEnd, u.Entry.Keep == catalog.KeepName && !hasMoreToName
}

// hasSureOperand reports whether there is a first operand that cannot be the value of
// an unknown option.
func hasSureOperand(u *usage) bool {
	return len(u.Operands) > 0 && (!u.HasUnknownOption || u.Operands[0].Index < u.FirstUnknown)
}

// launchedArgs counts a launcher's arguments up to the name of what it launches.
func (c *Command) launchedArgs(inProject bool) (count int, ok bool) {
	u := &c.usage
	// No rule says which of a container's files "cat" may read, or which "rm" may remove.
	touchesOtherFiles := u.Entry.Launch.Remote && c.Started.usage.Entry != nil && c.Started.usage.Entry.Effect != catalog.Runs
	if u.HasUnknownOption || u.Entry.Launch.Feeds || u.Entry.Role == catalog.Delegator || touchesOtherFiles {
		return 0, false
	}
	count, ok = c.Started.namingArgs(inProject)
	leftOut := len(c.Started.Args()) - count // Both commands end in the same words.
	return len(c.Args()) - leftOut, ok
}

func runsShellScript(role catalog.Role) bool {
	return role == catalog.Shell || role == catalog.POSIXShell || role == catalog.Source
}

// scriptArgs counts an interpreter's arguments up to its script. Only a project's
// scripts are remembered with any arguments.
func (c *Command) scriptArgs(inProject bool) (count int, ok bool) {
	u := &c.usage
	at := slices.IndexFunc(c.Args(), func(w Word) bool { return !w.IsOption() })
	if len(u.Operands) > 0 && u.Entry.Operands == catalog.Script {
		at = u.Operands[0].Index
	}
	isInline := c.hasInlineScript || u.hasKind(catalog.Inline)
	if !inProject || at < 0 || isInline || u.hasKind(catalog.Editing) || c.TakesScriptOnInput() {
		return 0, false
	}
	// A word with no dot or slash may be an option's value, or a program to launch.
	script := c.Args()[at].Text
	if !strings.ContainsAny(script, "./") && !catalog.Has(catalog.TaskScripts, script) {
		return 0, false
	}
	count, ok = taskArgs(script, c.Args()[at+1:])
	return at + 1 + count, ok
}

// taskWord is what the task of a script looks like: test, db:wipe, reset_db.
var taskWord = lazyRegexp(`^[a-z][a-z0-9]*([-_:][a-z0-9]+)*$`)

// taskArgs counts the arguments of a script that choose what it does. "manage.py test" is
// not "manage.py flush", but the words after a script that runs tests only choose tests.
func taskArgs(script string, args []Word) (count int, ok bool) {
	name := path.Base(script)
	needsTask := catalog.Has(catalog.TaskScripts, name)
	mayBeTask := func(w Word) bool { return !w.Readable() && w.Tail == "" || taskWord().MatchString(w.Text) }
	switch {
	case catalog.Has(catalog.ScriptNames, strings.TrimSuffix(name, path.Ext(name))):
		return 0, true
	case len(args) > 0 && mayBeTask(args[0]):
		return 1, !isRisky(args[0])
	}
	// A task may also follow options.
	return 0, !needsTask && !slices.ContainsFunc(args, func(w Word) bool { return mayBeTask(w) && isRisky(w) })
}

// isRisky reports whether a subcommand or a task usually means deleting or running something.
func isRisky(w Word) bool {
	parts := strings.FieldsFunc(w.Text, func(r rune) bool { return strings.ContainsRune("-_:", r) })
	return slices.ContainsFunc(parts, func(part string) bool {
		return catalog.Has(catalog.DeletingWords, part) || catalog.Has(catalog.RunningWords, part)
	})
}

// subcommandWord is what a subcommand looks like, as opposed to a file or a value.
var subcommandWord = lazyRegexp(`^[a-z][a-z0-9]*(-[a-z]+)*$`)

// unknownProgramArgs counts the subcommands of a program that is not in the catalog.
func (c *Command) unknownProgramArgs(inProject bool) (count int, ok bool) {
	if !inProject || len(c.Words) == 0 || c.Input.Source == Document {
		return 0, false
	}
	if c.Bare == "" && isScriptPath(c.Words[0].Text) {
		return taskArgs(c.Words[0].Text, c.Args())
	}
	args := c.Args()
	isSubcommand := func(w Word) bool { return w.Readable() && subcommandWord().MatchString(w.Text) }
	// Flags may come first only if the word after them is hardly an option's value.
	firstWord := slices.IndexFunc(args, func(w Word) bool { return !strings.HasPrefix(w.Text, "--") })
	if firstWord > 0 && catalog.Has(catalog.ReadingVerbs, args[firstWord].Text) {
		count = firstWord
	}
	for count < len(args) && isSubcommand(args[count]) {
		count++
		if catalog.Has(catalog.ReadingVerbs, args[count-1].Text) {
			break
		}
	}
	// Asking a command for help says nothing about running it.
	asksForHelp := slices.ContainsFunc(args, func(w Word) bool { return catalog.Has(catalog.HelpOptions, w.Text) })
	// A further subcommand may follow an option, and would not be remembered.
	hidesSubcommand := slices.ContainsFunc(args[count:], func(w Word) bool { return isSubcommand(w) && isRisky(w) })
	return count, count > 0 && !slices.ContainsFunc(args[:count], isRisky) && !asksForHelp && !hidesSubcommand
}

// isScriptPath reports whether a program's path looks like a script, and not like a
// built or installed program with subcommands of its own.
func isScriptPath(program string) bool {
	return catalog.Has(catalog.ScriptExtensions, path.Ext(program)) || catalog.Has(catalog.ScriptFolders, path.Base(path.Dir(program))) ||
		catalog.Has(catalog.ScriptNames, path.Base(program)) || catalog.Has(catalog.TaskScripts, path.Base(program))
}

// IsUtility reports whether a program only reads or prints, whatever its arguments.
func (c *Command) IsUtility() bool {
	program := c.usage.Program
	return program != nil && c.Bare != "" && program.Effect == catalog.Reads && program.Keep == catalog.KeepName && len(program.Subcommands) == 0
}

// DenyName returns the arguments of the name that "always deny" remembers.
func (c *Command) DenyName() (name []Word, ok bool) {
	u, args := &c.usage, c.Args()
	if c.IsUtility() {
		return nil, true
	}
	if u.Program == nil || c.Bare == "" || !u.Program.DenySubcommand || u.Entry.Open {
		return nil, false
	}
	count := u.NameEnd
	if u.UnknownSubcommand || u.Entry.Keep == catalog.KeepNext || u.Entry.Operands == catalog.Tasks {
		count++
	}
	isOdd := func(w Word) bool {
		return !w.Readable() || w.Text == "" || strings.ContainsAny(w.Text[:1], "-+") || strings.ContainsAny(w.Text, "=*")
	}
	if count == 0 || count > len(args) || slices.ContainsFunc(args[:count], isOdd) {
		return nil, false
	}
	// In "git commit --no-verify", the human more likely objects to the option than to committing.
	return args[:count], !u.hasKind(catalog.RiskyFlag) && !u.hasKind(catalog.Risky)
}

// TakesScriptOnInput reports whether the command may run a script from standard
// input. A rule cannot describe that script, so it would allow every other one too.
func (c *Command) TakesScriptOnInput() bool {
	u := &c.usage
	switch {
	case c.ScriptUnseen:
		return true
	case c.Started != nil:
		return c.Started.TakesScriptOnInput()
	case c.Effect != catalog.Runs:
		return false
	case u.Entry != nil && u.Entry.Operands == catalog.Script:
		return !c.namesScript()
	case u.Entry != nil && (u.Entry.Session || u.Program.Session):
		return c.Input.Source != Inherited
	default:
		return c.Input.Source == Document && (u.Entry == nil || u.Entry.Effect == catalog.Runs)
	}
}

// namesScript reports whether an interpreter's arguments surely give it something to do.
func (c *Command) namesScript() bool {
	u := &c.usage
	options := c.Args()
	if len(u.Operands) > 0 {
		options = options[:u.Operands[0].Index]
	}
	hasOption := func(names string) bool {
		return slices.ContainsFunc(options, func(w Word) bool { return catalog.Has(names, w.Text) })
	}
	switch {
	case u.hasKind(catalog.Inline):
		return !hasOption(catalog.InteractiveOptions) || u.has(catalog.InteractiveOptions) && u.hasKind(catalog.Editing)
	case hasOption(catalog.InteractiveOptions), slices.ContainsFunc(c.Args(), func(w Word) bool { return isStandardInput(w.Text) }):
		return false
	case len(u.Operands) == 0:
		return hasOption(catalog.IdleOptions) || hasOption(u.Entry.KeepAfter)
	default: // After an unknown option, the operand may be that option's value.
		return !u.HasUnknownOption || strings.ContainsAny(u.Operands[0].Text, "./")
	}
}

// asksForHelp reports whether the command is only a subcommand and --help, for a program
// that then does nothing but print its help.
func (c *Command) asksForHelp() bool {
	u, args := &c.usage, c.Args()
	if !u.Program.Help || !c.IsGenuine() || len(args) == 0 || !AllReadable(args) {
		return false
	}
	// Git sees the option only after its own subcommand, and "git bisect run" would hand it on.
	mayHandItOn := u.NameEnd > 1 && u.Entry.Open
	return !mayHandItOn && len(args) == u.NameEnd+1 && args[u.NameEnd].Text == "--help" && !slices.ContainsFunc(args[:u.NameEnd], Word.IsOption)
}
