//go:build unix

package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/cli/report"
	"github.com/grantbook/grantbook/internal/daemon"
	"github.com/grantbook/grantbook/internal/daemon/hookclient"
	"github.com/grantbook/grantbook/internal/daemon/launch"
	"github.com/grantbook/grantbook/internal/gate/checkout"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/home/store"
	"github.com/grantbook/grantbook/internal/safe"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/servertest"
)

// A scenario is a line of testdata/cases. Another test checks its "want".
type scenario struct {
	Name         string
	Policy       json.RawMessage
	Grants       []grantbook.Grant
	Always       *scenarioCall
	AlwaysPolicy json.RawMessage `json:"always_policy"`
	Calls        []scenarioCall
}

type scenarioCall struct {
	Tool      string
	Arguments json.RawMessage
}

// call reads arguments that are a string as the JSON in it.
func (c scenarioCall) call() grantbook.Call {
	var text string
	if json.Unmarshal(c.Arguments, &text) == nil {
		return grantbook.Call{Tool: c.Tool, Arguments: []byte(text)}
	}
	return grantbook.Call{Tool: c.Tool, Arguments: c.Arguments}
}

// What became of a call in the test.
const (
	comparedThreeWays = "compared three ways"
	leftToTheAgent    = "a dialog or bookkeeping, on which the hook has no opinion"
	notJSON           = "not through the hook, since no payload holds arguments that are not a JSON object"
	foreignRoot       = "not compared, since no agent here can work in a root of another system"
)

// Each scenario starts a server, so the quick run takes only a few.
func TestTheHookCheckAndTheLibraryAgreeOnEveryCase(t *testing.T) {
	counts, total := map[string]*atomic.Int64{comparedThreeWays: {}, leftToTheAgent: {}, notJSON: {}, foreignRoot: {}}, 0
	for _, file := range Must(filepath.Glob("../../testdata/cases/*.jsonl")) {
		for _, line := range Sample(slices.Collect(bytes.Lines(Must(os.ReadFile(file)))), 200) {
			var s scenario
			Check(t, json.Unmarshal(line, &s))
			total += len(s.Calls)
			t.Run(s.Name, func(t *testing.T) {
				t.Parallel()
				s.compare(t, counts)
			})
		}
	}
	t.Cleanup(func() {
		for _, fate := range slices.Sorted(maps.Keys(counts)) {
			t.Logf("%d of %d calls: %s", counts[fate].Load(), total, fate)
		}
		if compared := int(counts[comparedThreeWays].Load()); compared <= total*9/10 {
			t.Errorf("only %d of %d calls were compared three ways", compared, total)
		}
	})
}

func (s scenario) compare(t *testing.T, counts map[string]*atomic.Int64) {
	dir := home.Folder(RealTempDir(t))
	opts, workingDir := agentSettings(s.Policy, dir)
	if !filepath.IsAbs(workingDir) {
		counts[foreignRoot].Add(int64(len(s.Calls)))
		return
	}
	Check(t, os.WriteFile(dir.Policy(), s.Policy, 0o600))
	book, closeBook, err := store.Location{Name: dir.Book()}.Open(t.Context(), store.Create)
	Check(t, err)
	defer closeBook()
	s.addGrants(t, book, dir)
	library := Must(grantbook.NewPolicy(book, opts))

	// The human notes each question, and refuses it.
	asked := make(chan grantbook.Verdict, 1)
	human := func(_ context.Context, q grantbook.Question) (grantbook.Answer, error) {
		asked <- q.Verdict
		return grantbook.Answer{Action: grantbook.DenyOnce}, nil
	}
	servertest.AskEverything(t, dir)
	servertest.Start(t, daemon.Config{Dir: dir, OnAsk: human, Print: func(string) {}})

	checked := s.check(t, dir, workingDir)
	for i, c := range s.Calls {
		call, what := c.call(), c.Tool+" "+string(c.Arguments)
		// An MCP server does not work in its agent's directory.
		if !strings.HasPrefix(c.Tool, "mcp_") {
			call.Dir = workingDir
		}
		want := Must(library.Evaluate(t.Context(), call))
		Same(t, "check --dir on "+what, checked[i], verdictLine(want))

		arguments := cmp.Or(strings.TrimSpace(string(call.Arguments)), "null")
		if !json.Valid([]byte(arguments)) || arguments[0] != '{' && arguments != "null" {
			counts[notJSON].Add(1)
			continue
		}
		payload := fmt.Sprintf(`{"hook_event_name":"PreToolUse","cwd":%q,"tool_name":%q,"tool_input":%s}`, workingDir, c.Tool, arguments)
		decision, reason := hookReply(t, dir, payload)
		switch parsed, _ := agent.Parse(agent.Claude, []byte(payload)); {
		case len(asked) > 0:
			Same(t, "the hook's question on "+what, verdictLine(<-asked), verdictLine(want))
		case decision == "" && want.Decision != grantbook.Deny && (parsed.IsSettledByAgent() || parsed.IsBookkeeping()):
			counts[leftToTheAgent].Add(1)
			continue
		case want.Decision == grantbook.Deny && want.Source != grantbook.SourceMalformed:
			Same(t, "the hook on "+what, decision+" "+reason, "deny grantbook: "+want.String())
		default:
			Same(t, "the hook on "+what, decision, string(want.Decision))
		}
		counts[comparedThreeWays].Add(1)
	}
}

