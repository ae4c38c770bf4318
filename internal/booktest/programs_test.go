package booktest

import (
	"slices"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// otherExamples are about no one entry. They are written as an entry's are, and are model-labelled.
const otherExamples = `
	# Scripts.
	always   ./ci.sh fast
	covers   ./ci.sh fast --verbose
	asks     ./ci.sh release
	always   bin/test a.py
	covers   bin/test b.py
	always   ./ls a
	asks     ./ls b.txt
	always   bin/app --port 1
	asks     bin/app migrate
	# Programs that the catalog does not have.
	always   acme issue show 12
	covers   acme issue show 13 --json
	asks     acme issue delete 12
	always   acme search parser
	covers   acme search lexer
	always   acme --readonly list --json
	covers   acme --readonly list --all
	always   acme --profile prod
	asks     acme --profile prod wipe
	always   acme cache purge a
	asks     acme cache purge b
	always   acme deploy --help
	asks     acme deploy
	always   acme db --force drop
	asks     acme db --force drop all
	# Reading never covers writing or running.
	always   sed -n 1p a
	covers   awk '{print $1}' b
	asks     awk 'BEGIN { system("id") }'
	asks     jq -n env
	asks     ls | xargs rm
	asks     cat /etc/passwd
	covers   date +%s
	asks     date 01010000
	# The temporary folder.
	always   echo a >/tmp/a
	covers   t=$(mktemp).md; echo a >"$t"`

func TestExamplesOfTheCatalog(t *testing.T) {
	t.Parallel()
	checker := newExampleChecker(t)
	t.Run("no entry", func(t *testing.T) { checker.check(t, otherExamples) })
	for name, entry := range catalog.Entries() {
		t.Run(name, func(t *testing.T) {
			shown := checker.check(t, entry.Examples)
			for i, danger := range entry.Dangers {
				if !slices.Contains(shown, &entry.Dangers[i].Reason) {
					t.Errorf("danger %d has no example: %s", i+1, danger.Note)
				}
			}
		})
	}
}

// exampleChecker judges examples in the root /w/app.
type exampleChecker struct {
	// Each of these three has one allow, and no floor.
	reads, edits, editsAnywhere *Policy
	// anything allows all that the floor does.
	anything *Policy
}

func newExampleChecker(t *testing.T) exampleChecker {
	book := newBook(t)
	allowing := func(does Effect, under string) *Policy {
		options := project(Rule{Tool: "*", Decision: Allow, Does: does, Under: under})
		options.NoFloor = true
		return Must(NewPolicy(book, options))
	}
	return exampleChecker{
		reads: allowing(Reads, "."), edits: allowing(Edits, "."), editsAnywhere: allowing(Edits, ""),
		anything: Must(NewPolicy(book, project(allowAll))),
	}
}

// check tests each line of an entry's examples, and returns the dangers that stopped one.
func (c exampleChecker) check(t *testing.T, examples string) (shown []*catalog.Reason) {
	var answered *Policy // has what the last "always" kept
	var kept []Rule
	for example := range strings.Lines(strings.TrimSpace(examples)) {
		keyword, line, _ := strings.Cut(strings.TrimSpace(example), " ")
		line = strings.TrimSpace(line)
		switch keyword {
		case "#":
		case "read", "edit", "outside", "run":
			if got := c.effectOf(t, line); got != keyword {
				t.Errorf("%s: got %s, want %s", line, got, keyword)
			}
		case "danger", "deny":
			v := evaluateLine(t, c.anything, line)
			if v.Source != SourceFloor || (v.Decision == Deny) != (keyword == "deny") {
				t.Errorf("%s: want %s by the floor, but %s", line, keyword, v)
				continue
			}
			shown = append(shown, dangersWithNote(line, v.Rule.Note)...)
		case "guarded":
			v := evaluateLine(t, c.anything, line)
			if v.Source != SourceFloor || v.Decision != Ask || v.OnceOnly {
				t.Errorf("%s: want an ordinary question by the floor, but %s", line, v)
			}
			shown = append(shown, readWords(line).Secret)
		case "always":
			book, options := newBook(t), project()
			options.Project = "app"
			answered = Must(NewPolicy(book, options))
			kept = evaluateLine(t, answered, line).Suggested
			Must(book.Add(t.Context(), kept...))
		case "covers", "asks":
			if answered == nil {
				t.Fatalf("%s: no line with \"always\" comes before it", line)
			}
			want := map[string]Decision{"covers": Allow, "asks": Ask}[keyword]
			if got := evaluateLine(t, answered, line).Decision; got != want {
				t.Errorf("%s, after %v: got %s, want %s", line, kept, got, want)
			}
		default:
			t.Errorf("%q starts with no keyword; see catalog.Program.Examples", example)
		}
	}
	return shown
}

func (c exampleChecker) effectOf(t *testing.T, line string) string {
	switch {
	case evaluateLine(t, c.reads, line).Allowed():
		return "read"
	case evaluateLine(t, c.edits, line).Allowed():
		return "edit"
	case evaluateLine(t, c.editsAnywhere, line).Allowed():
		return "outside"
	}
	return "run"
}

func evaluateLine(t *testing.T, p *Policy, line string) Verdict {
	return Must(p.Evaluate(t.Context(), bash(line)))
}

// readWords reads a command of plain words.
func readWords(line string) *argv.Command {
	var words []argv.Word
	for text := range strings.FieldsSeq(line) {
		words = append(words, argv.Literal(text))
	}
	return argv.Read(words, argv.Input{})
}

// dangersWithNote returns those dangers of a command of plain words that have a note.
func dangersWithNote(line, note string) (reasons []*catalog.Reason) {
	for _, danger := range readWords(line).Dangers {
		if danger.Reason.Note == note {
			reasons = append(reasons, danger.Reason)
		}
	}
	return reasons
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
		{[]Rule{allowAll, evilHost}, "curl -x evil.example:80 https://good.example", "once"},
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
