package match

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/grantbook/grantbook/internal/catalog"
	"github.com/grantbook/grantbook/internal/hosts"
	"github.com/grantbook/grantbook/internal/paths"
	"github.com/grantbook/grantbook/internal/shell"
	"github.com/grantbook/grantbook/internal/spec"
)

// maxString is the longest string in a rule, in bytes.
const maxString = 4 << 10

// Compile is the one validator: static rules, grants, answers, files and journal
// records all pass through it. The Rule shares no memory with its input.
func Compile(g spec.Grant) (*Rule, *spec.Problem) {
	r := &Rule{Spec: g}
	r.Spec.Detach()
	// Saving would repair these labels. An ID that changed then could never be revoked.
	for _, label := range [...]*string{&r.Spec.ID, &r.Spec.Agent, &r.Spec.By} {
		*label = strings.ToValidUTF8(*label, "\ufffd")
	}
	if problem := r.compile(); problem != nil {
		return nil, problem
	}
	return r, nil
}

func (r *Rule) compile() *spec.Problem {
	if problem := checkSurvivesJSON(&r.Spec); problem != nil {
		return problem
	}
	// A rule ends at a time on the wall clock, however the process's own clock runs.
	r.Spec.Expires = r.Spec.Expires.Round(0)
	for _, step := range [...]func(*Rule) *spec.Problem{
		(*Rule).compileTool, (*Rule).compileStrength, (*Rule).compileUnder, (*Rule).compileHost, (*Rule).compileCommand,
		(*Rule).compileName, (*Rule).compileWhere, (*Rule).compileDoes,
	} {
		if problem := step(r); problem != nil {
			return problem
		}
	}
	return nil
}

// checkSurvivesJSON makes sure that the rule can be saved and read back unchanged.
func checkSurvivesJSON(g *spec.Grant) *spec.Problem {
	for _, field := range spec.Fields {
		if field.Time != nil {
			t := field.Time(g)
			if year := t.UTC().Year(); year < 0 || year > 9999 {
				return spec.Invalid(field.Key, t.String(), "is out of range; write a year up to 9999, or leave it out")
			}
		}
		if field.GrantOnly {
			continue // Text that only labels a grant decides nothing, so any will do.
		}
		for _, value := range field.AppendStrings(make([]string, 0, 4), g) {
			switch {
			case len(value) > maxString:
				return spec.Invalid(field.Key, value, "is longer than 4 KiB; shorten it")
			case !utf8.ValidString(value):
				return spec.Invalid(field.Key, value, "is not UTF-8 text; save the file as UTF-8")
			case strings.Contains(value, "\x00"):
				return spec.Invalid(field.Key, value, "has a NUL; remove it")
			}
		}
	}
	return nil
}

func (r *Rule) compileTool() *spec.Problem {
	r.tool = ParsePattern(r.Spec.Tool)
	return CheckToolPattern("tool", r.Spec.Tool)
}

// CheckToolPattern validates a tool's name or pattern, which the given field holds.
func CheckToolPattern(field, pattern string) *spec.Problem {
	isForeign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.:/", r)
	}
	if pattern == "" {
		return spec.Invalid(field, pattern, `is missing; write a tool's name, or "*" for every tool`)
	}
	if strings.ContainsFunc(ParsePattern(pattern).Text, isForeign) {
		return spec.Invalid(field, pattern,
			`is not a name of letters, digits and "_-.:/", with at most one "*" at its end`+spec.ForeignHint(pattern))
	}
	return nil
}

func (r *Rule) compileStrength() *spec.Problem {
	decision, severity := r.Spec.Decision, r.Spec.Severity
	switch {
	case severity != "" && severity != spec.Danger:
		return spec.Invalid("severity", severity, `is not known; write "danger", or leave it out`)
	case decision == spec.Allow:
		r.Strength = Allow
	case decision == spec.Deny:
		r.Strength = Deny
	case decision == spec.Ask && severity == spec.Danger:
		r.Strength = Danger
	case decision == spec.Ask:
		r.Strength = Ask
	case decision == "":
		return spec.Invalid("decision", "", `is missing; write "allow", "deny" or "ask"`)
	default:
		return spec.Invalid("decision", decision, `is not known; write "allow", "deny" or "ask"`)
	}
	return nil
}

func (r *Rule) compileUnder() *spec.Problem {
	if r.Spec.Under == "" {
		return nil
	}
	if hint := spec.NameHint(r.Spec.Under); hint != "" && strings.Contains(r.Spec.Under, "*") {
		return spec.Invalid("under", r.Spec.Under, `has a "*"; for files of that name at any depth, write `+hint)
	}
	dir, err := paths.ParseDir(r.Spec.Under)
	if err != nil {
		return spec.Invalid("under", r.Spec.Under, err.Error())
	}
	r.under = dir
	return nil
}

