//go:build unix

package agent_test

import (
	"fmt"
	"testing"

	"github.com/grantbook/grantbook/internal/agent"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// fromCursor has the shape that public reports give, with its byte order mark and its empty cwd.
func fromCursor(event, tool, input string) []byte {
	return fmt.Appendf(nil, "\ufeff"+`{"conversation_id":"c1","hook_event_name":%q,"cursor_version":"3.9.16","cwd":"",`+
		`"workspace_roots":["/w","/other"],"transcript_path":null,"tool_name":%q,"tool_input":%s}`, event, tool, input)
}

func TestCallsOfCursor(t *testing.T) {
	for _, tc := range []struct{ tool, input, wantTool, wantDir string }{
		{"Shell", `{"command":"ls","cwd":"","timeout":30000}`, "Bash", "/w"},
		{"Shell", `{"command":"ls","cwd":"/home/u/.ssh"}`, "Bash", "/home/u/.ssh"},
		{"Shell", `{"command":"ls","working_directory":"sub"}`, "Bash", "/w/sub"},
		{"Read", `{"file_path":"/w/a","cwd":"/x"}`, "Read", "/w"},
		{"Delete", `{"file_path":"/w/a"}`, "Delete", "/w"},
		{"MCP:read_file", `{"path":"a"}`, "mcp__cursor__read_file", ""},
	} {
		p := Must(agent.Parse(agent.Claude, fromCursor("preToolUse", tc.tool, tc.input)))
		got := []any{p.IsGuest, p.Event, p.AgentName(), p.Tool, p.CallDir(), string(p.Arguments)}
		Same(t, tc.tool+" "+tc.input, got, []any{true, agent.PreToolUse, "cursor c1", tc.wantTool, tc.wantDir, tc.input})
	}
}

// The gate gives a guest no opinion on these, where it would refuse Claude Code.
func TestCursorIsKnownInWhatCannotBeRead(t *testing.T) {
	for _, data := range [][]byte{
		fromCursor("sessionStart", "", "{}"), fromCursor("preToolUse", "", "{}"), fromCursor("preToolUse", "Shell", `"ls"`),
		[]byte(`{"cursor_version":"3","hook_event_name":"preToolUse","tool_name":"Read","tool_input":{},"workspace_roots":[]}`),
	} {
		p, err := agent.Parse(agent.Claude, data)
		WantFailure(t, err, "cannot be read")
		Same(t, "is a guest: "+string(data), p.IsGuest, true)
	}
}
