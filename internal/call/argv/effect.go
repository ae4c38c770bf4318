package argv

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// readEffect sets a command's effect and its files. Where GNU's program and BSD's would
// take its words differently, it does whatever either of them does.
func (c *Command) readEffect() {
	if c.asksForVersion() {
		c.Effect = catalog.Reads
		return
	}
	if !c.usage.differsInBSD(c.Args()) {
		c.readEffectOf(c.takeScript())
		return
	}
	bsd := &Command{Words: slices.Clone(c.Words), Name: c.Name, Bare: c.Bare, Effect: catalog.Runs, usage: usage{isBSD: true}}
	bsd.usage.parse(c.usage.Program, bsd.Args())
	operands, bsdOperands := c.takeScript(), bsd.takeScript()
	if c.usage.Entry.Language == catalog.Sed {
		var onlyScripts []operand
		bsdOperands, _ = splitSedScripts(bsdOperands, c.scripts)
		operands, onlyScripts = splitSedScripts(operands, bsd.scripts)
		c.scripts = append(c.scripts, onlyScripts...)
	}
	c.readEffectOf(operands)
	bsd.readEffectOf(bsdOperands)

	c.Effect = max(c.Effect, bsd.Effect)
	for _, f := range bsd.Files {
		// In "ls /tmp -l" and "tail /tmp/a -n 5", BSD only fails to find the last words.
		isOptionOrCount := f.Readable() && (f.IsOption() || strings.Trim(f.Text, digits+"+") == "")
		isHarmless := f.Effect == catalog.Reads && isOptionOrCount && !f.mayLeaveDir()
		if !isHarmless && !slices.ContainsFunc(c.Files, f.isSameAs) {
			c.Files = append(c.Files, f)
		}
	}
}

// differsInBSD reports whether BSD's program would take the arguments otherwise than GNU's.
func (u *usage) differsInBSD(args []Word) bool {
	if u.Entry.Order != catalog.EitherOrder || u.Entry.Effect == catalog.Runs || u.Entry.Operands == catalog.Words {
		return false
	}
	optionFollowsOperand := len(u.Operands) > 0 && len(args)-u.Operands[0].Index > len(u.Operands)
	return optionFollowsOperand || u.hasOption(func(o option) bool { return o.NextInBSD && !o.HasValue })
}

// readEffectOf sets the effect and the files by one reading, given the operands after any script.
func (c *Command) readEffectOf(operands []operand) {
	u := &c.usage
	isHarmless := u.optionsAreHarmless() && u.operandsAreHarmless()
	switch u.Entry.Language {
	case catalog.Sed:
		if u.isBSD && c.failsInBSDSed(operands) {
			c.Effect = catalog.Reads
			return
		}
		isHarmless = c.readSedScripts() && isHarmless
	case catalog.Printf:
		isHarmless = c.readPrintf() && isHarmless
	case catalog.Awk:
		isHarmless = !slices.ContainsFunc(c.scripts, isUnsafeAwk) && isHarmless
	case catalog.GitHubAPI:
		isHarmless = isGitHubRead(u) && isHarmless
	}
	isHarmless = isHarmless && !slices.ContainsFunc(c.scripts, u.hasUnsafeWord)
	c.addFiles(operands)
	if !isHarmless || !c.IsGenuine() {
		return
	}
	c.Effect = u.Entry.Effect
	if u.hasKind(catalog.Editing) {
		c.Effect = max(c.Effect, catalog.Edits)
	}
	c.ReadsService = u.Entry.Service
}

// scriptWord finds a word of a script, with the dot that makes it the name of a field.
var scriptWord = lazyRegexp(`\.?\w+`)

func (u *usage) hasUnsafeWord(script operand) bool {
	if u.Entry.UnsafeWords == "" {
		return false
	}
	isUnsafe := func(word string) bool { return catalog.Has(u.Entry.UnsafeWords, word) }
	return !script.Readable() || slices.ContainsFunc(scriptWord().FindAllString(script.Text, -1), isUnsafe)
}

// asksForVersion reports whether a known program is only asked about itself.
func (c *Command) asksForVersion() bool {
	args := c.Args()
	return c.usage.Program.VersionReads && c.IsGenuine() && Begins(args, []string{"--version"}, true)
}

// optionsAreHarmless reports whether the options keep the command to its entry's
// effect. One that writes a file does, because that is an action of its own.
func (u *usage) optionsAreHarmless() bool {
	isInDoubt := u.HasUnknownOption || u.HasHiddenOption && !u.Entry.AnyOption
	if isInDoubt || u.UnsafeEnd > 0 || u.hasOption(func(o option) bool { return o.IsUnclear }) {
		return false
	}
	return !u.hasOption(func(o option) bool {
		switch o.Kind {
		case catalog.Unsafe, catalog.RiskyFlag, catalog.Risky, catalog.Inline, catalog.CommandLine, catalog.RunsUnseen:
			return true
		case catalog.Config:
			return !hasGitKey(catalog.GitHarmlessKeys, o.Value)
		case catalog.Editing:
			// The value is the suffix of a backup, and a slash or a star would put that elsewhere.
			return strings.ContainsAny(o.Value.Text, "/*") || !o.Value.Readable()
		default:
			return false
		}
	})
}

func (u *usage) operandsAreHarmless() bool {
	listing := u.hasOption(func(o option) bool { return o.Listing })
	switch u.Entry.Operands {
	case catalog.NoOperands:
		return listing || len(u.Operands) == 0
	case catalog.OneOperand:
		return listing || len(u.Operands) == 0 || len(u.Operands) == 1 && !u.Operands[0].MayBeSeveral()
	case catalog.Formats:
		return listing || !slices.ContainsFunc(u.Operands, func(o operand) bool { return !strings.HasPrefix(o.PlainPrefix(), "+") || o.Splits })
	case catalog.InputThenOutput:
		return !slices.ContainsFunc(u.Operands, func(o operand) bool { return o.MayBeSeveral() })
	default:
		return !u.UnknownSubcommand
	}
}

// takeScript sets aside the patterns or scripts of a program such as grep or sed, and
// returns the operands that are left.
func (c *Command) takeScript() []operand {
	u := &c.usage
	operands := u.Operands
	if u.Entry.Operands != catalog.PatternThenFiles {
		return operands
	}
	for _, o := range u.Options {
		if o.GivesPattern && o.IsHarmless() && o.HasValue {
			c.scripts = append(c.scripts, operand{o.Value, o.End - 1})
		}
	}
	if len(operands) == 0 || u.hasOption(func(o option) bool { return o.GivesPattern }) {
		return operands
	}
	c.scripts = append(c.scripts, operands[0])
	if operands[0].MayBeSeveral() {
		return operands // All but the first of its words would be files.
	}
	return operands[1:]
}
