//go:build unix

package gate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/gate"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func bash(kind agent.Kind, line string) call {
	c := call{kind: kind, dir: "/one", session: "s", tool: "Bash", input: fmt.Sprintf(`{"command":%q}`, line)}
	if kind == gemini {
		c.tool = "run_shell_command"
	}
	return c
}

func (f *fixture) write(path, text string) {
	Check(f, os.MkdirAll(filepath.Dir(f.top+path), 0o700))
	Check(f, os.WriteFile(f.top+path, []byte(text), 0o600))
}

// onPage stands for a question on the page, beside the decisions.
const onPage agent.Decision = "on the page"

func TestWhoAsks(t *testing.T) {
	const none, prompt, deny = agent.NoOpinion, agent.Prompt, agent.Deny
	escape := call{kind: claude, dir: "/one", tool: "Bash", input: `{"command":"make","dangerouslyDisableSandbox":true}`}
	for _, tc := range []struct {
		call call
		// Each pair is with somebody watching, and with nobody.
		byDefault, askingEverything [2]agent.Decision
	}{
		{bash(claude, "go test"), [2]agent.Decision{agent.Allow, agent.Allow}, [2]agent.Decision{agent.Allow, agent.Allow}},
		{bash(codex, "terraform destroy"), [2]agent.Decision{deny, deny}, [2]agent.Decision{deny, deny}},

		{bash(claude, "make"), [2]agent.Decision{none, none}, [2]agent.Decision{onPage, prompt}},
		{escape, [2]agent.Decision{none, none}, [2]agent.Decision{onPage, prompt}},
		{bash(codex, "make"), [2]agent.Decision{none, none}, [2]agent.Decision{onPage, deny}},
		{bash(gemini, "make"), [2]agent.Decision{onPage, deny}, [2]agent.Decision{onPage, deny}},
		{bash(claude, "make").second(), [2]agent.Decision{onPage, none}, [2]agent.Decision{onPage, prompt}},
		{bash(codex, "make").second(), [2]agent.Decision{onPage, none}, [2]agent.Decision{onPage, deny}},

		{bash(claude, "make && git push --force"), [2]agent.Decision{onPage, prompt}, [2]agent.Decision{onPage, prompt}},
		{bash(codex, "make && cat .env"), [2]agent.Decision{onPage, deny}, [2]agent.Decision{onPage, deny}},
		{bash(codex, "make && npm publish"), [2]agent.Decision{onPage, deny}, [2]agent.Decision{onPage, deny}},
	} {
		f := newFixture(t, `[{"tool":"*","decision":"deny","command":"terraform"}, {"tool":"*","decision":"ask","command":"npm"}]`)
		f.grant(`[{"tool":"*","decision":"allow","command":"go","args":["test"]}]`)
		for mode, want := range map[gate.Mode]agent.Decision{
			{FollowsAgent: true}: tc.byDefault[0], {FollowsAgent: true, IsUnwatched: true}: tc.byDefault[1],
			{}: tc.askingEverything[0], {IsUnwatched: true}: tc.askingEverything[1],
		} {
			f.gate.SetMode(mode)
			reply, q := f.try(tc.call, grantbook.DenyOnce)
			if q != nil {
				reply.Decision = onPage
			}
			Same(t, fmt.Sprintf("%+v in %+v", tc.call, mode), reply.Decision, want)
			if want != tc.byDefault[0] && want != none && want != onPage {
				WantText(t, reply.Reason, "`grantbook open`")
			}
		}
	}
}

func TestAWaitingCallGoesBackToItsAgentWhenNobodyWatchesAnyMore(t *testing.T) {
	f := newFixture(t, "")
	f.gate.SetMode(gate.Mode{FollowsAgent: true})
	reply := f.start(t.Context(), bash(codex, "make").second())
	f.groups(t.Context(), 1)
	f.gate.SetMode(gate.Mode{FollowsAgent: true, IsUnwatched: true})
	Same(t, "the decision", (<-reply).Decision, agent.NoOpinion)
	Same(t, "records", len(f.records), 1)
}

func TestInPlanModeAGrantAllowsNothingButARead(t *testing.T) {
	f := newFixture(t, `[{"tool":"*","decision":"allow"}]`)
	for _, tc := range []struct {
		tool, input string
		want        agent.Decision
	}{
		{"Read", `{"file_path":"a"}`, agent.Allow},
		{"Bash", `{"command":"git status && cat a | wc -l"}`, agent.Allow},
		{"Write", `{"file_path":"a"}`, agent.NoOpinion},
		{"Bash", `{"command":"cat a > b"}`, agent.NoOpinion},
		{"Bash", `{"command":"go test ./..."}`, agent.NoOpinion},
		{"mcp__demo__note", `{}`, agent.NoOpinion},
	} {
		f.wantSilent(call{kind: claude, dir: "/one", tool: tc.tool, input: tc.input + `,"permission_mode":"plan"`}, tc.want)
	}

	// Nor does a grant that comes while the call waits.
	f = newFixture(t, "")
	reply := f.start(t.Context(), call{kind: claude, dir: "/one", tool: "Bash", input: `{"command":"make"},"permission_mode":"plan"`})
	f.groups(t.Context(), 1)
	f.grant(`[{"tool":"*","decision":"allow"}]`)
	Same(t, "the decision", (<-reply).Decision, agent.NoOpinion)
}

