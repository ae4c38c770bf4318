//go:build unix

package gate_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/gate"
	. "github.com/grantbook/grantbook/internal/testutil"
)

type scenario struct {
	Name   string
	Policy json.RawMessage
	Grants []grantbook.Grant
	Calls  []struct {
		Tool      string
		Arguments json.RawMessage
	}
}

func TestTheHookAndTheLibraryAgreeOnEveryCase(t *testing.T) {
	compared := 0
	for _, file := range Must(filepath.Glob("../../testdata/cases/*.jsonl")) {
		for line := range bytes.Lines(Must(os.ReadFile(file))) {
			var s scenario
			Check(t, json.Unmarshal(line, &s))
			compared += s.compare(t)
		}
	}
	Same(t, "whether there were cases", compared > 1000, true)
}

// compare returns how many of the scenario's calls an agent can make.
func (s scenario) compare(t *testing.T) (compared int) {
	book := Must(grantbook.New(nil))
	defer func() { Check(t, book.Close()) }()
	Must(book.Import(t.Context(), s.Grants...))
	opts := Must(grantbook.ReadPolicy(bytes.NewReader(s.Policy)))
	dir := cmp.Or(opts.Roots[""], "/w/app")
	if !filepath.IsAbs(dir) {
		return 0
	}
	if opts.Roots == nil {
		opts.Roots = map[string]string{}
	}
	// These are what the hook takes from the agent's directory, and the program that it guards.
	opts.Roots[""], opts.Project = dir, dir
	opts.Protected = append(opts.Protected, Must(os.Executable()))
	hook, library := Must(gate.New(book, opts, gate.Options{})), Must(grantbook.NewPolicy(book, opts))
	replies := map[grantbook.Decision]agent.Decision{grantbook.Allow: agent.Allow, grantbook.Ask: agent.Prompt, grantbook.Deny: agent.Deny}
	for _, c := range s.Calls {
		text := fmt.Appendf(nil, `{"hook_event_name":"PreToolUse","cwd":%q,"tool_name":%q,"tool_input":%s}`, dir, c.Tool, c.Arguments)
		payload, err := agent.Parse(agent.Claude, text)
		if err != nil || payload.IsBookkeeping() || payload.IsDialog() {
			continue
		}
		verdict := Must(library.Evaluate(t.Context(), grantbook.Call{Tool: c.Tool, Arguments: payload.Arguments, Dir: payload.CallDir()}))
		Same(t, fmt.Sprintf("%s: %s", s.Name, text), Must(hook.Judge(t.Context(), payload)).Decision, replies[verdict.Decision])
		compared++
	}
	return compared
}
