package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
)

// This file follows the values of variables such as API_KEY into words, so that a command
// which prints one can be guarded.

// secrets is the part of a walker's state that does so.
type secrets struct {
	// secretUses counts the expansions so far that give a secret.
	secretUses int
	// holdsSecret has the variables to which the line has assigned one.
	holdsSecret map[string]bool
}

// noteSecretUse counts an expansion that gives the value of a secret variable.
func (w *walker) noteSecretUse(p *syntax.ParamExp) {
	name := p.Param.Value
	onlyTests := p.Length || p.Excl || p.Exp != nil && (p.Exp.Op == syntax.AlternateUnset || p.Exp.Op == syntax.AlternateUnsetOrNull)
	if !onlyTests && (w.holdsSecret[name] || catalog.SuggestsSecret(name) && !w.isOwnVariable(name)) {
		w.secretUses++
	}
}

// isOwnVariable reports whether a variable is the line's own, as in "for key in a b".
func (w *walker) isOwnVariable(name string) bool {
	if _, isDefined := w.definitionOf(name); isDefined {
		return true
	}
	const latest = 64 // This bounds the search.
	recent := w.assignments[max(0, len(w.assignments)-latest):]
	return name == strings.ToLower(name) && slices.ContainsFunc(recent, func(a assignment) bool { return a.name == name })
}

// noteSecret records that a variable is assigned one of some values.
func (w *walker) noteSecret(name string, values ...argv.Word) {
	if slices.ContainsFunc(values, func(value argv.Word) bool { return value.HasSecret }) {
		if w.holdsSecret == nil {
			w.holdsSecret = map[string]bool{}
		}
		w.holdsSecret[name] = true
	}
}

// printVariables adds a command for "export -p", "declare" and their kin, which print variables.
func (w *walker) printVariables(d *syntax.DeclClause) {
	words := []argv.Word{argv.Literal(d.Variant.Value)}
	hasOperand, prints, namesSecret := false, false, false
	for _, a := range d.Args {
		text := w.source(a)
		words = append(words, argv.Literal(text))
		switch {
		case !strings.HasPrefix(text, "-"):
			hasOperand, namesSecret = true, namesSecret || a.Name == nil || catalog.SuggestsSecret(text)
		case strings.ContainsAny(text, "fF"):
			return // It is about functions.
		default:
			prints = prints || strings.Contains(text, "p")
		}
	}
	if !hasOperand || prints && namesSecret {
		name := d.Variant.Value
		w.add(Run, &argv.Command{Words: words, Name: name, Bare: name, Effect: catalog.Reads, Secret: &catalog.PrintsEnvironment})
	}
}