func (r *Rule) compileHost() *spec.Problem {
	if r.Spec.Host == "" {
		return nil
	}
	pattern, err := hosts.ParsePattern(r.Spec.Host)
	if err != nil {
		return spec.Invalid("host", r.Spec.Host, err.Error())
	}
	r.host = pattern
	return nil
}

func (r *Rule) compileName() *spec.Problem {
	name := r.Spec.Name
	if name == "" {
		return nil
	}
	_, err := path.Match(name, "")
	switch {
	case strings.Contains(name, "/"):
		hint := cmp.Or(spec.NameHint(name), `the name alone, and its directory in "under"`)
		return spec.Invalid("name", name, "has a slash; write "+hint)
	case err != nil:
		return spec.Invalid("name", name, `is not a valid pattern; close each "[", and put a backslash before one that is meant as it is`)
	case strings.Contains(name, "{") && strings.Contains(name, ","):
		return spec.Invalid("name", name, "has a list in braces, which is not expanded; write a rule of its own for each name")
	case strings.TrimSpace(name) != name:
		return spec.Invalid("name", name, `starts or ends with a space; remove it, or write it as "[ ]"`)
	case name == "." || name == "..":
		return spec.Invalid("name", name, `is no file's name; write a directory in "under"`)
	}
	r.name = name
	if r.Strength != Allow {
		r.name = paths.Fold(name)
	}
	return nil
}

func (r *Rule) compileDoes() *spec.Problem {
	switch r.Spec.Does {
	case "":
	case spec.Read:
		r.does = catalog.Reads
	case spec.Edit:
		r.does = catalog.Edits
	case spec.Run:
		r.does = catalog.Runs
	default:
		return spec.Invalid("does", r.Spec.Does, `is not known; write "read", "edit" or "run"`)
	}
	return nil
}

var envEntry = regexp.MustCompile(`^[A-Za-z_]\w*\+?=`)

func (r *Rule) compileCommand() *spec.Problem {
	s := &r.Spec.Rule
	if s.Command == "" {
		return checkWithoutCommand(s)
	}
	if hint := programHint(s.Command); hint != "" {
		return spec.Invalid("command", s.Command, hint)
	}
	if len(s.Env) > 0 && s.Decision != spec.Allow {
		return spec.Invalid("env", s.Env[0], "is only for an allow; leave it out, since a deny or an ask fires with any assignment")
	}
	for _, entry := range s.Env {
		if !envEntry.MatchString(entry) {
			return spec.Invalid("env", entry, `is not an assignment; write "NAME=value"`)
		}
	}
	written := ParsePattern(s.Command)
	r.program = &program{written: written, baseName: Pattern{shell.BaseName(written.Text), written.Prefix}}
	if r.Strength != Allow {
		r.program.args, r.program.argsAny = shell.Want(s.Args, !s.Exact), shell.Want(s.ArgsAny, !s.Exact)
	}
	return nil
}

// programHint says what is wrong with a rule's command, or returns "".
func programHint(command string) string {
	pattern := ParsePattern(command)
	words := strings.Fields(strings.TrimRight(command, ":* "))
	switch {
	case len(words) > 0 && (strings.ContainsFunc(command, unicode.IsSpace) || strings.HasSuffix(command, ":*")):
		return "is more than a program; write " + spec.CommandHint(words)
	case strings.ContainsAny(pattern.Text, " *;|&<>()$,`'\"") || strings.ContainsFunc(pattern.Text, unicode.IsControl):
		return `is not a program; write one name, a prefix followed by "*", or a path`
	case pattern.Prefix && strings.ContainsAny(pattern.Text, `/\`), !pattern.Prefix && shell.BaseName(pattern.Text) == "":
		return "is not one program; write the program's whole path, or a prefix of its bare name"
	}
	return ""
}

// checkWithoutCommand refuses the keys that mean nothing in a rule with no command.
func checkWithoutCommand(s *spec.Rule) *spec.Problem {
	const needsCommand = `needs a program; add "command"`
	switch {
	case len(s.Args) > 0:
		return spec.Invalid("args", strings.Join(s.Args, " "), needsCommand)
	case len(s.ArgsAny) > 0:
		return spec.Invalid("args-any", strings.Join(s.ArgsAny, " "), needsCommand)
	case len(s.Env) > 0:
		return spec.Invalid("env", strings.Join(s.Env, " "), needsCommand)
	case s.Exact && (s.Under != "" || s.Host != "" || s.Name != ""):
		return spec.Invalid("exact", "true", `means nothing with "under", "name" or "host" alone; add "command", or leave it out`)
	}
	return nil
}
