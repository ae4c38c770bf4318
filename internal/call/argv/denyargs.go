package argv

import (
	"iter"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/wildcard"
)

// A deny compares a command's arguments with its own generously: it fires unless the
// line rules the match out.

// A Wanted is one of the words of a deny.
type Wanted struct {
	Text    string
	pattern wildcard.Pattern
}

// Matching says how the words of a deny are compared.
type Matching uint8

// The ways of matching.
const (
	Verbatim  Matching = iota
	Wildcards          // "*" matches any text
)

// Want prepares the words of a deny.
func Want(words []string, matching Matching) []Wanted {
	wanted := make([]Wanted, len(words))
	for i, text := range words {
		wanted[i] = Wanted{text, wildcard.Pattern{text}}
		if matching == Wildcards {
			wanted[i].pattern = wildcard.Parse(text)
		}
	}
	return wanted
}

func (want Wanted) isOption() bool { return Literal(want.Text).IsOption() && want.Text != "--" }

// IsPlain reports whether a readable command matches only if it has this very word.
func (want Wanted) IsPlain() bool {
	return !strings.HasPrefix(want.Text, "-") && !strings.Contains(want.Text, "*")
}

// mayBe reports whether a word may be the wanted one.
func (w Word) mayBe(want Wanted) bool {
	switch {
	case w.Readable():
		return want.pattern.Matches(w.Text)
	case w.Splits:
		return true
	case want.isOption() && !w.MayBeOption() && !w.IsOption():
		return false
	case w.IsRevision:
		return !strings.ContainsAny(want.pattern.Prefix(), ":+")
	case w.Tail != "" && want.pattern.IsLiteral() && w.Search == paths.ShellGlob:
		return w.Text == want.Text || paths.GlobMatchesPath(EscapeGlob(w.PlainPrefix())+w.Tail, want.Text)
	}
	// What comes before the expansion must agree with the wanted word, as far as both go.
	known, start := w.PlainPrefix(), want.pattern.Prefix()
	return strings.HasPrefix(known, "~") || strings.HasPrefix(start, known) || !want.pattern.IsLiteral() && strings.HasPrefix(known, start)
}

// MayBegin reports whether args may begin with want and, if exact, end there. Options
// are skipped, each with or without a value, so "-C lib push" may begin with "push".
func MayBegin(args []Word, want []Wanted, exact bool) bool {
	// Nothing says which options take a value, so all readings are followed at
	// once. A reading is the number of wanted words that it has matched so far.
	// These hold the readings that go on at this word, at the next word, and at
	// the one after that. Their capacity keeps the usual few off the heap.
	current := append(make([]int, 0, 4), 0)
	next := make([]int, 0, 4)
	afterNext := make([]int, 0, 4)
	for _, w := range args {
		if !exact && slices.Contains(current, len(want)) {
			return true
		}
		if w.Splits && len(current)+len(next) > 0 {
			return true // It may be any number of any words, even as an option's value.
		}
		for _, matched := range current {
			for n := matched; n < len(want) && w.mayStandFor(want, n) && (n == matched || w.Glob); n++ {
				next = append(next, n+1) // A glob may be several of the wanted words.
			}
			if w.IsOption() || !w.IsValue && w.MayBeOption() {
				next = append(next, matched) // Skip the option alone.
				if !strings.Contains(w.Text, "=") {
					afterNext = append(afterNext, matched) // Skip it and its value.
				}
			}
		}
		slices.Sort(next)
		emptied := current[:0]
		current = slices.Compact(next)
		next = afterNext
		afterNext = emptied
	}
	return slices.Contains(current, len(want))
}

// mayStandFor reports whether a word may be want[i]. An option's value cannot be
// another option, and if it is unreadable it can only be a wanted option's value.
func (w Word) mayStandFor(want []Wanted, i int) bool {
	isWantedValue := i > 0 && want[i-1].isOption()
	if w.IsValue && !isWantedValue && (want[i].isOption() || !w.Readable()) {
		return false
	}
	return w.mayBe(want[i])
}

// Answer is whether a command has some arguments.
type Answer uint8

// The answers, in order.
const (
	No    Answer = iota
	Maybe        // only if an unreadable word turns out so
	Yes
)

// Meets says whether the command has a deny's arguments: all of want, and one of anyOf
// unless that is empty.
func (c *Command) Meets(want, anyOf []Wanted, exact bool) Answer {
	matches := func(args []Word) bool {
		return (len(anyOf) == 0 || c.mayHaveAny(args, anyOf)) && c.mayMatch(args, want, exact)
	}
	answer := No
	for args := range c.EachArgs() {
		switch {
		case !matches(args):
		case AllReadable(args) || matches(asWritten(args)):
			return Yes
		default:
			answer = Maybe
		}
	}
	return answer
}

// EachArgs yields the arguments, and then their Synonyms.
func (c *Command) EachArgs() iter.Seq[[]Word] {
	return func(yield func([]Word) bool) {
		more := yield(c.Args())
		for i := 0; more && i < len(c.Synonyms); i++ {
			more = yield(c.Synonyms[i])
		}
	}
}

