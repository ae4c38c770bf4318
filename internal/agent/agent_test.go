//go:build unix

package agent_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/jsonx"
	"github.com/grantbook/grantbook/internal/safe"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// captured returns the payloads that the real program sent, with the project in /lab/proj.
func captured(kind agent.Kind) [][]byte {
	return bytes.Split(bytes.TrimSpace(Must(os.ReadFile("testdata/"+string(kind)+".jsonl"))), []byte("\n"))
}

func payload(kind agent.Kind, event agent.Event, dir, tool, input string) *agent.Payload {
	text := fmt.Sprintf(`{"session_id":"s","hook_event_name":%q,"cwd":%q,"tool_name":%q,"tool_input":%s}`, event, dir, tool, input)
	return Must(agent.Parse(kind, []byte(text)))
}

func TestCapturedPayloadsBecomeCalls(t *testing.T) {
	for kind, want := range map[agent.Kind][]string{
		agent.Claude: {
			`claude 267cfbe2: mcp__demo__note {"text":"note"} in ""`,
			`claude 267cfbe2 / general-purpose aeb5da3c: Bash {"command":"touch child_note"} in "/lab/proj/sub"`,
		},
		agent.Codex: {
			`codex cdbce90f: Bash {"command":"pwd"} in "/lab/proj/sub"`,
			`codex cdbce90f: mcp__demo__note {"text":"note"} in ""`,
			`{"command":"touch ../outside/note","description":"needs to write outside","sandbox_permissions":"require_escalated"}`,
			`*** Add File: ../outside/p.txt\n`,
			`codex fd6efe58 / default ee452142: Bash`,
		},
		agent.Gemini: {
			`gemini de026044: mcp__demo__note {"text":"hi"}`,
			`write_file {"file_path":"sub/../w.txt","content":"hi\n"}`,
			`read_file {"file_path":"a.txt"}`,
		},
		agent.Copilot: {
			`copilot 9e378d9a: mcp__my-demo__take_note {"text":"a"} in ""`,
			`copilot 9e378d9a / general-purpose eea43ec4: Bash {"command":"touch k"}`,
			`Write {"file_path":"/lab/proj/n.txt"`,
			`apply_patch {"command":"*** Begin Patch\n*** Delete File: d.txt`,
			`Delete {"file_path":"/lab/proj/d.txt"`,
		},
		agent.Opencode: {
			`opencode 2BJmPGDL: mcp__my-demo__take_note {"text":"a"} in ""`,
			`opencode 2BJmPGDL / 11c4y5AI: bash {"command":"touch k"`,
		},
	} {
		var calls strings.Builder
		for _, line := range captured(kind) {
			p := Must(agent.Parse(kind, line))
			fmt.Fprintf(&calls, "%s: %s %s in %q\n", p.AgentName(), p.Tool, Must(json.Marshal(json.RawMessage(p.Arguments))), p.CallDir())
		}
		WantText(t, calls.String(), want...)
	}
}

func TestArgumentsAreKeptAsSent(t *testing.T) {
	for _, tc := range []struct {
		kind              agent.Kind
		event             agent.Event
		tool, input, want string
	}{
		{agent.Gemini, agent.BeforeTool, "read_file", `{"file_path": "\ud800", "file_path":"../y"}`, `{"file_path": "\ud800", "file_path":"../y"}`},
		{agent.Gemini, agent.BeforeTool, "clock", `null`, `{}`},
		{agent.Codex, agent.PreToolUse, "apply_patch", `"*** Add File: x\n"`, `{"command":"*** Add File: x\n"}`},
		{agent.Codex, agent.PermissionRequest, "Bash", `{ }`, `{ "sandbox_permissions":"require_escalated"}`},
		{agent.Codex, agent.PermissionRequest, "Bash", `{"sandbox_permissions":"more"}`, `{"sandbox_permissions":"more"}`},
	} {
		Same(t, tc.tool+" "+tc.input, string(payload(tc.kind, tc.event, "/w", tc.tool, tc.input).Arguments), tc.want)
	}
}

func TestEveryProgramIsComplete(t *testing.T) {
	for _, p := range agent.Programs() {
		for what, isSet := range map[string]bool{
			"a name": p.Name != "", "events": len(p.Events) > 0, "a settings file": p.Install.File != "", "a timeout's unit": p.Install.TimeoutUnit > 0 || p.Install.Plugin != "",
			"a guarded folder": p.Guard.Folder != "", "a way to skip hooks": p.Guard.Hookless != nil,
		} {
			Same(t, string(p.Kind)+" has "+what, isSet, true)
		}
	}
}

