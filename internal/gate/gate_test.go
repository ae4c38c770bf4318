//go:build unix

package gate_test

import (
	"errors"
	"os"
	"testing"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/gate"
	"github.com/grantbook/grantbook/internal/gate/checkout"
	. "github.com/grantbook/grantbook/internal/testutil"
)

const claude, codex, gemini = agent.Claude, agent.Codex, agent.Gemini

func TestOneAnswerBindsEveryAgent(t *testing.T) {
	for name, calls := range map[string][]call{
		"shell": {
			{kind: claude, dir: "/shop", tool: "Bash", input: `{"command":"go test ./..."}`},
			{kind: codex, dir: "/one/sub", tool: "Bash", input: `{"command":"go test"}`},
			{kind: gemini, dir: "/two", tool: "run_shell_command", input: `{"command":"go test ./...","dir_path":"sub"}`},
		},
		"edit": {
			{kind: claude, dir: "/shop", tool: "Write", input: `{"file_path":"TOP/shop/a"}`},
			{kind: codex, dir: "/one/sub", tool: "apply_patch", input: `{"command":"*** Begin Patch\n*** Add File: ../a\n+b\n*** End Patch\n"}`},
			{kind: gemini, dir: "/two", tool: "write_file", input: `{"file_path":"sub/../a"}`},
		},
		"read": {
			{kind: claude, dir: "/shop/sub", tool: "Grep", input: `{"pattern":"a"}`},
			{kind: codex, dir: "/one", tool: "Bash", input: `{"command":"cat a"}`},
			{kind: gemini, dir: "/two/sub", tool: "read_file", input: `{"file_path":"a"}`},
		},
		"fetch": {
			{kind: claude, dir: "/shop", tool: "WebFetch", input: `{"url":"https://example.org/a"}`},
			{kind: gemini, dir: "/two", tool: "web_fetch", input: `{"prompt":"Sum up https://example.org/b."}`},
		},
		"MCP": {
			{kind: claude, dir: "/shop", tool: "mcp__demo__note", input: `{"text":"a"}`},
			{kind: codex, dir: "/one", tool: "mcp__demo__note", input: `{"text":"b"}`},
			{kind: gemini, dir: "/two", tool: "mcp_demo_note", input: `{},"mcp_context":{"server_name":"demo","tool_name":"note"}`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, `[{"tool":"*","decision":"deny","under":"~/.ssh"}]`)
			var replies []<-chan agent.Reply
			for _, c := range calls {
				replies = append(replies, f.start(t.Context(), c))
			}
			groups := f.groups(t.Context(), len(calls))
			Same(t, "questions", len(groups), 1)
			Same(t, "the project", groups[0].Questions[0].Project, f.top+"/shop")
			f.answer(groups[0].Questions[0], grantbook.AlwaysAllow)
			for _, reply := range replies {
				Same(t, "the decision", (<-reply).Decision, agent.Allow)
			}
			elsewhere := calls[0]
			elsewhere.dir = "/another"
			f.wantQuestion(elsewhere, grantbook.DenyOnce)
		})
	}
}

func TestTheFirstCallFixesTheProject(t *testing.T) {
	f := newFixture(t, `{"roots":{"":"/ignored"}}`)
	Repository(t, f.top+"/other")
	f.grant(`[{"tool":"*","decision":"allow","does":"edit","under":".","project":"TOP/other"}]`)
	touch := func(session, dir string) call {
		return call{kind: claude, session: session, dir: dir, tool: "Bash", input: `{"command":"touch a"}`}
	}
	for _, step := range []struct{ dir, root string }{{"/one/sub", "/one"}, {"/two", "/two"}, {"/other", "/one"}} {
		q := f.wantQuestion(touch("wanderer", step.dir), grantbook.DenyOnce)
		Same(t, "the project and root in "+step.dir, []string{q.Project, q.Root}, []string{f.top + "/shop", f.top + step.root})
	}
	f.wantSilent(touch("native", "/other"), agent.Allow)

	inTwo := call{kind: gemini, dir: "/one", tool: "run_shell_command", input: `{"command":"make","dir_path":"../two"}`}
	Same(t, "the root for dir_path", f.wantQuestion(inTwo, grantbook.DenyOnce).Root, f.top+"/two")
}

// lockedSessions holds one session, which cannot be read until it is unlocked.
type lockedSessions struct {
	first    checkout.Checkout
	isLocked bool
}

func (s *lockedSessions) Checkout(agent.Kind, string) (checkout.Checkout, error) {
	if s.isLocked {
		return checkout.Checkout{}, errors.New("it is locked")
	}
	return s.first, nil
}

func (*lockedSessions) KeepCheckout(agent.Kind, string, checkout.Checkout) {}

