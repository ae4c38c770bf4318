package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

const sample = "testdata/calls.jsonl"

type result struct {
	Status         int
	Stdout, Stderr string
}

func replay(t *testing.T, args ...string) result {
	var stdout, stderr strings.Builder
	status := run(t.Context(), args, &stdout, &stderr)
	return result{status, stdout.String(), stderr.String()}
}

func fileWith(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "calls.jsonl")
	Check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestTheFigures(t *testing.T) {
	const withProjects = sample + ": 50.0 questions in 100 calls (4 in 8, and 1 denied)\n"
	for args, want := range map[string]string{
		sample:                  withProjects,
		"-no-project " + sample: sample + ": 87.5 questions in 100 calls (7 in 8, and 1 denied)\n",
		sample + " " + sample:   withProjects + withProjects + "all: 50.0 questions in 100 calls (8 in 16, and 2 denied)\n",
	} {
		Same(t, args, replay(t, strings.Fields(args)...), result{Stdout: want})
	}
}

func TestEachQuestionIsOneEscapedLine(t *testing.T) {
	out := replay(t, "-v", sample).Stdout
	WantText(t, out, `Bash: the command "go test ./..." -> `)
	Same(t, "the lines for four questions, a denial and the figure", strings.Count(out, "\n"), 6)
	Same(t, "it has a raw escape", strings.Contains(out, "\x1b"), false)
}

func TestRootStandsInForAMissingCwd(t *testing.T) {
	path := fileWith(t, strings.Repeat(`{"tool": "Read", "arguments": {"file_path": "a"}}`+"\n", 2))
	WantText(t, replay(t, "-root", "/w/app", path).Stdout, "(1 in 2, and 0 denied)")
}

func TestBadInputSaysWhereAndWhy(t *testing.T) {
	const good = `{"cwd": "/w", "tool": "a"}` + "\n"
	for text, want := range map[string]string{
		"":                                      "has no calls",
		good + `{"cwd": "/w", "tool": `:         "calls.jsonl:2: ",
		good + `{"cwd": "/w"}`:                  "calls.jsonl:2: the call names no tool",
		good + `{"tool": "a"}`:                  `calls.jsonl:2: the call has no "cwd"`,
		good + `{"cwd": "w", "tool": "a"}`:      "is not absolute",
		`{"agent": 7, "cwd": "/", "tool": "a"}`: `calls.jsonl:1: the call's "agent" is not a string`,
	} {
		got := replay(t, fileWith(t, text))
		Same(t, text, got.Status, 2)
		WantText(t, got.Stderr, want)
	}
}

func TestBadUsage(t *testing.T) {
	for args, want := range map[string]string{"": "Usage: replay", "-x": "not defined: -x", "missing.jsonl": "missing.jsonl"} {
		got := replay(t, strings.Fields(args)...)
		Same(t, args, got.Status, 2)
		WantText(t, got.Stderr, want)
	}
}