func TestBadPayloadsSayWhy(t *testing.T) {
	const event = `"hook_event_name":"PreToolUse"`
	for text, want := range map[string]string{
		`{"a"`:                             "not valid JSON",
		`[]`:                               "not a JSON object",
		`{"hook_event_name":"BeforeTool"}`: "is for [PreToolUse PermissionRequest]",
		`{` + event + `,"cwd":"/w"}`:       "no tool_name",
		`{` + event + `,"tool_name":1}`:    "tool_name is not text",
		`{` + event + `,"tool_name":"a","cwd":"w"}`:                    "not an absolute path",
		`{` + event + `,"tool_name":"a","cwd":"/w","cwd":"/x"}`:        "cwd occurs twice",
		`{` + event + `,"tool_name":"a","cwd":"/w"}`:                   "no tool_input",
		`{` + event + `,"tool_name":"a","cwd":"/w","tool_input":"ls"}`: "tool_input is not a JSON object",
	} {
		p, err := agent.Parse(agent.Claude, []byte(text))
		WantFailure(t, err, want)
		Same(t, "whether the event of "+text+" is known", p.Event != "", strings.Contains(text, event))
	}
	_, err := agent.Parse(agent.Gemini, []byte(`{"hook_event_name":"BeforeTool","tool_name":"a","cwd":"/w","tool_input":{},"mcp_context":{}}`))
	WantFailure(t, err, "needs one server_name")
}

// Each PermissionRequest was captured right after the PreToolUse of the same call.
func TestCapturedEventsPairUnlessTheyLeaveTheSandbox(t *testing.T) {
	for _, kind := range []agent.Kind{agent.Claude, agent.Codex, agent.Copilot} {
		var before *agent.Payload
		for _, line := range captured(kind) {
			p := Must(agent.Parse(kind, line))
			if p.Event == agent.PermissionRequest {
				mayEscape := kind == agent.Codex && p.Tool == "Bash"
				isMove := kind == agent.Copilot && p.Tool == "edit"
				Same(t, "whether it pairs: "+string(line), p.Fingerprint() == before.Fingerprint(), !mayEscape && !isMove)
				Same(t, "whether it escapes: "+string(line), bytes.Contains(p.Arguments, []byte("require_escalated")), mayEscape)
			}
			before = p
		}
	}
}

func TestFingerprints(t *testing.T) {
	of := func(event agent.Event, dir, tool, input string) agent.Fingerprint {
		return payload(agent.Codex, event, dir, tool, input).Fingerprint()
	}
	base := of(agent.PreToolUse, "/w", "note", `{"a":"é","description":[1, 2]}`)
	Same(t, "another encoding", of(agent.PermissionRequest, "/w", "note", `{"description":[1,2], "a":"\u00e9"}`), base)
	for name, other := range map[string]agent.Fingerprint{
		"directory":   of(agent.PermissionRequest, "/x", "note", `{"a":"é","description":[1,2]}`),
		"tool":        of(agent.PermissionRequest, "/w", "post", `{"a":"é","description":[1,2]}`),
		"description": of(agent.PermissionRequest, "/w", "note", `{"a":"é","description":[1]}`),
	} {
		Same(t, "whether a call with another "+name+" pairs", other == base, false)
	}
	const patch = `*** Begin Patch\n*** Add File: a\n+b\n*** End Patch`
	request := of(agent.PermissionRequest, "/w", "apply_patch", `{"command":"`+patch+`"}`)
	for line, wantPair := range map[string]bool{
		`apply_patch <<'EOF'\nPATCH\nEOF`:           true,
		`apply_patch <<EOF\nPATCH\nEOF\n`:           true,
		`\napply_patch<< \"E-1\" \nPATCH\n\nE-1`:    true,
		`cd a && apply_patch <<'EOF'\nPATCH\nEOF`:   false,
		`apply_patch <<'EOF'\nPATCH\nEOF\nmake all`: false,
	} {
		early := of(agent.PreToolUse, "/w", "Bash", `{"command":"`+strings.Replace(line, "PATCH", patch, 1)+`"}`)
		Same(t, "whether the patch pairs with "+line, early == request, wantPair)
	}
}

