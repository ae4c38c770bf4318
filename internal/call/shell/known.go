package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// A variable is known where the line has surely set it, in the same shell, and sets it
// nowhere else. Its value then stands in for it, so "d=build; rm -r $d" is "rm -r build".
// So does the output of a few commands, such as pwd.
//
// The first condition is tracked during the walk, by keeping the definitions on a stack
// that is cut back at the end of anything conditional. The second can be checked only at
// the end. If such an assumption turns out wrong, the line is walked again without it.

// assumptions is the part of a walker's state that says what it has taken as known.
type assumptions struct {
	defined []definition
	// substitutions counts the values that have stood in for an expansion.
	substitutions int

	usedVariables []string   // that the line sets
	usedInherited []string   // that the line must leave alone, such as PWD
	usedPrograms  []string   // that must not be functions
	usedDirs      []*workDir // that must stay certain

	distrustAll bool
	distrusted  []string // variables
}

// A definition is an assignment that has surely happened.
type definition struct {
	name string
	// value is what the variable holds. It is nil if nothing is known of that.
	value *argv.Word
}

// maxDefinitions bounds the time to look one up.
const maxDefinitions = 256

func (w *walker) define(name string, value *argv.Word) {
	if catalog.Has(catalog.ShellVariables, name) || strings.HasPrefix(name, "BASH") {
		return
	}
	if len(w.defined) == maxDefinitions {
		w.assignUnknown(name) // An earlier definition must not pass for this one.
		return
	}
	w.defined = append(w.defined, definition{name, value})
}

func (w *walker) definitionOf(name string) (definition, bool) {
	for _, d := range slices.Backward(w.defined) {
		if d.name == name {
			return d, true
		}
	}
	return definition{}, false
}

// conditionally walks code that may be skipped, or may run in a subshell.
func (w *walker) conditionally(walk func()) {
	before := len(w.defined)
	walk()
	w.defined = w.defined[:before]
}

// knownValue returns what is known of an expansion that has just been walked, if the
// shell would leave its value as one word.
func (w *walker) knownValue(part syntax.WordPart, quoted, atStart bool) (value argv.Word, isKnown bool) {
	switch part := part.(type) {
	case *syntax.ArithmExp:
		return numberWord("$((…))"), true
	case *syntax.ParamExp:
		value, isKnown = w.valueOfVariable(part)
	case *syntax.CmdSubst:
		value, isKnown = w.valueOfOutput(w.source(part), quoted)
	}
	mayBeSplit := value.Text == "" || strings.ContainsAny(value.PlainPrefix(), " \t\n*?[") || value.Splits
	isMisplacedHome := !atStart && strings.HasPrefix(strings.TrimPrefix(value.Text, "./"), "~")
	// Each use could otherwise double a value's length.
	w.totalBytes += len(value.Text)
	if !isKnown || !quoted && mayBeSplit || isMisplacedHome || w.totalBytes > maxTotalBytes {
		return argv.Word{}, false
	}
	w.substitutions++
	return value, true
}

// numberWord returns a word for a number that is not known.
func numberWord(text string) argv.Word {
	return argv.Word{Text: strings.ReplaceAll(text, "/", "∕"), Tail: argv.NumberGlob, Expanded: true}
}

func (w *walker) valueOfVariable(p *syntax.ParamExp) (argv.Word, bool) {
	if w.distrustAll || p.Param == nil || p.Excl || p.Index != nil || p.Slice != nil || p.Repl != nil || slices.Contains(w.distrusted, p.Param.Value) {
		return argv.Word{}, false
	}
	name := p.Param.Value
	d, isDefined := w.definitionOf(name)
	switch {
	case p.Length:
		return numberWord(w.source(p)), true
	case isDefined && d.value != nil && p.Exp == nil:
		w.usedVariables = append(w.usedVariables, name)
		return *d.value, true
	case isDefined:
		return argv.Word{}, false
	}
	value, isKnown := w.inheritedValue(p)
	if isKnown {
		w.usedInherited = append(w.usedInherited, name)
	}
	return value, isKnown
}

