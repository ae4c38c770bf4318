package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// wrap lists the command that a wrapper or a delegator starts, which needs an allow.
func (w *walker) wrap(c *Command) {
	u, how := &c.Usage, c.Usage.Entry.Launch
	words := operandWords(u.Operands)
	before := words[:min(how.Before, len(words))]
	// Nobody can tell where unknown options end, and so where the command starts.
	if u.HasUnknownOption || u.HasHiddenOption && len(words) == 0 || len(Known(before)) < len(before) ||
		u.hasOption(func(o Option) bool { return o.Value.mayBeSeveral() }) {
		w.unreadable(c.String(), "its options cannot be read, so neither can the command that it runs")
		return
	}
	words = w.takeAssignments(how, words[len(before):])
	if len(words) == 0 || u.hasOption(func(o Option) bool { return o.Idle }) {
		return
	}
	if u.Entry.Role == catalog.Wrapper {
		c.Effect, c.ReadsService = catalog.Runs, false
		// With an option that names a file or a directory, it does more than start a command.
		if !u.hasOption(func(o Option) bool { return !o.IsHarmless() }) {
			w.markWrapper(c)
		}
	}
	if how.Feeds {
		w.launcher = nil // The words are no longer the launcher's own.
		words = withAddedWords(u, words)
	}
	c.Started = w.start(words)
}

// launch lists what a launcher starts, which needs no allow.
func (w *walker) launch(c *Command) {
	u, how := &c.Usage, c.Usage.Entry.Launch
	if u.hasOption(func(o Option) bool { return o.Idle }) {
		return
	}
	for _, o := range u.Options {
		if o.Line && o.HasValue {
			w.launchLine(c, []Word{o.Value})
		}
	}
	operands := u.Operands[min(how.Before, len(u.Operands)):]
	if how.Dashes {
		operands = slices.DeleteFunc(slices.Clone(operands), func(o Operand) bool { return u.afterDashes > 0 && o.Index < u.afterDashes })
	}
	words := w.takeAssignments(how, operandWords(operands))
	switch {
	case w.launchModule(c), len(words) == 0:
	case how.Joins:
		w.launchLine(c, words)
	default:
		w.launchWords(c, words)
	}
}

// launchFromProgram lists what a program starts that is no launcher by trade: the
// module of python -m, or a subcommand that pnpm does not know.
func (w *walker) launchFromProgram(c *Command) {
	u := &c.Usage
	if !w.launchModule(c) && u.UnknownSubcommand && u.Entry.Launch.Unknown {
		w.launchWords(c, operandWords(u.Operands))
	}
}

func (w *walker) launchModule(c *Command) bool {
	at := slices.IndexFunc(c.Usage.Options, func(o Option) bool { return o.Module && o.HasValue })
	if at < 0 {
		return false
	}
	module := c.Usage.Options[at]
	w.launchWords(c, append([]Word{module.Value}, c.Args()[module.End:]...))
	return true
}

// launchWords lists a launched argv.
func (w *walker) launchWords(c *Command, words []Word) {
	u := &c.Usage
	if !w.launched {
		w.launched, w.launcher = true, c
	}
	if u.Entry.Launch.Feeds {
		words = withAddedWords(u, words)
	}
	c.Started = w.start(withoutVersion(u, words))
	// The first word may have been the value of an unknown option. The next word that
	// is no option is then the program.
	if u.HasUnknownOption && !w.guessing {
		if next := slices.IndexFunc(words[1:], func(word Word) bool { return !word.IsOption() }); next >= 0 && words[next+1].Readable() {
			w.guessing, w.launcher = true, nil
			w.start(withoutVersion(u, words[next+1:]))
		}
	}
}

// withoutVersion turns "prisma@5" and "@scope/prisma@5" into "prisma", for a launcher of packages.
func withoutVersion(u *Usage, words []Word) []Word {
	if !u.Entry.Launch.Package || !words[0].Readable() {
		return words
	}
	name := words[0].Text
	if at := strings.IndexAny(name[min(1, len(name)):], "@="); at >= 0 {
		name = name[:at+1]
	}
	return append([]Word{Literal(name)}, words[1:]...)
}

// launchLine lists words that a launcher joins and gives to a shell.
func (w *walker) launchLine(c *Command, words []Word) {
	w.launched = true
	suffix := ""
	if c.Usage.Entry.Launch.Feeds {
		// The words from ":::" on are the values that parallel adds.
		if end := slices.IndexFunc(words, func(word Word) bool { return strings.HasPrefix(word.Text, ":::") }); end >= 0 {
			words = words[:end]
		}
		suffix = ` "$@"`
	}
	if len(Known(words)) < len(words) {
		w.unreadable(c.String(), "the line that it runs is not literal text")
		return
	}
	w.nested(func() { w.childScript(joinScript(words) + suffix) })
}

// start lists a command that another one starts.
func (w *walker) start(words []Word) (started *Command) {
	// Parsing marks the words, and the outer command must keep its own marks.
	w.nested(func() { started = w.run(slices.Clone(words), nil) })
	return started
}

func operandWords(operands []Operand) []Word {
	words := make([]Word, len(operands))
	for i, operand := range operands {
		words[i] = operand.Word
	}
	return words
}

// takeAssignments records the NAME=value words before a command, and returns the rest.
func (w *walker) takeAssignments(how catalog.Launch, words []Word) []Word {
	for how.Assigns && len(words) > 0 && words[0].Readable() {
		name, _, isAssignment := strings.Cut(words[0].Text, "=")
		if isAssignment {
			w.recordAssignment(assignment{name: name, text: words[0].Text}, true)
		} else if words[0].Text != "-" { // To env, "-" means an empty environment.
			break
		}
		words = words[1:]
	}
	return words
}

// withAddedWords returns a command with the unknown words that xargs adds to it.
func withAddedWords(u *Usage, words []Word) []Word {
	for _, o := range slices.Backward(u.Options) {
		if o.Placeholder && !o.Value.Readable() {
			return []Word{o.Value} // Any of the words may hold the placeholder.
		}
		if o.Placeholder {
			return markPlaceholders(words, cmp.Or(o.Value.Text, "{}"), false)
		}
	}
	return append(slices.Clip(words), Unknown("…"))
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
			words[i].Expanded = true
		}
	}
	return words
}
