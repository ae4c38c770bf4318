package shell

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// This file walks the commands that take shell text as an argument.

// What the shells take besides clusters of letters.
const (
	shellFileOptions = "--rcfile --init-file"
	shellIdleOptions = "--help --version"
	shellLongFlags   = "--login --noediting --noprofile --norc --posix --restricted --verbose --no-rcs"
)

const whyScriptIsNotLiteral = "its script is not literal text"

// shellOptions is what a shell's options say. They follow no other program's syntax.
type shellOptions struct {
	command   bool   // -c
	stdin     bool   // -s
	namesFile bool   // --rcfile
	idle      bool   // --version
	unknown   bool   // a long option that is not known
	rest      []Word // the words after the options
}

func readShellOptions(args []Word) shellOptions {
	var o shellOptions
	for len(args) > 0 && args[0].Readable() && (args[0].IsOption() || strings.HasPrefix(args[0].Text, "+")) {
		text := args[0].Text
		args = args[1:]
		if text == "--" {
			break
		}
		values := 0 // how many of the next words belong to this option
		switch {
		case catalog.Has(shellIdleOptions, text):
			o.idle = true
			return o
		case catalog.Has(shellFileOptions, text):
			values, o.namesFile = 1, true
		case isLongOption(text):
			o.unknown = !catalog.Has(shellLongFlags, text)
		default:
			values = strings.Count(text, "o") + strings.Count(text, "O")
			o.command = o.command || strings.Contains(text, "c")
			o.stdin = o.stdin || strings.Contains(text, "s")
		}
		if o.unknown {
			return o
		}
		args = args[len(Known(args[:min(values, len(args))])):]
	}
	o.rest = args
	return o
}

// shell finds where a shell such as sh gets its script.
func (w *walker) shell(c *Command) {
	o := readShellOptions(c.Args())
	if o.idle {
		return
	}
	if o.unknown {
		w.unreadable(c.String(), "its options cannot be read, so neither can its script")
		return
	}
	w.recordShellOptions(c, c.Words[1:len(c.Words)-len(o.rest)])
	switch {
	case len(o.rest) == 0:
		c.ScriptUnseen = true
	case !o.command:
		c.ScriptUnseen = o.stdin || !o.rest[0].Readable() || IsStandardInput(o.rest[0].Text)
	case !o.rest[0].Readable() || o.rest[0].Text == "-":
		w.unreadable(c.String(), whyScriptIsNotLiteral)
	default:
		c.ScriptUnseen = o.stdin
		c.HasInlineScript = true
		if !o.namesFile && !o.stdin {
			w.markWrapper(c)
		}
		w.mention(o.rest[1:])
		w.isPOSIX = c.Usage.Entry.Role == catalog.POSIXShell
		w.nested(func() { w.childScript(scriptText(o.rest[0])) })
	}
}

// foreignShell makes cmd or PowerShell unreadable, unless it only runs a script file.
func (w *walker) foreignShell(c *Command) {
	args := c.Args()
	for len(args) > 0 && catalog.Has("-noprofile -noninteractive -nologo -file", strings.ToLower(args[0].Text)) {
		args = args[1:]
	}
	// Without -File, Windows PowerShell reads all its arguments as one command.
	takesFile := c.Name == "pwsh" || slices.ContainsFunc(c.Args()[:len(c.Args())-len(args)], func(option Word) bool {
		return strings.EqualFold(option.Text, "-file")
	})
	switch {
	case c.asksForVersion():
	case len(args) == 0:
		c.ScriptUnseen = true
	case !takesFile || !args[0].Readable() || args[0].IsOption() || !strings.HasSuffix(strings.ToLower(args[0].Text), ".ps1"):
		w.unreadable(c.String(), "it is given a command in a language that is not read")
	}
}

// childScript walks text that another shell process runs. That shell does not see
// the variables of this one.
func (w *walker) childScript(text string) {
	defined := w.defined
	w.defined, w.launcher = nil, nil
	w.script(text)
	w.defined = defined
}

// scriptText returns a word as the text that a shell is given to run. That shell
// expands a leading "~" even if it was quoted here.
func scriptText(word Word) string {
	if strings.HasPrefix(word.Text, "./~") {
		return word.Text[2:]
	}
	return word.Text
}

func joinScript(words []Word) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = scriptText(word)
	}
	return strings.Join(texts, " ")
}

// eval walks the arguments of eval, joined into one script.
func (w *walker) eval(c *Command) {
	args := c.Args()
	if len(args) > 0 && args[0].Text == "--" {
		args = args[1:]
	}
	if len(Known(args)) < len(args) {
		w.unreadable(c.String(), whyScriptIsNotLiteral)
		return
	}
	if len(args) == 0 {
		return
	}
	w.markWrapper(c)
	w.launcher = nil
	w.nested(func() { w.script(joinScript(args)) })
}

// trap walks the script that trap sets to run on a signal.
func (w *walker) trap(c *Command) {
	_, operands := SplitOptions(c.Args())
	switch {
	case len(operands) > 0 && !operands[0].Readable():
		w.unreadable(c.String(), whyScriptIsNotLiteral)
	case len(operands) > 1 && operands[0].Text != "-":
		w.launcher = nil
		w.deferredBody(func() { w.script(scriptText(operands[0])) })
	}
}

// IsStandardInput reports whether a script's name means a stream, and not a file.
func IsStandardInput(name string) bool {
	return name == "-" || strings.HasSuffix(name, "/stdin") ||
		strings.Contains(name, "/fd/") && (strings.Contains(name, "dev/") || strings.Contains(name, "proc/"))
}
