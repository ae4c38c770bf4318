package judge_test

import (
	"slices"
	"testing"
	"time"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/judge/suggest"
	"github.com/grantbook/grantbook/internal/rule"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/generate"
)

// These calls are model-labelled one by one, so that the test does not rest only on the effects
// that the tables give.
var (
	editingCalls = append(bashCalls(
		"echo a > f", "sort -o f a", "sort -uo f a", "sort --out=f", "sed -i s/a/b/ f", "sed -n 'w f' a", "find . -fprint f",
		"git show --output f", "git log --output=f", "cp a f", "mv a f", "tee f", "rm f", "touch f", "timeout 5 touch f",
		"awk '{print > \"f\"}' a", "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: f\n*** End Patch\nEOF",
	),
		generate.Write("f"),
		generate.Call{Tool: "apply_patch", Arguments: []byte("*** Begin Patch\n*** Delete File: f\n*** End Patch")},
		generate.Call{Tool: "batch", Arguments: []byte(`{"tool_calls": [{"tool": "Write", "parameters": {"file_path": "f"}}]}`)},
	)
	runningCalls = append(bashCalls(
		"./a.sh", "rg --pre ./a x", "sed -n '1e ./a' f", `awk 'BEGIN{system("./a")}'`, "find . -exec ./a {} +", "rm -r a",
		"sort --compress-program=./a f", "git -c core.pager=./a log", "git tag a", "git push", "gh api -X DELETE a",
		"go test ./...", "cat $(./a)", "xargs ./a", "LD_PRELOAD=./a cat f", "sed $v f",
	),
		generate.Call{Tool: "unknown", Arguments: []byte(`{"path": "f"}`)},
		generate.Call{Tool: "write_stdin", Arguments: []byte(`{"chars": "./a\n"}`)},
	)
)

func bashCalls(lines ...string) (calls []generate.Call) {
	for _, line := range lines {
		calls = append(calls, generate.Bash(line))
	}
	return calls
}

// suggestedWith returns the allows with a given "does" that are suggested for many calls.
func suggestedWith(t *testing.T, does rule.Effect, settings rule.Settings, calls []generate.Call) (rules []rule.Rule) {
	for _, c := range calls {
		parsed := generate.Parse(t, settings, c)
		for _, purpose := range []suggest.Purpose{suggest.Allow, suggest.Wider} {
			rules = append(rules, parsed.Suggest(purpose, parsed.StaticResults())...)
		}
	}
	return slices.DeleteFunc(rules, func(r rule.Rule) bool { return r.Does != does })
}

func TestASuggestionWithDoesNeverCoversAGreaterEffect(t *testing.T) {
	g, calls := generate.New(10), slices.Concat(editingCalls, runningCalls)
	for range Rounds(200) {
		calls = append(calls, g.Call())
	}
	for _, tc := range []struct {
		project string
		does    rule.Effect
		effect  catalog.Effect
		greater []generate.Call
	}{
		{"", rule.Read, catalog.Reads, slices.Concat(editingCalls, runningCalls)},
		{"app", rule.Read, catalog.Reads, slices.Concat(editingCalls, runningCalls)},
		{"app", rule.Edit, catalog.Edits, runningCalls},
	} {
		// The floor is off, so that only the grants stand between a call and an allow.
		settings := generate.Project
		settings.Project, settings.NoFloor = tc.project, true
		rules := suggestedWith(t, tc.does, settings, calls)
		if len(rules) < min(Rounds(10), 20) {
			t.Errorf("only %d suggestions have does %s, so the generator tests too little", len(rules), tc.does)
		}
		index := generate.Index(generate.Compile(rules...))
		for _, c := range tc.greater {
			if result := generate.Parse(t, settings, c).WithGrants(index, nil); result.Strength == match.Allow {
				t.Errorf("%s %s is allowed by %v", c.Tool, c.Arguments, result.Rule.Spec.String())
			}
		}
		for _, c := range calls {
			parsed := generate.Parse(t, settings, c)
			for i := range parsed.Actions {
				a := &parsed.Actions[i]
				if r := index.Find(parsed.Of(a), a, time.Time{}); r != nil && a.Effect > tc.effect {
					t.Fatalf("%s %s: %v covers %s, whose effect is greater", c.Tool, c.Arguments, r.Spec.String(), a.Describe())
				}
			}
		}
	}
}
