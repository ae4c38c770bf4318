package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
)

// builtin walks a command that acts on the shell itself.
func (w *walker) builtin(c *Command) {
	switch c.Builtin {
	case catalog.NoBuiltin:
	case catalog.ChangeDir:
		w.changeDir(c)
	case catalog.Dot:
		w.mayAssignAnything = true
	case catalog.Eval:
		w.eval(c)
	case catalog.Trap:
		w.trap(c)
	case catalog.Test:
		w.testBuiltin(c)
	case catalog.Unset:
		w.unset(c)
	}
}

const whyScriptIsNotLiteral = "its script is not literal text"

// eval walks the arguments of eval, joined into one script.
func (w *walker) eval(c *Command) {
	args := c.Args()
	if len(args) > 0 && args[0].Text == "--" {
		args = args[1:]
	}
	switch {
	case !argv.AllReadable(args):
		w.unreadable(c.String(), whyScriptIsNotLiteral)
	case len(args) > 0:
		c.IsWrapper, w.launcher = c.IsGenuine(), nil
		w.nested(func() { w.script(argv.JoinScript(args...)) })
	}
}

// trap walks the script that trap sets to run on a signal.
func (w *walker) trap(c *Command) {
	operands := builtinOperands(c)
	switch {
	case len(operands) > 0 && !operands[0].Readable():
		w.unreadable(c.String(), whyScriptIsNotLiteral)
	case len(operands) > 1 && operands[0].Text != "-":
		w.launcher = nil
		w.deferredBody(func() { w.script(argv.JoinScript(operands[0])) })
	}
}

// builtinOperands returns the words after a builtin's options.
func builtinOperands(c *Command) []argv.Word {
	for i, arg := range c.Args() {
		if arg.Text == "--" {
			return c.Args()[i+1:]
		}
		// To zsh, the first word of "trap '-x; rm a' EXIT" is a script.
		if !arg.IsOption() || !arg.Readable() || !syntax.ValidName(arg.Text[1:]) {
			return c.Args()[i:]
		}
	}
	return nil
}

// testBuiltin walks test or [.
func (w *walker) testBuiltin(c *Command) {
	args := c.Args()
	for i, arg := range args {
		switch {
		case hasCodeInSubscript(arg.Text):
			w.unreadable(c.String(), whyQuotedCode)
		case i > 0 && (args[i-1].Text == "-v" || args[i-1].Text == "-R") && arg.Text != "]":
			w.checkVariableName(arg)
		}
	}
}

func (w *walker) unset(c *Command) {
	for _, operand := range builtinOperands(c) {
		w.checkVariableName(operand)
		name, _, _ := strings.Cut(operand.Text, "[")
		w.assignments = append(w.assignments, assignment{name: name, text: name, isUnset: true, isNumber: true})
	}
}

// checkVariableName checks a word that the shell takes for the name of a variable. It
// evaluates a subscript in such a name as arithmetic.
func (w *walker) checkVariableName(word argv.Word) {
	name, subscript, hasSubscript := strings.Cut(strings.TrimSuffix(word.Text, "]"), "[")
	if word.Expanded || hasSubscript && (!syntax.ValidName(name) || !number.MatchString(subscript) && subscript != "@") {
		w.unreadable(word.Text, "it names a variable in a way that can run code")
	}
}
