package main

import (
	"context"
	"errors"
	"slices"

	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"

	"github.com/grantbook/grantbook"
)

// guarded returns the tools with a policy in front of each. The label says on a
// question what the agent is working on.
//
// eino has four kinds of tool, and gives each only to its own field of a middleware. A field
// that is left nil lets that kind run unjudged. UnknownToolsHandler gets no middleware at all.
func guarded(tools compose.ToolsNodeConfig, policy *grantbook.Policy, label string) compose.ToolsNodeConfig {
	g := guard{policy, label}
	middleware := compose.ToolMiddleware{
		Invokable: func(next compose.InvokableToolEndpoint) compose.InvokableToolEndpoint {
			return wrap(g, next, func(refusal string) *compose.ToolOutput {
				return &compose.ToolOutput{Result: refusal}
			})
		},
		Streamable: func(next compose.StreamableToolEndpoint) compose.StreamableToolEndpoint {
			return wrap(g, next, func(refusal string) *compose.StreamToolOutput {
				return &compose.StreamToolOutput{Result: streamOf(refusal)}
			})
		},
		EnhancedInvokable: func(next compose.EnhancedInvokableToolEndpoint) compose.EnhancedInvokableToolEndpoint {
			return wrap(g, next, func(refusal string) *compose.EnhancedInvokableToolOutput {
				return &compose.EnhancedInvokableToolOutput{Result: textResult(refusal)}
			})
		},
		EnhancedStreamable: func(next compose.EnhancedStreamableToolEndpoint) compose.EnhancedStreamableToolEndpoint {
			return wrap(g, next, func(refusal string) *compose.EnhancedStreamableToolOutput {
				return &compose.EnhancedStreamableToolOutput{Result: streamOf(textResult(refusal))}
			})
		},
	}
	// The last middleware is the innermost, so no other can change a call once it is judged.
	tools.ToolCallMiddlewares = append(slices.Clip(tools.ToolCallMiddlewares), middleware)

	if handle := tools.UnknownToolsHandler; handle != nil {
		next := func(ctx context.Context, in *compose.ToolInput) (string, error) {
			return handle(ctx, in.Name, in.Arguments)
		}
		judged := wrap(g, next, func(refusal string) string { return refusal })
		tools.UnknownToolsHandler = func(ctx context.Context, name, arguments string) (string, error) {
			return judged(ctx, &compose.ToolInput{Name: name, Arguments: arguments, CallID: compose.GetToolCallID(ctx)})
		}
	}
	return tools
}

type guard struct {
	policy *grantbook.Policy
	label  string
}

type endpoint[Output any] = func(context.Context, *compose.ToolInput) (Output, error)

// wrap guards one kind of tool. A refusal becomes the tool's result, so that the model can
// act on it. As an error, it would end the agent's run.
func wrap[Output any](g guard, next endpoint[Output], refuse func(refusal string) Output) endpoint[Output] {
	return func(ctx context.Context, in *compose.ToolInput) (Output, error) {
		run := grantbook.Guard(g.policy, func(ctx context.Context, _ grantbook.Call) (Output, error) { return next(ctx, in) })
		output, err := run(ctx, grantbook.Call{Tool: in.Name, Arguments: []byte(in.Arguments), ID: in.CallID, Label: g.label})
		if denied, isDenied := errors.AsType[*grantbook.DeniedError](err); isDenied {
			return refuse(denied.Error()), nil
		}
		return output, err
	}
}

func streamOf[T any](item T) *schema.StreamReader[T] { return schema.StreamReaderFromArray([]T{item}) }

func textResult(text string) *schema.ToolResult {
	return &schema.ToolResult{Parts: []schema.ToolOutputPart{{Type: schema.ToolPartTypeText, Text: text}}}
}
