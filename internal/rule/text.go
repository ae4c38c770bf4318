package rule

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/safe"
)

// String describes the rule on one line of escaped text. It shows every field
// except the note.
func (r Rule) String() string {
	words := phrase{safe.Word(string(r.Decision))}
	if r.Does == "" {
		words.addTool(&r)
	} else {
		words.addEffect(&r)
	}
	words.add("with any of", r.ArgsAny...)
	words.add("accepting", r.Env...)
	words.addTarget("on", "the host", r.Host)
	words.addTarget("on", "files named", r.Name)
	label := "where"
	for _, key := range slices.Sorted(maps.Keys(r.Where)) {
		words = append(words, label, safe.Word(key), "is", safe.Word(r.Where[key]))
		label = "and"
	}
	if r.Exact && r.Command == "" && (r.Does != "" || len(r.Where) > 0) {
		words = append(words, comma, withoutTargets)
	}
	words.addPlace(&r)
	if r.Decision == Allow && r.Does == Edit && r.Command == "" {
		words = append(words, comma, "which includes deleting files one by one")
	}
	if r.Severity == Danger {
		words = append(words, "(danger)")
	}
	if !r.Expires.IsZero() {
		words.add("until", r.Expires.Format(time.RFC3339))
	}
	return strings.ReplaceAll(strings.Join(words, " "), " "+comma, ",")
}

// withoutTargets describes "exact" in a rule that has no command. Only the arguments that
// are known to hold such things count, hence "plainly".
const withoutTargets = "unless it plainly names a file, an address or a command"

// comma is a word that stands for a comma after the word before it. No escaped value has it.
const comma = "\x00"

// addTool describes a rule without "does" by its tool: "Bash running git log".
func (p *phrase) addTool(r *Rule) {
	tool := safe.Word(r.Tool)
	if r.Tool == "*" {
		tool = "any tool"
	}
	isPathNext := r.Under != "" && r.Under != "." && len(r.Where) == 0
	isTargetNext := r.Host != "" || r.Name != "" || isPathNext
	switch {
	case r.Command != "" && r.Tool == "*" && r.Decision != Allow:
		// This is what "always deny" keeps in a project, and it reads like its allow.
		p.addCommandAlone(r)
	case r.Command != "":
		*p = append(*p, tool, "running")
		p.addCommand(r)
	case r.Exact && len(r.Where) == 0:
		*p = append(*p, "every call of", tool, comma, "whatever its arguments", comma, withoutTargets)
	case r.Tool == "*" && r.Decision != Allow && isTargetNext:
		*p = append(*p, anyUseOf)
	default:
		*p = append(*p, tool)
	}
}

// addEffect describes a rule by what it does: "reading", "reading with sed", "go test".
func (p *phrase) addEffect(r *Rule) {
	// An allow covers its effect and the lesser ones, and a deny the greater ones.
	verbs := map[string]string{Read: "reading, editing or running", Edit: "editing or running", Run: "running"}
	if r.Decision == Allow {
		verbs = map[string]string{Read: "reading", Edit: "editing", Run: "anything"}
	}
	verb := cmp.Or(verbs[string(r.Does)], safe.Word(string(r.Does)))
	switch {
	case r.Command == "":
		*p = append(*p, verb)
	case r.Does == Run:
		p.addCommandAlone(r)
	default:
		*p = append(*p, verb, "with")
		p.addCommand(r)
	}
	if r.Tool != "*" {
		p.add("through", r.Tool)
	}
}

// openingWords are the words with which a description of something else can start.
var openingWords = []string{"reading", "editing", "running", "anything", "exactly", "any", "every"}

// addCommandAlone describes a command that no tool or verb introduces: "go test",
// "any go command".
func (p *phrase) addCommandAlone(r *Rule) {
	switch {
	case r.Exact:
		p.addCommand(r)
	case len(r.Args) == 0:
		*p = append(*p, "any", safe.Word(r.Command), "command")
	case slices.Contains(openingWords, r.Command):
		// A rule that runs a program called "reading" must not look like one for reading.
		p.add(safe.Quote(r.Command), r.Args...)
	default:
		p.addCommand(r)
	}
}

// hasPlaceholder reports whether an argument is one of a command's shape, and stands for any details.
func hasPlaceholder(arg string) bool {
	isWhole := arg == "{names}" || arg == "{subcommands}" || arg == "{arguments}"
	return isWhole || strings.Contains(arg, "{number}") || strings.HasSuffix(arg, "={value}")
}

func (p *phrase) addCommand(r *Rule) {
	switch {
	case r.Exact && r.Decision == Allow && slices.ContainsFunc(r.Args, hasPlaceholder):
		*p = append(*p, "any command of the form")
	case r.Exact:
		*p = append(*p, "exactly")
	}
	*p = append(*p, safe.Word(r.Command))
	for _, arg := range r.Args {
		*p = append(*p, safe.Word(arg))
	}
}

// anyUseOf stands for the tool "*" before a host or files.
const anyUseOf = "any use of"

// takesObject lists the words that a host or files follow with no preposition.
var takesObject = []string{anyUseOf, "reading", "editing", "editing or running", "reading, editing or running"}

// addTarget describes what a rule is about: "reading files named *.md", "Read on files named *.md".
func (p *phrase) addTarget(preposition, noun, value string) {
	if value == "" {
		return
	}
	followsVerb := len(*p) == 2 && slices.Contains(takesObject, (*p)[1])
	if !followsVerb {
		*p = append(*p, preposition)
	}
	if noun != "" {
		*p = append(*p, noun)
	}
	*p = append(*p, safe.Word(value))
}

// addPlace describes the rule's directory and project. A rule does not know whether its
// "under" is a folder or one file, so the words suit both.
func (p *phrase) addPlace(r *Rule) {
	project := "this project (" + safe.Word(r.Project) + ")"
	switch {
	case r.Project == "" && r.Under == ".":
		*p = append(*p, "in every project")
	case r.Project == "":
		p.addTarget("in", "", r.Under)
	case r.Under == ".":
		*p = append(*p, "in", project)
	case r.Under == "" && r.Command != "":
		*p = append(*p, "in any folder", comma, "for", project)
	default:
		p.addTarget("in", "", r.Under)
		*p = append(*p, comma, "for", project)
	}
}

// A phrase is the words of a description so far.
type phrase []string

// add appends a label and its escaped values, unless there are no values.
func (p *phrase) add(label string, values ...string) {
	if len(values) == 0 {
		return
	}
	*p = append(*p, label)
	for _, value := range values {
		*p = append(*p, safe.Word(value))
	}
}
