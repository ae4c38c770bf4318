package argv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// wrap adds the command that a wrapper or a delegator starts, which needs an allow.
func (c *Command) wrap() {
	u, how := &c.usage, c.usage.Entry.Launch
	words := wordsOf(u.Operands)
	before := words[:min(how.Before, len(words))]
	// Nobody can tell where unknown options end, and so where the command starts.
	hidesOptions := u.HasUnknownOption || u.HasHiddenOption && len(words) == 0
	if hidesOptions || !AllReadable(before) || u.hasOption(func(o option) bool { return o.Value.MayBeSeveral() }) {
		c.addUnreadable("its options cannot be read, so neither can the command that it runs")
		return
	}
	words = c.takeAssignments(words[len(before):])
	if len(words) == 0 || u.hasOption(func(o option) bool { return o.Idle }) {
		return
	}
	if u.Entry.Role == catalog.Wrapper {
		c.Effect, c.ReadsService = catalog.Runs, false
		// With an option that names a file or a directory, it does more than start a command.
		c.IsWrapper = c.IsGenuine() && !u.hasOption(func(o option) bool { return !o.IsHarmless() })
	}
	if how.Feeds {
		words = c.withAddedWords(words)
	}
	step := c.readInner(words, false)
	step.SharesWords = !how.Feeds
	c.Started = step.Command
	c.addStep(step)
}

// launch adds what a launcher starts, which needs no allow.
func (c *Command) launch() {
	u, how := &c.usage, c.usage.Entry.Launch
	if u.hasOption(func(o option) bool { return o.Idle }) {
		return
	}
	for _, o := range u.Options {
		if o.Line && o.HasValue {
			c.launchLine([]Word{o.Value})
		}
	}
	operands := u.Operands[u.countBeforeCommand():]
	if how.Dashes {
		operands = slices.DeleteFunc(slices.Clone(operands), func(o operand) bool { return o.Index < u.afterDashes })
	}
	words := c.takeAssignments(wordsOf(operands))
	switch {
	case c.launchModule(), len(words) == 0:
	case how.Joins:
		c.launchLine(words)
	default:
		c.launchWords(words)
	}
}

// countBeforeCommand returns how many of a launcher's operands are its own.
func (u *usage) countBeforeCommand() int {
	how := u.Entry.Launch
	if how.OnlyNumber && len(u.Operands) > 0 && u.Operands[0].Readable() && strings.Trim(u.Operands[0].Text, digits+"+- ") != "" {
		return 0
	}
	return min(how.Before, len(u.Operands))
}

// launchFromProgram adds what a program starts whose main job is another: the module
// of python -m, or a subcommand that pnpm does not know.
func (c *Command) launchFromProgram() {
	u := &c.usage
	switch {
	case c.launchModule():
	case u.UnknownSubcommand && u.Entry.Launch.Unknown:
		c.launchWords(wordsOf(u.Operands))
	case u.Entry.Launch.Known && len(u.Operands) > 0 && isMoreThanAScriptName(u.Operands[0].Text):
		c.launchWords(c.Args()[u.Operands[0].Index:])
	}
}

// isMoreThanAScriptName reports whether a name is that of a program which changes files or
// runs what it is given. Projects call their own scripts "test" and "watch".
func isMoreThanAScriptName(name string) bool {
	program := catalog.LookupProgram(name)
	if program == nil {
		return false
	}
	return program.Effect == catalog.Edits || program.Operands == catalog.Script || len(program.Dangers) > 0 || runsShellScript(program.Role)
}

func (c *Command) launchModule() bool {
	at := slices.IndexFunc(c.usage.Options, func(o option) bool { return o.Module && o.HasValue })
	if at < 0 {
		return false
	}
	module := c.usage.Options[at]
	c.launchWords(append([]Word{module.Value}, c.Args()[module.End:]...))
	return true
}

func (c *Command) launchWords(words []Word) {
	u := &c.usage
	if u.Entry.Launch.Feeds {
		words = c.withAddedWords(words)
	}
	step := c.readInner(withoutVersion(u, words), false)
	step.Launched, step.SharesWords = true, true
	c.Started = step.Command
	c.addStep(step)

	// The first word may have been the value of an unknown option. The next word that
	// is no option is then the program.
	next := 1 + slices.IndexFunc(words[1:], func(word Word) bool { return !word.IsOption() })
	if u.HasUnknownOption && !c.isGuess && next > 0 && words[next].Readable() {
		guess := c.readInner(withoutVersion(u, words[next:]), true)
		guess.Launched = true
		c.addStep(guess)
	}
}

