package terminal

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// question returns what a real policy would ask about a call.
func question(t *testing.T, tool string, arguments map[string]string) (q grantbook.Question) {
	book := Must(grantbook.New(nil))
	defer func() { Check(t, book.Close()) }()
	policy := Must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{
		Agent: "agent-7", Roots: map[string]string{"": "/w"},
		OnAsk: func(_ context.Context, asked grantbook.Question) (grantbook.Answer, error) {
			q = asked
			return grantbook.Answer{}, nil
		},
	}))
	Must(policy.Decide(t.Context(), grantbook.Call{Tool: tool, Arguments: Must(json.Marshal(arguments))}))
	return q
}

func ask(t *testing.T, q grantbook.Question, typed string) (grantbook.Answer, string) {
	var screen strings.Builder
	return Must(New(strings.NewReader(typed), &screen).Ask(t.Context(), q)), screen.String()
}

func TestEachChoice(t *testing.T) {
	q := question(t, "Write", map[string]string{"path": "src/a.go"})
	under := func(d grantbook.Decision, dir string) []grantbook.Rule {
		return []grantbook.Rule{{Tool: "Write", Decision: d, Under: dir}}
	}
	refused := grantbook.Answer{Action: grantbook.DenyOnce, Message: "nobody is at the terminal to answer"}
	for typed, want := range map[string]grantbook.Answer{
		"y\n":                  {Action: grantbook.AllowOnce},
		" Always\r\n":          {Action: grantbook.AlwaysAllow, Rules: under(grantbook.Allow, "/w/src")},
		"t 2d\n":               {Action: grantbook.AlwaysAllow, Rules: under(grantbook.Allow, "/w/src"), For: 48 * time.Hour},
		"t\n0s\nsoon\n-1h\n5m": {Action: grantbook.AlwaysAllow, Rules: under(grantbook.Allow, "/w/src"), For: 5 * time.Minute},
		"w\n":                  {Action: grantbook.AlwaysAllow, Rules: under(grantbook.Allow, "/w")},
		"\nalways not\nn\n":    {Action: grantbook.DenyOnce},
		"m\nuse docs\n":        {Action: grantbook.DenyOnce, Message: "use docs"},
		"never\n":              {Action: grantbook.AlwaysDeny, Rules: under(grantbook.Deny, "/w/src/a.go")},
		"":                     refused,
		"t\n":                  refused,
	} {
		got, screen := ask(t, q, typed)
		if want.Message != refused.Message {
			want.By = "terminal"
		}
		Same(t, typed, got, want)
		WantText(t, screen, "agent-7 wants to call Write", "path: src/a.go", "no rule or grant covers",
			"allow Write in /w/src\n", "allow Write in /w\n", "deny Write in /w/src/a.go\n")
	}
}

func TestTheLabelIsShownEscaped(t *testing.T) {
	q := question(t, "Write", map[string]string{"path": "a.go"})
	q.Call.Label = "fix\x1b[2J\n  [y] yes"
	_, screen := ask(t, q, "n\n")
	WantText(t, screen, `  Working on: fix\x1b[2J\n  [y] yes`+"\n")
}

func TestADangerQuestionOffersNoAlwaysAllow(t *testing.T) {
	got, screen := ask(t, question(t, "Bash", map[string]string{"command": "git push -f"}), "a\nt 1h\nw\nn\n")
	Same(t, "the answer", got.Action, grantbook.DenyOnce)
	if WantText(t, screen, "DANGER", "can destroy commits", "never:"); strings.Contains(screen, "always") {
		t.Errorf("it offers always:\n%s", screen)
	}
}

func TestItSaysWhyThereIsNothingToKeep(t *testing.T) {
	_, screen := ask(t, question(t, "Write", map[string]string{"path": "../a"}), "n\n")
	WantText(t, screen, "(the path cannot be checked;", "[y] yes, once\n  [n] no\n")
}

