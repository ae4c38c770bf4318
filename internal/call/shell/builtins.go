package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file walks the builtins that take the names of variables, or change how the
// shell treats them.

// assignByBuiltin records the variables that a builtin such as read assigns.
func (w *walker) assignByBuiltin(c *Command) {
	u, sets := &c.Usage, c.Usage.Entry.Sets
	if sets.End > 0 && (u.HasUnknownOption || u.HasHiddenOption) {
		w.unreadable(c.String(), "its options cannot be read, and may assign or run code")
		return
	}
	if c.Name == "printf" && len(c.Args()) > 0 && !c.Args()[0].Readable() && c.Args()[0].mayBeOption() {
		w.unreadable(c.String(), `its format may be "-v", which assigns`)
		return
	}
	for _, o := range u.Options {
		// The options of a builtin end at its first operand.
		if o.Name == sets.Option && o.HasValue && (len(u.Operands) == 0 || o.Start < u.Operands[0].Index) {
			w.assignUnknown(o.Value.Text)
		}
	}
	for i, operand := range u.Operands {
		if sets.First <= i && i < sets.End {
			w.assignUnknown(operand.Text)
		}
	}
}

func (w *walker) setOptions(c *Command) {
	options := c.Args()
	if end := slices.IndexFunc(options, func(word Word) bool { return word.Text == "--" }); end >= 0 {
		options = options[:end]
	}
	w.recordShellOptions(c, options)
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
	for _, operand := range c.Usage.Operands {
		w.checkVariableName(operand.Word)
		name, _, _ := strings.Cut(operand.Text, "[")
		w.assignments = append(w.assignments, assignment{name: name, text: name, isUnset: true, isNumber: true})
	}
}

// checkVariableName checks a word that the shell takes for the name of a variable. It
// evaluates a subscript in such a name as arithmetic.
func (w *walker) checkVariableName(word Word) {
	name, subscript, hasSubscript := strings.Cut(strings.TrimSuffix(word.Text, "]"), "[")
	if word.Expanded || hasSubscript && (!syntax.ValidName(name) || !number.MatchString(subscript) && subscript != "@") {
		w.unreadable(word.Text, "it names a variable in a way that can run code")
	}
}