// agentSettings returns what a library user writes to get the settings of an agent that
// works in the policy's root. An agent always has a root, and its project is a path.
func agentSettings(policy []byte, dir home.Folder) (opts *grantbook.PolicyOptions, workingDir string) {
	opts = Must(grantbook.ReadPolicy(bytes.NewReader(policy)))
	workingDir = cmp.Or(opts.Roots[""], "/w/app")
	roots := map[string]string{}
	maps.Copy(roots, opts.Roots)
	roots[""] = workingDir
	opts.Roots, opts.Project = roots, checkout.RealPath(workingDir)
	opts.Protected = append(opts.Protected, string(dir), Must(os.Executable()))
	return opts, workingDir
}

// addGrants fills the book. The scenario's own project is renamed to the agent's.
func (s scenario) addGrants(t *testing.T, book *grantbook.Book, dir home.Folder) {
	opts, _ := agentSettings(s.Policy, dir)
	ownProject := Must(grantbook.ReadPolicy(bytes.NewReader(s.Policy))).Project
	grants := s.Grants
	if s.Always != nil {
		answered := s.Policy
		if s.AlwaysPolicy != nil {
			answered = s.AlwaysPolicy
		}
		policy := Must(grantbook.NewPolicy(book, Must(grantbook.ReadPolicy(bytes.NewReader(answered)))))
		for _, rule := range Must(policy.Evaluate(t.Context(), s.Always.call())).Suggested {
			grants = append(grants, grantbook.Grant{Rule: rule})
		}
	}
	for i := range grants {
		if ownProject != "" && grants[i].Project == ownProject {
			grants[i].Project = opts.Project
		}
	}
	Must(book.Import(t.Context(), grants...))
}

// check returns the line that "check --dir --json" prints for each call.
func (s scenario) check(t *testing.T, dir home.Folder, workingDir string) []string {
	var calls strings.Builder
	for _, c := range s.Calls {
		arguments := Must(json.Marshal(string(c.call().Arguments)))
		fmt.Fprintf(&calls, `{"tool":%q,"arguments":%s,"dir":%q}`+"\n", c.Tool, arguments, workingDir)
	}
	return strings.Split(invoke(t, 0, calls.String(), "check", "--json", "--dir", string(dir)), "\n")
}

func verdictLine(v grantbook.Verdict) string {
	return string(Must(safe.Marshal(report.NewVerdictJSON(v))))
}

func hookReply(t *testing.T, dir home.Folder, payload string) (decision, reason string) {
	var printed bytes.Buffer
	hook := hookclient.Hook{Kind: agent.Claude, Server: launch.Server{Dir: dir}, Wait: agent.DefaultWait}
	Check(t, hook.Run(t.Context(), strings.NewReader(payload), &printed))
	var reply struct {
		HookSpecificOutput struct{ PermissionDecision, PermissionDecisionReason string }
	}
	if printed.Len() > 0 {
		Check(t, json.Unmarshal(printed.Bytes(), &reply))
	}
	return reply.HookSpecificOutput.PermissionDecision, reply.HookSpecificOutput.PermissionDecisionReason
}
