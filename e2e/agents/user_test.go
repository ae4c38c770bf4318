package agents

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// This file plays the user, who starts an agent in one of its modes, watches its window
// and perhaps the page, and says yes to each question.

// A mode is one way to start an agent.
type mode struct {
	agent *agent
	// flags are the words after the program's name.
	flags string
}

func (m mode) String() string { return strings.TrimSpace(m.agent.name + " " + m.flags) }

func (m mode) isHeadless() bool {
	return strings.HasPrefix(m.flags, "-p") || strings.HasPrefix(m.flags, "exec")
}

// words returns the command that starts the agent and gives it a task.
func (m mode) words(modelURL string) []string {
	words := strings.Fields(m.String())
	switch {
	case m.agent == codex:
		// The first flag stands in for the human who trusts the hook.
		words = append(words, "--dangerously-bypass-hook-trust", "-c", codexProvider(modelURL))
		if !m.isHeadless() {
			words = append(words, "--no-daemon")
		}
	case strings.Contains(m.flags, "dangerously-skip-permissions") && os.Geteuid() == 0:
		// Claude Code offers this mode only to an ordinary user.
		words = append([]string{"unshare", "--map-user=1000", "--map-group=1000"}, words...)
	}
	return append(words, "go")
}

// newDefaultLab sets up a lab in which grantbook has its default settings, and the agents
// ask nothing when they start.
func newDefaultLab(t *testing.T) *lab {
	l := newLab(t, "")
	Check(l.t, os.Remove(filepath.Join(l.home, ".grantbook", "config.jsonc")))
	l.writeFile(filepath.Join(l.home, ".claude.json"), toJSON(object{
		"hasCompletedOnboarding": true,
		"customApiKeyResponses":  object{"approved": []string{"dummy"}},
		"projects":               object{l.dir: object{"hasTrustDialogAccepted": true}, l.repository(): object{"hasTrustDialogAccepted": true}},
	}))
	l.addClaudeSettings(object{"skipDangerousModePermissionPrompt": true})
	l.writeFile(filepath.Join(l.home, ".codex", "config.toml"), codexConfig+
		`notice.model_migrations."gpt-5.5" = "gpt-6-sol"`+"\n"+
		fmt.Sprintf("projects.%q.trust_level = \"trusted\"\n", l.repository()))
	return l
}

// allowInOwnSettings allows commands in the settings of Claude Code and of Codex.
func (l *lab) allowInOwnSettings(commands ...string) {
	var forClaude []string
	var forCodex strings.Builder
	for _, command := range commands {
		forClaude = append(forClaude, "Bash("+command+" *)")
		fmt.Fprintf(&forCodex, "prefix_rule(pattern=[%q], decision=\"allow\")\n", command)
	}
	l.addClaudeSettings(object{"permissions": object{"allow": forClaude}})
	l.writeFile(filepath.Join(l.home, ".codex", "rules", "default.rules"), forCodex.String())
}

func (l *lab) grantCommands(commands ...string) {
	for _, command := range commands {
		l.grantbook("add", "--tool", "*", "--decision", "allow", "--does", "run", "--command", command)
	}
}

// addClaudeSettings adds new keys to the user's own settings.
func (l *lab) addClaudeSettings(settings object) {
	path := filepath.Join(l.home, ".claude", "settings.json")
	Check(l.t, json.Unmarshal(Must(os.ReadFile(path)), &settings))
	l.writeFile(path, toJSON(settings))
}

// openPage does what "grantbook open" and a browser do. The page counts as open while its inbox is read.
func (l *lab) openPage() *server {
	var opened struct{ URL, Token string }
	Check(l.t, json.Unmarshal([]byte(l.run(l.dir, l.program, "open", "--json")), &opened))
	page := &server{lab: l, page: Must(url.Parse(opened.URL)), token: opened.Token}
	page.inbox()
	return page
}

