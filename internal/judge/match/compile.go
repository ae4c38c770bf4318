package match

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
	"unique"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/hosts"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/rule"
)

// maxString is the longest string in a rule, in bytes.
const maxString = 4 << 10

// Compile is the one validator: static rules, grants, answers, files and journal
// records all pass through it. The Rule shares no memory with its input.
func Compile(g rule.Grant) (*Rule, *rule.Problem) {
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

func (r *Rule) compile() *rule.Problem {
	if problem := checkSurvivesJSON(&r.Spec); problem != nil {
		return problem
	}
	// A rule ends at a time on the wall clock, however the process's own clock runs.
	r.Spec.Expires = r.Spec.Expires.Round(0)
	for _, step := range [...]func(*Rule) *rule.Problem{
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
func checkSurvivesJSON(g *rule.Grant) *rule.Problem {
	for _, field := range rule.Fields {
		if field.Time != nil {
			t := field.Time(g)
			if year := t.UTC().Year(); year < 0 || year > 9999 {
				return rule.Invalid(field.Key, t.String(), "is out of range; write a year up to 9999, or leave it out")
			}
		}
		if field.GrantOnly {
			continue // Text that only labels a grant decides nothing, so any will do.
		}
		for _, value := range field.AppendStrings(make([]string, 0, 4), g) {
			switch {
			case len(value) > maxString:
				return rule.Invalid(field.Key, value, "is longer than 4 KiB; shorten it")
			case !utf8.ValidString(value):
				return rule.Invalid(field.Key, value, "is not UTF-8 text; save the file as UTF-8")
			case strings.Contains(value, "\x00"):
				return rule.Invalid(field.Key, value, "has a NUL; remove it")
			}
		}
	}
	return nil
}

func (r *Rule) compileTool() *rule.Problem {
	// Many grants have the same tool, and a name that they share stays in the processor's cache.
	r.Spec.Tool = unique.Make(r.Spec.Tool).Value()
	r.tool = ParsePattern(r.Spec.Tool)
	return CheckToolPattern("tool", r.Spec.Tool)
}

// CheckToolPattern validates a tool's name or pattern, which the given field holds.
func CheckToolPattern(field, pattern string) *rule.Problem {
	isForeign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.:/", r)
	}
	if pattern == "" {
		return rule.Invalid(field, pattern, `is missing; write a tool's name, or "*" for every tool`)
	}
	if strings.ContainsFunc(ParsePattern(pattern).Text, isForeign) {
		return rule.Invalid(field, pattern,
			`is not a name of letters, digits and "_-.:/", with at most one "*" at its end`+rule.ForeignHint(pattern))
	}
	return nil
}

func (r *Rule) compileStrength() *rule.Problem {
	decision, severity := string(r.Spec.Decision), string(r.Spec.Severity)
	switch {
	case severity != "" && severity != rule.Danger:
		return rule.Invalid("severity", severity, `is not known; write "danger", or leave it out`)
	case decision == rule.Allow:
		r.Strength = Allow
	case decision == rule.Deny:
		r.Strength = Deny
	case decision == rule.Ask && severity == rule.Danger:
		r.Strength = Danger
	case decision == rule.Ask:
		r.Strength = Ask
	case decision == "":
		return rule.Invalid("decision", "", `is missing; write "allow", "deny" or "ask"`)
	default:
		return rule.Invalid("decision", decision, `is not known; write "allow", "deny" or "ask"`)
	}
	return nil
}

func (r *Rule) compileUnder() *rule.Problem {
	if r.Spec.Under == "" {
		return nil
	}
	if hint := rule.NameHint(r.Spec.Under); hint != "" && strings.Contains(r.Spec.Under, "*") {
		return rule.Invalid("under", r.Spec.Under, `has a "*"; for files of that name at any depth, write `+hint)
	}
	dir, err := paths.ParseDir(r.Spec.Under)
	if err != nil {
		return rule.Invalid("under", r.Spec.Under, err.Error())
	}
	r.under = dir
	return nil
}

func (r *Rule) compileHost() *rule.Problem {
	if r.Spec.Host == "" {
		return nil
	}
	pattern, err := hosts.ParsePattern(r.Spec.Host)
	if err != nil {
		return rule.Invalid("host", r.Spec.Host, err.Error())
	}
	r.host = pattern
	return nil
}

func (r *Rule) compileName() *rule.Problem {
	name := r.Spec.Name
	if name == "" {
		return nil
	}
	_, err := path.Match(name, "")
	switch {
	case strings.Contains(name, "/"):
		hint := cmp.Or(rule.NameHint(name), `the name alone, and its directory in "under"`)
		return rule.Invalid("name", name, "has a slash; write "+hint)
	case err != nil:
		return rule.Invalid("name", name, `is not a valid pattern; close each "[", and put a backslash before one that is meant as it is`)
	case strings.Contains(name, "{") && strings.Contains(name, ","):
		return rule.Invalid("name", name, "has a list in braces, which is not expanded; write a rule of its own for each name")
	case strings.TrimSpace(name) != name:
		return rule.Invalid("name", name, `starts or ends with a space; remove it, or write it as "[ ]"`)
	case name == "." || name == "..":
		return rule.Invalid("name", name, `is no file's name; write a directory in "under"`)
	}
	r.name = name
	if r.Strength != Allow {
		r.name = paths.Fold(name)
	}
	return nil
}

func (r *Rule) compileDoes() *rule.Problem {
	r.does = call.EffectOf(r.Spec.Does)
	if r.does == 0 && r.Spec.Does != "" {
		return rule.Invalid("does", string(r.Spec.Does), `is not known; write "read", "edit" or "run"`)
	}
	return nil
}

var envEntry = regexp.MustCompile(`^[A-Za-z_]\w*\+?=`)

func (r *Rule) compileCommand() *rule.Problem {
	s := &r.Spec.Rule
	if s.Command == "" {
		return checkWithoutCommand(s)
	}
	if hint := programHint(s.Command); hint != "" {
		return rule.Invalid("command", s.Command, hint)
	}
	if len(s.Env) > 0 && s.Decision != rule.Allow {
		return rule.Invalid("env", s.Env[0], "is only for an allow; leave it out, since a deny or an ask fires with any assignment")
	}
	for _, entry := range s.Env {
		if !envEntry.MatchString(entry) {
			return rule.Invalid("env", entry, `is not an assignment; write "NAME=value"`)
		}
	}
	written := ParsePattern(s.Command)
	r.program = &program{written: written, baseName: Pattern{argv.BaseName(written.Text), written.Prefix}}
	if r.Strength != Allow {
		matching := argv.Wildcards
		if s.Exact {
			matching = argv.Verbatim
		}
		r.program.args, r.program.argsAny = argv.Want(s.Args, matching), argv.Want(s.ArgsAny, matching)
	}
	return nil
}

// programHint says what is wrong with a rule's command, or returns "".
func programHint(command string) string {
	pattern := ParsePattern(command)
	words := strings.Fields(strings.TrimRight(command, ":* "))
	switch {
	case len(words) > 0 && (strings.ContainsFunc(command, unicode.IsSpace) || strings.HasSuffix(command, ":*")):
		return "is more than a program; write " + rule.CommandHint(words)
	case strings.ContainsAny(pattern.Text, " *;|&<>()$,`'\"") || strings.ContainsFunc(pattern.Text, unicode.IsControl):
		return `is not a program; write one name, a prefix followed by "*", or a path`
	case pattern.Prefix && strings.ContainsAny(pattern.Text, `/\`), !pattern.Prefix && argv.BaseName(pattern.Text) == "":
		return "is not one program; write the program's whole path, or a prefix of its bare name"
	}
	return ""
}

// checkWithoutCommand refuses the keys that mean nothing in a rule with no command.
func checkWithoutCommand(s *rule.Rule) *rule.Problem {
	const needsCommand = `needs a program; add "command"`
	switch {
	case len(s.Args) > 0:
		return rule.Invalid("args", strings.Join(s.Args, " "), needsCommand)
	case len(s.ArgsAny) > 0:
		return rule.Invalid("args-any", strings.Join(s.ArgsAny, " "), needsCommand)
	case len(s.Env) > 0:
		return rule.Invalid("env", strings.Join(s.Env, " "), needsCommand)
	case s.Exact && (s.Under != "" || s.Host != "" || s.Name != ""):
		return rule.Invalid("exact", "true", `means nothing with "under", "name" or "host" alone; add "command", or leave it out`)
	}
	return nil
}
