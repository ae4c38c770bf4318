package argv_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// read reads words that have spaces between them. One that starts with "$" is unknown.
func read(text string) *argv.Command {
	var words []argv.Word
	for field := range strings.FieldsSeq(text) {
		word := argv.Literal(field)
		if field[0] == '$' {
			word = argv.Unknown(field)
		}
		words = append(words, word)
	}
	return argv.Read(words, argv.Input{})
}

// factsOf lists a command's files, steps and dangers.
func factsOf(c *argv.Command) []string {
	var facts []string
	for _, f := range c.Files {
		facts = append(facts, map[catalog.Effect]string{catalog.Reads: "reads ", catalog.Edits: "edits "}[f.Effect]+f.Text)
	}
	for _, step := range c.Steps {
		switch {
		case step.Command != nil:
			facts = append(facts, "starts "+step.Command.String())
		case step.Script != nil:
			facts = append(facts, "script "+step.Script.Text)
		case step.Write != nil:
			facts = append(facts, "writes "+step.Write.Text)
		default:
			facts = append(facts, "unreadable")
		}
	}
	for _, danger := range c.Dangers {
		facts = append(facts, fmt.Sprint("danger, in doubt: ", danger.InDoubt))
	}
	return facts
}

func TestFacts(t *testing.T) {
	for text, want := range map[string][]string{
		"acme a b":                    nil,
		"sort -o out a":               {"reads a", "writes out"},
		"cp a b":                      {"reads a", "edits b"},
		"timeout 5 go test":           {"starts go test"},
		"sh -c date":                  {"script date"},
		"env --unknown a":             {"unreadable"},
		"git push --force":            {"danger, in doubt: false"},
		"git --unknown x push -f":     {"danger, in doubt: false"},
		"git push $remote":            {"danger, in doubt: true"},
		"git clean -n":                nil,
		"git clean -n --no-dry-run":   {"danger, in doubt: false"},
		"git config set user.name me": nil,
	} {
		Same(t, text, factsOf(read(text)), want)
	}
}

func TestBeginsAndMayBegin(t *testing.T) {
	type answers struct{ Surely, Maybe bool }
	for _, tc := range []struct {
		args  string
		exact bool
		want  answers
	}{
		{"stash drop 1", false, answers{true, true}},
		{"stash drop", true, answers{true, true}},
		{"stash drop 1", true, answers{false, false}},
		{"-C lib stash -q drop", false, answers{false, true}},
		{"--dir=lib log stash drop", false, answers{false, false}},
		{"stash $x", false, answers{false, true}},
		{"log $x", false, answers{false, false}},
		{"stash", false, answers{false, false}},
	} {
		args, prefix := read("git "+tc.args).Args(), []string{"stash", "drop"}
		got := answers{argv.Begins(args, prefix, tc.exact), argv.MayBegin(args, argv.Want(prefix, argv.Verbatim), tc.exact)}
		Same(t, fmt.Sprintf("%s (exact: %t)", tc.args, tc.exact), got, tc.want)
	}
}

func TestFindingAnOption(t *testing.T) {
	type answers struct{ Has, MayHave bool }
	for text, want := range map[string]answers{
		"a -f":        {true, true},
		"-uf":         {false, true},
		"--force=x":   {false, true},
		"--for":       {false, true},
		"$x":          {false, true},
		"--diff -- f": {false, false},
	} {
		args, options := read("git "+text).Args(), []string{"-f", "--force"}
		got := answers{argv.Has(args, options), read("git "+text).Meets(nil, argv.Want(options, argv.Verbatim), false) != argv.No}
		Same(t, text, got, want)
	}
}

func TestProgramNames(t *testing.T) {
	type names struct{ Name, Bare string }
	for program, want := range map[string]names{
		"git":          {"git", "git"},
		"/usr/bin/git": {"git", "git"},
		"./git":        {"git", ""},
		"Git.EXE":      {"git", "Git.EXE"},
		`C:\bin\git`:   {"git", ""},
	} {
		c := read(program)
		Same(t, program, names{c.Name, c.Bare}, want)
	}
}
