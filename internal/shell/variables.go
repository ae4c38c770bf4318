package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// variables is what a line assigns. Whether an assignment is harmless is known
// only at the end, because a later command can export it.
type variables struct {
	assignments []variable
	exported    Set
	exportAll   bool
	evaluates   bool // the line has arithmetic, which evaluates what variables hold
}

type variable struct {
	name string
	text string // NAME=value, or the name alone if the value is not in the line
}

func (v *variables) set(name, text string, exported bool) {
	v.assignments = append(v.assignments, variable{name, text})
	if exported {
		v.export(name)
	}
}

func (v *variables) export(name string) {
	if v.exported == nil {
		v.exported = Set{}
	}
	v.exported[name] = true
}

// harmful returns the assignments that a rule must accept, sorted.
func (w *walker) harmful() []string {
	var env []string
	for _, v := range w.assignments {
		if !harmless(v.name, w.exportAll || w.exported[v.name]) {
			env = append(env, v.text)
		}
		if _, value, _ := strings.Cut(v.text, "="); w.evaluates && assignsName(value) {
			w.unreadable(v.text, whyAssigns)
		}
	}
	slices.Sort(env)
	return slices.Compact(env)
}

// assignsName reports whether text, taken as arithmetic, starts by assigning.
func assignsName(text string) bool {
	name, _, ok := strings.Cut(text, "=")
	return ok && syntax.ValidName(strings.Trim(name, " (+-*/"))
}

// setUnseen records an assignment whose value is not written in the line.
func (w *walker) setUnseen(name string) {
	if !syntax.ValidName(name) {
		w.unreadable(name, "it assigns to a variable whose name cannot be read")
		return
	}
	w.set(name, name, false)
}

func (w *walker) assign(a *syntax.Assign, exported bool) {
	w.arithmetic(a.Index)
	text := w.source(a)
	if a.Value != nil {
		if value := w.value(a.Value); value.Readable() && !a.Append && a.Index == nil {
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
	w.set(a.Name.Value, text, exported)
}

// declare walks export, declare, local and their kin.
func (w *walker) declare(d *syntax.DeclClause) {
	variant := d.Variant.Value
	exported, onlyMarks := variant == "export", variant == "export" || variant == "readonly"
	for _, a := range d.Args {
		switch {
		case a.Name != nil && a.Naked && a.Index == nil && onlyMarks:
			if exported {
				w.export(a.Name.Value)
			}
		case a.Name != nil:
			w.assign(a, exported)
			// An array takes a quoted "(…)" as syntax, and expands it.
			if a.Value != nil && !onlyMarks && hasSubstitution(written(a.Value.Parts)) {
				w.unreadable(w.source(d), whyQuoted)
			}
		default:
			word := w.value(a.Value)
			name, _, hasValue := strings.Cut(word.Text[:word.Plain], "=")
			switch {
			case word.Readable() && word.IsOption() && strings.Trim(word.Text, "-aAfFgprx") == "":
				exported = exported || strings.Contains(word.Text, "x")
				onlyMarks = onlyMarks && !strings.ContainsAny(word.Text, "aA") || word.Text == "-p"
			case word.Readable() && hasValue && syntax.ValidName(name) && !hasSubstitution(word.Text):
				w.set(name, word.Text, exported)
			default:
				w.unreadable(w.source(d), "it declares variables in a way that can assign or run code unseen")
			}
		}
	}
	if variant == "nameref" {
		w.unknown(d)
	}
}

// setBy records what a builtin such as read assigns.
func (w *walker) setBy(c *Command) {
	s := setters[c.Name]
	options, operands, ok := s.parse(c.Args())
	switch {
	case !ok && (s.end > 0 || AnySpells(c.Args()[:1], s.option)):
		w.unreadable(c.String(), "its options cannot be read, and may assign or run code")
		return
	case len(options) == 0 && c.Name == "printf" && len(operands) > 0 && operands[0].Plain == 0 && !operands[0].Readable():
		w.unreadable(c.String(), `its format may be "-v", which assigns`)
		return
	}
	for _, o := range options {
		if o.name == s.option {
			w.setUnseen(o.value)
		}
	}
	for _, operand := range operands[min(s.first, len(operands)):min(s.end, len(operands))] {
		w.setUnseen(operand.Text)
	}
}

// exportsAll reports whether options of set or of a shell put later
// assignments in the environment.
func exportsAll(args []Word) bool {
	return slices.ContainsFunc(args, func(w Word) bool { return !w.Readable() || w.Gives("-a") || w.Text == "allexport" })
}
