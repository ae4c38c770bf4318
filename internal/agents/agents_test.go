//go:build unix

package agents_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/grantbook/grantbook/internal/agents"
	"github.com/grantbook/grantbook/internal/rawjson"
	"github.com/grantbook/grantbook/internal/safe"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// captured returns the payloads that the real program sent, with the project in /lab/proj.
func captured(kind agents.Kind) [][]byte {
	return bytes.Split(bytes.TrimSpace(Must(os.ReadFile("testdata/"+string(kind)+".jsonl"))), []byte("\n"))
}

func payload(kind agents.Kind, event agents.Event, dir, tool, input string) *agents.Payload {
	text := fmt.Sprintf(`{"session_id":"s","hook_event_name":%q,"cwd":%q,"tool_name":%q,"tool_input":%s}`, event, dir, tool, input)
	return Must(agents.Parse(kind, []byte(text)))
}

func firstEvent(kind agents.Kind) agents.Event {
	if kind == agents.Gemini {
		return agents.BeforeTool
	}
	return agents.PreToolUse
}

func unchanged(path string) string { return path }

func TestCapturedPayloadsBecomeCalls(t *testing.T) {
	for kind, want := range map[agents.Kind][]string{
		agents.Claude: {
			`claude 267cfbe2: mcp__demo__note {"text":"note"}`,
			`claude 267cfbe2 / general-purpose aeb5da3c: Bash {"command":"touch child_note","cwd":"/lab/proj/sub"}`,
		},
		agents.Codex: {
			`codex cdbce90f: Bash {"command":"pwd","cwd":"/lab/proj/sub"}`,
			`codex cdbce90f: mcp__demo__note {"text":"note"}`,
			`{"command":"touch ../outside/note","description":"needs to write outside","sandbox_permissions":"require_escalated"}`,
			`*** Add File: /lab/outside/p.txt\n`,
			`codex fd6efe58 / default ee452142: Bash`,
		},
		agents.Gemini: {
			`gemini de026044: mcp__demo__note {"text":"hi"}`,
			`write_file {"file_path":"/lab/proj/w.txt","content":"hi\n"}`,
			`read_file {"file_path":"a.txt"}`,
		},
	} {
		var calls strings.Builder
		for _, line := range captured(kind) {
			p := Must(agents.Parse(kind, line))
			call := p.Call("/lab/proj", unchanged)
			fmt.Fprintf(&calls, "%s: %s %s\n", p.AgentName(), call.Tool, call.Arguments)
		}
		WantText(t, calls.String(), want...)
	}
}