func TestReplies(t *testing.T) {
	const (
		preAllow     = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}`
		preDeny      = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"why"}}`
		preAsk       = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"why"}}`
		requestAllow = `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}`
		requestDeny  = `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"deny","message":"why"}}}`
		copilotDeny  = `{"permissionDecision":"deny","permissionDecisionReason":"why"}`
		geminiDeny   = `{"decision":"deny","reason":"why"}`
	)
	for _, tc := range []struct {
		kind                agent.Kind
		event               agent.Event
		allow, deny, prompt string
	}{
		{agent.Claude, agent.PreToolUse, preAllow, preDeny, preAsk},
		{agent.Claude, agent.PermissionRequest, requestAllow, requestDeny, ""},
		{agent.Codex, agent.PreToolUse, "", preDeny, preDeny},
		{agent.Codex, agent.PermissionRequest, requestAllow, requestDeny, requestDeny},
		{agent.Gemini, agent.BeforeTool, `{"decision":"allow"}`, geminiDeny, geminiDeny},
		{agent.Opencode, agent.PreToolUse, `{"decision":"allow"}`, geminiDeny, geminiDeny},
		{agent.Copilot, agent.PreToolUse, "", copilotDeny, copilotDeny},
		{agent.Copilot, agent.PermissionRequest, `{"behavior":"allow"}`, `{"behavior":"deny","message":"why"}`, `{"behavior":"deny","message":"why"}`},
	} {
		p := payload(tc.kind, tc.event, "/w", "a", "{}")
		for decision, want := range map[agent.Decision]string{
			agent.Allow: tc.allow, agent.Deny: tc.deny, agent.Prompt: tc.prompt, agent.NoOpinion: "", "": tc.deny, "maybe": tc.deny,
		} {
			got := Must(p.Encode(agent.Reply{Decision: decision, Reason: "why"}))
			Same(t, fmt.Sprint(tc.kind, " ", tc.event, " ", decision), strings.TrimSpace(string(got)), want)
		}
		WantText(t, string(Must(p.Encode(agent.Reply{}))), "grantbook denied this call")
	}
}

func FuzzPayload(f *testing.F) {
	for i, kind := range agent.Kinds() {
		for _, line := range captured(kind) {
			f.Add(uint8(i), line)
		}
	}
	f.Fuzz(func(t *testing.T, kindIndex uint8, data []byte) {
		p, err := agent.Parse(agent.Kinds()[int(kindIndex)%len(agent.Kinds())], data)
		if p.Event != "" && p.Event != agent.PostToolBatch {
			refusal := Must(p.Encode(agent.Refusal(errors.New(string(data)))))
			Same(t, "whether a refusal is JSON that denies", json.Valid(refusal) && bytes.Contains(refusal, []byte(`:"deny"`)), true)
		}
		if err != nil {
			return
		}
		Check(t, jsonx.Members(p.Arguments, func(jsonx.Item) error { return nil }))
		Same(t, "the escaped name", safe.Text(p.AgentName()), p.AgentName())
		again := Must(agent.Parse(p.Kind, data))
		Same(t, "the fingerprint", p.Fingerprint(), again.Fingerprint())
	})
}

func TestOwnFolders(t *testing.T) {
	temporary := fmt.Sprint("/tmp/claude-", os.Getuid())
	for _, tc := range []struct {
		kind agent.Kind
		keys string
		want []string
	}{
		{agent.Claude, `"transcript_path":"/c/projects/-w/s.jsonl","scratchpad_dir":"/pad"`,
			[]string{"~/.claude/plans", "/pad", "/c/plans", "/c/projects/-w/s/tool-results", temporary + "/-w/s"}},
		{agent.Claude, `"transcript_path":null,"scratchpad_dir":"pad"`, []string{"~/.claude/plans"}},
		{agent.Claude, `"transcript_path":"s.jsonl"`, []string{"~/.claude/plans"}},
		{agent.Gemini, `"transcript_path":"/g/tmp/w/chats/s.json","session_id":"s"`, []string{"/g/tmp/w/s/plans", "/g/tmp/w/plans", "/g/tmp/w/tool-outputs"}},
		{agent.Gemini, `"transcript_path":"/g/tmp/w/chats/s.json","session_id":".."`, []string{"/g/tmp/w/plans", "/g/tmp/w/tool-outputs"}},
		{agent.Gemini, `"transcript_path":"/elsewhere/s.json"`, nil},
		{agent.Copilot, `"session_id":"s"`, []string{"~/.copilot/session-state/s/plan.md", "~/.copilot/session-state/s/files"}},
		{agent.Copilot, `"session_id":"../.."`, nil},
		{agent.Codex, `"transcript_path":"/c/sessions/s.jsonl"`, nil},
	} {
		text := fmt.Sprintf(`{"hook_event_name":%q,"cwd":"/w","tool_name":"a","tool_input":{},%s}`, tc.kind.Program().Events[0], tc.keys)
		Same(t, tc.keys, Must(agent.Parse(tc.kind, []byte(text))).OwnFolders(), tc.want)
	}
}
