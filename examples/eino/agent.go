package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/components/tool/utils"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/flow/agent/react"
	"github.com/cloudwego/eino/schema"

	"github.com/grantbook/grantbook"
)

// runAgent runs one agent to its end, and returns its last message.
func runAgent(ctx context.Context, policy *grantbook.Policy, task string, m model.ToolCallingChatModel) (string, error) {
	agent, err := react.NewAgent(ctx, &react.AgentConfig{ToolCallingModel: m, ToolsConfig: guarded(newTools(), policy, task)})
	if err != nil {
		return "", err
	}
	reply, err := agent.Generate(ctx, []*schema.Message{schema.UserMessage(task)})
	if err != nil {
		return "", err
	}
	return reply.Content, nil
}

type arguments = map[string]string

// newTools returns one tool of each of eino's four kinds. They only say what they would do.
func newTools() compose.ToolsNodeConfig {
	info := func(name, description, key string) *schema.ToolInfo {
		params := map[string]*schema.ParameterInfo{key: {Type: schema.String, Required: true}}
		return &schema.ToolInfo{Name: name, Desc: description, ParamsOneOf: schema.NewParamsOneOfByParams(params)}
	}
	return compose.ToolsNodeConfig{Tools: []tool.BaseTool{
		utils.NewTool(info("save_note", "Saves a note.", "note"),
			func(_ context.Context, a arguments) (string, error) {
				return "saved " + a["note"], nil
			}),
		utils.NewStreamTool(info("run", "Runs a Bash script.", "script"),
			func(_ context.Context, a arguments) (*schema.StreamReader[string], error) {
				return streamOf("ran " + a["script"]), nil
			}),
		utils.NewEnhancedTool(info("open_doc", "Opens a document.", "doc"),
			func(_ context.Context, a arguments) (*schema.ToolResult, error) {
				return textResult("opened " + a["doc"]), nil
			}),
		utils.NewEnhancedStreamTool(info("deploy", "Deploys the shop.", "target"),
			func(_ context.Context, a arguments) (*schema.StreamReader[*schema.ToolResult], error) {
				return streamOf(textResult("deployed to " + a["target"])), nil
			}),
	}}
}

// A script stands in for a model. It makes its calls one by one, and then repeats their results.
type script []schema.FunctionCall

func (s script) Generate(_ context.Context, history []*schema.Message, _ ...model.Option) (*schema.Message, error) {
	var results []string
	for _, message := range history {
		if message.Role == schema.Tool {
			results = append(results, textOf(message))
		}
	}
	if next := len(results); next < len(s) {
		return schema.AssistantMessage("", []schema.ToolCall{{ID: fmt.Sprint("call-", next+1), Function: s[next]}}), nil
	}
	return schema.AssistantMessage(strings.Join(results, "\n"), nil), nil
}

func (s script) Stream(ctx context.Context, history []*schema.Message, _ ...model.Option) (*schema.StreamReader[*schema.Message], error) {
	message, err := s.Generate(ctx, history)
	return streamOf(message), err
}

func (s script) WithTools([]*schema.ToolInfo) (model.ToolCallingChatModel, error) { return s, nil }

func textOf(message *schema.Message) string {
	text := message.Content
	for _, part := range message.UserInputMultiContent {
		text += part.Text
	}
	return text
}