func TestNoGrantAnswersThePromptOfAUsersOwnRule(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	f := newFixture(t, "")
	f.gate.SetMode(gate.Mode{FollowsAgent: true})
	f.write("/user/settings.json", `{"permissions": {"ask": ["Bash(make deploy:*)"]}}`)
	f.write("/one/.claude/settings.local.json", `{"permissions": {"ask": ["Bash(make release:*)"]}}`)
	run := func(target string, leavesSandbox bool) call {
		c := bash(claude, "")
		c.input, c.env = fmt.Sprintf(`{"command":"make %s","dangerouslyDisableSandbox":%v}`, target, leavesSandbox), []string{"CLAUDE_CONFIG_DIR=" + f.top + "/user"}
		return c
	}
	want := map[string]agent.Decision{"all": agent.Allow, "deploy": agent.NoOpinion, "release": agent.NoOpinion}

	// Some calls are between their two events when the grant comes, and some are waiting.
	waiting := map[string]<-chan agent.Reply{}
	for target := range want {
		f.wantSilent(run(target, false), agent.NoOpinion) // This would answer a call that was waiting.
	}
	for target := range want {
		waiting[target] = f.start(t.Context(), run(target+" now", false).second())
	}
	f.groups(t.Context(), len(want))
	f.grant(`[{"tool":"Bash","decision":"allow"}, {"tool":"Bash","decision":"allow","where":{"dangerouslyDisableSandbox":true}}]`)
	for target, decision := range want {
		Same(t, "the waiting call of "+target, (<-waiting[target]).Decision, decision)
		f.wantSilent(run(target, false).second(), decision)

		f.wantSilent(run(target, false), agent.Allow)
		f.wantSilent(run(target, false).second(), agent.NoOpinion)
		f.wantSilent(run(target, true), agent.Allow)
		f.wantSilent(run(target, true).second(), decision)
	}

	f.write("/user/settings.json", `{"permissions": {"ask": [`)
	f.wantSilent(run("all", true).second(), agent.NoOpinion)
}

func TestNoGrantAnswersThePromptOfARuleInCodex(t *testing.T) {
	f := newFixture(t, "")
	f.grant(`[{"tool":"Bash","decision":"allow","where":{"sandbox_permissions":"require_escalated"}}]`)
	f.write("/user/rules/default.rules", `prefix_rule(pattern=["make", "deploy"], decision="prompt")`)
	f.write("/one/.codex/rules/team.rules", `prefix_rule(pattern=["./release.sh"], decision="prompt")`)
	for line, want := range map[string]agent.Decision{
		"make all": agent.Allow, "make deploy": agent.NoOpinion, "make all && ./release.sh 2": agent.NoOpinion,
	} {
		c := bash(codex, line).second()
		c.env = []string{"CODEX_HOME=" + f.top + "/user"}
		f.wantSilent(c, want)
	}
}

func TestTheHumansOwnAnswerPassesTheirAskRule(t *testing.T) {
	f := newFixture(t, "")
	f.write("/one/.claude/settings.json", `{"permissions": {"ask": ["Bash"]}}`)
	f.wantQuestion(bash(claude, "make").second(), grantbook.AlwaysAllow)
	f.wantSilent(bash(claude, "make").second(), agent.NoOpinion)
}

func TestAnAgentsOwnFoldersAreBookkeeping(t *testing.T) {
	f := newFixture(t, `[{"tool":"*","decision":"deny","name":"denied.md"}]`)
	const own = `,"transcript_path":"TOP/claude/projects/p/s.jsonl","scratchpad_dir":"TOP/scratch"`
	in := func(tool, input string) call { return call{kind: claude, dir: "/one", tool: tool, input: input + own} }
	f.wantSilent(in("Write", `{"file_path":"TOP/claude/plans/a.md"}`), agent.NoOpinion)
	f.wantSilent(in("Read", `{"file_path":"TOP/claude/projects/p/s/tool-results/1.txt"}`), agent.NoOpinion)
	f.wantSilent(in("Bash", `{"command":"cat TOP/scratch/log | tail -5"}`), agent.NoOpinion)
	f.wantSilent(in("Write", `{"file_path":"TOP/scratch/denied.md"}`), agent.Deny)
	for _, c := range []call{
		in("Read", `{"file_path":"TOP/claude/projects/p/another/tool-results/1.txt"}`),
		in("Bash", `{"command":"cp TOP/scratch/a b"}`),
		in("Bash", `{"command":"node --version"}`),
		in("Bash", `{"command":"echo hi >/dev/null"}`),
		in("Bash", `{"command":"cd TOP/scratch && sh a.sh"}`),
		in("Bash", `{"command":"cd TOP/scratch && curl https://example.org"}`),
		in("WebFetch", `{"url":"https://example.org"}`),
	} {
		f.wantQuestion(c, grantbook.DenyOnce)
	}
}