// withoutVersion turns "prisma@5" and "@scope/prisma@5" into "prisma", for a launcher of packages.
func withoutVersion(u *usage, words []Word) []Word {
	if !u.Entry.Launch.Package || !words[0].Readable() {
		return words
	}
	name := words[0].Text
	if at := strings.IndexAny(name[min(1, len(name)):], "@="); at >= 0 {
		name = name[:at+1]
	}
	return append([]Word{Literal(name)}, words[1:]...)
}

// launchLine adds words that a launcher joins and gives to a shell.
func (c *Command) launchLine(words []Word) {
	suffix := ""
	if c.usage.Entry.Launch.Feeds {
		// The words from ":::" on are the values that parallel adds.
		if end := slices.IndexFunc(words, func(word Word) bool { return strings.HasPrefix(word.Text, ":::") }); end >= 0 {
			words = words[:end]
		}
		suffix = ` "$@"`
	}
	if !AllReadable(words) {
		c.addStep(Step{Launched: true, Unreadable: "the line that it runs is not literal text"})
		return
	}
	c.addStep(Step{Launched: true, Script: &Script{Text: JoinScript(words...) + suffix, IsPOSIX: true}})
}

func wordsOf(operands []operand) []Word {
	words := make([]Word, len(operands))
	for i, o := range operands {
		words[i] = o.Word
	}
	return words
}

// takeAssignments records the NAME=value words before a command, and returns the rest.
func (c *Command) takeAssignments(words []Word) []Word {
	for c.usage.Entry.Launch.Assigns && len(words) > 0 && words[0].Readable() {
		name, _, isAssignment := strings.Cut(words[0].Text, "=")
		if isAssignment {
			c.Assigns = append(c.Assigns, Assignment{Name: name, Text: words[0].Text})
		} else if words[0].Text != "-" { // To env, "-" means an empty environment.
			break
		}
		words = words[1:]
	}
	return words
}

// withAddedWords returns a command with the words that xargs adds to it. They are
// unknown, unless its input is the names of files.
func (c *Command) withAddedWords(words []Word) []Word {
	u := &c.usage
	var names []Word
	if u.Entry.Role == catalog.Delegator && !u.has("-a -d --arg-file --delimiter") {
		names = slices.Clone(c.Input.Names)
	}
	addsToo := false
	for _, o := range slices.Backward(u.Options) {
		if o.Placeholder && !o.Value.Readable() {
			return []Word{o.Value} // Any of the words may hold the placeholder.
		}
		if o.Placeholder {
			placeholder := cmp.Or(o.Value.Text, "{}")
			words = markPlaceholders(fillPlaceholders(words, placeholder, names), placeholder, false)
			if !addsToo {
				return words
			}
			break
		}
		// GNU's xargs drops the placeholder if a count follows it, except for -n 1.
		countsWords := catalog.Has("-n --max-args", o.Name) && o.Value.Text != "1"
		addsToo = addsToo || countsWords || catalog.Has("-L -l --max-lines", o.Name)
	}
	if names == nil {
		return append(slices.Clip(words), Unknown("…"))
	}
	for i := range names {
		names[i].SplitsAtSpaces = !u.has("-0 --null")
	}
	return append(slices.Clip(words), names...)
}

// fillPlaceholders returns words with the names of files, if there are any, in place of
// each argument that is only the placeholder.
func fillPlaceholders(words []Word, placeholder string, names []Word) []Word {
	if names == nil {
		return words
	}
	filled := slices.Clone(words[:1])
	for _, word := range words[1:] {
		if word.Readable() && word.Text == placeholder {
			filled = append(filled, names...)
		} else {
			filled = append(filled, word)
		}
	}
	return filled
}

// markPlaceholders returns a copy of words in which each word is unreadable from the
// placeholder on, because xargs or find puts unknown text there. isPath says that
// the text never starts with a dash.
func markPlaceholders(words []Word, placeholder string, isPath bool) []Word {
	words = slices.Clone(words)
	for i, word := range words {
		if at := strings.Index(word.Text, placeholder); at >= 0 {
			words[i].IsNoOption = isPath && word.Readable()
			words[i].Plain = min(word.Plain, at)
			words[i].Expanded, words[i].Tail = true, ""
		}
	}
	return words
}
