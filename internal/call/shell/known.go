package shell

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
)

// A variable is known where the line has surely set it, in the same shell, and sets
// it nowhere else. Its value then stands in for it.
//
// The first condition is tracked during the walk, by keeping the definitions on a
// stack that is cut back at the end of anything conditional. The second can be
// checked only at the end. If it fails, the line is walked again with no variable known.

// A definition is an assignment that has surely happened.
type definition struct {
	name string
	// value is what the variable holds. It is nil if nothing is known of that.
	value *argv.Word
}

// maxDefinitions bounds the time to look one up.
const maxDefinitions = 256

func (w *walker) define(name string, value *argv.Word) {
	if catalog.Has(catalog.ShellVariables, name) || strings.HasPrefix(name, "BASH") || len(w.defined) == maxDefinitions {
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

// knownValue returns the value of $name or ${name}, if the variable is known and the
// shell would leave its value as one word.
func (w *walker) knownValue(part syntax.WordPart, quoted, atStart bool) (argv.Word, bool) {
	p, ok := part.(*syntax.ParamExp)
	if !ok || !isPlainParameter(p) || w.distrustVariables {
		return argv.Word{}, false
	}
	d, _ := w.definitionOf(p.Param.Value)
	if d.value == nil {
		return argv.Word{}, false
	}
	value := *d.value
	mayBeSplit := value.Glob || value.Text == "" || strings.ContainsAny(value.Text, " \t\n*?[")
	if !quoted && mayBeSplit || !atStart && strings.HasPrefix(strings.TrimPrefix(value.Text, "./"), "~") {
		return argv.Word{}, false
	}
	// Each use could otherwise double a value's length.
	w.totalBytes += len(value.Text)
	if w.totalBytes > maxTotalBytes {
		return argv.Word{}, false
	}
	w.substituted = append(w.substituted, d.name)
	return value, true
}

func isPlainParameter(p *syntax.ParamExp) bool {
	return p.Param != nil && !p.Excl && !p.Length && p.Index == nil && p.Slice == nil && p.Repl == nil && p.Exp == nil
}

// substitutionsHold reports whether each variable that was taken as known is set only once.
func (w *walker) substitutionsHold() bool {
	if len(w.substituted) == 0 {
		return true
	}
	count := map[string]int{}
	for _, a := range w.assignments {
		count[a.name]++
	}
	if w.sourcesScript || w.definesFunction["mktemp"] || count["IFS"]+count["TMPDIR"] > 0 {
		return false
	}
	return !slices.ContainsFunc(w.substituted, func(name string) bool { return count[name] != 1 })
}

// assignedValue returns what is known of a variable that is assigned a word, or nil.
// commands are those that were substituted in the word.
func assignedValue(node *syntax.Word, value argv.Word, commands []*Command) *argv.Word {
	if value.Plain == len(value.Text) && !value.Glob && !strings.Contains(value.Text, ":~") {
		value.Splits = false
		return &value
	}
	parts := node.Parts
	if quoted, ok := parts[0].(*syntax.DblQuoted); ok && len(parts) == 1 {
		parts = quoted.Parts
	}
	suffix := ""
	if last, ok := parts[len(parts)-1].(*syntax.Lit); ok && len(parts) == 2 && fileExtension.MatchString(last.Value) {
		parts, suffix = parts[:1], last.Value
	}
	if _, ok := parts[0].(*syntax.CmdSubst); ok && len(parts) == 1 && len(commands) == 1 {
		return temporaryPath(commands[0], suffix)
	}
	return nil
}

var fileExtension = regexp.MustCompile(`^\.\w+$`)

// temporaryPath returns the path that a mktemp command prints, with the X's left in, and
// then the suffix.
func temporaryPath(c *Command, suffix string) *argv.Word {
	if c.Kind != Run || c.Bare != "mktemp" {
		return nil
	}
	dir, template := "", ""
	for _, arg := range c.Args() {
		// Without a template, mktemp is taken to use /tmp, so the same goes for this.
		if name, inTemp := strings.CutPrefix(arg.Text, "${TMPDIR:-/tmp}/"); inTemp && !arg.Splits && !strings.ContainsAny(name, "$`") {
			arg = argv.Literal("/tmp/" + name)
		}
		switch {
		case !arg.Readable():
			return nil
		case arg.Text == "-t":
			dir = "/tmp/"
		case catalog.Has("-d -q --directory --quiet", arg.Text):
		case strings.HasPrefix(arg.Text, "--suffix=") && !strings.Contains(arg.Text, "/"):
			suffix = strings.TrimPrefix(arg.Text, "--suffix=") + suffix
		case arg.IsOption() || template != "":
			return nil
		default:
			template = arg.Text
		}
	}
	if template == "" {
		dir = "/tmp/"
	}
	return new(argv.Literal(dir + cmp.Or(template, "tmp.XXXXXXXXXX") + suffix))
}

// loopValue returns what is known of a variable that takes each of the items in
// turn: that it is no option. It returns nil if even that is not known.
func loopValue(name string, items []argv.Word) *argv.Word {
	if len(items) == 0 || slices.ContainsFunc(items, func(item argv.Word) bool { return item.MayBeOption() || item.IsOption() }) {
		return nil
	}
	mayBeSplit := slices.ContainsFunc(items, func(item argv.Word) bool { return !item.Readable() || strings.ContainsAny(item.Text, " \t\n*?[") })
	return &argv.Word{Text: "$" + name, Expanded: true, IsNoOption: true, Glob: mayBeSplit}
}
