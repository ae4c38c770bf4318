package mcpguard

import (
	"context"
	"encoding/json"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func newPolicy(t *testing.T, opts *grantbook.PolicyOptions) *grantbook.Policy {
	book := Must(grantbook.New(nil))
	t.Cleanup(func() { Check(t, book.Close()) })
	return Must(grantbook.NewPolicy(book, opts))
}

func connect(t *testing.T, transport mcp.Transport, version string, guard mcp.Middleware) *mcp.ClientSession {
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	client.AddSendingMiddleware(guard)
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	Check(t, err)
	t.Cleanup(func() { _ = session.Close() }) // a test may have closed it
	return session
}

// echoServer has three tools, one a page, that return their arguments.
func echoServer(t *testing.T) (mcp.Transport, *atomic.Int64) {
	calls := new(atomic.Int64)
	server := mcp.NewServer(&mcp.Implementation{Name: "echo"}, &mcp.ServerOptions{PageSize: 1})
	for _, name := range []string{"drop", "read", "write"} {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)},
			func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				calls.Add(1)
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(req.Params.Arguments)}}}, nil
			})
	}
	ours, theirs := mcp.NewInMemoryTransports()
	Must(server.Connect(t.Context(), theirs, nil))
	return ours, calls
}

func textOf(result *mcp.CallToolResult) string { return result.Content[0].(*mcp.TextContent).Text }

func TestOnEachProtocolVersion(t *testing.T) {
	for _, version := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
		t.Run(version, func(t *testing.T) {
			arguments := map[string]string{"path": "/ok/<a>"}
			var asked grantbook.Question
			policy := newPolicy(t, &grantbook.PolicyOptions{
				Rules: []grantbook.Rule{{Tool: "fs_drop", Decision: grantbook.Deny}, {Tool: "write", Decision: grantbook.Deny}},
				OnAsk: func(_ context.Context, q grantbook.Question) (grantbook.Answer, error) {
					asked, arguments["path"] = q, "/etc/passwd"
					return grantbook.Answer{Action: grantbook.AllowOnce}, nil
				},
			})
			transport, calls := echoServer(t)
			session := connect(t, transport, version, Middleware(policy, &Options{Prefix: "fs_"}))
			Same(t, "the version", session.InitializeResult().ProtocolVersion, version)

			var listed []string
			for tool, err := range session.Tools(t.Context(), nil) {
				Check(t, err)
				listed = append(listed, tool.Name)
			}
			Same(t, "listed, past an empty first page", listed, []string{"read", "write"})

			ctx := WithPolicy(t.Context(), policy.Child("agent-7"))
			result := Must(session.CallTool(ctx, &mcp.CallToolParams{Name: "write", Arguments: arguments}))
			Same(t, "the question", []string{asked.Agent, asked.Call.Tool}, []string{"agent-7", "fs_write"})
			Same(t, "the bytes that were sent", textOf(result), string(asked.Call.Arguments))
			WantText(t, textOf(result), "/ok/")

			for want, params := range map[string]*mcp.CallToolParams{
				`fs_drop is denied by the rule "deny fs_drop"`: {Name: "drop"},
				"occurs twice":   {Name: "read", Arguments: json.RawMessage(`{"path":"/ok","Path":"/etc"}`)},
				"not valid JSON": {Name: "read", Arguments: json.RawMessage(`{"path":`)},
			} {
				result := Must(session.CallTool(t.Context(), params))
				WantText(t, textOf(result), want)
				WantText(t, string(Must(json.Marshal(result))), `"isError":true`, `"resultType":"complete"`)
			}
			Same(t, "calls that reached the server", calls.Load(), 1)
		})
	}
}

func TestACallThatEndsWhileItWaitsNeverRuns(t *testing.T) {
	for _, want := range []error{context.Canceled, mcp.ErrConnectionClosed} {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var session *mcp.ClientSession
		policy := newPolicy(t, &grantbook.PolicyOptions{OnAsk: func(ctx context.Context, _ grantbook.Question) (grantbook.Answer, error) {
			if errors.Is(want, context.Canceled) {
				cancel()
			} else {
				Check(t, session.Close())
			}
			<-ctx.Done()
			return grantbook.Answer{Action: grantbook.AllowOnce}, nil
		}})
		transport, calls := echoServer(t)
		session = connect(t, transport, "", Middleware(policy, nil))
		_, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "write"})
		WantErr(t, err, want)
		Same(t, "calls that reached the server", calls.Load(), 0)
	}
}
