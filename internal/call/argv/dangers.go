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
		isSure, isPossible := c.meets(danger)
		if isSure || isPossible {
			found := Danger{Reason: &danger.Reason, Target: danger.Target, Operands: c.targetsOf(danger), InDoubt: !isSure}
			c.Dangers = append(c.Dangers, found)
		}
	}
}

// meets reports whether the command surely has what a danger is about, or else may have it.
func (c *Command) meets(danger *catalog.Danger) (isSure, isPossible bool) {
	if danger.Check == catalog.SetsGitProgram {
		return c.setsGitProgram(), false
	}
	if danger.Options == "" && danger.Operands == "" {
		return true, false
	}
	options := strings.Fields(danger.Options)
	for _, w := range beforeDashes(c.Args()) {
		isSure = isSure || !w.IsValue && w.abbreviatesAny(options...)
		isPossible = isPossible || !w.IsValue && len(options) > 0 && w.MayBeOption()
	}
	for _, pattern := range Want(strings.Fields(danger.Operands), Wildcards) {
		for _, o := range c.usage.Operands {
			isSure = isSure || o.Readable() && o.mayBe(pattern)
			isPossible = isPossible || o.mayBe(pattern)
		}
	}
	return isSure, isPossible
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
