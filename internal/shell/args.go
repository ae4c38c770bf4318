package shell

import (
	"slices"
	"strings"
)

// Most questions about arguments come in pairs. An allow asks what is surely so
// (Begins, Has), and a deny asks what may be so (MayBegin, MayHave).

// Begins reports whether args surely begin with want and, if exact, end there.
func Begins(args []Word, want []string, exact bool) bool {
	if len(args) < len(want) || (exact && len(args) > len(want)) {
		return false
	}
	for i, text := range want {
		if !args[i].Readable() || args[i].Text != text {
			return false
		}
	}
	return true
}

// Has reports whether one of want is surely among args.
func Has(args []Word, want []string) bool {
	return slices.ContainsFunc(Known(args), func(w Word) bool { return slices.Contains(want, w.Text) })
}

// Known returns the words before the first unreadable one. From there on
// nothing is known, because an expansion can become any number of words.
func Known(args []Word) []Word {
	for i, w := range args {
		if !w.Readable() {
			return args[:i]
		}
	}
	return args
}

// MayBegin is Begins for a deny: options are skipped, each with or without a
// value, and an unreadable word may be anything. So "-C lib push" may begin
// with "push".
func MayBegin(args []Word, want []string, exact bool) bool {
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
		if !w.Readable() {
			return len(current) > 0
		}
		for _, matched := range current {
			if matched < len(want) && w.Text == want[matched] {
				next = append(next, matched+1)
			}
			if w.IsOption() {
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

// MayHave is Has for a deny: it also finds -f in -uf and --force in
// --force=x, and an unreadable word may be anything.
func MayHave(args []Word, want []string) bool {
	return slices.ContainsFunc(args, func(w Word) bool {
		return !w.Readable() || slices.ContainsFunc(want, w.Gives)
	})
}

// Gives reports whether the word is text, or holds the option text in a cluster
// (-f in -uf) or with a value (--force in --force=x).
func (w Word) Gives(text string) bool {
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
	wantsLetter := len(text) == 2 && text[0] == '-' && text[1] != '-'
	return wantsLetter && !isLongOption(name) && strings.Contains(name, text[1:])
}

// Spells is Gives for any of the options, and for programs that also accept an
// abbreviated long option, such as --rec for --recursive.
func (w Word) Spells(options ...string) bool {
	name, _, _ := strings.Cut(w.Text, "=")
	mayAbbreviate := isLongOption(name) && name != "--"
	return slices.ContainsFunc(options, func(option string) bool {
		return w.Gives(option) || (mayAbbreviate && strings.HasPrefix(option, name))
	})
}

// SplitOptions separates the words that may be options from the operands, as
// GNU programs do: options stand anywhere before "--".
func SplitOptions(args []Word) (options, operands []Word) {
	for i, w := range args {
		switch {
		case w.Text == "--":
			return options, append(operands, args[i+1:]...)
		case w.IsOption():
			options = append(options, w)
		default:
			operands = append(operands, w)
		}
	}
	return options, operands
}

// AnySpells reports whether one of the words spells one of the options.
func AnySpells(words []Word, options ...string) bool {
	return slices.ContainsFunc(words, func(w Word) bool { return w.Spells(options...) })
}
