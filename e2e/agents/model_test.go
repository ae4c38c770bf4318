package agents

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// object is a JSON object of a model's protocol.
type object = map[string]any

// A toolCall is one turn of the scripted model.
type toolCall struct {
	name      string
	arguments object
	freeform  string // the input of a tool that takes text in place of arguments
}

// A protocol returns the events of one reply. With no call, the model ends its turn.
type protocol func(id string, call *toolCall) []object

// A model answers each request that offers tools with the next call of its script.
type model struct {
	url      string
	protocol protocol

	mu       sync.Mutex
	script   []toolCall
	requests int
	heard    string // the last request that offered tools
	offered  []offeredTool
}

func startModel(t *testing.T, p protocol, script []toolCall) *model {
	m := &model{protocol: p, script: script}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	var request struct{ Tools []offeredTool }
	if err != nil || json.Unmarshal(body, &request) != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	// If the agent has gone, its test notices, so errors in writing need no handling.
	for _, event := range m.reply(string(body), request.Tools) {
		if kind, isNamed := event["type"]; isNamed {
			_, _ = fmt.Fprintf(w, "event: %s\n", kind)
		}
		_, _ = fmt.Fprintf(w, "data: %s\n\n", toJSON(event))
	}
}

func (m *model) reply(request string, tools []offeredTool) []object {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.offered = append(m.offered, tools...)
	offersTools := len(tools) > 0
	m.requests++
	id := fmt.Sprint("id_", m.requests)
	if offersTools {
		m.heard = request
	}
	if !offersTools || len(m.script) == 0 {
		return m.protocol(id, nil)
	}
	call := m.script[0]
	m.script = m.script[1:]
	return m.protocol(id, &call)
}

// conversation returns all that the agent has told the model, the results of its calls included.
func (m *model) conversation() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.heard
}

// An offeredTool is an entry of a request's "tools", in any of the protocols. It may be a
// group of others: a namespace of Codex, or all the functions of Gemini CLI.
type offeredTool struct {
	Name, Type                  string
	Tools, FunctionDeclarations []offeredTool
	Function                    struct{ Name string }
}

// names returns the tools by the names that a hook sees. One that the provider runs has only a type.
func (o offeredTool) names() []string {
	var names []string
	for _, member := range slices.Concat(o.Tools, o.FunctionDeclarations) {
		names = append(names, o.Name+member.Name)
	}
	if names == nil {
		return []string{cmp.Or(o.Name, o.Function.Name, o.Type)}
	}
	return names
}

// offeredNames returns every tool that the agent has offered.
func (m *model) offeredNames() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	var names []string
	for _, tool := range m.offered {
		names = append(names, tool.names()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func toJSON(value object) string { return string(Must(json.Marshal(value))) }

func anthropicMessages(id string, call *toolCall) []object {
	block, delta := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "done"}
	stopReason := "end_turn"
	if call != nil {
		block = object{"type": "tool_use", "id": id, "name": call.name, "input": object{}}
		delta = object{"type": "input_json_delta", "partial_json": toJSON(call.arguments)}
		stopReason = "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	message := object{"id": "msg_" + id, "type": "message", "role": "assistant", "model": "scripted", "content": []object{}, "usage": usage}
	return []object{
		{"type": "message_start", "message": message},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stopReason}, "usage": usage},
		{"type": "message_stop"},
	}
}

func openAIResponses(id string, call *toolCall) []object {
	var item object
	switch {
	case call == nil:
		item = object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "done"}}}
	case call.freeform != "":
		item = object{"type": "custom_tool_call", "call_id": id, "name": call.name, "input": call.freeform}
	default:
		item = object{"type": "function_call", "call_id": id, "name": call.name, "arguments": toJSON(call.arguments)}
	}
	return []object{
		{"type": "response.created", "response": object{"id": id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": object{"id": id}},
	}
}

func googleContent(id string, call *toolCall) []object {
	part := object{"text": "done"}
	if call != nil {
		part = object{"functionCall": object{"id": id, "name": call.name, "args": call.arguments}}
	}
	return []object{{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	}}
}

var callResult = regexp.MustCompile(`("tool_result"|_call_output"|"functionResponse"|"role":"tool").{0,500}`)

// results returns the places in the conversation that report a call, for a failing test to show.
func (m *model) results() string {
	return strings.Join(callResult.FindAllString(m.conversation(), -1), "\n")
}
