package grantbook

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/grantbook/grantbook/internal/call/catalog"
	. "github.com/grantbook/grantbook/internal/testutil"
)

var ownTools = map[string]Params{
	"search":    {Does: Reads},
	"save_note": {Does: Edits},
	"deploy":    {Does: Runs},
	"list":      {Does: Runs},
	"sh":        {Like: "Bash", Command: []string{"script"}},
}

var allowReading = Rule{Tool: "*", Decision: Allow, Does: Reads}

func TestParamsSayWhatAToolDoes(t *testing.T) {
	opts := Must(ReadPolicy(strings.NewReader(`{"params": {"search": {"does": "read"}, "save_note": {"does": "edit"}, "list": {"does": "run"}}}`)))
	Same(t, "from a file", opts.Params["save_note"], Params{Does: Edits})
	opts.Roots, opts.Rules = project().Roots, []Rule{allowReading, {Tool: "*", Decision: Allow, Does: Edits, Under: "notes"}}
	p := Must(NewPolicy(testBook(t), opts))
	for want, calls := range map[Decision][]Call{
		Allow: {callOf("search", "text", "a"), callOf("save_note", "path", "notes/a")},
		Ask: {
			callOf("save_note", "path", "a"), callOf("save_note", "command", "ls"), callOf("search", "command", "rm a"),
			callOf("search", "path", ".env"), {Tool: "list"},
		},
	} {
		for _, c := range calls {
			Same(t, c.Tool+string(c.Arguments), Must(p.Evaluate(t.Context(), c)).Decision, want)
		}
	}
	_, err := ReadPolicy(strings.NewReader(`{"params": {"a": {"does": "write"}}}`))
	WantFailure(t, err, "write", `"read", "edit" or "run"`)

	// "Always" on a tool that has no path covers that tool alone.
	opts = project()
	opts.Project, opts.Params = "shop", ownTools
	for _, tool := range []string{"search", "save_note", "deploy"} {
		suggested := questionAbout(t, opts, Call{Tool: tool}).Verdict.Suggested
		Same(t, "the suggestion's tool", suggested[0].Tool, tool)
	}
}

func TestForbidsAgreesWithTheVerdicts(t *testing.T) {
	tools := strings.Fields("Bash Read Write apply_patch memory fs_read_file unknown search save_note deploy list sh")
	arguments := []string{
		`{}`, `{"path": "a"}`, `{"command": "ls"}`, `{"script": "ls"}`, `{"command": "view", "path": "a"}`,
		`{"patch": "*** Begin Patch\n*** Add File: a\n+a\n*** End Patch"}`,
	}
	for name, tc := range map[string]struct {
		child      ChildOptions
		isPlanning bool
		want       string
	}{
		"only reading":   {child: ChildOptions{Only: []Rule{allowReading}}, want: "Write apply_patch fs_read_file unknown save_note deploy list"},
		"only editing":   {child: ChildOptions{Only: []Rule{{Tool: "*", Decision: Allow, Does: Edits}}}, want: "fs_read_file unknown deploy list"},
		"a deny of edit": {child: ChildOptions{Rules: []Rule{{Tool: "*", Decision: Deny, Does: Edits}}}, want: "Write apply_patch save_note deploy list"},
		"plan mode":      {isPlanning: true, want: "Write apply_patch unknown save_note deploy list"},
	} {
		opts := project(allowAll)
		opts.Params = ownTools
		p := Must(Must(NewPolicy(testBook(t), opts)).NewChild(&tc.child))
		Check(t, p.SetPlanMode(tc.isPlanning))
		var forbidden, alwaysDenied []string
		for _, tool := range tools {
			if p.Forbids(tool) {
				forbidden = append(forbidden, tool)
			}
			isDenied := true
			for _, text := range arguments {
				isDenied = isDenied && Must(p.Evaluate(t.Context(), Call{Tool: tool, Arguments: json.RawMessage(text)})).Decision == Deny
			}
			if isDenied {
				alwaysDenied = append(alwaysDenied, tool)
			}
		}
		Same(t, name, strings.Join(forbidden, " "), tc.want)
		Same(t, name+", by the verdicts", alwaysDenied, forbidden)
	}
}

func TestAVerdictSaysWhenOnlyAnUnknownToolKeepsARuleOut(t *testing.T) {
	goTest := Rule{Tool: "*", Decision: Allow, Does: Runs, Command: "go", Args: []string{"test"}}
	readHere := Rule{Tool: "*", Decision: Allow, Does: Reads, Under: "."}
	byRules := Must(NewPolicy(testBook(t), project(goTest, readHere)))
	open := Must(NewPolicy(testBook(t), project(allowAll)))
	byOnly := Must(open.NewChild(&ChildOptions{Only: []Rule{goTest, readHere}}))
	for _, p := range []*Policy{byRules, byOnly} {
		for _, c := range []Call{callOf("run", "command", "go test"), callOf("fs_read_file", "path", "a"), callOf("open_doc", "path", "a")} {
			WantText(t, Must(p.Decide(t.Context(), c)).String(), "the tool is unknown", "Params")
		}
		for _, c := range []Call{callOf("run", "command", "make"), callOf("fs_write_file", "path", "a"), callOf("open_doc", "path", "/a"), bash("make")} {
			Same(t, "the hint for "+c.Tool, Must(p.Decide(t.Context(), c)).Hint, "")
		}
	}
	Check(t, open.SetPlanMode(true))
	WantText(t, Must(open.Decide(t.Context(), callOf("run", "command", "ls"))).String(), "plan mode", "Params")
	Same(t, "the hint for an edit", Must(open.Decide(t.Context(), callOf("run", "command", "rm a"))).Hint, "")
}

func TestTheDocOfParamsHasEveryDefaultKey(t *testing.T) {
	_, doc, _ := strings.Cut(string(Must(os.ReadFile("options.go"))), "type Params struct")
	doc, _, _ = strings.Cut(doc, "\n}")
	words := strings.FieldsFunc(doc, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) })
	for _, keys := range []string{catalog.DefaultPaths, catalog.EndpointKeys, catalog.DefaultURLs, catalog.DefaultCommand, catalog.DefaultArgs, catalog.DefaultPins} {
		for key := range strings.FieldsSeq(keys) {
			Same(t, "the doc has "+key, slices.Contains(words, key), true)
		}
	}
}