func TestASessionGetsItsProjectBackOnceThatCanBeRead(t *testing.T) {
	sessions := &lockedSessions{first: checkout.Checkout{Project: "/first", Root: "/first"}, isLocked: true}
	var projects []string
	g := Must(gate.New(newFixture(t, "").book, &grantbook.PolicyOptions{}, gate.Options{
		Sessions: sessions, Record: func(r gate.Record) { projects = append(projects, r.Outcome.Project) },
	}))
	for _, dir := range []string{"/second", "/third", "/fourth", "/fifth"} {
		sessions.isLocked = dir != "/fourth"
		payload := `{"hook_event_name":"PreToolUse","session_id":"s","cwd":"` + dir + `","tool_name":"Read","tool_input":{}}`
		g.Judge(t.Context(), gate.Hook{Kind: claude, Payload: []byte(payload)})
	}
	Same(t, "the projects", projects, []string{"/second", "/second", "/first", "/first"})
}

func TestRulesAreMeasuredFromTheRootAndCallsFromTheirDirectory(t *testing.T) {
	f := newFixture(t, `[{"tool":"*","decision":"deny","does":"edit","under":"vendor"}]`)
	f.grant(`[{"tool":"*","decision":"allow"}]`)
	for _, c := range []call{
		{kind: claude, tool: "Bash", input: `{"command":"touch a"}`},
		{kind: codex, tool: "apply_patch", input: `{"command":"*** Begin Patch\n*** Delete File: a\n*** End Patch"}`},
		{kind: gemini, tool: "write_file", input: `{"file_path":"a"}`},
		{kind: gemini, tool: "run_shell_command", input: `{"command":"echo >a"}`},
	} {
		for dir, want := range map[string]agent.Decision{"/one": agent.Allow, "/one/vendor": agent.Deny, "/one/sub/vendor": agent.Allow, "/folder": agent.Deny} {
			c.dir = dir
			f.wantSilent(c, want)
		}
	}
}

func TestSymbolicLinksAreResolved(t *testing.T) {
	f := newFixture(t, `[{"tool":"*","decision":"deny","under":"TOP/link/secret"}]`)
	f.grant(`[{"tool":"*","decision":"allow","does":"edit","under":".","project":"TOP/shop"}]`)
	Check(t, os.Symlink(f.top+"/one", f.top+"/link"))
	Check(t, os.Symlink(f.top+"/folder", f.top+"/one/out"))
	for path, want := range map[string]agent.Decision{"a": agent.Allow, "TOP/link/a": agent.Allow, "out/a": agent.Deny, "TOP/link/secret": agent.Deny} {
		f.wantSilent(call{kind: gemini, dir: "/link", tool: "write_file", input: `{"file_path":"` + path + `"}`}, want)
	}
	f.wantSilent(call{kind: codex, dir: "/link", tool: "Bash", input: `{"command":"touch a"}`}, agent.Allow)
}

func TestOneCallAsksOnce(t *testing.T) {
	f := newFixture(t, "")
	for _, c := range []call{
		{kind: claude, tool: "Bash", input: `{"command":"make","dangerouslyDisableSandbox":true}`},
		{kind: claude, tool: "Write", input: `{"file_path":"TOP/one/.git/config"}`},
		{kind: codex, tool: "mcp__demo__note", input: `{"text":"a"}`},
	} {
		c.dir, c.session = "/one", "s"
		stranger := c.second()
		stranger.session = "another"
		f.wantQuestion(c, grantbook.AllowOnce)
		f.wantQuestion(stranger, grantbook.DenyOnce)
		f.wantSilent(c.second(), agent.Allow)
		f.wantQuestion(c.second(), grantbook.DenyOnce) // Once means once.

		f.wantQuestion(c, grantbook.AllowOnce)
		f.wantQuestion(c, grantbook.DenyOnce) // The next call is not the same call.
		f.wantQuestion(c.second(), grantbook.DenyOnce)

		// Nor is it if it goes to the agent's own prompt.
		f.wantQuestion(c, grantbook.AllowOnce)
		f.gate.SetMode(gate.Mode{IsUnwatched: true})
		f.try(c, grantbook.DenyOnce)
		f.gate.SetMode(gate.Mode{})
		f.wantQuestion(c.second(), grantbook.DenyOnce)
	}
}

func TestADenyBetweenTheTwoEventsWins(t *testing.T) {
	f := newFixture(t, "")
	c := call{kind: claude, dir: "/one", session: "s", tool: "Bash", input: `{"command":"make"}`}
	f.wantQuestion(c, grantbook.AllowOnce)
	f.grant(`[{"tool":"Bash","decision":"deny"}]`)
	f.wantSilent(c.second(), agent.Deny)
}

func TestLeavingTheSandboxIsShownToTheHuman(t *testing.T) {
	inside := call{kind: codex, dir: "/one", session: "s", tool: "Bash", input: `{"command":"go test"}`}
	for _, action := range []grantbook.Action{grantbook.AllowOnce, grantbook.AlwaysAllow} {
		f := newFixture(t, "")
		f.wantQuestion(inside, action)
		q := f.wantQuestion(inside.second(), grantbook.AlwaysAllow)
		WantText(t, string(q.Call.Arguments), `"sandbox_permissions":"require_escalated"`)
		f.wantSilent(inside.second(), agent.Allow)
	}
}

