// Package mcpguard puts a grantbook Policy in front of the tools of an MCP
// server, as sending middleware for a client of the official Go SDK.
//
// A client advertises roots by default, and some servers then use those in
// place of their own. Relative paths are judged right only if the policy's Roots
// say where the server measures them from.
package mcpguard

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/rawjson"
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
// tools/list leaves out what p Forbids, and keeps its cursors, so a page may be
// empty. It ignores [WithPolicy], because the SDK caches lists by connection.
func Middleware(p *grantbook.Policy, opts *Options) mcp.Middleware {
	g := &guard{policy: p, sessions: map[*mcp.ClientSession]context.Context{}}
	if opts != nil {
		g.prefix = opts.Prefix
	}
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			switch method {
			case "tools/call":
				return g.call(ctx, method, req, next)
			case "tools/list":
				return g.filter(next(ctx, method, req))
			}
			return next(ctx, method, req)
		}
	}
}

type guard struct {
	policy *grantbook.Policy
	prefix string

	mu       sync.Mutex
	sessions map[*mcp.ClientSession]context.Context // each ends with its session
}

func (g *guard) call(ctx context.Context, method string, req mcp.Request, next mcp.MethodHandler) (mcp.Result, error) {
	original, _ := req.GetParams().(*mcp.CallToolParams)
	session, _ := req.GetSession().(*mcp.ClientSession)
	if original == nil || session == nil {
		return nil, fmt.Errorf("mcpguard cannot judge a %T; add it to a client, as sending middleware", req)
	}
	params := *original // the caller may change its own while the human thinks
	arguments, err := freeze(params.Arguments)
	if err != nil {
		return nil, fmt.Errorf("mcpguard cannot judge the arguments: %w", err)
	}
	params.Arguments = arguments
	v, err := g.decide(ctx, session, grantbook.Call{Tool: g.prefix + params.Name, Arguments: arguments})
	switch {
	case err != nil:
		return nil, err
	case !v.Allowed():
		return refusal(v)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	return next(ctx, method, &mcp.ClientRequest[*mcp.CallToolParams]{Session: session, Params: &params})
}

// freeze marshals arguments once, in the form that the SDK would send. Raw JSON
// that is not valid is returned as it is, for the policy to refuse in words.
func freeze(arguments any) (json.RawMessage, error) {
	data, err := json.Marshal(arguments)
	if raw, isRaw := arguments.(json.RawMessage); isRaw && err != nil {
		data, err = slices.Clone(raw), nil
	}
	if err == nil && rawjson.Absent(data) {
		data = []byte("{}")
	}
	return data, err
}

func (g *guard) decide(ctx context.Context, session *mcp.ClientSession, c grantbook.Call) (grantbook.Verdict, error) {
	policy, _ := ctx.Value(policyKey{}).(*grantbook.Policy)
	if policy == nil {
		policy = g.policy
	}
	if policy == nil {
		return grantbook.Verdict{}, errors.New("mcpguard has no policy to judge the call by")
	}
	waiting, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(g.lifeOf(session), func() { cancel(mcp.ErrConnectionClosed) })()
	v, err := policy.Decide(waiting, c)
	if err != nil && ctx.Err() == nil && waiting.Err() != nil {
		err = mcp.ErrConnectionClosed
	}
	return v, err
}

// lifeOf returns a context that ends with a session. The SDK does not cancel a
// call that waits in middleware, so the human would be asked about a dead one.
func (g *guard) lifeOf(session *mcp.ClientSession) context.Context {
	g.mu.Lock()
	defer g.mu.Unlock()
	if life, ok := g.sessions[session]; ok {
		return life
	}
	life, end := context.WithCancel(context.Background())
	g.sessions[session] = life
	go func() {
		_ = session.Wait() // how it ended is for its owner to hear
		end()
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.sessions, session)
	}()
	return life
}

func refusal(v grantbook.Verdict) (mcp.Result, error) {
	// Newer protocols require resultType, which only unmarshalling can set.
	result := &mcp.CallToolResult{}
	if err := json.Unmarshal([]byte(`{"resultType":"complete","isError":true,"content":[]}`), result); err != nil {
		return nil, err
	}
	result.Content = []mcp.Content{&mcp.TextContent{Text: v.String()}}
	return result, nil
}

func (g *guard) filter(result mcp.Result, err error) (mcp.Result, error) {
	list, ok := result.(*mcp.ListToolsResult)
	if err != nil || !ok || list == nil || g.policy == nil {
		return result, err
	}
	page := *list
	page.Tools = slices.DeleteFunc(slices.Clone(list.Tools), func(t *mcp.Tool) bool {
		return t != nil && g.policy.Forbids(g.prefix+t.Name)
	})
	return &page, nil
}