// allowIfWaiting allows a question once. It may have been answered in the agent's window since it was read.
func (s *server) allowIfWaiting(q question) {
	body := strings.NewReader(toJSON(object{"id": q.ID, "action": "allow-once"}))
	request := Must(http.NewRequestWithContext(s.lab.ctx, http.MethodPost, s.page.JoinPath("api/answer").String(), body))
	request.Header.Set("Authorization", "Bearer "+s.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	Check(s.lab.t, err)
	Check(s.lab.t, response.Body.Close())
}

// A pacedModel holds each request until the test has the next call for it. So the test
// knows to which call a prompt belongs, and can change things between two calls.
type pacedModel struct {
	url      string
	agent    *agent
	next     chan toolCall // closed to end the turn
	requests atomic.Int32

	mu      sync.Mutex
	request string // the one that is held, or ""
}

func (l *lab) startPacedModel(a *agent) *pacedModel {
	m := &pacedModel{agent: a, next: make(chan toolCall)}
	server := httptest.NewServer(m)
	l.t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *pacedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // The model refuses a request that was cut short.
	r.Body = io.NopCloser(bytes.NewReader(body))
	replier := &model{protocol: m.agent.protocol, requests: int(m.requests.Add(1))}
	// An agent also asks its model for such things as a title, and then offers no shell.
	var request struct{ Tools []offeredTool }
	isShell := func(tool offeredTool) bool { return tool.Name == m.agent.shell("").name }
	if json.Unmarshal(body, &request) == nil && slices.ContainsFunc(request.Tools, isShell) {
		m.hold(string(body))
		select {
		case call, hasCall := <-m.next:
			if hasCall {
				replier.script = []toolCall{call}
			}
		case <-r.Context().Done():
			return
		}
	}
	replier.ServeHTTP(w, r)
}

func (m *pacedModel) hold(request string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.request = request
}

func (m *pacedModel) heldRequest() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.request
}

// A run is an agent that makes the calls that a test gives it, one at a time.
type run struct {
	lab   *lab
	model *pacedModel
	// An agent has either a process or a window, which is the socket of its tmux.
	process *process
	window  string
	// page is nil while nobody is watching.
	page *server
}

// agentCommand returns the command that starts an agent, behind any words that come first.
func (l *lab) agentCommand(m mode, dir, modelURL string, first ...string) *exec.Cmd {
	words := slices.Concat(first, m.words(modelURL))
	cmd := l.command(dir, words[0], words[1:]...)
	_, env := m.agent.launch(modelURL)
	cmd.Env = append(cmd.Env, env...)
	return cmd
}

// startRun starts an agent in a checkout. It does not wait for it.
func (l *lab) startRun(m mode, dir string) *run {
	r := &run{lab: l, model: l.startPacedModel(m.agent)}
	if m.isHeadless() {
		r.process = l.start(m.agent.name, l.agentCommand(m, dir, r.model.url))
		return r
	}

	r.window = filepath.Join(Must(os.MkdirTemp(l.dir, "tmux")), "socket")
	tmux := []string{"tmux", "-S", r.window, "-f", os.DevNull, "set", "-g", "remain-on-exit", "on", ";", "new-session", "-d", "-x", "100", "-y", "60"}
	if output, err := l.agentCommand(m, dir, r.model.url, tmux...).CombinedOutput(); err != nil {
		l.t.Fatalf("tmux: %v: %s", err, output)
	}
	l.t.Cleanup(func() {
		// The lab's context has ended by now.
		if l.t.Failed() {
			screen, _ := exec.Command("tmux", "-S", r.window, "capture-pane", "-p").Output()
			l.t.Logf("the window of %v:\n%s", m, bytes.TrimSpace(screen))
		}
		Check(l.t, exec.Command("tmux", "-S", r.window, "kill-server").Run())
	})
	return r
}

func (r *run) tmux(args ...string) string {
	r.lab.t.Helper()
	return r.lab.run(r.lab.dir, "tmux", append([]string{"-S", r.window}, args...)...)
}

