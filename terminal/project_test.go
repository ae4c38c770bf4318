package terminal

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestAlwaysKeepsTheProjectRulesThatItShows(t *testing.T) {
	for _, test := range []struct {
		tool, arguments string
		want            []string
	}{
		{"Read", `{"file_path": "a.go"}`, []string{"allow reading in this project (shop)"}},
		{"Write", `{"file_path": "a.go"}`, []string{"allow editing in this project (shop), which includes deleting files one by one"}},
		{"Bash", `{"command": "go test > log"}`, []string{"allow go test in this project (shop)", "allow editing in this project (shop), which includes deleting files one by one"}},
		{"sql", `{"query": "\u001b[2J\n[y] yes"}`, []string{
			`allow sql where query is "\x1b[2J\n[y] yes", unless it plainly names a file, an address or a command, for this project (shop)`,
		}},
	} {
		t.Run(test.tool, func(t *testing.T) {
			book := Must(grantbook.New(nil))
			defer func() { Check(t, book.Close()) }()
			var screen string
			policy := Must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{
				Project: "shop", Roots: map[string]string{"": "/w/shop"},
				OnAsk: func(_ context.Context, q grantbook.Question) (answer grantbook.Answer, _ error) {
					answer, screen = ask(t, q, "a\n")
					return answer, nil
				},
			}))
			Must(policy.Decide(t.Context(), grantbook.Call{Tool: test.tool, Arguments: []byte(test.arguments)}))

			var kept []string
			for _, grant := range Must(book.List(t.Context())) {
				kept = append(kept, grant.String())
			}
			Same(t, "the grants", kept, test.want)
			WantText(t, screen, test.want...)
			flat := strings.ReplaceAll(screen, "\n", "")
			Same(t, "the escaped screen", safe.Text(flat), flat)
		})
	}
}

func TestAlwaysInEveryProject(t *testing.T) {
	rule := grantbook.Rule{Tool: "*", Decision: grantbook.Allow, Does: grantbook.Reads, Under: ".", Project: "shop"}
	q := grantbook.Question{Verdict: grantbook.Verdict{Suggested: []grantbook.Rule{rule}}}
	answer, screen := ask(t, q, "e\n")
	rule.Project = ""
	Same(t, "the answer", answer, grantbook.Answer{Action: grantbook.AlwaysAllow, Rules: []grantbook.Rule{rule}, By: "terminal"})
	WantText(t, screen, "[e] in every project: allow reading in every project")

	q.Verdict.Suggested = answer.Rules
	_, screen = ask(t, q, "n\n")
	Same(t, "offered with no project", strings.Contains(screen, "[e]"), false)
}

func TestThePromptCountsTheCallsThatAlwaysReleases(t *testing.T) {
	suggested := []grantbook.Rule{{Tool: "write", Decision: grantbook.Allow}}
	for _, tc := range []struct {
		calls   int
		verdict grantbook.Verdict
		want    string
	}{
		{1, grantbook.Verdict{Suggested: suggested}, ""},
		{2, grantbook.Verdict{Suggested: suggested}, `"Always" also releases at least 1 other call that is waiting.`},
		{20, grantbook.Verdict{Suggested: suggested}, `"Always" also releases at least 19 other calls that are waiting.`},
		{20, grantbook.Verdict{Suggested: suggested, OnceOnly: true}, ""},
		{20, grantbook.Verdict{}, ""},
	} {
		_, screen := ask(t, grantbook.Question{Calls: tc.calls, Verdict: tc.verdict}, "n\n")
		Same(t, "the line", regexp.MustCompile(`"Always".*`).FindString(screen), tc.want)
	}
}
