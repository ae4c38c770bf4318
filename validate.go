package grantbook

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/grantbook/grantbook/internal/hosts"
	"github.com/grantbook/grantbook/internal/match"
	"github.com/grantbook/grantbook/internal/paths"
	"github.com/grantbook/grantbook/internal/rule"
	"github.com/grantbook/grantbook/internal/shell"
)

// maxString is the longest string in a rule, in bytes.
const maxString = 4 << 10

// Validate returns a [*RuleError] if the rule could not be kept. Static rules,
// grants, answers and files all pass through this one check.
func (r Rule) Validate() error {
	if _, err := r.compile(); err != nil {
		return err
	}
	return nil
}

// compile validates a rule, and returns it ready for matching. The result
// shares the rule's lists.
func (r *Rule) compile() (match.Rule, *RuleError) {
	m := match.Rule{Tool: match.ParseName(r.Tool), Exact: r.Exact, Expires: r.Expires.Round(0)}
	if err := r.checkText(); err != nil {
		return m, err
	}
	if hint := toolHint(r.Tool); hint != "" {
		return m, invalid("tool", r.Tool, hint)
	}
	switch {
	case r.Severity != "" && r.Severity != Danger:
		return m, invalid("severity", string(r.Severity), `is not known; write "danger", or leave it out`)
	case r.Decision == Allow:
		m.Strength = match.Allow
	case r.Decision == Deny:
		m.Strength = match.Deny
	case r.Decision == Ask && r.Severity == Danger:
		m.Strength = match.Danger
	case r.Decision == Ask:
		m.Strength = match.Ask
	case r.Decision == "":
		return m, invalid("decision", "", `is missing; write "allow", "deny" or "ask"`)
	default:
		return m, invalid("decision", string(r.Decision), `is not known; write "allow", "deny" or "ask"`)
	}
	if year := r.Expires.UTC().Year(); year < 1 || year > 9999 {
		return m, invalid("expires", r.Expires.String(), "is out of range; write a year up to 9999, or leave it out")
	}
	var err error
	if r.Under != "" {
		if m.Under, err = paths.ParseDir(r.Under); err != nil {
			return m, invalid("under", r.Under, err.Error())
		}
	}
	if r.Host != "" {
		if m.Host, err = hosts.ParsePattern(r.Host); err != nil {
			return m, invalid("host", r.Host, err.Error())
		}
	}
	if r.Command != "" {
		program := match.ParseName(r.Command)
		m.Command = &match.Command{Program: program, Base: shell.BaseName(program.Text), Args: r.Args, ArgsAny: r.ArgsAny, Env: r.Env}
		return m, r.checkCommand()
	}
	return m, r.checkNoCommand()
}

func invalid(field, value, hint string) *RuleError {
	return &RuleError{Field: field, Value: value, Hint: hint}
}

// checkText makes sure that every string survives JSON unchanged.
func (r *Rule) checkText() *RuleError {
	for _, f := range [...]struct {
		name   string
		values []string
	}{
		{"tool", []string{r.Tool}}, {"under", []string{r.Under}}, {"host", []string{r.Host}},
		{"command", []string{r.Command}}, {"note", []string{r.Note}},
		{"args", r.Args}, {"args-any", r.ArgsAny}, {"env", r.Env},
	} {
		for _, value := range f.values {
			switch {
			case len(value) > maxString:
				return invalid(f.name, value, "is longer than 4 KiB; shorten it")
			case !utf8.ValidString(value):
				return invalid(f.name, value, "is not UTF-8 text; save the file as UTF-8")
			case strings.Contains(value, "\x00"):
				return invalid(f.name, value, "has a NUL; remove it")
			}
		}
	}
	return nil
}

// toolHint says what is wrong with a tool pattern, or returns "".
func toolHint(pattern string) string {
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.:/", r)
	}
	switch {
	case pattern == "":
		return `is missing; write a tool's name, or "*" for every tool`
	case strings.ContainsFunc(match.ParseName(pattern).Text, foreign):
		return `is not a name of letters, digits and "_-.:/", with at most one "*" at its end` + rule.ForeignHint(pattern)
	}
	return ""
}

var envEntry = regexp.MustCompile(`^[A-Za-z_]\w*\+?=`)

func (r *Rule) checkCommand() *RuleError {
	program := match.ParseName(r.Command)
	words := strings.Fields(strings.TrimRight(r.Command, ":* "))
	switch {
	case len(words) > 0 && (strings.ContainsFunc(r.Command, unicode.IsSpace) || strings.HasSuffix(r.Command, ":*")):
		return invalid("command", r.Command, "is more than a program; write "+rule.CommandHint(words))
	case strings.ContainsAny(program.Text, " *;|&<>()$,`'\"") || strings.ContainsFunc(program.Text, unicode.IsControl):
		return invalid("command", r.Command, `is not a program; write one name, a prefix followed by "*", or a path`)
	case program.Prefix && strings.ContainsAny(program.Text, `/\`), !program.Prefix && shell.BaseName(program.Text) == "":
		return invalid("command", r.Command, "is not one program; write the program's whole path, or a prefix of its bare name")
	case len(r.Env) > 0 && r.Decision != Allow:
		return invalid("env", r.Env[0], "is only for an allow; leave it out, since a deny or an ask fires with any assignment")
	}
	for _, entry := range r.Env {
		if !envEntry.MatchString(entry) {
			return invalid("env", entry, `is not an assignment; write "NAME=value"`)
		}
	}
	return nil
}

func (r *Rule) checkNoCommand() *RuleError {
	const needsCommand = `needs a program; add "command"`
	switch {
	case len(r.Args) > 0:
		return invalid("args", strings.Join(r.Args, " "), needsCommand)
	case len(r.ArgsAny) > 0:
		return invalid("args-any", strings.Join(r.ArgsAny, " "), needsCommand)
	case len(r.Env) > 0:
		return invalid("env", strings.Join(r.Env, " "), needsCommand)
	case r.Exact && (r.Under != "" || r.Host != ""):
		return invalid("exact", "true", `means nothing with "under" or "host" alone; add "command", or leave it out`)
	}
	return nil
}

// newEntries validates grants, and copies them into entries. It gives an ID to
// each that has none.
func newEntries(grants []Grant) ([]*entry, error) {
	if len(grants) > maxGrants {
		return nil, errTooManyGrants
	}
	entries := make([]*entry, len(grants))
	for i, g := range grants {
		if g.ID == "" {
			g.ID = newID()
		}
		var err *RuleError
		if entries[i], err = newEntry(g); err != nil {
			err.Index = i
			return nil, err
		}
	}
	return entries, nil
}

// newGrants is newEntries for grants that are added now, with IDs of their own.
func newGrants(grants []Grant) ([]*entry, error) {
	grants, now := slices.Clone(grants), time.Now().UTC()
	for i := range grants {
		if grants[i].ID = ""; grants[i].Added.IsZero() {
			grants[i].Added = now
		}
	}
	return newEntries(grants)
}

// newEntry validates a grant or a static rule, and copies it into an entry.
func newEntry(g Grant) (*entry, *RuleError) {
	g.unshare()
	e := &entry{grant: g}
	e.Value = e
	var err *RuleError
	e.Rule, err = e.grant.compile()
	return e, err
}

// idSet finds a repeated ID in a list of grants.
type idSet map[string]bool

func (s idSet) add(id string, index int) *RuleError {
	if id != "" && s[id] {
		return &RuleError{Index: index, Field: "id", Value: id, Hint: "belongs to an earlier grant; leave it out to get a new one"}
	}
	s[id] = true
	return nil
}
