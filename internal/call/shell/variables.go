package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
)

// variables is the part of a walker's state that records what the line assigns.
// Whether an assignment is harmless is known only at the end of the line,
// because a later command can export the variable.
type variables struct {
	assignments []assignment
	exported    map[string]bool
	exportAll   bool // the line may turn on "set -a"
	hasReadOnly bool // it makes a variable read-only
	// mayAssignAnything says that any variable may have a value that the line does not
	// show, as after "source script".
	mayAssignAnything bool
	definesFunction   map[string]bool

	// These are for arithmetic.go.
	usedAsNumber   []string
	printers       map[*syntax.Stmt]*argv.Command // nil until the line has a substitution
	numberPrograms []string
}

type assignment struct {
	name     string
	text     string // NAME=value, or the name alone if the value is not in the line
	isNumber bool
	isUnset  bool // the variable is unset, which no allow has to accept
	// node is the place in the line, if the value there can be known.
	node syntax.Node
	// isOuterLoop says that it is a for loop's, and that nothing else has surely set the variable.
	isOuterLoop bool
}

func (w *walker) recordAssignment(a assignment, exported bool) {
	if isZshArray(a.name) {
		w.unreadable(a.text, "in zsh, assigning to that variable changes what later commands run")
	}
	if catalog.Has(optionVariables, a.name) {
		w.unreadable(a.text, whyOptionChanges)
	}
	if strings.EqualFold(a.name, "CDPATH") {
		w.distrustCd = true
	}
	w.assignments = append(w.assignments, a)
	if exported {
		w.recordExport(a.name)
	}
}

func (v *variables) recordExport(name string) {
	if v.exported == nil {
		v.exported = map[string]bool{}
	}
	v.exported[name] = true
}

// recordAssignmentsOf records the variables that a command such as env or read sets.
func (w *walker) recordAssignmentsOf(c *argv.Command) {
	w.exportAll = w.exportAll || c.ExportsAll
	for _, a := range c.Assigns {
		if a.Text == "" {
			w.assignUnknown(a.Name)
		} else {
			w.recordAssignment(assignment{name: a.Name, text: a.Text}, true)
		}
	}
}

// harmless reports whether assigning to a variable leaves commands what they are.
func harmless(name string, exported bool) bool {
	if catalog.Has(catalog.HarmlessVariables, name) || strings.HasPrefix(name, "LC_") {
		return true
	}
	return !exported && name == strings.ToLower(name) &&
		!catalog.Has(catalog.SearchPathVariables, name) && !strings.HasSuffix(name, "_proxy")
}

// harmfulAssignments returns the assignments that an allow must accept, sorted.
func (v *variables) harmfulAssignments() []string {
	var env []string
	for _, a := range v.assignments {
		if !a.isUnset && !harmless(a.name, v.exportAll || v.exported[a.name]) {
			env = append(env, a.text)
		}
	}
	slices.Sort(env)
	return slices.Compact(env)
}

// assignUnknown records an assignment whose value is not written in the line.
func (w *walker) assignUnknown(name string) {
	if !syntax.ValidName(name) {
		w.unreadable(name, "it assigns to a variable whose name cannot be read")
		return
	}
	w.recordAssignment(assignment{name: name, text: name}, false)
}

// assign walks and records an assignment, and returns what is known of the value.
// A plain NAME=value is recorded without its quotes, and any other form as it is written.
func (w *walker) assign(a *syntax.Assign, exported bool) (known *argv.Word) {
	w.arithmetic(a.Index)
	recorded := assignment{name: a.Name.Value, text: w.source(a), node: a}
	if a.Value != nil {
		substitutionsBefore := w.substitutions
		value := w.value(a.Value)
		w.noteSecret(a.Name.Value, value)
		if !a.Append && a.Index == nil {
			known = assignedValue(value)
			recorded.isNumber = w.isNumericValue(a.Value)
			if value.Readable() && w.substitutions == substitutionsBefore {
				recorded.text = a.Name.Value + "=" + value.Text
			}
		}
	}
	if a.Array != nil {
		for _, elem := range a.Array.Elems {
			w.arithmetic(elem.Index)
			if elem.Value != nil {
				w.noteSecret(a.Name.Value, w.value(elem.Value))
			}
		}
	}
	w.recordAssignment(recorded, exported)
	return known
}

// expandsInAssignment finds the "~" in a:~/b, and the =name that zsh replaces by a program's path.
var expandsInAssignment = regexp.MustCompile(`:~|(^|:)=`)

// assignedValue returns what is known of a variable that is assigned a word, or nil.
func assignedValue(value argv.Word) *argv.Word {
	isUnknown := value.Plain < len(value.Text) && value.Tail == "" && !value.IsRevision
	// The shell does not expand a glob in an assignment, but may when the variable is used.
	hasOwnGlob := value.Glob && !value.Expanded
	if isUnknown || hasOwnGlob || expandsInAssignment.MatchString(value.Text) {
		return nil
	}
	value.Splits = false
	return &value
}

// declare walks export, readonly, declare, typeset and local.
func (w *walker) declare(d *syntax.DeclClause) {
	w.printVariables(d)
	keyword := d.Variant.Value
	exported := keyword == "export"
	// "export NAME" and "readonly NAME" leave the variable's value alone, where
	// "local NAME" hides it. The options can change this, and exported too.
	keepsValue := keyword == "export" || keyword == "readonly"
	w.hasReadOnly = w.hasReadOnly || keyword == "readonly"
	// The shell expands all the values before it assigns one, and some shells split them.
	// So the value is known only where export is given a single, plain assignment.
	isPlainExport := keyword == "export" && len(d.Args) == 1
	for _, a := range d.Args {
		switch {
		case a.Name != nil && a.Naked && a.Index == nil && keepsValue:
			if exported {
				w.recordExport(a.Name.Value)
			}
		case a.Name != nil:
			value := w.assign(a, exported)
			if isPlainExport && value != nil && value.Readable() && !strings.ContainsAny(value.Text, " \t\n{"+argv.GlobCharacters) {
				w.usedPrograms = append(w.usedPrograms, keyword)
			} else {
				value = nil
			}
			if a.Value != nil {
				w.define(a.Name.Value, value)
			}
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
			if strings.Contains(word.Text, "r") {
				w.hasReadOnly = true
			}
			if strings.Contains(word.Text, "f") && exported { // Another shell runs the function, with other variables.
				w.mayAssignAnything = true
			}
			if word.Text == "-p" { // This only prints.
				keepsValue = true
			}
		}
	}
	w.maySkipRestOfLine = w.maySkipRestOfLine || w.hasReadOnly
	if keyword == "nameref" {
		w.unsupported(d)
	}
}

// isSafeDeclareOption reports whether word is an option of declare that leaves
// later assignments meaning what they say. -n and -i, for example, do not.
func isSafeDeclareOption(word argv.Word) bool {
	return word.Readable() && word.IsOption() && strings.Trim(word.Text, "-aAfFgprx") == ""
}

// declareWord records an argument of d that was quoted whole, as in
// export "NAME=value". Anything else is unreadable.
func (w *walker) declareWord(d *syntax.DeclClause, word argv.Word, exported bool) {
	name, _, hasValue := strings.Cut(word.Text, "=")
	if !word.Readable() || !hasValue || !syntax.ValidName(name) || hasSubstitution(word.Text) {
		w.unreadable(w.source(d), "it declares variables in a way that can assign or run code unseen")
		return
	}
	w.recordAssignment(assignment{name: name, text: word.Text}, exported)
}
