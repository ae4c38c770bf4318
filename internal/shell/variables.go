package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// variables is the part of a walker's state that records what the line assigns.
// Whether an assignment is harmless is known only at the end of the line,
// because a later command can export the variable.
type variables struct {
	assignments   []assignment
	exported      Set
	exportAll     bool // the line may turn on "set -a"
	hasArithmetic bool // the line has arithmetic, which evaluates what variables hold
}

type assignment struct {
	name string
	text string // NAME=value, or the name alone if the value is not in the line
}

func (v *variables) recordAssignment(name, text string, exported bool) {
	v.assignments = append(v.assignments, assignment{name, text})
	if exported {
		v.recordExport(name)
	}
}

func (v *variables) recordExport(name string) {
	if v.exported == nil {
		v.exported = Set{}
	}
	v.exported[name] = true
}

// recordShellOptions notes whether options of set, or of a shell, may put later
// assignments in the environment.
func (v *variables) recordShellOptions(options []Word) {
	for _, option := range options {
		if !option.Readable() || option.Gives("-a") || option.Text == "allexport" {
			v.exportAll = true
		}
	}
}

// harmfulAssignments returns the assignments that an allow must accept, sorted.
func (v *variables) harmfulAssignments() []string {
	var env []string
	for _, a := range v.assignments {
		if !harmless(a.name, v.exportAll || v.exported[a.name]) {
			env = append(env, a.text)
		}
	}
	slices.Sort(env)
	return slices.Compact(env)
}

// checkEvaluatedValues looks for an assignment hidden in a variable's value.
// Arithmetic evaluates the variables that it uses, so "x=PATH=1; ((x))" sets PATH.
func (w *walker) checkEvaluatedValues() {
	if !w.hasArithmetic {
		return
	}
	for _, a := range w.assignments {
		if _, value, _ := strings.Cut(a.text, "="); startsWithAssignment(value) {
			w.unreadable(a.text, whyHiddenAssignment)
		}
	}
}

// startsWithAssignment reports whether text, taken as arithmetic, starts by assigning.
func startsWithAssignment(text string) bool {
	name, _, ok := strings.Cut(text, "=")
	return ok && syntax.ValidName(strings.Trim(name, " (+-*/"))
}

// assignUnknown records an assignment whose value is not written in the line.
func (w *walker) assignUnknown(name string) {
	if !syntax.ValidName(name) {
		w.unreadable(name, "it assigns to a variable whose name cannot be read")
		return
	}
	w.recordAssignment(name, name, false)
}

// assign walks and records an assignment. A plain NAME=value is recorded without
// its quotes, and any other form as it is written.
func (w *walker) assign(a *syntax.Assign, exported bool) {
	w.arithmetic(a.Index)
	text := w.source(a)
	if a.Value != nil {
		value := w.value(a.Value)
		if value.Readable() && !a.Append && a.Index == nil {
			text = a.Name.Value + "=" + value.Text
		}
	}
	if a.Array != nil {
		for _, elem := range a.Array.Elems {
			w.arithmetic(elem.Index)
			if elem.Value != nil {
				w.value(elem.Value)
			}
		}
	}
	w.recordAssignment(a.Name.Value, text, exported)
}

// declare walks export, readonly, declare, typeset and local.
func (w *walker) declare(d *syntax.DeclClause) {
	keyword := d.Variant.Value
	exported := keyword == "export"
	// "export NAME" and "readonly NAME" leave the variable's value alone, where
	// "local NAME" hides it. The options can change this, and exported too.
	keepsValue := keyword == "export" || keyword == "readonly"
	for _, a := range d.Args {
		switch {
		case a.Name != nil && a.Naked && a.Index == nil && keepsValue:
			if exported {
				w.recordExport(a.Name.Value)
			}
		case a.Name != nil:
			w.assign(a, exported)
			// If the variable is an array, Bash parses and expands a quoted "(…)".
			if a.Value != nil && !keepsValue && hasSubstitution(literalText(a.Value.Parts)) {
				w.unreadable(w.source(d), whyQuotedCode)
			}
		default:
			// The parser found no name, so this is an option, or is quoted or expanded.
			word := w.value(a.Value)
			if !isSafeDeclareOption(word) {
				w.declareWord(d, word, exported)
				continue
			}
			if strings.Contains(word.Text, "x") {
				exported = true
			}
			if strings.ContainsAny(word.Text, "aA") { // These make an array.
				keepsValue = false
			}
			if word.Text == "-p" { // This only prints.
				keepsValue = true
			}
		}
	}
	if keyword == "nameref" {
		w.unsupported(d)
	}
}

// isSafeDeclareOption reports whether word is an option of declare that leaves
// later assignments meaning what they say. -n and -i, for example, do not.
func isSafeDeclareOption(word Word) bool {
	return word.Readable() && word.IsOption() && strings.Trim(word.Text, "-aAfFgprx") == ""
}

// declareWord records an argument of d that was quoted whole, as in
// export "NAME=value". Anything else is unreadable.
func (w *walker) declareWord(d *syntax.DeclClause, word Word, exported bool) {
	name, _, hasValue := strings.Cut(word.Text, "=")
	if !word.Readable() || !hasValue || !syntax.ValidName(name) || hasSubstitution(word.Text) {
		w.unreadable(w.source(d), "it declares variables in a way that can assign or run code unseen")
		return
	}
	w.recordAssignment(name, word.Text, exported)
}

// assignByBuiltin records the variables that a builtin such as read assigns.
func (w *walker) assignByBuiltin(c *Command) {
	s := setters[c.Name]
	options, operands, ok := s.parse(c.Args())
	if !ok && (s.endOperand > 0 || c.Args()[0].Spells(s.option)) {
		w.unreadable(c.String(), "its options cannot be read, and may assign or run code")
		return
	}
	if c.Name == "printf" && len(options) == 0 && len(operands) > 0 && mayExpandToOption(operands[0]) {
		w.unreadable(c.String(), `its format may be "-v", which assigns`)
		return
	}
	for _, o := range options {
		if o.name == s.option {
			w.assignUnknown(o.value)
		}
	}
	for i, operand := range operands {
		if s.firstOperand <= i && i < s.endOperand {
			w.assignUnknown(operand.Text)
		}
	}
}

// mayExpandToOption reports whether even the word's first character is unknown.
func mayExpandToOption(word Word) bool { return !word.Readable() && word.Plain == 0 }