func TestTheWorkingDirectoryIsHonoured(t *testing.T) {
	for _, tc := range []struct {
		kind                   agents.Kind
		dir, tool, input, want string
	}{
		{agents.Claude, "/w", "Bash", `{"command":"ls"}`, `{"command":"ls"}`},
		{agents.Claude, "/tmp", "Bash", `{"command":"ls"}`, `{"command":"ls","cwd":"/tmp"}`},
		{agents.Claude, "/w", "Bash", `{"command":"ls","Workdir":"/x"}`, `{"command":"ls","Workdir":"/x","cwd":"/w"}`},
		{agents.Claude, "/tmp", "Bash", `{"command":"ls","cwd":"/w"}`, `{"command":"ls","cwd":"/w","cwd":"/tmp"}`},
		{agents.Claude, "/w/a", "Grep", `{"pattern":"x"}`, `{"pattern":"x","path":"/w/a"}`},
		{agents.Claude, "/w/a", "Glob", `{"pattern":"*","path":"b"}`, `{"pattern":"*","path":"/w/a/b"}`},
		{agents.Claude, "/w/a", "Read", `{"file_path":"~/x"}`, `{"file_path":"~/x"}`},
		{agents.Claude, "/w/a", "Monitor", `{"ws":{"url":"ws://a"}}`, `{"ws":{"url":"ws://a"}}`},
		{agents.Claude, "/w/a", "mcp__hub__get", `{"path":"README"}`, `{"path":"README"}`},
		{agents.Claude, "/w/a", "mcp__hub__run", `{"command":"ls"}`, `{"command":"ls"}`},
		{agents.Claude, "/w", "NewTool", `{"path":"x"}`, `{"path":"x"}`},
		{agents.Claude, "/tmp", "NewTool", `{"path":"x"}`, `{"path":"/tmp/x"}`},
		{agents.Claude, "/tmp", "NewTool", `{"command":"ls"}`, `{"command":"ls","cwd":"/tmp"}`},
		{agents.Codex, "/w/a", "apply_patch", `{"command":"*** Add File: ../x\r\n"}`, `{"command":"*** Add File: /w/x\r\n","cwd":"/w/a"}`},
		{agents.Codex, "/w/a", "view_image", `{"path":"../x.png"}`, `{"path":"/w/x.png"}`},
		{agents.Codex, "/w/a", "apply_patch", `"*** Add File: x\n"`, `{"command":"*** Add File: x\n","cwd":"/w/a"}`},
		{agents.Codex, "/w/a", "apply_patch", `{"command":"*** Move to: ../x\n+../y"}`, `{"command":"*** Move to: /w/x\n+../y","cwd":"/w/a"}`},
		{agents.Gemini, "/w/a", "run_shell_command", `{"command":"ls"}`, `{"command":"ls","dir_path":"/w/a"}`},
		{agents.Gemini, "/w/a", "run_shell_command", `{"command":"ls","dir_path":""}`, `{"command":"ls","dir_path":"/w/a"}`},
		{agents.Gemini, "/w/a", "run_shell_command", `{"command":"ls","dir_path":"../b"}`, `{"command":"ls","dir_path":"/w/b"}`},
		{agents.Gemini, "/w/a", "read_many_files", `{"include":["*.go","/x/*",1]}`, `{"include":["/w/a/*.go","/x/*",1]}`},
		{agents.Gemini, "/w/a", "read_file", `{"file_path":"x","file_path":"y"}`, `{"file_path":"/w/a/x","file_path":"/w/a/y"}`},
		{agents.Gemini, "/w/a", "read_file", `{"file_path":"\ud800"}`, `{"file_path":"\ud800"}`},
		{agents.Gemini, "/w", "clock", `null`, `{}`},
	} {
		call := payload(tc.kind, firstEvent(tc.kind), tc.dir, tc.tool, tc.input).Call("/w", unchanged)
		Same(t, tc.tool+" "+tc.input+" in "+tc.dir, string(call.Arguments), tc.want)
	}
}

func TestDotsAfterALinkStayUnreadable(t *testing.T) {
	dir := RealTempDir(t)
	Check(t, os.Symlink(os.TempDir(), dir+"/link"))
	call := payload(agents.Gemini, agents.BeforeTool, dir, "read_file", `{"file_path":"link/../a"}`).Call(dir, unchanged)
	WantText(t, string(call.Arguments), "/link/../a")
}

func TestBadPayloadsSayWhy(t *testing.T) {
	const event = `"hook_event_name":"PreToolUse"`
	for text, want := range map[string]string{
		`{"a"`:                             "not valid JSON",
		`[]`:                               "not a JSON object",
		`{"hook_event_name":"BeforeTool"}`: "is for [PreToolUse PermissionRequest]",
		`{` + event + `,"cwd":"/w"}`:       "no tool_name",
		`{` + event + `,"tool_name":1}`:    "tool_name is not text",
		`{` + event + `,"tool_name":"a","cwd":"w"}`:                              "not an absolute path",
		`{` + event + `,"tool_name":"a","cwd":"/w","cwd":"/x"}`:                  "cwd occurs twice",
		`{` + event + `,"tool_name":"a","cwd":"/w"}`:                             "no tool_input",
		`{` + event + `,"tool_name":"a","cwd":"/w","tool_input":"ls"}`:           "tool_input is not a JSON object",
		`{` + event + `,"tool_name":"a","cwd":"/w","mcp_context":{"server":""}}`: "needs one server_name",
	} {
		p, err := agents.Parse(agents.Claude, []byte(text))
		WantFailure(t, err, want)
		Same(t, "whether the event of "+text+" is known", p.Event != "", strings.Contains(text, event))
	}
}

// Each PermissionRequest was captured right after the PreToolUse of the same call.
func TestCapturedEventsPairUnlessTheyLeaveTheSandbox(t *testing.T) {
	for _, kind := range []agents.Kind{agents.Claude, agents.Codex} {
		var before *agents.Payload
		for _, line := range captured(kind) {
			p := Must(agents.Parse(kind, line))
			if p.Event == agents.PermissionRequest {
				mayEscape := kind == agents.Codex && p.Tool == "Bash"
				Same(t, "whether it pairs: "+string(line), p.Fingerprint() == before.Fingerprint(), !mayEscape)
				Same(t, "whether it escapes: "+string(line), len(p.Escapes()) > 0, mayEscape)
			}
			before = p
		}
	}
}

