package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func addAllow(book string, flags ...string) []string {
	return append([]string{"add", "--book", book, "--tool", "a", "--decision", "allow"}, flags...)
}

func TestEachFlagOfAddReachesTheBook(t *testing.T) {
	for _, test := range []struct {
		flags []string
		want  grantbook.Rule
	}{
		{[]string{"--name", "*.md", "--note", "docs are free"}, grantbook.Rule{Name: "*.md", Note: "docs are free"}},
		{[]string{"--does", "Read", "--project", "shop"}, grantbook.Rule{Does: grantbook.Reads, Project: "shop"}},
		{[]string{"--where", "a.b=x", "--where", "q=n=1"}, grantbook.Rule{Where: map[string]string{"a.b": "x", "q": "n=1"}}},
		{[]string{"--command", "gh", "--args", "pr view", "--args", "-w"}, grantbook.Rule{Command: "gh", Args: []string{"pr", "view", "-w"}}},
		{[]string{"--command", "git", "--args", `["log", "a b"]`}, grantbook.Rule{Command: "git", Args: []string{"log", "a b"}}},
	} {
		book := filepath.Join(t.TempDir(), "book")
		invoke(t, 0, "", addAllow(book, test.flags...)...)
		listed := Must(grantbook.ReadGrants(strings.NewReader(invoke(t, 0, "", "list", "--json", "--book", book))))
		test.want.Tool, test.want.Decision = "a", grantbook.Allow
		Same(t, strings.Join(test.flags, " "), listed[0].Rule, test.want)
	}
}

func TestABadFlagOfAddMakesNoRule(t *testing.T) {
	book := filepath.Join(t.TempDir(), "book")
	for _, flag := range []string{"--name", "--where", "--does", "--project", "--args", "--note"} {
		WantText(t, invoke(t, 2, "", addAllow(book, flag, "")...), "it is empty")
	}
	for want, flags := range map[string][]string{
		`it has no "="`:            {"--where", "repo"},
		"its key is empty":         {"--where", "=a"},
		"its value is empty":       {"--where", "repo="},
		`key "a" is given twice`:   {"--where", "a=1", "--where", "a=2"},
		"read in any letter case":  {"--where", "a=1", "--where", "A=2"},
		"the flag is given twice":  {"--name", "a", "--name", "*"},
		"has a slash":              {"--name", "**/.env"},
		`write "read", "edit"`:     {"--does", "write"},
		"needs a program":          {"--args", "log"},
		"it has no words":          {"--command", "git", "--args", " "},
		"has no words":             {"--command", "git", "--args", "[]"},
		"of its words is empty":    {"--command", "git", "--args", "[null]"},
		"not a JSON array":         {"--command", "git", "--args", "[log]"},
		"quotes do not group word": {"--command", "git", "--args", `commit -m "a b"`},
	} {
		WantText(t, invoke(t, 2, "", addAllow(book, flags...)...), want)
	}
	WantText(t, invoke(t, 2, "[]", "add", "--book", book, "--project", "shop", "-"), "either a grants file")
	_, err := os.Stat(book)
	WantErr(t, err, fs.ErrNotExist)
}
