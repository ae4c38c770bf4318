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
	wantsLetter := len(text) == 2 && text[0] == '-' && text[1] != '-'
	return wantsLetter && !isLongOption(name) && strings.Contains(name, text[1:])
}

// Spells reports whether the word gives any of the options, to a program that also accepts an
// abbreviated long option, such as --rec for --recursive.
func (w Word) Spells(options ...string) bool {
	name, _, _ := strings.Cut(w.Text, "=")
	mayAbbreviate := isLongOption(name) && name != "--"
	return slices.ContainsFunc(options, func(option string) bool {
		return w.gives(option) || (mayAbbreviate && strings.HasPrefix(option, name))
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
