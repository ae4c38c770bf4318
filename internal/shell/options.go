package shell

import "strings"

// An optionSpec lists a program's options, by whether they take a value.
type optionSpec struct {
	flags    Set // take no value
	values   Set // need a value, in the same word or the next
	attached Set // may have a value, which must then be in the same word
}

// An option is one option as a program would see it: "-n" with the value "5".
type option struct{ name, value string }

// parse reads the options that args start with, and returns the words after
// them. It fails on an unknown option or on a missing or unreadable value,
// because it then cannot tell where the options end.
func (s *optionSpec) parse(args []Word) (options []option, rest []Word, ok bool) {
	for len(args) > 0 && args[0].IsOption() && args[0].Readable() {
		text := args[0].Text
		args = args[1:]
		if text == "--" {
			break
		}
		// Each round takes one option from text, which may be a cluster such as -abc.
		for text != "" {
			name, value, hasValue := cutOption(text)
			text = ""
			switch {
			case s.values[name] && !hasValue:
				if len(args) == 0 || !args[0].Readable() {
					return options, args, false
				}
				value = args[0].Text
				args = args[1:]
			case s.values[name] || s.attached[name]:
				// The rest of the word is the value.
			case !s.flags[name], hasValue && isLongOption(name):
				return options, args, false
			case hasValue:
				// A flag has no value, so the rest of the word is more options.
				text = "-" + value
				value = ""
			}
			options = append(options, option{name, value})
		}
	}
	return options, args, true
}

// cutOption cuts "--name=rest" or "-nrest" after the option's name.
func cutOption(text string) (name, rest string, hasRest bool) {
	if isLongOption(text) {
		return strings.Cut(text, "=")
	}
	return text[:2], text[2:], len(text) > 2
}

func isLongOption(text string) bool { return strings.HasPrefix(text, "--") }
