package argv

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// A Danger is one of a program's dangers whose conditions the command's words meet. If it
// has a Target, the floor still has to find out whether one of the Operands is such a path.
type Danger struct {
	Reason   *catalog.Reason
	Target   catalog.Target
	Operands []Word
	// Word is the argument that meets the conditions, if they are about one.
	Word string
	// InDoubt says that the conditions are met only if an unreadable word meets them.
	InDoubt bool
}

// readDangers finds the dangers of the command's entry. If an unknown option or an
// unreadable word hides which subcommand is meant, it tries each that the words allow.
func (c *Command) readDangers() {
	u := &c.usage
	if !u.subcommandIsUncertain(c.Args()) {
		c.addDangersOf(u.Entry)
		return
	}
	var visit func(entry *catalog.Program, names []string)
	visit = func(entry *catalog.Program, names []string) {
		if !MayBegin(c.Args(), Want(names, Wildcards), false) {
			return
		}
		c.addDangersOf(entry)
		for name, subcommand := range entry.EachSubcommand() {
			visit(subcommand, append(slices.Clip(names), name))
		}
	}
	visit(u.Program, nil)
}

func (u *usage) subcommandIsUncertain(args []Word) bool {
	end := u.NameEnd
	if len(u.Entry.Subcommands) > 0 {
		end = len(args)
		if len(u.Operands) > 0 {
			end = u.Operands[0].Index + 1
		}
	}
	hidesWords := func(w Word) bool { return !w.Readable() && (!w.IsValue || w.MayBeSeveral()) }
	return u.HasUnknownOption && u.FirstUnknown < end || slices.ContainsFunc(args[:end], hidesWords)
}

func (c *Command) addDangersOf(entry *catalog.Program) {
	u := &c.usage
	for i := range entry.Dangers {
		danger := &entry.Dangers[i]
		if entry == u.Entry && u.has(danger.Unless) && !u.hasDoubtfulOption() {
			continue
		}
		word, answer := c.meets(danger)
		switch {
		case answer == No:
		case danger.Guards:
			c.Secret = &danger.Reason
		default:
			// An unreadable word may also be what chooses the subcommand.
			inDoubt := answer == Maybe || entry != u.Entry && !AllReadable(c.Args())
			c.Dangers = append(c.Dangers, Danger{&danger.Reason, danger.Target, c.targetsOf(danger), word, inDoubt})
		}
	}
}

// meets says whether the command has what a danger is about, and with which word.
func (c *Command) meets(danger *catalog.Danger) (word string, answer Answer) {
	if danger.Check != catalog.NoCheck && !c.passes(danger.Check) {
		return "", No
	}
	if danger.Options == "" && danger.Operands == "" {
		return "", Yes
	}
	note := func(w Word, isSure, isPossible bool) {
		switch {
		case isSure && answer != Yes:
			word, answer = w.Text, Yes
		case isPossible && answer == No:
			word, answer = w.Text, Maybe
		}
	}
	if options := strings.Fields(danger.Options); len(options) > 0 {
		for _, w := range beforeDashes(c.Args()) {
			note(w, !w.IsValue && w.abbreviatesAny(options...), !w.IsValue && w.MayBeOption())
		}
	}
	for _, pattern := range Want(strings.Fields(danger.Operands), Wildcards) {
		for _, o := range c.usage.Operands {
			folded := o.Word
			if danger.Guards && o.Readable() {
				folded = Literal(strings.ToLower(o.Text)) // kubectl takes "Secret" too.
			}
			note(o.Word, o.Readable() && folded.mayBe(pattern), folded.mayBe(pattern))
		}
	}
	return word, answer
}

func (c *Command) passes(check catalog.Check) bool {
	operands := c.usage.Operands
	switch check {
	case catalog.SetsGitProgram:
		return c.setsGitProgram()
	case catalog.PrintsVariables:
		return len(operands) == 0 || slices.ContainsFunc(operands, func(o operand) bool { return !o.Readable() || catalog.SuggestsSecret(o.Text) })
	case catalog.StartsNothing:
		return len(c.Steps) == 0
	case catalog.HasNoArguments:
		return len(c.Args()) == 0
	case catalog.ShowsProcessVariables:
		hasLetter := func(w Word) bool { return w.gives("-E") }
		firstIsLetters := len(operands) > 0 && operands[0].Index == 0 && strings.Contains(operands[0].Text, "e")
		return c.Name == "ps" && (firstIsLetters || slices.ContainsFunc(c.Args(), hasLetter))
	case catalog.ReadsEnvironment:
		return slices.ContainsFunc(c.Args(), func(w Word) bool { return environmentInScript().MatchString(w.Text) })
	default:
		return true // The reader of find checks DeletesAll by itself.
	}
}

// environmentInScript finds how jq, yq and awk get at the environment, but not the field .env.
var environmentInScript = lazyRegexp(`(^|[^.\w"/-])(env|strenv|envsubst|\$ENV|ENVIRON)($|[^\w"/.-]|\.[A-Z_])`)

// readPrintedSecret guards a command that is given the value of a secret variable, if all
// that it can do with it is to print it or to send it.
func (c *Command) readPrintedSecret() {
	entry := c.usage.Entry
	hasSecret := func(w Word) bool { return w.HasSecret }
	isGiven := slices.ContainsFunc(c.Args(), hasSecret) || c.Input.Text != nil && c.Input.Text.HasSecret
	if !isGiven {
		return
	}
	onlyTests := c.Builtin == catalog.Test || catalog.Has(": true false", c.Name)
	if !onlyTests && len(c.Steps) == 0 && (entry.Effect != catalog.Runs || entry.Fetches != nil) {
		c.Secret = &catalog.PrintsVariable
	}
}

// targetsOf returns the operands that a danger's Target is about.
func (c *Command) targetsOf(danger *catalog.Danger) []Word {
	u := &c.usage
	words := wordsOf(u.Operands)
	switch {
	case danger.Target == catalog.AnyTarget:
		return nil
	case u.Entry.Operands != catalog.CopiedFiles || len(words) == 0:
		return words
	case u.HasUnknownOption: // Its value may pass for the last operand.
		return words[1:]
	}
	return words[max(1, len(words)-1):]
}

// setsGitProgram reports whether git config may set a key that makes git run something.
func (c *Command) setsGitProgram() bool {
	operands := c.usage.Operands
	if len(operands) == 0 || len(operands) == 1 && !operands[0].Splits {
		return false // With no value, it only looks the key up.
	}
	// An option that the catalog lacks may have a value, so the key is any operand but the last.
	return slices.ContainsFunc(operands[:max(1, len(operands)-1)], func(key operand) bool {
		return !key.Readable() || hasGitKey(catalog.GitProgramKeys, key.Word) || hasGitKey(catalog.GitCodeKeys, key.Word)
	})
}