func TestABlanketAllowDoesNotLeaveTheSandbox(t *testing.T) {
	const blanket = `[{"tool":"Bash","decision":"allow"}]`
	inside := call{kind: codex, dir: "/one", tool: "Bash", input: `{"command":"make"}`}
	f := newFixture(t, blanket)
	f.wantSilent(inside, agent.Allow)
	for _, c := range []call{inside.second(), {kind: claude, dir: "/one", tool: "Bash", input: `{"command":"make","dangerouslyDisableSandbox":true}`}} {
		WantText(t, f.wantQuestion(c, grantbook.AllowOnce).Verdict.String(), "asks to leave its sandbox")
	}

	// Nor does one that is granted while the call waits.
	f = newFixture(t, "")
	reply := f.start(t.Context(), inside.second())
	f.groups(t.Context(), 1)
	f.grant(blanket)
	f.answer(f.groups(t.Context(), 1)[0].Questions[0], grantbook.DenyOnce)
	Same(t, "the decision", (<-reply).Decision, agent.Deny)
}

func TestBookkeepingAndDialogsAreLeftToTheAgentUnlessDenied(t *testing.T) {
	f := newFixture(t, "")
	calls := []call{
		{kind: gemini, tool: "complete_task", input: `{}`},
		{kind: codex, tool: "collaborationwait_agent", input: `{}`},
		{kind: claude, tool: "ExitPlanMode", input: `{}`},
		{kind: claude, tool: "AskUserQuestion", input: `{}`, isSecond: true},
	}
	for _, c := range calls {
		f.wantSilent(c, agent.NoOpinion)
	}
	f.wantQuestion(call{kind: codex, tool: "write_stdin", input: `{"chars":"ls\n"}`}, grantbook.DenyOnce)
	f.grant(`[{"tool":"*","decision":"allow"}]`)
	f.wantSilent(calls[3], agent.NoOpinion)
	f.grant(`[{"tool":"*","decision":"deny"}]`)
	for _, c := range calls {
		f.wantSilent(c, agent.Deny)
	}
}

func TestTheHooksProgramIsProtected(t *testing.T) {
	f := newFixture(t, `[{"tool":"*","decision":"allow"}]`)
	f.wantSilent(call{kind: codex, dir: "/one", tool: "Bash", input: `{"command":"cp /bin/true ` + Must(os.Executable()) + `"}`}, agent.Deny)
}

func TestANewPolicyJudgesWaitingCalls(t *testing.T) {
	for _, policy := range []string{`[{"tool":"*","decision":"deny","under":"a"}]`, `{"protected":["a"]}`} {
		f := newFixture(t, "")
		denied := f.start(t.Context(), call{kind: gemini, dir: "/one", tool: "read_file", input: `{"file_path":"a"}`})
		other := f.start(t.Context(), call{kind: gemini, dir: "/one", tool: "read_file", input: `{"file_path":"b"}`})
		f.groups(t.Context(), 2)
		Check(t, f.gate.SetPolicy(f.policy(policy)))
		Same(t, "the decision", (<-denied).Decision, agent.Deny)
		f.grant(`[{"tool":"read_file","decision":"allow"}]`)
		Same(t, "the other decision", (<-other).Decision, agent.Allow)
	}
}

func TestOnlyTheHooksEnvironmentCounts(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	f := newFixture(t, `[{"tool": "*", "decision": "allow"}]`)
	t.Setenv("CODEX_HOME", f.top+"/servers")

	remove := call{kind: agent.Claude, dir: "/one", tool: "Bash", input: `{"command":"rm -rf \"$TMPDIR\"/build"}`}
	f.wantQuestion(remove, grantbook.DenyOnce)
	remove.env = []string{"TMPDIR=" + t.TempDir()}
	f.wantSilent(remove, agent.Allow)

	write := call{kind: agent.Claude, dir: "/one", tool: "Write", input: `{"file_path":"TOP/servers/hooks.json"}`}
	f.wantSilent(write, agent.Allow)
	write.env = []string{"CODEX_HOME=" + f.top + "/servers"}
	f.wantQuestion(write, grantbook.DenyOnce)
}

func TestDeniesOfHomeHoldInTheAgentsOwnHomeToo(t *testing.T) {
	f := newFixture(t, `[{"tool": "*", "decision": "allow"}, {"tool": "*", "decision": "deny", "under": "~/diary"}]`)
	in := func(line string) call {
		c := bash(codex, line)
		c.env = []string{"HOME=" + f.top}
		return c
	}
	f.wantSilent(bash(codex, "cat TOP/diary/a"), agent.Allow)
	f.wantSilent(in("cat TOP/diary/a"), agent.Deny)
	f.wantSilent(in("cat ~/diary/a"), agent.Deny)
	f.wantSilent(in("rm -rf build && cat TOP/notes"), agent.Allow)
}
