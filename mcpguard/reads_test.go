package mcpguard

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// readServer answers every read and prompt from memory, and counts them. It lets
// clients cache its resources.
func readServer(t *testing.T) (mcp.Transport, *atomic.Int64) {
	reads := new(atomic.Int64)
	server := mcp.NewServer(&mcp.Implementation{Name: "reads"}, &mcp.ServerOptions{
		SubscribeHandler:   func(context.Context, *mcp.SubscribeRequest) error { return nil },
		UnsubscribeHandler: func(context.Context, *mcp.UnsubscribeRequest) error { return nil },
	})
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			switch method {
			case methodReadResource:
				reads.Add(1)
				result := &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: "text"}}}
				result.TTLMs = 60_000
				return result, nil
			case methodGetPrompt:
				reads.Add(1)
				return &mcp.GetPromptResult{}, nil
			default:
				return next(ctx, method, req)
			}
		}
	})
	ours, theirs := mcp.NewInMemoryTransports()
	Must(server.Connect(t.Context(), theirs, nil))
	return ours, reads
}

func readPolicy(t *testing.T) *grantbook.Policy {
	return newPolicy(t, &grantbook.PolicyOptions{
		Roots: map[string]string{"": "/w"}, Protected: []string{"/w/book.jsonl"},
		Rules: []grantbook.Rule{
			{Tool: "fs*", Decision: grantbook.Deny, Under: "/w/keys"},
			{Tool: "*", Decision: grantbook.Deny, Name: ".env"},
			{Tool: "*", Decision: grantbook.Deny, Host: "denied.test"},
			{Tool: "*", Decision: grantbook.Ask, Under: "/w/asked", Severity: grantbook.Danger},
		},
		OnAsk: func(context.Context, grantbook.Question) (grantbook.Answer, error) {
			t.Error("the human was asked")
			return grantbook.Answer{}, nil
		},
	})
}

func wantRefusal(t *testing.T, what string, err error, want bool) {
	t.Helper()
	var denied *grantbook.DeniedError
	if refused := errors.As(err, &denied); refused != want || !refused && err != nil {
		t.Errorf("%s: the error is %v, and a refusal is wanted: %t", what, err, want)
	}
}

func TestDeniesAndTheFloorHoldForResourcesAndPrompts(t *testing.T) {
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		for _, prefix := range []string{"fs_", "fs"} {
			transport, reads := readServer(t)
			session := connect(t, transport, version, Middleware(readPolicy(t), &Options{Prefix: prefix}))
			var sent int64
			for uri, refused := range map[string]bool{
				"file:///w/book.jsonl":   true,
				"file:///w/keys/a":       true,
				"FILE:///w/%6beys/a":     true,
				"file:///w/ok/../keys/a": true,
				"file:///w/api/.env":     true,
				"https://denied.test/a":  true,
				" https://denied.test/a": true,
				"file:///w/a.go":         false,
				"file:///w/asked/a":      false,
				"https://other.test/a":   false,
				"notes://today":          false,
			} {
				what := version + " " + prefix + " " + uri
				_, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
				wantRefusal(t, "reading "+what, err, refused)
				_, err = session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "p", Arguments: map[string]string{"doc": uri}})
				wantRefusal(t, "a prompt with "+what, err, refused)
				wantRefusal(t, "subscribing "+what, session.Subscribe(t.Context(), &mcp.SubscribeParams{URI: uri}), refused)
				if !refused {
					sent += 2
				}
			}
			Same(t, "requests that reached the server", reads.Load(), sent)
		}
	}
}

func TestAPromptsArgumentsAreJudgedUnlessTheyAreProse(t *testing.T) {
	transport, _ := readServer(t)
	session := connect(t, transport, "", Middleware(readPolicy(t), &Options{Prefix: "fs_"}))
	for name, test := range map[string]struct {
		arguments map[string]string
		refused   bool
	}{
		"none":        {nil, false},
		"prose":       {map[string]string{"code": "// see ../keys", "topic": "http and ..."}, false},
		"a command":   {map[string]string{"command": "git push --force"}, false},
		"a path":      {map[string]string{"path": "keys/a"}, true},
		"a URL":       {map[string]string{"url": "https://denied.test"}, true},
		"another key": {map[string]string{"uri": "file:///w/a", "file": ".env"}, true},
	} {
		_, err := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "p", Arguments: test.arguments})
		wantRefusal(t, name, err, test.refused)
	}
}

func TestOneAgentsReadIsNotCachedForAnother(t *testing.T) {
	transport, _ := readServer(t)
	session := connect(t, transport, "2026-07-28", Middleware(newPolicy(t, nil), &Options{Prefix: "fs_"}))
	params := &mcp.ReadResourceParams{URI: "file:///w/keys/a"}
	Same(t, "the text", Must(session.ReadResource(t.Context(), params)).Contents[0].Text, "text")
	_, err := session.ReadResource(WithPolicy(t.Context(), readPolicy(t)), params)
	wantRefusal(t, "the stricter agent", err, true)
}

func TestAReadMeetsDenyGrantsAndFailsClosed(t *testing.T) {
	book := Must(grantbook.New(nil))
	Must(book.Add(t.Context(), grantbook.Rule{Tool: "resources/read", Decision: grantbook.Deny, Under: "/w/keys"}))
	ctx := WithPolicy(t.Context(), Must(grantbook.NewPolicy(book, nil)))
	transport, reads := readServer(t)
	session := connect(t, transport, "", Middleware(nil, nil))

	_, err := session.ReadResource(ctx, &mcp.ReadResourceParams{URI: "file:///w/keys/a"})
	WantFailure(t, err, "is denied by the grant")
	_, err = session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "file:///w/a"})
	WantFailure(t, err, "no policy")
	Check(t, book.Close())
	_, err = session.ReadResource(ctx, &mcp.ReadResourceParams{URI: "file:///w/a"})
	WantErr(t, err, grantbook.ErrClosed)
	Same(t, "requests that reached the server", reads.Load(), 0)
}
