package spec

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
	words := phrase{safe.Word(r.Decision)}
	if r.Does == "" {
		words.addTool(&r)
	} else {
		words.addEffect(&r)
	}
	words.add("with any of", r.ArgsAny...)
	words.add("accepting", r.Env...)
	words.addIfSet("on host", r.Host)
	words.addIfSet("of files named", r.Name)
	label := "where"
	for _, key := range slices.Sorted(maps.Keys(r.Where)) {
		words = append(words, label, safe.Word(key), "is", safe.Word(r.Where[key]))
		label = "and"
	}
	words.addPlace(&r)
	if r.Severity == Danger {
		words = append(words, "(danger)")
	}
	if !r.Expires.IsZero() {
		words.add("until", r.Expires.Format(time.RFC3339))
	}
	return strings.ReplaceAll(strings.Join(words, " "), " "+comma, ",")
}

// comma is a word that stands for a comma after the word before it. No escaped value has it.
const comma = "\x00"

// addTool describes a rule without "does" by its tool: "Bash running git log".
func (p *phrase) addTool(r *Rule) {
	switch {
	case r.Command != "":
		*p = append(*p, safe.Word(r.Tool), "running")
		p.addCommand(r)
	case r.Exact && len(r.Where) == 0:
		*p = append(*p, "every call of", safe.Word(r.Tool), comma, "whatever its arguments", comma, "that has no path, URL or command")
	case r.Exact:
		*p = append(*p, "every call of", safe.Word(r.Tool), "with no path, URL or command")
	default:
		*p = append(*p, safe.Word(r.Tool))
	}
}

// addEffect describes a rule by what it does: "reading", "reading with sed", "go test".
func (p *phrase) addEffect(r *Rule) {
	// An allow covers its effect and the lesser ones, and a deny the greater ones.
	verbs := map[string]string{Read: "reading, editing or running", Edit: "editing or running", Run: "running"}
	if r.Decision == Allow {
		verbs = map[string]string{Read: "reading", Edit: "editing", Run: "anything"}
	}
	if r.Command == "" || r.Does != Run {
		*p = append(*p, cmp.Or(verbs[r.Does], safe.Word(r.Does)))
	}
	if r.Command != "" && r.Does != Run {
		*p = append(*p, "with")
	}
	if r.Command != "" {
		p.addCommand(r)
	} else if r.Exact {
		*p = append(*p, "with no path, URL or command")
	}
	if r.Tool != "*" {
		p.add("through", r.Tool)
	}
}

func (p *phrase) addCommand(r *Rule) {
	if r.Exact {
		*p = append(*p, "exactly")
	}
	p.add(safe.Word(r.Command), r.Args...)
	if len(r.Args) == 0 {
		*p = append(*p, safe.Word(r.Command))
	}
}

// addPlace describes the rule's directory and project.
func (p *phrase) addPlace(r *Rule) {
	project := "this project (" + safe.Word(r.Project) + ")"
	switch {
	case r.Project == "":
		p.addIfSet("under", r.Under)
	case r.Under == ".":
		*p = append(*p, "in", project)
	case r.Under == "" && r.Command != "":
		*p = append(*p, "in any folder", comma, "for", project)
	default:
		p.addIfSet("under", r.Under)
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

func (p *phrase) addIfSet(label, value string) {
	if value != "" {
		p.add(label, value)
	}
}
