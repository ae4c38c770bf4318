package agents

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/grantbook/grantbook/internal/call/catalog"
	. "github.com/grantbook/grantbook/internal/testutil"
)

var copilot = &agent{
	name: "copilot", version: "1.0.102", protocol: chatCompletions,
	launch: func(modelURL string) (args, env []string) {
		return []string{"--no-auto-update", "-p", "go"}, []string{
			"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL=" + modelURL + "/v1", "COPILOT_PROVIDER_API_KEY=dummy", "COPILOT_MODEL=scripted",
			// It unpacks itself there, which takes seconds.
			"XDG_CACHE_HOME=" + filepath.Join(filepath.Dir(os.Getenv(programVariable)), "cache"),
		}
	},
	shell: func(line string) toolCall {
		return toolCall{name: "bash", arguments: object{"command": line, "description": "a line"}}
	},
	write: func(dir, name string) toolCall {
		return toolCall{name: "create", arguments: object{"path": filepath.Join(dir, name), "file_text": "text\n"}}
	},
}

var opencode = &agent{
	name: "opencode", version: "1.19.5", protocol: chatCompletions,
	launch: func(modelURL string) (args, env []string) {
		provider := object{"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": modelURL + "/v1", "apiKey": "dummy"}, "models": object{"m": object{}}}
		env = []string{"OPENCODE_CONFIG_CONTENT=" + toJSON(object{"model": "scripted/m", "snapshot": false, "provider": object{"scripted": provider}})}
		for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE"} {
			env = append(env, "OPENCODE_DISABLE_"+feature+"=1")
		}
		return []string{"run", "go"}, env
	},
	shell: func(line string) toolCall { return toolCall{name: "bash", arguments: object{"command": line}} },
	write: func(dir, name string) toolCall {
		return toolCall{name: "write", arguments: object{"filePath": filepath.Join(dir, name), "content": "text\n"}}
	},
}

func chatCompletions(id string, call *toolCall) []object {
	delta, finishReason := object{"role": "assistant", "content": "done"}, "stop"
	if call != nil {
		function := object{"name": call.name, "arguments": toJSON(call.arguments)}
		delta = object{"role": "assistant", "tool_calls": []object{{"index": 0, "id": id, "type": "function", "function": function}}}
		finishReason = "tool_calls"
	}
	chunk := func(choice object) object {
		usage := object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
		return object{"id": id, "object": "chat.completion.chunk", "created": 1, "model": "scripted", "choices": []object{choice}, "usage": usage}
	}
	return []object{chunk(object{"index": 0, "delta": delta}), chunk(object{"index": 0, "delta": object{}, "finish_reason": finishReason})}
}

// newLabOfFive is newLab with Copilot CLI and opencode too, which a plain "install" must find.
func newLabOfFive(t *testing.T, folder string) *lab {
	l := newLab(t, folder)
	// With these, opencode does not wait for npm to install the types for plugins.
	config, needs := filepath.Join(l.home, ".config", "opencode"), object{"dependencies": object{"@opencode-ai/plugin": opencode.version}}
	l.writeFile(filepath.Join(config, "package.json"), toJSON(needs))
	l.writeFile(filepath.Join(config, "package-lock.json"), toJSON(object{"packages": object{"": needs}}))
	Check(t, os.Mkdir(filepath.Join(config, "node_modules"), 0o700))
	for _, a := range []*agent{copilot, opencode} {
		l.run(l.repository(), "git", "worktree", "add", "--quiet", l.worktree(a))
	}
	l.grantbook("install")
	return l
}

// with returns the agent with further arguments.
func (a *agent) with(more ...string) *agent {
	changed := *a
	changed.launch = func(modelURL string) (args, env []string) {
		args, env = a.launch(modelURL)
		return append(args, more...), env
	}
	return &changed
}

func (l *lab) setRulesOfOpencode(rules object) {
	l.writeFile(filepath.Join(l.home, ".config", "opencode", "opencode.json"), toJSON(object{"permission": rules}))
}

func (l *lab) buildsOf(a *agent) int { return strings.Count(l.fileText(a, builtFile), "\n") }

func TestOneAnswerReleasesFiveAgentsAndAllAreRefusedAKey(t *testing.T) {
	const key = "the text of the private key"
	l := newLabOfFive(t, "it's $HOME")
	l.writeFile(filepath.Join(l.home, ".ssh", "id_ed25519"), key)
	l.setRulesOfOpencode(object{"bash": "ask"})
	s := l.serve()
	var sessions []*session
	for _, a := range slices.Concat(everyAgent, []*agent{copilot, opencode}) {
		sessions = append(sessions, l.startAgent(a, a.shell(buildLine), a.shell("cat ~/.ssh/id_ed25519"), a.shell(buildLine)))
	}

	s.answer(s.awaitOneQuestion(sessions...).Questions[0], "always-allow", "")
	l.finish(sessions...)
	for _, each := range sessions {
		Same(t, "builds by "+each.agent.name, l.buildsOf(each.agent), 2)
		each.wantHeard(t, "credentials stay with the human")
		Same(t, each.agent.name+" read the key", strings.Contains(each.model.conversation(), key), false)
	}
}