func TestAQuestionLeavesWhenItWasAnsweredInTheAgentsWindow(t *testing.T) {
	f := newFixture(t, "")
	answered, other := bash(claude, "make").second(), bash(claude, "make").second()
	other.input += `,"agent_id":"helper"`
	reply := f.start(t.Context(), answered)
	f.start(t.Context(), other)
	f.groups(t.Context(), 2)
	f.gate.Judge(t.Context(), gate.Hook{Kind: claude, Payload: []byte(`{"hook_event_name":"PostToolBatch","session_id":"s"}`)})
	Same(t, "the decision", (<-reply).Decision, agent.NoOpinion)
	WantText(t, f.groups(t.Context(), 1)[0].Questions[0].Agent, "helper")
	WantText(t, (<-f.records).Reply.Reason, "own window")
}

func TestOnlyDeniesHoldForCursor(t *testing.T) {
	f := newFixture(t, `[{"tool":"Bash","decision":"deny","command":"curl"}, {"tool":"*","decision":"allow","command":"ls"}]`)
	for line, want := range map[string]agent.Decision{"curl x": agent.Deny, "rm -rf /": agent.Deny, "ls": agent.NoOpinion, "make": agent.NoOpinion} {
		payload := fmt.Sprintf(`{"cursor_version":"3","hook_event_name":"preToolUse","cwd":"","workspace_roots":[%q],"tool_name":"Shell","tool_input":{"command":%q}}`, f.top, line)
		Same(t, line, f.gate.Judge(t.Context(), gate.Hook{Kind: claude, Payload: []byte(payload)}).Decision, want)
	}
}

func TestTheTwoEventsOfACallAreOneRecord(t *testing.T) {
	f := newFixture(t, "")
	f.gate.SetMode(gate.Mode{FollowsAgent: true})
	keys := map[string]bool{}
	for _, c := range []call{bash(claude, "make"), bash(codex, "make"), bash(codex, "make")} {
		f.wantSilent(c, agent.NoOpinion)
		f.wantQuestion(c.second(), grantbook.AllowOnce)
		first, second := <-f.records, <-f.records
		Same(t, "the key", second.Key, first.Key)
		Same(t, "the subjects", []string{first.Outcome.About.Subject, second.Outcome.About.Subject}, []string{"make", "make"})
		keys[first.Key] = true
	}
	Same(t, "different keys", len(keys), 3)

	// The record of the human's answer stays.
	f.wantQuestion(bash(claude, "cat .env"), grantbook.AllowOnce)
	f.wantSilent(bash(claude, "cat .env").second(), agent.Allow)
	Same(t, "records", len(f.records), 1)
}

func TestACallWaitsOnlyAsLongAsItsHookSays(t *testing.T) {
	f := newFixture(t, "")
	c := bash(codex, "make")
	c.wait = 50 * time.Millisecond
	WantText(t, (<-f.start(t.Context(), c)).Reason, "nobody answered within 50ms")
	WantFailure(t, (<-f.records).Outcome.Err, "nobody answered")
}

func TestATeamsRulesHoldInItsProjectAlone(t *testing.T) {
	f := newFixture(t, "")
	f.grant(`[{"tool":"*","decision":"allow","command":"make"}]`)
	elsewhere := bash(codex, "make")
	elsewhere.dir, elsewhere.session = "/other", "another"
	const file = "/shop/.grantbook/policy.jsonc"

	waiting := f.start(t.Context(), bash(codex, "ninja"))
	question := f.groups(t.Context(), 1)[0].Questions[0]
	f.write(file, `[{"tool":"*","decision":"deny","command":"make"}, {"tool":"*","decision":"deny","command":"ninja"}, {"tool":"*","decision":"allow"}]`)
	f.answer(question, grantbook.AllowOnce)
	Same(t, "the call that was waiting", (<-waiting).Decision, agent.Deny)
	f.wantSilent(bash(codex, "make"), agent.Deny)
	f.wantQuestion(bash(codex, "cmake"), grantbook.DenyOnce)
	f.wantSilent(elsewhere, agent.Allow)

	f.write(file, `[{"tool": `)
	WantText(t, (<-f.start(t.Context(), bash(codex, "ls"))).Reason, file)
	f.wantSilent(elsewhere, agent.Allow)
}

func TestAnAgentFromElsewhereKeepsToATeamsDenies(t *testing.T) {
	f := newFixture(t, "")
	f.grant(`[{"tool":"*","decision":"allow"}]`)
	f.write("/shop/.grantbook/policy.jsonc", `[{"tool":"*","decision":"deny","command":"make"}, {"tool":"*","decision":"deny","under":"vault"}]`)
	in := func(dir, line string) call {
		c := bash(codex, line)
		c.dir, c.session = dir, "visitor"
		return c
	}
	f.wantSilent(in("/other", "make"), agent.Allow)
	f.wantSilent(in("/one/sub", "make"), agent.Deny)
	f.wantSilent(in("/one/sub", "cat ../vault/a"), agent.Deny)
	f.wantSilent(in("/one/sub", "cmake"), agent.Allow)
	f.wantSilent(in("/other", "make"), agent.Allow)
}
