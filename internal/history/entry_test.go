package history_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/history"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// entryOn decides a call with no human to ask.
func entryOn(t *testing.T, book *Book, c Call) (e history.Entry) {
	opts := options()
	opts.OnDecision = func(o Outcome) { e = history.EntryOf(o) }
	Must(Must(NewPolicy(book, opts)).Decide(t.Context(), c))
	return e
}

func TestEachPartOfARefusedLineHasItsOwnRule(t *testing.T) {
	book := newBook(t, Rule{Tool: "*", Decision: Allow, Command: "go"}, Rule{Tool: "*", Decision: Deny, Command: "npm"})
	grants := Must(book.List(t.Context()))
	e := entryOn(t, book, bash("go test; npm publish; A=1 make"))
	var got []string
	for _, p := range e.Parts {
		got = append(got, fmt.Sprint(p.Part, " ", p.Decision, " ", p.Grant, " ", p.Hint != ""))
	}
	Same(t, "the parts", got, []string{
		`the command "go test" ask  true`, `the command "npm publish" deny ` + grants[1].ID + " false", `the command "make" ask  true`,
	})
	Same(t, "the grant at fault", []string{e.Grant, e.Rule}, []string{grants[1].ID, grants[1].String()})
	Same(t, "the parts of an allowed line", entryOn(t, book, bash("go test; go vet")).Parts, nil)

	e = entryOn(t, book, bash(strings.Repeat("go test; ", 100)+"npm publish"))
	Same(t, "the parts that are kept", len(e.Parts), 16)
	Same(t, "the first and the last", []string{e.Parts[0].Grant, e.Parts[15].Grant}, []string{grants[0].ID, grants[1].ID})
}

func TestTheSubjectHasNoFilesText(t *testing.T) {
	for call, want := range map[string]string{
		`Write {"file_path":"/w/a","content":"text"}`:                       "/w/a",
		`apply_patch {"command":"*** Begin Patch\n*** Add File: a\n+text"}`: "Add File: a",
		`mine { "b": [1, "two"], "a": "one\ntwo", "token": "x" }`:           `{"b":[1,"two"],"a":"‹7 bytes›","token":"***"}`,
		`mine {}`:        "",
		`mine {"a":"one`: "",
	} {
		tool, arguments, _ := strings.Cut(call, " ")
		Same(t, call, entryOn(t, newBook(t), Call{Tool: tool, Arguments: json.RawMessage(arguments)}).Subject, want)
	}
}

func TestToldReplacesTheVerdict(t *testing.T) {
	e := entryOn(t, newBook(t), bash("make")).Told(history.Ask, "run with TOKEN=x?")
	Same(t, "the entry", []string{string(e.Decision), e.Reason, e.Message}, []string{"ask", "run with TOKEN=***", ""})
}

func TestMemoryKeepsTheLatest(t *testing.T) {
	m := history.NewMemory(3)
	for _, e := range []history.Entry{
		{Agent: "claude 1", Grants: []string{"a"}}, {Agent: "claude 1", Key: "k", Grants: []string{"a"}},
		{Agent: "claude 12", Subject: "Go vet; make test"}, {Agent: "codex 1", Subject: "go test"},
		{Agent: "claude 1 / Explore", Key: "k", Grants: []string{"a"}},
	} {
		m.Record(e)
	}
	for f, want := range map[history.Filter][]int64{
		{}: {5, 4, 3}, {Agent: "claude"}: {5, 3}, {Agent: "claude 1"}: {5}, {Agent: "c"}: nil, {Grant: "a"}: {5},
		{Search: "test GO"}: {4, 3}, {Search: `"go test"`}: {4}, {Before: 5, Limit: 1}: {4}, {After: 3, OldestFirst: true}: {4, 5},
	} {
		var got []int64
		for _, e := range Must(m.Find(t.Context(), f)) {
			got = append(got, e.Number)
		}
		Same(t, fmt.Sprintf("%+v", f), got, want)
	}
	Same(t, "the uses", Must(m.Uses(t.Context())).ByGrant["a"].Count, 2)
}

func TestASearchFindsNoWordInRandomLetters(t *testing.T) {
	entry := history.Entry{Number: 1, Agent: "codex 267cdbe2", CallID: "call_x7rmq2", Grants: []string{"bhsohgorps4o"}, Subject: "curl"}
	for search, want := range map[string]bool{"go": false, "db": false, "rm": false, "bhsohg": true, "call_x7": true, "codex cur": true} {
		Same(t, search, history.Filter{Search: search}.Passes(&entry), want)
	}
}

func TestNoPublicPackageCompilesSQLite(t *testing.T) {
	list := exec.Command("go", "list", "-buildvcs=false", "-f", `{{if ne .Name "main"}}{{.ImportPath}} {{.Deps}}{{end}}`, "./...")
	list.Dir = "../.."
	var public []string
	for line := range strings.Lines(string(Must(list.Output()))) {
		if name, deps, _ := strings.Cut(line, " "); !strings.Contains(name, "/internal/") {
			public = append(public, name)
			Same(t, "whether "+name+" compiles SQLite", strings.Contains(deps, "sqlite"), false)
		}
	}
	WantText(t, strings.Join(public, " "), "grantbook/web", "grantbook/hooks")
}
