package shell

import (
	"slices"
	"strings"
)

// Begins reports whether args surely begin with want and, if exact, end there.
func Begins(args []Word, want []string, exact bool) bool {
	if len(args) < len(want) || exact && len(args) > len(want) {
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
// value, and an unreadable word may be anything.
func MayBegin(args []Word, want []string, exact bool) bool {
	// The counts of wanted words that some reading has matched before this
	// word, before the next, and before the one after that.
	var stack [3][4]int
	now, next, later := append(stack[0][:0], 0), stack[1][:0], stack[2][:0]
	for _, w := range args {
		if !exact && slices.Contains(now, len(want)) || !w.Readable() {
			return len(now) > 0
		}
		for _, matched := range now {
			if matched < len(want) && w.Text == want[matched] {
				next = append(next, matched+1)
			}
			if w.IsOption() {
				next = append(next, matched)
				if !strings.Contains(w.Text, "=") {
					later = append(later, matched)
				}
			}
		}
		slices.Sort(next)
		now, next, later = slices.Compact(next), later, now[:0]
	}
	return slices.Contains(now, len(want))
}

// MayHave is Has for a deny: it also finds -f in -uf and --force in
// --force=x, and an unreadable word may be anything.
func MayHave(args []Word, want []string) bool {
	return slices.ContainsFunc(args, func(w Word) bool {
		return !w.Readable() || slices.ContainsFunc(want, w.Gives)
	})
}

// Gives reports whether the word is text, or gives that option in a cluster or
// with a value.
func (w Word) Gives(text string) bool {
	name, _, _ := strings.Cut(w.Text, "=")
	if w.Text == text || w.IsOption() && name == text {
		return true
	}
	return len(text) == 2 && text[0] == '-' && text[1] != '-' &&
		w.IsOption() && w.Text[1] != '-' && strings.IndexByte(name, text[1]) > 0
}

// Spells is Gives for programs that also take a long option by any prefix.
func (w Word) Spells(options ...string) bool {
	name, _, _ := strings.Cut(w.Text, "=")
	return slices.ContainsFunc(options, func(option string) bool {
		return w.Gives(option) || len(name) > 2 && strings.HasPrefix(name, "--") && strings.HasPrefix(option, name)
	})
}

// SplitOptions parts the words that may be options from the operands, as GNU
// programs do: options stand anywhere before "--".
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

// optionSpec lists a program's options, by whether they take a value.
type optionSpec struct {
	flags    Set
	values   Set
	attached Set // the value is optional, so it must be in the same word
}

type option struct{ name, value string }

// parse reads the options that args start with. It fails on an unreadable
// word or an unknown option, after which nobody can tell where they end.
func (s *optionSpec) parse(args []Word) (options []option, rest []Word, ok bool) {
	for len(args) > 0 && args[0].IsOption() && args[0].Readable() {
		text := args[0].Text
		if args = args[1:]; text == "--" {
			break
		}
		for text != "" {
			name, value, hasValue := text[:2], text[2:], len(text) > 2
			if text[1] == '-' {
				name, value, hasValue = strings.Cut(text, "=")
			}
			switch text = ""; {
			case s.values[name] && !hasValue:
				if len(args) == 0 || !args[0].Readable() {
					return options, args, false
				}
				value, args = args[0].Text, args[1:]
			case s.values[name] || s.attached[name]:
			case !s.flags[name] || hasValue && name[1] == '-':
				return options, args, false
			case hasValue:
				text, value = "-"+value, ""
			}
			options = append(options, option{name, value})
		}
	}
	return options, args, true
}
