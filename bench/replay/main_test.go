//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

const sample = "testdata/calls.jsonl"

func replay(t *testing.T, args ...string) (status int, stdout, stderr string) {
	var out, errOut strings.Builder
	status = run(t.Context(), args, &out, &errOut)
	return status, out.String(), errOut.String()
}

func fileWith(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "file")
	Check(t, os.WriteFile(path, []byte(text), 0o700))
	return path
}

func builtCommand(t *testing.T) string {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	program := filepath.Join(t.TempDir(), "grantbook")
	Check(t, build(t.Context(), program))
	return program
}

func TestTheFigures(t *testing.T) {
	SkipUnlessLong(t, "builds the command")
	homes := t.TempDir()
	flags := []string{"-command", builtCommand(t), "-homes", homes}

	status, out, failure := replay(t, append(flags, "-v", sample)...)
	Same(t, "the status, with "+failure, status, 0)
	WantText(t, out, sample+": 62.5 questions in 100 calls (5 in 8, and 1 refused)\n", `asked: Bash {"command": "go test ./..."} -> `, "refused: ")
	Same(t, "the lines for five questions, a refusal and the figure", strings.Count(out, "\n"), 7)
	Same(t, "it has a raw escape", strings.Contains(out, "\x1b"), false)

	const first = sample + ": 100.0 questions in 100 calls (2 in 2, and 0 refused)\n"
	_, out, _ = replay(t, append(flags, "-first", "1", sample, sample)...)
	Same(t, "-first 1", out, first+first+"all: 100.0 questions in 100 calls (4 in 4, and 0 refused)\n")
	Same(t, "the homes that are left", len(Must(os.ReadDir(homes))), 0)
}

func TestCheckoutsAreMadeOnlyInTheFreshHome(t *testing.T) {
	p := project{
		{startDir: "/home/me/app/b"}, {startDir: "/home/me/app", dir: "/home/me/app.worktrees/.."},
		{startDir: "/srv", dir: "/home/me/app_worktrees/c"},
	}
	Same(t, "checkouts", p.movedTo("/h").checkouts("/h"), []string{"/h/app", "/h/app/b", "/h/app_worktrees/c"})
}

func TestBadInputSaysWhereAndWhy(t *testing.T) {
	const good = `{"cwd": "/w", "tool": "a"}` + "\n"
	for text, want := range map[string]string{
		"":                                      "has no calls",
		good + `{"cwd": "/w", "tool": `:         "file:2: ",
		good + `{"cwd": "/w"}`:                  `file:2: the call has no "tool"`,
		good + `{"tool": "a"}`:                  `file:2: the call's "cwd" must be`,
		good + `{"cwd": "/w/..", "tool": "a"}`:  `file:2: the call's "cwd" must be`,
		`{"agent": 7, "cwd": "/", "tool": "a"}`: "agent",
		`{"cwd": "/w", "tool": "exec_command", "arguments": []}`: "file:1: the arguments of exec_command",
	} {
		status, _, failure := replay(t, fileWith(t, text))
		Same(t, text, status, 2)
		WantText(t, failure, want)
	}
}

func TestBadUsage(t *testing.T) {
	for args, want := range map[string]string{
		"": "Usage: replay", "-x": "not defined: -x", "-first -1 a": "invalid value", "missing.jsonl": "missing.jsonl",
	} {
		status, _, failure := replay(t, strings.Fields(args)...)
		Same(t, args, status, 2)
		WantText(t, failure, want)
	}
}
