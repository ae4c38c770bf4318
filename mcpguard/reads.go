package mcpguard

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/call/catalog"
)

// This file screens the requests that read from a server without calling a tool.
// They are never put to the human: only a deny or the floor stops one. As for a
// tool call, a copy of the parameters is judged and sent.

// The methods of MCP that are screened.
const (
	methodReadResource = "resources/read"
	methodSubscribe    = "resources/subscribe"
	methodListen       = "subscriptions/listen" // It replaces methodSubscribe in newer protocol versions.
	methodGetPrompt    = "prompts/get"
)

func (m *middleware) readResource(ctx context.Context, req mcp.Request, next mcp.MethodHandler) (mcp.Result, error) {
	session, params, err := copyRequest[mcp.ReadResourceParams](req)
	if err != nil {
		return nil, err
	}
	if err := m.screenURI(ctx, methodReadResource, params.URI); err != nil {
		return nil, err
	}
	result, err := next(ctx, methodReadResource, &mcp.ClientRequest[*mcp.ReadResourceParams]{Session: session, Params: params})
	resource, _ := result.(*mcp.ReadResourceResult)
	if err != nil || resource == nil {
		return result, err
	}
	// The SDK answers from its cache before any middleware runs. A cached resource
	// would reach an agent with a stricter policy, and would outlive a new deny.
	uncached := *resource
	uncached.TTLMs = 0
	return &uncached, nil
}

func (m *middleware) subscribe(ctx context.Context, req mcp.Request, next mcp.MethodHandler) (mcp.Result, error) {
	session, params, err := copyRequest[mcp.SubscribeParams](req)
	if err != nil {
		return nil, err
	}
	if err := m.screenURI(ctx, methodSubscribe, params.URI); err != nil {
		return nil, err
	}
	return next(ctx, methodSubscribe, &mcp.ClientRequest[*mcp.SubscribeParams]{Session: session, Params: params})
}

// listen judges each resource as a subscription, so that one rule holds on every
// protocol version.
func (m *middleware) listen(ctx context.Context, req mcp.Request, next mcp.MethodHandler) (mcp.Result, error) {
	session, params, err := copyRequest[mcp.SubscriptionsListenParams](req)
	if err != nil {
		return nil, err
	}
	if params.Notifications != nil {
		wanted := *params.Notifications
		wanted.ResourceSubscriptions = slices.Clone(wanted.ResourceSubscriptions)
		params.Notifications = &wanted
		for _, uri := range wanted.ResourceSubscriptions {
			if err := m.screenURI(ctx, methodSubscribe, uri); err != nil {
				return nil, err
			}
		}
	}
	return next(ctx, methodListen, &mcp.ClientRequest[*mcp.SubscriptionsListenParams]{Session: session, Params: params})
}

// pathOrURI matches a value that is plainly one path or URI, and not prose.
var pathOrURI = regexp.MustCompile(`^(?i:file:/.*|(https?://|~?/|\.\.?/|\.\w)\S*)$`)

func (m *middleware) getPrompt(ctx context.Context, req mcp.Request, next mcp.MethodHandler) (mcp.Result, error) {
	session, params, err := copyRequest[mcp.GetPromptParams](req)
	if err != nil {
		return nil, err
	}
	params.Arguments = maps.Clone(params.Arguments)
	if err := m.screen(ctx, methodGetPrompt, params.Arguments); err != nil {
		return nil, err
	}
	// A server names a prompt's arguments as it likes, so a path or a URI under any
	// other key is judged too, as if it were the argument "uri".
	for _, key := range slices.Sorted(maps.Keys(params.Arguments)) {
		value := strings.TrimSpace(params.Arguments[key])
		if !pathOrURI.MatchString(value) {
			continue
		}
		arguments := maps.Clone(params.Arguments)
		maps.DeleteFunc(arguments, func(other, _ string) bool { return strings.EqualFold(other, "uri") })
		arguments["uri"] = value
		if err := m.screen(ctx, methodGetPrompt, arguments); err != nil {
			return nil, err
		}
	}
	return next(ctx, methodGetPrompt, &mcp.ClientRequest[*mcp.GetPromptParams]{Session: session, Params: params})
}

// screenURI screens a request for one resource. It ignores white space around the
// URI, as the parsers of many servers do.
func (m *middleware) screenURI(ctx context.Context, method, uri string) error {
	return m.screen(ctx, method, map[string]string{"uri": strings.TrimSpace(uri)})
}

// screen returns an error if a request is denied, meets the floor, or cannot be judged.
func (m *middleware) screen(ctx context.Context, method string, arguments map[string]string) error {
	policy, err := m.policyFor(ctx)
	if err != nil {
		return err
	}
	data, err := json.Marshal(arguments)
	if err != nil {
		return err
	}
	verdict, err := policy.Evaluate(ctx, grantbook.Call{Tool: m.toolForMethod(method), Arguments: data})
	if err != nil {
		return err
	}
	if verdict.Decision != grantbook.Deny && verdict.Source != grantbook.SourceFloor {
		return nil
	}
	// Where the floor would ask about a tool call, it refuses here.
	verdict.Decision, verdict.OnceOnly, verdict.Suggested = grantbook.Deny, false, nil
	return &grantbook.DeniedError{Verdict: verdict}
}

// toolForMethod returns the name under which rules see a method.
func (m *middleware) toolForMethod(method string) string {
	if entry, _ := catalog.LookupTool(m.prefix + method); entry == nil {
		// The table finds a name only after a separator. Without one, the URI would
		// not be read, and no deny would fire.
		return m.prefix + "_" + method
	}
	return m.prefix + method
}