// inheritedValue returns the value of a variable that the line does not set.
func (w *walker) inheritedValue(p *syntax.ParamExp) (argv.Word, bool) {
	name := p.Param.Value
	switch {
	case name == "TMPDIR" && w.source(p) == "${TMPDIR:-/tmp}":
		return argv.Literal(cmp.Or(w.start.TempDir, "/tmp")), true
	case p.Exp != nil:
	case name == "TMPDIR":
		// If it is unset, "$TMPDIR"/* is /*. A program may unset it for the shell that it starts.
		return argv.Literal(w.start.TempDir), w.start.TempDir != "" && !w.inChildShell
	case name == "PWD":
		dir, isKnown := w.certainDir()
		return argv.Literal(dir.String()), isKnown
	case catalog.Has(catalog.NumericVariables, name):
		number := numberWord(w.source(p))
		number.IsNoOption = true
		return number, true
	}
	return argv.Word{}, false
}

// valueOfOutput returns what is known of the output of the statement that was walked last.
func (w *walker) valueOfOutput(source string, quoted bool) (argv.Word, bool) {
	c := w.printer
	if c == nil || w.distrustAll {
		return argv.Word{}, false
	}
	w.usedPrograms = append(w.usedPrograms, c.Name)
	if path, isTemporary := c.TemporaryPath(cmp.Or(w.start.TempDir, "/tmp")); isTemporary {
		w.usedInherited = append(w.usedInherited, "TMPDIR")
		return argv.Literal(path), true
	}
	switch output := c.Prints(); output {
	case catalog.WorkingDir:
		dir, isKnown := w.certainDir()
		return argv.Literal(dir.String()), isKnown
	case catalog.RepositoryTop:
		top, isKnown := w.repositoryTop()
		return argv.Literal(top.String()), isKnown
	case catalog.BranchName:
		return argv.Word{Text: source, Expanded: true, IsNoOption: true, IsBranch: true}, true
	case catalog.Number, catalog.Numbers:
		number := numberWord(source)
		number.IsNoOption = true
		return number, output == catalog.Number || quoted
	default:
		return argv.Word{}, false
	}
}

// repositoryTop returns the top of the checkout that holds the current directory.
func (w *walker) repositoryTop() (paths.Path, bool) {
	dir, isKnown := w.certainDir()
	if isKnown && w.useDisk() {
		if top, isFound := paths.RepositoryOf(new(paths.Resolver).Resolve(dir)); isFound {
			return top, true
		}
	}
	root := w.line.frame.Root
	return root, isKnown && dir.In(root)
}

// listedNames returns the words for the names of files that the last statement prints, if
// it prints nothing else.
func (w *walker) listedNames() []argv.Word {
	if w.printer == nil || w.distrustAll {
		return nil
	}
	names := w.printer.Lists()
	if names != nil {
		w.usedPrograms = append(w.usedPrograms, w.printer.Name)
	}
	return names
}

// wrongAssumptions returns the variables that were taken as known and are not. It reports
// false if something else was wrong, which leaves nothing known.
func (w *walker) wrongAssumptions() (variables []string, restHolds bool) {
	if len(w.usedVariables)+len(w.usedInherited)+len(w.usedPrograms)+len(w.usedDirs) == 0 {
		return nil, true
	}
	places := w.countAssignments()
	isFunction := func(name string) bool { return w.definesFunction[name] }
	if w.sourcesScript || places["IFS"] > 0 || slices.ContainsFunc(w.usedPrograms, isFunction) || slices.ContainsFunc(w.usedDirs, (*workDir).isInDoubt) {
		return nil, false
	}
	variables = slices.Concat(
		slices.DeleteFunc(w.usedVariables, func(name string) bool { return places[name] == 1 }),
		slices.DeleteFunc(w.usedInherited, func(name string) bool { return places[name] == 0 }),
	)
	slices.Sort(variables)
	return slices.Compact(variables), true
}

// countAssignments counts the places in the line that assign to each variable. Loops that
// follow each other count as one, unless a function could run one inside another.
func (w *walker) countAssignments() map[string]int {
	type place struct {
		name string
		node syntax.Node
	}
	seen, count := map[place]bool{}, map[string]int{}
	for _, a := range w.assignments {
		at := place{a.name, a.node}
		isOneOfTheLoops := a.isOuterLoop && !w.hasDeferredCode
		if isOneOfTheLoops {
			at.node = nil
		}
		if !seen[at] || a.node == nil {
			count[a.name]++
		}
		seen[at] = seen[at] || a.node != nil
	}
	return count
}