// asWritten returns the words with each expansion as one word that no deny names. A glob
// stays what it spells, so that a deny of "rm -rf /*" surely meets that very line.
func asWritten(words []Word) []Word {
	written := make([]Word, len(words))
	for i, w := range words {
		written[i] = Literal(w.Text)
		if w.Expanded && w.Plain < len(w.Text) {
			written[i] = Literal(w.PlainPrefix() + "\x00")
		}
		written[i].IsValue, written[i].valueStart = w.IsValue, w.valueStart
	}
	return written
}

// mayMatch reports whether args may be the wanted ones. Those that are options may stand
// anywhere, and the others must come first and in order.
func (c *Command) mayMatch(args []Word, want []Wanted, exact bool) bool {
	if !slices.ContainsFunc(want, Wanted.isOption) {
		return MayBegin(args, want, exact)
	}
	var operands []Wanted
	for i := 0; i < len(want); i++ {
		switch {
		case !want[i].isOption():
			operands = append(operands, want[i])
		case i+1 < len(want) && !want[i+1].isOption() && hasValue(args, want[i], want[i+1]):
			i++
		case !c.mayHaveOption(args, want[i]):
			return MayBegin(args, want, exact)
		}
	}
	return MayBegin(args, operands, exact) || MayBegin(args, want, exact)
}

// hasValue reports whether an option stands somewhere with a value.
func hasValue(args []Word, option, value Wanted) bool {
	for i, w := range args {
		attached, found := strings.CutPrefix(w.Text, option.Text)
		switch {
		case !found || w.IsValue:
		case attached == "" && i+1 < len(args) && args[i+1].IsValue:
			if args[i+1].mayBe(value) {
				return true
			}
		case attached != "" && value.pattern.Matches(strings.TrimPrefix(attached, "=")):
			return true
		}
	}
	return false
}

// mayHaveAny reports whether one of the wanted words may be among the arguments.
func (c *Command) mayHaveAny(args []Word, want []Wanted) bool {
	return slices.ContainsFunc(want, func(one Wanted) bool {
		if one.isOption() {
			return c.mayHaveOption(args, one)
		}
		return slices.ContainsFunc(args, func(w Word) bool { return w.mayBe(one) })
	})
}

// mayHaveOption finds -f in -uf, --force in --force=x, and -rf in -f -r.
func (c *Command) mayHaveOption(args []Word, want Wanted) bool {
	has := func(option Wanted) bool {
		return slices.ContainsFunc(args, func(w Word) bool {
			mayBeCluster := !w.Readable() && w.IsOption() && w.valueStart == 0 && !isLongOption(w.Text) && !isLongOption(option.Text)
			return !w.IsValue && (w.mayBe(option) || w.gives(option.Text) || mayBeCluster || c.abbreviates(w, option.Text))
		})
	}
	if has(want) {
		return true
	}
	if !c.isCluster(want.Text) {
		return false
	}
	for _, letter := range want.Text[1:] {
		if !has(Want([]string{"-" + string(letter)}, Verbatim)[0]) {
			return false
		}
	}
	return true
}

// abbreviates reports whether the command's program takes a word for a long option.
func (c *Command) abbreviates(w Word, option string) bool {
	entry := c.usage.Entry
	if entry == nil || entry.Syntax != catalog.GNU || !isLongOption(w.Text) || !w.abbreviatesAny(option) {
		return false
	}
	name, _, _ := strings.Cut(w.Text, "=")
	known := entry.Option(name)
	return known == nil || known.Name != name // An option of that very name is no abbreviation.
}

// isCluster reports whether a wanted word is several short options, and not one long
// option with a single dash, such as -delete.
func (c *Command) isCluster(text string) bool {
	const mostLetters = 4
	if c.usage.Entry != nil && c.usage.Entry.Syntax == catalog.SingleDash {
		return false
	}
	letters := text[1:]
	isLetter := func(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
	onlyLetters := strings.TrimFunc(letters, isLetter) == ""
	return onlyLetters && len(letters) > 1 && (c.usage.Entry != nil || len(letters) <= mostLetters)
}

// gives reports whether the word is text, or holds the option text in a cluster
// (-f in -uf) or with a value (--force in --force=x).
func (w Word) gives(text string) bool {
	if w.Text == text {
		return true
	}
	if !w.IsOption() {
		return false
	}
	name, _, _ := strings.Cut(w.Text, "=")
	if name == text {
		return true
	}
	if w.valueStart > 0 {
		name = name[:min(len(name), int(w.valueStart))]
	}
	wantsLetter := len(text) == 2 && text[0] == '-' && text[1] != '-'
	return wantsLetter && !isLongOption(name) && strings.Contains(name, text[1:])
}

// abbreviatesAny reports whether the word gives any of the options, to a program that also accepts an
// abbreviated long option, such as --rec for --recursive.
func (w Word) abbreviatesAny(options ...string) bool {
	name, _, _ := strings.Cut(w.Text, "=")
	mayAbbreviate := isLongOption(name) && name != "--"
	return slices.ContainsFunc(options, func(option string) bool {
		return w.gives(option) || (mayAbbreviate && strings.HasPrefix(option, name))
	})
}