// await polls until something has happened. Only the lab's patience limits it.
func (l *lab) await(what string, happened func() bool) {
	l.t.Helper()
	for !happened() {
		select {
		case <-l.ctx.Done():
			l.t.Fatalf("gave up waiting for %s", what)
		case <-time.After(40 * time.Millisecond):
		}
	}
}

// isIdle reports whether the agent waits for its model.
func (r *run) isIdle() bool {
	if r.process != nil && r.process.hasEnded() {
		r.lab.t.Fatalf("the agent has ended: %v", r.process.err)
	}
	return r.model.heldRequest() != ""
}

// begin has the agent make a call, and does not wait for its end.
func (r *run) begin(call toolCall) {
	r.lab.t.Helper()
	r.lab.await("the agent to ask its model", r.isIdle)
	r.model.hold("")
	r.model.next <- call
}

// promptKeys has what each prompt shows, and the key that leads towards yes.
var promptKeys = []struct{ shows, key string }{
	{"❯ 1. Yes", "Enter"},
	{"❯ Yes", "Enter"},
	{"❯ No", "Down"},
	{"Enter to stay in auto mode", "Enter"},
	{"› 1. Yes, proceed", "Enter"},
}

// promptKey returns the key for the prompt in the agent's own window, or "" if there is none.
func (r *run) promptKey() string {
	if r.window == "" {
		return ""
	}
	screen := r.tmux("capture-pane", "-p")
	for _, prompt := range promptKeys {
		if strings.Contains(screen, prompt.shows) {
			return prompt.key
		}
	}
	return ""
}

func (r *run) awaitPrompt() {
	r.lab.t.Helper()
	r.lab.await("the agent's own prompt", func() bool {
		if r.isIdle() {
			r.lab.t.Fatalf("the call ended with no prompt: %s", r.lastResult())
		}
		return r.promptKey() != ""
	})
}

// pressUntil presses a key, and again each second until it has had its effect. Claude Code
// drops the keys that come just after a prompt has opened.
func (r *run) pressUntil(key string, hadEffect func() bool) {
	r.lab.t.Helper()
	var pressed time.Time
	r.lab.await("the effect of "+key, func() bool {
		if hadEffect() {
			return true
		}
		if time.Since(pressed) > time.Second {
			r.tmux("send-keys", key)
			pressed = time.Now()
		}
		return false
	})
}

// sayYes answers each question until the call has ended, and reports whether there was one.
func (r *run) sayYes() (wasAsked bool) {
	r.lab.t.Helper()
	r.lab.await("the end of the call", func() bool {
		if r.isIdle() {
			return true
		}
		if groups := r.questions(); len(groups) > 0 {
			wasAsked = true
			r.page.allowIfWaiting(groups[0].Questions[0])
		} else if key := r.promptKey(); key != "" {
			wasAsked = true
			r.pressUntil(key, func() bool { return r.promptKey() != key || len(r.questions()) > 0 })
		}
		return false
	})
	r.lab.await("the question to go", func() bool { return !wasAsked || r.promptKey() == "" && len(r.questions()) == 0 })
	return wasAsked
}

func (r *run) questions() []group {
	if r.page == nil {
		return nil
	}
	return r.page.inbox()
}

// lastResult returns what the agent has told its model about the last call.
func (r *run) lastResult() string {
	request := r.model.heldRequest()
	start := max(0, strings.LastIndex(request, `"tool_result"`), strings.LastIndex(request, `_call_output"`))
	return callResult.FindString(request[start:])
}

// end ends the agent's turn, and then the agent, as its user would. It returns the exit status of a headless one.
func (r *run) end() (status int) {
	r.lab.t.Helper()
	close(r.model.next)
	if r.process != nil {
		<-r.process.done
		return r.process.cmd.ProcessState.ExitCode()
	}
	r.lab.await("the agent's exit", func() bool {
		r.tmux("send-keys", "C-c")
		return strings.TrimSpace(r.tmux("display-message", "-p", "#{pane_dead}")) == "1"
	})
	return 0
}
