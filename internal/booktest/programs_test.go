package booktest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// tableRows returns the rows of the tab-separated files that match a pattern.
func tableRows(t *testing.T, pattern string) [][]string {
	var rows [][]string
	for _, file := range Must(filepath.Glob(pattern)) {
		for line := range strings.Lines(string(Must(os.ReadFile(file)))) {
			if line != "\n" && !strings.HasPrefix(line, "#") {
				rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
			}
		}
	}
	if len(rows) == 0 {
		t.Fatalf("there are no cases in %s", pattern)
	}
	return rows
}

func TestEffectsOfCommands(t *testing.T) {
	book := newBook(t)
	allows := func(rule Rule) func(string) bool {
		rule.Tool, rule.Decision = "*", Allow
		options := project(rule)
		options.NoFloor = true
		p := Must(NewPolicy(book, options))
		return func(line string) bool { return Must(p.Evaluate(t.Context(), bash(line))).Allowed() }
	}
	reads, edits, editsAnywhere := allows(Rule{Does: Reads, Under: "."}), allows(Rule{Does: Edits, Under: "."}), allows(Rule{Does: Edits})
	for _, row := range tableRows(t, "testdata/programs/*.tsv") {
		want, line := row[0], row[1]
		got := "run"
		switch {
		case reads(line):
			got = "read"
		case edits(line):
			got = "edit"
		case editsAnywhere(line):
			got = "outside"
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestWhatAlwaysCoversInAProject(t *testing.T) {
	options := project()
	options.Project = "app"
	for _, row := range tableRows(t, "testdata/always/*.tsv") {
		want, first, later := Decision(row[0]), row[1], row[2]
		book := newBook(t)
		p := Must(NewPolicy(book, options))
		kept := Must(p.Evaluate(t.Context(), bash(first))).Suggested
		Must(book.Add(t.Context(), kept...))
		if got := Must(p.Evaluate(t.Context(), bash(later))).Decision; got != want {
			t.Errorf("%s, after %v: got %s, want %s", later, kept, got, want)
		}
	}
}

func TestRulesThatMeetTheTable(t *testing.T) {
	anything := Rule{Tool: "*", Decision: Allow, Does: Runs, Under: "."}
	evilHost := Rule{Tool: "Bash", Decision: Deny, Host: "evil.example"}
	secrets := Rule{Tool: "*", Decision: Deny, Name: "*.pem"}
	for _, tc := range []struct {
		rules      []Rule
		line, want string
	}{
		{[]Rule{anything}, "cat a; echo >b", "allow"},
		{[]Rule{anything}, "cat /etc/passwd", "ask"},
		{[]Rule{allowAll, evilHost}, "curl -x evil.example:80 https://good.example", "deny"},
		{[]Rule{allowAll, secrets}, `t=$(mktemp "${TMPDIR:-/tmp}/a.XXXXXX") && echo >"$t"`, "allow"},
		{[]Rule{running(Allow, "git", "grep")}, "git grep -O word", "once"},
		{[]Rule{running(Allow, "mvn", "test")}, "mvn test -Dtest=CartTest -pl core", "allow"},
		{[]Rule{running(Allow, "uv", "run")}, "uv run make test", "allow"},
		{[]Rule{allowAll}, "git checkout main -- .claude/settings.json", "once"},
		{[]Rule{allowAll}, "find . -name .git -delete", "once"},
	} {
		p := Must(NewPolicy(newBook(t), project(tc.rules...)))
		Same(t, tc.line, outcome(Must(p.Evaluate(t.Context(), bash(tc.line)))), tc.want)
	}
}
