package shell_test

import (
	"slices"
	"testing"

	"github.com/grantbook/grantbook/internal/call/shell"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestEveryDirectoryThatACommandMayRunIn(t *testing.T) {
	for line, want := range map[string]string{
		"cd a && cd b && show":                         "/w/a/b",
		"cd a; show":                                   "/w /w/a",
		"cd a; cd b; show":                             "/w /w/a /w/b /w/a/b",
		"cd a && b || show":                            "/w /w/a",
		"(cd a); show":                                 "/w",
		"b | cd a; show":                               "/w /w/a",
		"chdir a; show":                                "/w /w/a",
		"cd; show":                                     "/w /home/u",
		"for d in a; do (cd $d && show); done":         "/w/a",
		"while b; do (cd a; show); done":               "/w /w/a",
		"cd -; show":                                   "?",
		"while b; do cd a; done; show":                 "?",
		"while b; do (cd a; show); cd /c; done":        "?",
		"f() (cd a; show); cd b; f":                    "?",
		"while b; do cd /a && show; cd() { :; }; done": "?",
		"CDPATH=/c; cd a && show":                      "?",
		"while b; do (cd a && show); cdpath=/c; done":  "?",
	} {
		commands := read(line).Commands
		show := commands[slices.IndexFunc(commands, func(c *shell.Command) bool { return c.Name == "show" })]
		Same(t, line, showPaths(show.Dirs), want)
	}
}
