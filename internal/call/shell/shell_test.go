package shell_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func absolute(text string) paths.Path { return new(paths.Frame).Read([]byte(text)) }

var start = shell.Start{Frame: &paths.Frame{Root: absolute("/w"), Home: absolute("/home/u")}}

func read(line string) *shell.Line { return shell.ReadLine(line, start) }

// last returns the last command of a line.
func last(line string) *shell.Command {
	commands := read(line).Commands
	return commands[len(commands)-1]
}

var kindNames = map[shell.Kind]string{
	shell.Run: "run", shell.Wrapper: "wrapper", shell.Unreadable: "unreadable",
	shell.Redirect: "redirect", shell.LooseWords: "mention",
}

// describe shows each command of a line with its kind.
func describe(line *shell.Line) []string {
	var commands []string
	for _, c := range line.Commands {
		commands = append(commands, kindNames[c.Kind]+": "+c.String())
	}
	return commands
}

// showPaths joins paths with spaces. An unreadable one is "?", and a moved one ends in "!".
func showPaths(list []paths.Path) string {
	var texts []string
	for _, p := range list {
		text := p.String()
		if p.Kind == paths.Unreadable {
			text = "?"
		}
		if p.Moved {
			text += "!"
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, " ")
}

func TestCommandsOfALine(t *testing.T) {
	for line, want := range map[string][]string{
		"# nothing":                       nil,
		"a 1 && b | c; d &":               {"run: a 1", "run: b", "run: c", "run: d"},
		"if a; then b; else (c); fi":      {"run: a", "run: b", "run: c"},
		"f() { a; }; while b; do f; done": {"run: a", "run: b", "run: f"},
		"a $(b) <(c)":                     {"run: b", "run: c", "run: a $(b) <(c)"},
		"a >out 2>&1 2>/dev/null <in":     {"run: a", "redirect: out"},
		"a >&out":                         {"run: a", "redirect: out"},
		"{ a; } <in":                      {"mention: in", "run: a"},
		"a <<EOF\n$(b)\nEOF":              {"run: b", "run: a"},
		"a <<'EOF'\n$(b)\nEOF":            {"run: a"},
		"a # comment \\\nb":               {"run: a", "run: b"},
		"timeout -k1 5 a":                 {"wrapper: timeout -k1 5 a", "run: a"},
		"./timeout 5 a":                   {"run: ./timeout 5 a", "run: a"},
		"command -v a":                    {"run: command -v a"},
		"sudo -nu root a":                 {"run: sudo -nu root a", "run: a"},
		"xargs a":                         {"run: xargs a", "run: a …"},
		"find . -exec a {} +":             {"run: find . -exec a {} +", "run: a ./**/*"},
		"bash -lc 'a; b' name":            {"wrapper: bash -lc 'a; b' name", "mention: name", "run: a", "run: b"},
		"trap '-x; a' EXIT":               {"run: trap '-x; a' EXIT", "run: -x", "run: a"},
		"eval a 1":                        {"wrapper: eval a 1", "run: a 1"},
		"trap a EXIT":                     {"run: trap a EXIT", "run: a"},
	} {
		Same(t, line, describe(read(line)), want)
	}
}

func TestAnArgvIsNotParsed(t *testing.T) {
	argv := []argv.Word{argv.Literal("env"), argv.Literal("a"), argv.Literal("$(b); c")}
	Same(t, "commands", describe(shell.ReadArgv(argv, start)), []string{"wrapper: env a '$(b); c'", "run: a '$(b); c'"})
}

func TestWhyALineIsUnreadable(t *testing.T) {
	for line, want := range map[string]string{
		"a 'b":                           "does not parse",
		"$program":                       "not a literal word",
		"env --unknown a":                "options cannot be read",
		`sh -c "$script"`:                "not literal text",
		"((PATH = 1))":                   "assigns inside arithmetic",
		"a ${x:=1}":                      "assigns inside arithmetic",
		"x=PATH=1; ((x))":                "does not set to a number",
		"a ${!x}":                        "another one names",
		"a ${x@P}":                       "as a prompt",
		"x='y[$(a)]'":                    "quoted text",
		"declare -n x=y":                 "declares variables",
		`printf "$format" x`:             `may be "-v"`,
		"alias a=b":                      "run code unseen",
		"a\r# b":                         "carriage return",
		"a <<EOF\nEO\\\nF\nb\nEOF":       "here-document",
		strings.Repeat("a # b \\\n", 20): "many comments",
	} {
		t.Run(line, func(t *testing.T) {
			var reasons strings.Builder
			for _, c := range read(line).Commands {
				if c.Kind == shell.Unreadable {
					reasons.WriteString(c.Why)
				}
			}
			WantText(t, reasons.String(), want)
		})
	}
}

func TestWords(t *testing.T) {
	show := func(w argv.Word) string { return fmt.Sprint(w.Text, " ", w.Plain, w.Glob, w.Expanded) }
	for text, want := range map[string]argv.Word{
		`a'b c'"d"\ e`: argv.Literal("ab cd e"),
		`"a\b\$"`:      argv.Literal(`a\b$`),
		`'*'`:          argv.Literal("*"),
		`{a}`:          argv.Literal("{a}"),
		`~/a`:          argv.Literal("~/a"),
		`'~'/a`:        argv.Literal("./~/a"),
		`src/*.go`:     {Text: "src/*.go", Plain: 4, Glob: true},
		`a[bc]`:        {Text: "a[bc]", Plain: 1, Glob: true},
		`a{1..3}`:      argv.Literal("a1"),
		`"a/$x"`:       {Text: "a/$x", Plain: 2, Expanded: true},
		`$HOME/a`:      {Text: "~/a", Plain: 3, Expanded: true},
		`~other`:       {Text: "~other", Plain: 6, Expanded: true},
		`$'\x41'`:      {Text: `$'\x41'`, Expanded: true},
	} {
		got := last("echo " + text).Args()[0]
		Same(t, text, show(got), show(want))
	}
}

func TestStandardInput(t *testing.T) {
	type input struct {
		Source       argv.InputSource
		ScriptUnseen bool
	}
	for line, want := range map[string]input{
		"a | b; c":    {argv.Inherited, false},
		"a | sh":      {argv.Stream, true},
		"a | sh file": {argv.Stream, false},
		"a <file":     {argv.Stream, false},
		"sh <<<a":     {argv.Document, true},
		"source $x":   {argv.Inherited, true},
	} {
		c := last(line)
		Same(t, line, input{c.Input.Source, c.ScriptUnseen}, want)
	}
}

func TestWorkingDirectories(t *testing.T) {
	// Each line gives the Paths of all its commands and redirects, in order.
	for line, want := range map[string]string{
		"a >out":                   "/w /w/out",
		"a >$x":                    "/w ?",
		"cd sub && a >out":         "/w /w/sub /w/sub/out",
		"cd ~ >out && a":           "/w /w/out /home/u",
		"cd sub && a || b":         "/w /w/sub ?",
		"cd sub && a; b >/out":     "/w /w/sub ? /out",
		"cd sub; a":                "/w ?",
		"cd .. && a":               "/w /",
		"cd $x && a":               "/w ?",
		"while a; do b; done; c":   "/w /w /w",
		"while a; do cd sub; done": "? ?",
		"f() { a; }; cd sub && f":  "? /w /w/sub",
		"cd() { a; }; cd sub && b": "? /w ?",
		"env -C sub a; b":          "/w/sub /w/sub /w",
	} {
		var got []paths.Path
		for _, c := range read(line).Commands {
			got = append(got, c.Paths...)
		}
		Same(t, line, showPaths(got), want)
	}
}

func TestNames(t *testing.T) {
	// The order and any repeats do not matter, so the paths are compared as sets.
	for line, want := range map[string]string{
		"/bin/a ../b ~/c <d":  "/w /bin/a /b /home/u/c /w/d",
		"/bin/a --out=/b c/*": "/w /bin/a /w/--out=/b /b /w/c /w/c/*",
		"cd /x; /bin/a b":     "/w /bin/a /w/b /x/b",
		"/bin/mv a b":         "/w /bin/mv /w/a /w/b /w/a! /w/b/a!",
		"/bin/rm a/* b/*.o":   "/w /bin/rm /w/a /w/b /w/a! /w/a/* /w/a/*! /w/b/*.o /w/b/*.o!",
		"a >../b":             "/b",
	} {
		Same(t, line, sortedWords(showPaths(last(line).Names)), sortedWords(want))
	}
}

func TestTooManyStartDirectoriesCrowdALine(t *testing.T) {
	at := start
	for i := range 16 {
		at.Dirs = append(at.Dirs, absolute(fmt.Sprint("/d", i)))
	}
	Same(t, "crowded with 16", shell.ReadLine("a", at).TooManyDirs, false)

	at.Dirs = append(at.Dirs, absolute("/more"))
	line := shell.ReadLine("a", at)
	Same(t, "crowded with 17", line.TooManyDirs, true)
	Same(t, "commands", describe(line), []string{"run: a", "unreadable: cd …"})
}

func TestAssignmentsThatAnAllowMustAccept(t *testing.T) {
	for line, want := range map[string][]string{
		"CI=1 LC_ALL=C a":             nil,
		"x=1; for y in 1; do a; done": nil,
		"B='1 2' A=$x a; B='1 2'":     {"A=$x", "B=1 2"},
		"x=1 a":                       {"x=1"},
		"x=1; export x":               {"x=1"},
		"x=1; set -a":                 {"x=1"},
		"declare -x x=1":              {"x=1"},
		`export "A=1"`:                {"A=1"},
		"path=/x; http_proxy=y":       {"http_proxy=y", "path=/x"},
		"env A=1 a":                   {"A=1"},
		"read -r A; printf -v B x":    {"A", "B"},
	} {
		Same(t, line, read(line).Env, want)
	}
}

func sortedWords(text string) []string { return slices.Compact(slices.Sorted(strings.FieldsSeq(text))) }

func TestALineIsSharedOnlyWithinOneStart(t *testing.T) {
	const line = "touch a"
	otherRoot := shell.Start{Frame: &paths.Frame{Root: absolute("/v"), Home: absolute("/home/u")}}
	otherDir := shell.Start{Frame: start.Frame, Dirs: []paths.Path{absolute("/d")}}
	first := read(line)
	Same(t, "the same line again is shared", read(line) == first, true)
	for want, at := range map[string]shell.Start{"/v": otherRoot, "/d": otherDir, "/w": start} {
		Same(t, "where it runs", shell.ReadLine(line, at).Commands[0].Dirs, []paths.Path{absolute(want)})
	}
}