func TestFingerprints(t *testing.T) {
	of := func(event agents.Event, dir, tool, input string) agents.Fingerprint {
		return payload(agents.Codex, event, dir, tool, input).Fingerprint()
	}
	base := of(agents.PreToolUse, "/w", "note", `{"a":"é","description":[1, 2]}`)
	Same(t, "another encoding", of(agents.PermissionRequest, "/w", "note", `{"description":[1,2], "a":"\u00e9"}`), base)
	for name, other := range map[string]agents.Fingerprint{
		"directory":   of(agents.PermissionRequest, "/x", "note", `{"a":"é","description":[1,2]}`),
		"tool":        of(agents.PermissionRequest, "/w", "post", `{"a":"é","description":[1,2]}`),
		"description": of(agents.PermissionRequest, "/w", "note", `{"a":"é","description":[1]}`),
	} {
		Same(t, "whether a call with another "+name+" pairs", other == base, false)
	}
	const patch = `*** Begin Patch\n*** Add File: a\n+b\n*** End Patch`
	request := of(agents.PermissionRequest, "/w", "apply_patch", `{"command":"`+patch+`"}`)
	for line, wantPair := range map[string]bool{
		`apply_patch <<'EOF'\nPATCH\nEOF`:           true,
		`apply_patch <<EOF\nPATCH\nEOF\n`:           true,
		`\napply_patch<< \"E-1\" \nPATCH\n\nE-1`:    true,
		`cd a && apply_patch <<'EOF'\nPATCH\nEOF`:   false,
		`apply_patch <<'EOF'\nPATCH\nEOF\nmake all`: false,
	} {
		early := of(agents.PreToolUse, "/w", "Bash", `{"command":"`+strings.Replace(line, "PATCH", patch, 1)+`"}`)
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
		geminiDeny   = `{"decision":"deny","reason":"why"}`
	)
	for _, tc := range []struct {
		kind                agents.Kind
		event               agents.Event
		allow, deny, prompt string
	}{
		{agents.Claude, agents.PreToolUse, preAllow, preDeny, preAsk},
		{agents.Claude, agents.PermissionRequest, requestAllow, requestDeny, ""},
		{agents.Codex, agents.PreToolUse, "", preDeny, preDeny},
		{agents.Codex, agents.PermissionRequest, requestAllow, requestDeny, requestDeny},
		{agents.Gemini, agents.BeforeTool, `{"decision":"allow"}`, geminiDeny, geminiDeny},
	} {
		p := payload(tc.kind, tc.event, "/w", "a", "{}")
		for decision, want := range map[agents.Decision]string{
			agents.Allow: tc.allow, agents.Deny: tc.deny, agents.Prompt: tc.prompt, agents.NoOpinion: "", "": tc.deny, "maybe": tc.deny,
		} {
			got := Must(p.Encode(agents.Reply{Decision: decision, Reason: "why"}))
			Same(t, fmt.Sprint(tc.kind, " ", tc.event, " ", decision), strings.TrimSpace(string(got)), want)
		}
		WantText(t, string(Must(p.Encode(agents.Reply{}))), "grantbook denied this call")
	}
}

func FuzzPayload(f *testing.F) {
	for i, kind := range agents.Kinds() {
		for _, line := range captured(kind) {
			f.Add(uint8(i), line)
		}
	}
	f.Fuzz(func(t *testing.T, kindIndex uint8, data []byte) {
		p, err := agents.Parse(agents.Kinds()[int(kindIndex)%len(agents.Kinds())], data)
		if p.Event != "" {
			refusal := Must(p.Encode(agents.Refusal(errors.New(string(data)))))
			Same(t, "whether a refusal is JSON that denies", json.Valid(refusal) && bytes.Contains(refusal, []byte(`:"deny"`)), true)
		}
		if err != nil {
			return
		}
		call := p.Call("/lab/proj/sub", unchanged)
		Check(t, rawjson.Members(call.Arguments, func(rawjson.Item) error { return nil }))
		Same(t, "the escaped name", safe.Text(p.AgentName()), p.AgentName())
		again := Must(agents.Parse(p.Kind, data))
		Same(t, "the fingerprint after Call", p.Fingerprint(), again.Fingerprint())
	})
}