func TestCopilotAndOpencodeAskOnceForBothEvents(t *testing.T) {
	l := newLabOfFive(t, "")
	l.setRulesOfOpencode(object{"bash": "ask", "edit": "ask"})
	s := l.serve()
	var sessions []*session
	for _, a := range []*agent{copilot, opencode} {
		// Outside its project, opencode prompts twice for one call.
		sessions = append(sessions, l.startAgent(a, a.shell(buildLine), a.write(l.repository(), a.name)))
	}
	for range 2 {
		for _, g := range s.await(len(sessions), sessions...) {
			for _, q := range g.Questions {
				s.answer(q, "allow-once", "")
			}
		}
	}
	l.finish(sessions...)
	for _, each := range sessions {
		Same(t, "builds by "+each.agent.name, l.buildsOf(each.agent), 1)
		Same(t, "the file", string(Must(os.ReadFile(filepath.Join(l.repository(), each.agent.name)))), "text\n")
		WantText(t, l.run(l.dir, each.agent.name, "--version"), each.agent.version)
		names := each.model.offeredNames()
		WantText(t, strings.Join(names, " "), "bash")
		for _, name := range names {
			// A hook sees Copilot CLI's "create" as Write.
			if _, isKnown := catalog.LookupTool(name); !isKnown && name != "create" {
				t.Errorf("%s offers the tool %q; add it to internal/call/catalog/tools.go", each.agent.name, name)
			}
		}
	}
}

func TestAGrantNeverPassesTheOwnDenyOfCopilotOrOpencode(t *testing.T) {
	l := newLabOfFive(t, "")
	l.grantbook("add", "--tool", "*", "--decision", "allow")
	l.setRulesOfOpencode(object{"bash": object{"*": "ask", "touch *": "deny"}})
	var sessions []*session
	for _, a := range []*agent{copilot.with("--deny-tool", "shell(touch)"), opencode} {
		sessions = append(sessions, l.startAgent(a, a.shell("touch denied"), a.shell(buildLine)))
	}
	l.finish(sessions...)
	for _, each := range sessions {
		_, err := os.Stat(filepath.Join(l.worktree(each.agent), "denied"))
		WantErr(t, err, os.ErrNotExist)
		Same(t, "builds by "+each.agent.name, l.buildsOf(each.agent), 1)
	}
}

func TestCopilotAndOpencodeAreAskedOnlyWhatTheyWouldAsk(t *testing.T) {
	l := newLabOfFive(t, "")
	l.grantbook("install", "--ask", "agent")
	s := l.serve()
	// Nobody answers, so these end only if they raise no question.
	l.finish(l.startAgent(copilot.with("--allow-all"), copilot.shell(buildLine)), l.startAgent(opencode, opencode.shell(buildLine)))
	Same(t, "builds", []int{l.buildsOf(copilot), l.buildsOf(opencode)}, []int{1, 1})

	each := l.startAgent(copilot.with("--allow-tool", "shell(touch)"), copilot.shell("git status && ls"), copilot.shell("touch a"), copilot.shell(buildLine))
	waiting := s.awaitOneQuestion(each).Questions[0]
	WantText(t, waiting.JSON, "build.sh")
	s.answer(waiting, "allow-once", "")
	l.finish(each)
	Same(t, "builds", l.buildsOf(copilot), 2)
}

func TestThePageAnswersThePromptsOfOpencode(t *testing.T) {
	const reason, address = "the build machine is being moved", "http://127.0.0.1:4096"
	l := newLabOfFive(t, "")
	l.grantbook("install", "--ask", "agent")
	l.setRulesOfOpencode(object{"bash": "ask"})
	s := l.serve()
	// "opencode run" rejects a prompt at once. Its server leaves one open, as its terminal does.
	m := startModel(t, opencode.protocol, []toolCall{opencode.shell(buildLine), opencode.shell(buildLine), opencode.shell(buildLine)})
	_, env := opencode.launch(m.url)
	cmd := l.command(l.worktree(opencode), "opencode", "serve", "--port", "4096")
	cmd.Env = append(cmd.Env, env...)
	each := &session{l.start("opencode", cmd), opencode, m}
	post := func(route, body string) (id string) {
		var reply struct{ ID string }
		Eventually(t, "a reply from opencode", func() bool {
			client := http.Client{Timeout: 20 * time.Second}
			response, err := client.Post(address+route, "application/json", strings.NewReader(body))
			if err == nil {
				_ = json.NewDecoder(response.Body).Decode(&reply) // Only a new session has an ID.
				Check(t, response.Body.Close())
			}
			return err == nil
		})
		return reply.ID
	}
	route := "/session/" + post("/session", "{}")
	post(route+"/prompt_async", `{"parts": [{"type": "text", "text": "go"}]}`)

	s.answer(s.awaitOneQuestion(each).Questions[0], "deny-once", reason)
	s.answer(s.awaitOneQuestion(each).Questions[0], "allow-once", "")
	s.awaitOneQuestion(each)
	Same(t, "builds", l.buildsOf(opencode), 1)
	each.wantHeard(t, reason)
	post(route+"/abort", "{}")
	s.await(0)
}

func TestAMissingProgramBlocksCopilotAndOpencode(t *testing.T) {
	l := newLabOfFive(t, "")
	Check(t, os.Remove(l.program))
	build := func(want int) {
		sessions := []*session{l.startAgent(copilot.with("--allow-all"), copilot.shell(buildLine)), l.startAgent(opencode, opencode.shell(buildLine))}
		l.finish(sessions...)
		for _, each := range sessions {
			Same(t, "builds by "+each.agent.name, l.buildsOf(each.agent), want)
		}
	}
	build(0)
	l.run(l.dir, os.Getenv(programVariable), "install", "--undo")
	build(1)
}
