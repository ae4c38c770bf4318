// Package mcpguard puts a grantbook Policy in front of the tools, resources and
// prompts of an MCP server, as sending middleware for a client of the official Go SDK.
//
// A client advertises roots by default, and some servers then use those in
// place of their own. Relative paths are judged right only if the policy's Roots
// say where the server measures them from.
// An empty [mcp.ClientOptions.Capabilities] advertises none. For a server on
// another machine, also set NoSymlinks.
//
// A file:// resource is a path, so denies and Protected hold for it. Put the
// policy's own file in Protected, or a file server may let an agent rewrite it.
package mcpguard

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/jsonx"
)

// Options configures [Middleware].
type Options struct {
	// Prefix goes before each tool's name for the rules, so that two servers'
	// tools never share a grant. The server and the model do not see it.
	Prefix string
}

type policyKey struct{}

// WithPolicy returns a context whose calls are judged by p instead of the
// middleware's own policy, for agents that share one connection.
func WithPolicy(ctx context.Context, p *grantbook.Policy) context.Context {
	return context.WithValue(ctx, policyKey{}, p)
}

// Middleware returns middleware for [mcp.Client.AddSendingMiddleware]. Options
// may be nil. Add it before any middleware that rewrites calls, so that it runs
// after that.
//
// The bytes that were judged are the bytes that are sent. A refusal never
// reaches the server: it is a tool result with IsError and the verdict's
// sentence. A call that is cancelled while it waits, or whose session closes,
// never runs.
//
// resources/read, resources/subscribe and prompts/get are judged as tools of
// those names, after the prefix and an underscore if the prefix ends in none of
// "_-.:/". They are never put to the human. One that is denied, or that meets the
// danger floor, fails with a [*grantbook.DeniedError], and any other is sent.
// Resources are not cached, so that every read is judged. From protocol version
// 2026-07-28 the SDK drops the context of a subscription, so p judges it whatever
// [WithPolicy] says, and it fails if p is nil.
//
// tools/list leaves out what p Forbids, and keeps its cursors, so a page may be
// empty. It ignores [WithPolicy], because the SDK caches lists by connection.
func Middleware(p *grantbook.Policy, opts *Options) mcp.Middleware {
	m := &middleware{policy: p}
	if opts != nil {
		m.prefix = opts.Prefix
	}
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			switch method {
			case "tools/call":
				return m.callTool(ctx, method, req, next)
			case "tools/list":
				return m.listTools(ctx, method, req, next)
			case methodReadResource:
				return m.readResource(ctx, req, next)
			case methodSubscribe:
				return m.subscribe(ctx, req, next)
			case methodListen:
				return m.listen(ctx, req, next)
			case methodGetPrompt:
				return m.getPrompt(ctx, req, next)
			default:
				return next(ctx, method, req)
			}
		}
	}
}

type middleware struct {
	policy   *grantbook.Policy // It may be nil if every call uses WithPolicy.
	prefix   string
	sessions sessionWatcher
}

// callTool judges a call, and passes it to next only if it is allowed.
func (m *middleware) callTool(ctx context.Context, method string, req mcp.Request, next mcp.MethodHandler) (mcp.Result, error) {
	session, params, err := copyRequest[mcp.CallToolParams](req)
	if err != nil {
		return nil, err
	}
	arguments, err := marshalArguments(params.Arguments)
	if err != nil {
		return nil, fmt.Errorf("mcpguard cannot judge the arguments: %w", err)
	}
	params.Arguments = arguments

	verdict, err := m.decide(ctx, session, grantbook.Call{Tool: m.prefix + params.Name, Arguments: arguments})
	if err != nil {
		return nil, err
	}
	if !verdict.Allowed() {
		return refusalResult(verdict)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return next(ctx, method, &mcp.ClientRequest[*mcp.CallToolParams]{Session: session, Params: params})
}

// copyRequest returns a request's session and a shallow copy of its parameters. The
// copy is judged and sent, because the caller could change the original in between.
func copyRequest[P any](req mcp.Request) (*mcp.ClientSession, *P, error) {
	original, _ := any(req.GetParams()).(*P)
	session, _ := req.GetSession().(*mcp.ClientSession)
	if original == nil || session == nil {
		return nil, nil, fmt.Errorf("mcpguard cannot judge a %T; give it parameters, and add the guard to a client as sending middleware", req)
	}
	params := *original
	return session, &params, nil
}

// policyFor returns the policy that judges the requests made with ctx.
func (m *middleware) policyFor(ctx context.Context) (*grantbook.Policy, error) {
	policy, _ := ctx.Value(policyKey{}).(*grantbook.Policy)
	if policy == nil {
		policy = m.policy
	}
	if policy == nil {
		return nil, errors.New("mcpguard has no policy to judge the call by")
	}
	return policy, nil
}

// marshalArguments returns the arguments in the form that the SDK would send.
func marshalArguments(arguments any) (json.RawMessage, error) {
	data, err := json.Marshal(arguments)
	if err != nil {
		raw, isRaw := arguments.(json.RawMessage)
		if !isRaw {
			return nil, err
		}
		// Pass invalid JSON to the policy, whose refusal tells the model what is wrong.
		data = slices.Clone(raw)
	}
	if jsonx.Absent(data) {
		return json.RawMessage("{}"), nil
	}
	return data, nil
}

// decide asks the policy for a verdict, and gives up if the session closes. The
// SDK does not cancel a call that is waiting in middleware, so without this the
// human would be asked about a call that can no longer run.
func (m *middleware) decide(ctx context.Context, session *mcp.ClientSession, call grantbook.Call) (grantbook.Verdict, error) {
	policy, err := m.policyFor(ctx)
	if err != nil {
		return grantbook.Verdict{}, err
	}

	decideCtx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	sessionCtx := m.sessions.contextFor(session)
	stop := context.AfterFunc(sessionCtx, func() { cancel(mcp.ErrConnectionClosed) })
	defer stop()

	verdict, err := policy.Decide(decideCtx, call)
	if err == nil {
		return verdict, nil
	}
	sessionClosed := decideCtx.Err() != nil && ctx.Err() == nil
	if sessionClosed {
		return verdict, mcp.ErrConnectionClosed
	}
	return verdict, err
}

// refusalResult returns the tool result that tells the model about a refusal.
func refusalResult(verdict grantbook.Verdict) (mcp.Result, error) {
	// Newer protocol versions require resultType. The SDK does not export that
	// field, so unmarshalling is the only way to set it.
	result := &mcp.CallToolResult{}
	if err := json.Unmarshal([]byte(`{"resultType":"complete","isError":true,"content":[]}`), result); err != nil {
		return nil, err
	}
	result.Content = []mcp.Content{&mcp.TextContent{Text: verdict.String()}}
	return result, nil
}

// listTools returns a page of the server's tools, without those that the policy forbids.
func (m *middleware) listTools(ctx context.Context, method string, req mcp.Request, next mcp.MethodHandler) (mcp.Result, error) {
	result, err := next(ctx, method, req)
	if err != nil {
		return result, err
	}
	page, _ := result.(*mcp.ListToolsResult)
	if page == nil || m.policy == nil {
		return result, nil
	}
	filtered := *page
	filtered.Tools = slices.DeleteFunc(slices.Clone(page.Tools), func(tool *mcp.Tool) bool {
		return tool != nil && m.policy.Forbids(m.prefix+tool.Name)
	})
	return &filtered, nil
}
