package argv

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// This file reads the arguments of the shells themselves.

// What the shells take besides clusters of letters.
const (
	shellFileOptions = "--rcfile --init-file"
	shellIdleOptions = "--help --version"
	shellLongFlags   = "--login --noediting --noprofile --norc --posix --restricted --verbose --no-rcs"
)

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

// readShellSettings finds the options of set, or of a shell, that change what an assignment does.
func (c *Command) readShellSettings(options []Word) {
	for _, w := range options {
		if !w.Readable() || w.gives("-a") || w.Text == "allexport" {
			c.ExportsAll = true
		}
		if w.gives("-k") || w.Text == "keyword" {
			c.addUnreadable("it makes any later NAME=value word an assignment")
		}
	}
}

// readShell finds where a shell such as sh gets its script.
func (c *Command) readShell() {
	o := readShellOptions(c.Args())
	if o.idle {
		return
	}
	if o.unknown {
		c.addUnreadable("its options cannot be read, so neither can its script")
		return
	}
	c.readShellSettings(c.Words[1 : len(c.Words)-len(o.rest)])
	switch {
	case len(o.rest) == 0:
		c.ScriptUnseen = true
	case !o.command:
		c.ScriptUnseen = o.stdin || !o.rest[0].Readable() || isStandardInput(o.rest[0].Text)
	case !o.rest[0].Readable() || o.rest[0].Text == "-":
		c.addUnreadable("its script is not literal text")
	default:
		c.ScriptUnseen = o.stdin
		c.hasInlineScript = true
		c.IsWrapper = c.IsGenuine() && !o.namesFile && !o.stdin
		c.addStep(Step{Script: &Script{Text: JoinScript(o.rest[0]), Args: o.rest[1:], IsPOSIX: c.usage.Entry.Role == catalog.POSIXShell}})
	}
}

// readForeignShell makes cmd or PowerShell unreadable, unless it only runs a script file.
func (c *Command) readForeignShell() {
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
		c.addUnreadable("it is given a command in a language that is not read")
	}
}

// isStandardInput reports whether a script's name means a stream, and not a file.
func isStandardInput(name string) bool {
	return name == "-" || strings.HasSuffix(name, "/stdin") ||
		strings.Contains(name, "/fd/") && (strings.Contains(name, "dev/") || strings.Contains(name, "proc/"))
}