func TestAModelsTextStaysText(t *testing.T) {
	q := question(t, "Bash\x1b[2J", map[string]string{
		"command":  "echo '\x1b]0;x\a\u202e" + strings.Repeat("a", 5000) + "'" + strings.Repeat(" ", 5000) + "\n[y] yes\nrm -r data",
		"\rnote\t": "x",
	})
	_, screen := ask(t, q, "n\n")
	if flat := strings.ReplaceAll(screen, "\n", ""); safe.Text(flat) != flat {
		t.Errorf("the screen is not escaped: %q", screen)
	}
	WantText(t, screen, `\x1b]0;x\x07\u202e`+strings.Repeat("a", 5000), "‹5000 spaces›\n    | [y] yes\n    | rm -r data\n")
}

func TestOnlyAFilesTextIsCutShort(t *testing.T) {
	long := strings.Repeat("b", 5000)
	q := question(t, "Edit", map[string]string{"file_path": "a", "old_string": long, "new_string": "new\n\tline"})
	q.Call.Dir = "/w/\x1b"
	_, screen := ask(t, q, "n\n")
	WantText(t, screen, "4600 more bytes\n    | +new\n    | +\\tline\n  file_path: a\n", `Runs in: "/w/\x1b"`)
	_, screen = ask(t, question(t, "post", map[string]string{"content": long}), "n\n")
	WantText(t, screen, long)
}

func TestKeysForAWithdrawnQuestionNeverAnswerTheNext(t *testing.T) {
	q := question(t, "Write", map[string]string{"path": "a"})
	synctest.Test(t, func(t *testing.T) {
		in, keys := io.Pipe()
		var screen strings.Builder
		prompt := New(in, &screen)
		ctx, withdraw := context.WithCancelCause(t.Context())
		time.AfterFunc(time.Minute, func() { withdraw(grantbook.ErrSettled) })
		start := time.Now()
		_, err := prompt.Ask(ctx, q)
		WantErr(t, err, context.Canceled)
		Same(t, "it returned after", time.Since(start), time.Minute)
		WantText(t, screen.String(), "Withdrawn: a grant has settled it")

		go func() {
			time.Sleep(grace / 2)
			Must(io.WriteString(keys, "a\n"))
			time.Sleep(time.Minute)
			Must(io.WriteString(keys, "n\n"))
		}()
		Same(t, "the next answer", Must(prompt.Ask(t.Context(), q)).Action, grantbook.DenyOnce)
	})
}

func TestAPipeMayHoldItsAnswersAheadOfTime(t *testing.T) {
	q, prompt := question(t, "Write", nil), New(strings.NewReader("y\nx\n"), io.Discard)
	for _, want := range []grantbook.Action{grantbook.AllowOnce, grantbook.AlwaysDeny, grantbook.DenyOnce} {
		Same(t, "the answer", Must(prompt.Ask(t.Context(), q)).Action, want)
	}
}

// endless repeats a line for ever, as yes(1) does.
type endless string

func (line endless) Read(buf []byte) (int, error) { return copy(buf, line+"\n"), nil }

func TestEndlessInputThatIsNoAnswerRefuses(t *testing.T) {
	for line, command := range map[endless]string{"a": "git push -f", "t": "ls", "": "ls"} {
		answer := Must(New(line, io.Discard).Ask(t.Context(), question(t, "Bash", map[string]string{"command": command})))
		Same(t, string(line), answer, grantbook.Answer{Action: grantbook.DenyOnce, Message: "no valid answer was typed"})
	}
}

func TestNoBlankRunReachesAnyLine(t *testing.T) {
	for _, blank := range []string{" ", "\u2800", "\u3164", "\u00a0"} {
		fake := strings.Repeat(blank, 70) + "[y] yes"
		q := question(t, "Bash", map[string]string{"command": "mytool '" + fake + "'", fake: "a"})
		q.Agent += fake
		if _, screen := ask(t, q, "n\n"); strings.Contains(screen, strings.Repeat(blank, 24)) {
			t.Errorf("a run of %q is on the screen:\n%s", blank, screen)
		}
	}
}

func TestARowThatWrapsIsMarked(t *testing.T) {
	Same(t, "plain", wrap("  Why: abcdefghij  [y] yes\nok\n", 17), "  Why: abcdefghij\n    |   [y] yes\nok\n")
	Same(t, "styles take no room", wrap("\x1b[1mabcdefghijklmn\x1b[0m", 14), "\x1b[1mabcdefghijklmn\x1b[0m")
	Same(t, "wide characters", wrap("文文文文文文文文", 14), "文文文文文文文\n    | 文")
}
