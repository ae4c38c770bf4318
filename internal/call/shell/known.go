package shell

import (
	"cmp"
	"path"
	"regexp"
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
	// maySkipRestOfLine says that the current line may have had an error that ends it.
	maySkipRestOfLine bool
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
	// cds counts the cds before it. After another, a relative name in the value is another file.
	cds int
	// mayBeSkipped says that an error may have ended its line before it.
	mayBeSkipped bool
}

// backgroundJob is defined, as if it were a variable, once $! has a value.
const backgroundJob = "&"

// maxDefinitions bounds the time to look one up.
const maxDefinitions = 256

func (w *walker) define(name string, value *argv.Word) {
	if catalog.Has(catalog.ShellVariables, name) || strings.HasPrefix(name, "BASH") {
		return
	}
	if len(w.defined) == maxDefinitions {
		w.assignments = append(w.assignments, assignment{name: name, isUnset: true}) // An earlier definition must not pass for this one.
		return
	}
	w.defined = append(w.defined, definition{name: name, value: value, cds: len(w.cds), mayBeSkipped: w.maySkipRestOfLine})
}

func (w *walker) forgetSkippableValues() {
	for i, d := range w.defined {
		if d.mayBeSkipped {
			w.defined[i].value = nil
		}
	}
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
// shell would leave its value as one word. b has the word so far.
func (w *walker) knownValue(b *wordBuilder, part syntax.WordPart, quoted bool) (value argv.Word, isKnown bool) {
	switch part := part.(type) {
	case *syntax.ArithmExp:
		w.usedInherited = append(w.usedInherited, "IFS")
		return numberWord("$((…))"), !w.distrustAll
	case *syntax.ParamExp:
		value, isKnown = w.valueOfVariable(part)
	case *syntax.CmdSubst:
		value, isKnown = w.valueOfOutput(w.source(part), quoted)
	}
	if !isKnown || w.mayBeEmpty(part) && !w.canBeEmptyHere(b, part) || value.Glob && !w.canUseNames(b, part, quoted, value) {
		return argv.Word{}, false
	}
	mayBeSplit := value.Text == "" || strings.ContainsAny(value.PlainPrefix(), " \t\n*?[]\\") || value.Splits
	isMisplacedHome := len(b.text) > 0 && strings.HasPrefix(strings.TrimPrefix(value.Text, "./"), "~")
	// Each use could otherwise double a value's length.
	w.totalBytes += len(value.Text)
	if !quoted && mayBeSplit || isMisplacedHome || w.totalBytes > maxTotalBytes {
		return argv.Word{}, false
	}
	w.substitutions++
	return value, true
}

// mayBeEmpty reports whether an expansion for a number, which has just been walked, may
// give nothing. Then "$n"/etc is /etc.
func (w *walker) mayBeEmpty(part syntax.WordPart) bool {
	switch part := part.(type) {
	case *syntax.CmdSubst:
		return w.printer.Prints() == catalog.Numbers || w.printer.Name == "nproc" // macOS has no nproc.
	case *syntax.ParamExp:
		name := part.Param.Value
		_, hasJob := w.definitionOf(backgroundJob)
		notInEveryShell := catalog.Has("EPOCHSECONDS PIPESTATUS", name) || w.isPOSIX && catalog.Has("RANDOM SECONDS LINENO", name)
		return notInEveryShell || name == "!" && !hasJob
	}
	return false
}

// optionBeforeValue matches the start of words such as -j4 and --jobs=4, or nothing.
var optionBeforeValue = regexp.MustCompile(`^(-[-\w]+=?)?$`)

// canBeEmptyHere reports whether a part is a whole argument, or an option's whole value.
func (w *walker) canBeEmptyHere(b *wordBuilder, part syntax.WordPart) bool {
	return part == b.lastPart && !w.inValue && optionBeforeValue.Match(b.text)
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
	case name == "TMPDIR" && w.inChildShell && w.start.TempDir != "": // A program may unset it for the shell that it starts.
	case name == "TMPDIR" && w.source(p) == "${TMPDIR:-/tmp}":
		return argv.Literal(cmp.Or(w.start.TempDir, "/tmp")), true
	case p.Exp != nil:
	case name == "TMPDIR":
		// If it is unset, "$TMPDIR"/* is /*.
		return argv.Literal(w.start.TempDir), w.start.TempDir != ""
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
	if template, isTemporary := c.TemporaryPath(cmp.Or(w.start.TempDir, "/tmp")); isTemporary {
		w.usedInherited = append(w.usedInherited, "TMPDIR")
		return argv.Literal(template), w.canMakeTemporary(template)
	}
	switch output := c.Prints(); output {
	case catalog.WorkingDir:
		dir, isKnown := w.certainDir()
		return argv.Literal(dir.String()), isKnown
	case catalog.RepositoryTop:
		dir, isKnown := w.certainDir()
		if isKnown {
			dir, isKnown = w.repositoryOf(dir)
		}
		return argv.Literal(dir.String()), isKnown
	case catalog.Revision:
		return argv.Word{Text: source, Expanded: true, IsNoOption: true, IsRevision: true}, true
	case catalog.Number, catalog.Numbers:
		number := numberWord(source)
		number.IsNoOption = true
		return number, output == catalog.Number || quoted
	default:
		return argv.Word{}, false
	}
}

// canMakeTemporary reports whether mktemp can be expected to make a path. If it fails, it
// prints nothing, and "$d"/* is /*.
func (w *walker) canMakeTemporary(template string) bool {
	folder, name := path.Split(template)
	switch {
	case !strings.Contains(name, "XXX"):
		return false
	case folder == "" || folder == "/tmp/" || path.Clean(folder) == path.Clean(w.start.TempDir):
		return true
	}
	dir, isKnown := w.certainDir()
	return isKnown && w.useDisk() && paths.IsFolder(w.line.read(dir, folder))
}

// repositoryOf returns the top of the checkout that holds a directory.
func (w *walker) repositoryOf(dir paths.Path) (paths.Path, bool) {
	if w.useDisk() {
		if top, isFound := paths.RepositoryOf(w.line.links.Resolve(dir)); isFound {
			return top, true
		}
		if paths.IsFolder(dir) {
			return paths.Path{}, false // Git fails here, and prints nothing.
		}
	}
	root := w.line.frame.Root
	return root, dir.In(root)
}
