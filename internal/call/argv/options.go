package argv

import (
	"math"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// usage is a command's arguments, as its entry in the catalog reads them.
type usage struct {
	// Program is the program's entry, and Entry that of its subcommand, if it has one.
	// Both are nil for a program that is not in the catalog.
	Program, Entry *catalog.Program
	// NameEnd counts the arguments up to and including the subcommand.
	NameEnd int

	Options  []option
	Operands []operand

	// isBSD says that the arguments are read as BSD's program would, and not GNU's.
	isBSD bool
	// UnknownSubcommand says that the first operand should be a subcommand, and is not.
	UnknownSubcommand bool
	// HasHiddenOption says that an unreadable word may be any option.
	HasHiddenOption bool
	// HasUnknownOption says that an option is not in the catalog, and that the entry
	// does not take any option. FirstUnknown is the index of the first such word.
	HasUnknownOption bool
	FirstUnknown     int
	// HiddenEnd counts the arguments up to the last operand that may be a hidden option.
	HiddenEnd int
	// UnsafeEnd counts the arguments up to the last that may do more than the entry says,
	// although it is no such option: one of its UnsafeValues, or a value that may be an option.
	UnsafeEnd int
	// afterDashes is the index of the word after "--", or 0 if there is none.
	afterDashes int
}

// An option is one of a command that its entry lists.
type option struct {
	*catalog.Option
	Value    Word
	HasValue bool
	// Start and End are the range of arguments that hold the option and its value.
	Start, End int
	// IsUnclear says that the program may take it otherwise, as it may an abbreviation.
	IsUnclear bool
}

// An operand is a word that is no option, with its index among the arguments.
type operand struct {
	Word
	Index int
}

// has reports whether the command has one of the named options.
func (u *usage) has(names string) bool {
	return u.hasOption(func(o option) bool { return catalog.Has(names, o.Name) })
}

func (u *usage) hasOption(test func(option) bool) bool { return slices.ContainsFunc(u.Options, test) }

// hasDoubtfulOption reports whether the command may have an option that Options lacks.
func (u *usage) hasDoubtfulOption() bool { return u.HasUnknownOption || u.HasHiddenOption }

func (u *usage) hasKind(kind catalog.OptionKind) bool {
	return u.hasOption(func(o option) bool { return o.Kind == kind })
}

// optionParser reads arguments from left to right.
type optionParser struct {
	*usage
	args []Word
	next int // the index of the next word
	// mayBeValue says that the word being read follows an unknown option, whose value
	// it may be. It must then not hide the word after it.
	mayBeValue   bool
	afterUnknown bool
}

// parse fills in the usage of a known program. It also marks the words that are
// surely an option's value.
func (u *usage) parse(program *catalog.Program, args []Word) {
	*u = usage{Program: program, Entry: program, isBSD: u.isBSD}
	p := optionParser{usage: u, args: args}
	optionsEnded := false
	for p.next < len(args) {
		word := args[p.next]
		p.next++
		p.mayBeValue, p.afterUnknown = p.afterUnknown, false
		switch {
		case optionsEnded:
			// What follows "--" is no subcommand that the catalog knows.
			if len(u.Operands) == 0 && u.afterDashes > 0 && len(u.Entry.Subcommands) > 0 {
				u.UnknownSubcommand = u.Entry.Operands == catalog.Unspecified
			}
			p.addOperand(word)
		case p.next == 1 && program.BareOptions && word.Readable() && !word.IsOption():
			for _, letter := range word.Text {
				p.addOption("-"+string(letter), Word{}, false)
			}
		case word.Readable() && word.Text == "--":
			optionsEnded = !p.mayBeValue
			u.afterDashes = p.next
		case word.IsOption() && word.Plain > 1:
			p.readOption(word)
			optionsEnded = len(u.Options) > 0 && u.Options[len(u.Options)-1].Module
		default:
			optionsEnded = p.readOperand(word)
		}
	}
	u.findUnsafeValues(args)
}

// readOperand takes a word as a subcommand or as an operand, and reports whether the
// words after it belong to another command or to a script.
func (p *optionParser) readOperand(word Word) (endsOptions bool) {
	if word.MayBeOption() {
		p.HasHiddenOption, p.HiddenEnd = true, p.next
	}
	if len(p.Operands) == 0 && len(p.Entry.Subcommands) > 0 {
		if subcommand := p.Entry.Subcommand(word.Text); subcommand != nil && word.Readable() {
			p.Entry, p.NameEnd = subcommand, p.next
			return false
		}
		if p.mayBeValue {
			return false // It is most likely the unknown option's value, so keep looking.
		}
		p.UnknownSubcommand = p.Entry.Operands == catalog.Unspecified
	}
	p.addOperand(word)
	switch p.Entry.Operands {
	case catalog.Command:
		// Some launchers take options between their operands and the command.
		return !p.Entry.Launch.Dashes && (p.Entry.Role != catalog.Launcher || len(p.Operands) > p.countBeforeCommand())
	case catalog.Script, catalog.OneOperand:
		return true
	default:
		return p.isBSD || p.Entry.Order == catalog.OptionsFirst || p.UnknownSubcommand && p.Entry.Launch.Unknown
	}
}

// addOperand records the word that was read last.
func (p *optionParser) addOperand(word Word) {
	if p.Operands == nil {
		p.Operands = make([]operand, 0, 1+len(p.args)-p.next)
	}
	p.Operands = append(p.Operands, operand{word, p.next - 1})
}

func (p *optionParser) readOption(word Word) {
	if word.Splits {
		p.HasHiddenOption = true
	}
	name, _, hasValue := strings.Cut(word.PlainPrefix(), "=")
	isWholeWord := len(name) > 2 && p.Entry.Option(name) != nil // Maven has -ntp.
	if isLongOption(word.Text) || p.Entry.Syntax == catalog.SingleDash || isWholeWord {
		switch {
		case hasValue:
			p.addOption(name, word.DropPrefix(len(name)+1), true)
		case word.Readable():
			p.addOption(name, Word{}, false)
		default:
			p.HasHiddenOption = true
		}
		return
	}
	// The word is a cluster of letters. The first that takes a value takes the rest.
	for i := 1; i < len(word.Text); i++ {
		if i >= word.Plain {
			p.HasHiddenOption = true
			return
		}
		name := "-" + word.Text[i:i+1]
		if option := p.Entry.Option(name); option != nil && option.TakesValue() {
			p.markValueStart(i + 1)
			p.addLetterWithValue(name, word.DropPrefix(i+1))
			return
		}
		p.addOption(name, Word{}, false)
	}
}

// markValueStart records where the value starts in the word that was just read. A deny of -n
// then does not match the "n" in -m"done". Nothing is recorded if the word might be read in
// another way: after an unknown option, or where the program's GNU and BSD versions differ.
func (p *optionParser) markValueStart(offset int) {
	if p.Program.Order != catalog.EitherOrder && !p.HasUnknownOption && offset <= math.MaxUint8 {
		p.args[p.next-1].valueStart = uint8(offset)
	}
}

// addLetterWithValue records a one-letter option that takes a value, given the rest of its word.
func (p *optionParser) addLetterWithValue(name string, rest Word) {
	if p.Entry.ShortValue != catalog.KeepsEquals && strings.HasPrefix(rest.PlainPrefix(), "=") {
		p.addOption(name, rest.DropPrefix(len("=")), true)
		return
	}
	p.addOption(name, rest, rest.Text != "")
	if p.Entry.ShortValue == catalog.NeedsEquals && rest.Text != "" {
		p.Options[len(p.Options)-1].IsUnclear = true
	}
}

// addOption records an option, and takes the next word if that is its value.
func (p *optionParser) addOption(name string, value Word, hasValue bool) {
	known := p.Entry.Option(name)
	if known == nil {
		p.afterUnknown = !hasValue && !p.Entry.AnyOption
		if !p.HasUnknownOption && !p.Entry.AnyOption {
			p.HasUnknownOption, p.FirstUnknown = true, p.next-1
		}
		return
	}
	o := option{Option: known, Value: value, HasValue: hasValue, Start: p.next - 1}
	isAbbreviated := strings.TrimLeft(name, "-") != strings.TrimLeft(known.Name, "-")
	// To npm, "--json=run" is a flag and then an operand.
	hasStrayValue := hasValue && !known.TakesValue() && value.Text != "true" && value.Text != "false"
	o.IsUnclear = isAbbreviated || hasStrayValue
	if known.Pair && p.next < len(p.args) {
		p.takeValue(known)
	}
	if !hasValue && p.nextIsValueOf(known) {
		o.Value, o.HasValue = p.takeValue(known), true
	}
	o.End = p.next
	p.Options = append(p.Options, o)
}

// takeValue takes the next word as an option's value.
func (p *optionParser) takeValue(of *catalog.Option) Word {
	value := p.args[p.next]
	if value.Splits {
		p.HasHiddenOption = true
	} else if !p.mayBeValue {
		p.args[p.next].IsValue = true
	}
	p.next++
	if p.mayPassForOption(value, of) {
		p.UnsafeEnd = p.next
	}
	return value
}

// mayPassForOption reports whether a program may take an option's value for another option.
// Some leave an option without its value rather than take a word that starts with a dash,
// and git log picks out some options before it reads the others.
func (p *optionParser) mayPassForOption(value Word, of *catalog.Option) bool {
	if !value.IsOption() || of.GivesPattern || of.NextInBSD || strings.Contains(digits, value.Text[1:2]) {
		return false
	}
	name, _, _ := strings.Cut(value.Text, "=")
	whole, firstLetter := p.Entry.Option(name), p.Entry.Option(value.Text[:2])
	isHarmful := func(o *catalog.Option) bool { return o != nil && !o.IsHarmless() }
	if p.Entry.Effect == catalog.Runs {
		// Such an entry promises only that its harmful options are seen.
		return isHarmful(whole)
	}
	isListed := whole != nil || isHarmful(firstLetter) || value.Text == "--"
	return isListed || !of.Dashed && !p.Entry.AnyOption
}

func (p *optionParser) nextIsValueOf(option *catalog.Option) bool {
	isOnlyAttached := option.Attached && (!p.isBSD || !option.NextInBSD)
	if !option.TakesValue() || isOnlyAttached || p.next == len(p.args) {
		return false
	}
	next := p.args[p.next]
	if option.Numeric {
		return !next.Readable() && !next.Splits || strings.Trim(next.Text, "0123456789.") == ""
	}
	// After an unknown option, what looked like this option may have been a value.
	return !next.IsOption() || !p.mayBeValue && !p.afterUnknown
}

// findUnsafeValues looks for the entry's UnsafeValues.
func (u *usage) findUnsafeValues(args []Word) {
	for _, unsafe := range u.Entry.UnsafeValues {
		for _, o := range u.Options {
			if o.HasValue && catalog.Has(unsafe.Of, o.Name) && o.Value.mayBeUnsafe(&unsafe) {
				u.UnsafeEnd = max(u.UnsafeEnd, o.End)
			}
		}
		for i, arg := range args {
			isUnknownFile := !arg.Readable() && u.Entry.Operands.AreFiles()
			if unsafe.Of == "" && !isUnknownFile && arg.mayBeUnsafe(&unsafe) {
				u.UnsafeEnd = max(u.UnsafeEnd, i+1)
			}
		}
	}
}

func (w Word) mayBeUnsafe(unsafe *catalog.UnsafeValue) bool {
	if w.Readable() {
		return unsafe.Matches(w.Text)
	}
	return !w.expandsToNumber()
}

func isLongOption(text string) bool { return strings.HasPrefix(text, "--") }

// withoutSkipped returns the arguments without the options before the subcommand or
// the first task that change nothing.
func (u *usage) withoutSkipped(args []Word) []Word {
	end := u.NameEnd
	if u.Entry.Operands == catalog.Tasks && len(u.Operands) > 0 {
		end = u.Operands[0].Index
	}
	if end == 0 || len(u.Options) == 0 || u.Options[0].End > end || u.HasUnknownOption && u.FirstUnknown < end {
		return args
	}
	// A cluster of letters is dropped only if all its options can be.
	dropped, kept := make([]bool, end), make([]bool, end)
	for _, o := range u.Options {
		for i := o.Start; i < min(o.End, end); i++ {
			dropped[i] = true
			kept[i] = kept[i] || !o.Skipped || o.IsUnclear || o.Value.Splits || o.Value.Glob
		}
	}
	var main []Word
	for i, arg := range args {
		if i >= end || !dropped[i] || kept[i] {
			main = append(main, arg)
		}
	}
	return main
}
