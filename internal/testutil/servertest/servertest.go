// Package servertest runs a server in a test, and plays the human at its page and the agents.
package servertest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/daemon"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/testutil"
)

// Start runs a server on loopback, until stop is called or the test ends.
func Start(t testing.TB, config daemon.Config) (page Page, stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	ready, ended := make(chan Page, 1), make(chan error, 1)
	config.Listen = daemon.DefaultListen
	config.Ready = func(address string) error {
		link, err := daemon.NewLink(config.Dir, address)
		ready <- Page{link.URL, link.Token}
		return err
	}
	go func() { ended <- daemon.Serve(ctx, config) }()
	stop = sync.OnceFunc(func() {
		cancel()
		testutil.Check(t, <-ended)
	})
	select {
	case page = <-ready:
		t.Cleanup(stop)
	case err := <-ended:
		t.Fatalf("the server did not start: %v", err)
	}
	return page, stop
}

// AskEverything creates a folder in which every call with no rule or grant is a question.
func AskEverything(t testing.TB, dir home.Folder) {
	t.Helper()
	testutil.Check(t, dir.Create())
	testutil.Check(t, dir.SetAsking(home.AskEverything))
}

// Page is a client of the page's API. "grantbook serve --json" prints one.
type Page struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}

// Group is calls that wait together.
type Group struct {
	Calls     int
	Questions []struct {
		ID, Agent, Project, Root string
	}
}

// Status is what the page says about the server.
type Status struct {
	Problem   string
	ToDo      []string `json:"to_do"`
	LastHeard []struct {
		Kind string
		Time time.Time
	} `json:"last_heard"`
}

// request returns the body of a successful response.
func (p Page) request(t testing.TB, method, route string, body []byte) io.ReadCloser {
	t.Helper()
	request := testutil.Must(http.NewRequestWithContext(t.Context(), method, p.URL+"api/"+route, bytes.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+p.Token)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	testutil.Check(t, err)
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s %s: %s: %s", method, route, response.Status, testutil.Must(io.ReadAll(response.Body)))
	}
	return response.Body
}

// get decodes the first JSON value of a route.
func get[T any](t testing.TB, p Page, route string) (value T) {
	t.Helper()
	body := p.request(t, http.MethodGet, route, nil)
	testutil.Check(t, json.NewDecoder(body).Decode(&value))
	testutil.Check(t, body.Close())
	return value
}

// StatusCode returns the HTTP status with which the page takes the token.
func (p Page) StatusCode(t testing.TB) int {
	t.Helper()
	request := testutil.Must(http.NewRequestWithContext(t.Context(), http.MethodGet, p.URL+"api/inbox", nil))
	request.Header.Set("Authorization", "Bearer "+p.Token)
	request.Close = true // The server may be another by the next request.
	response, err := http.DefaultClient.Do(request)
	testutil.Check(t, err)
	testutil.Check(t, response.Body.Close())
	return response.StatusCode
}

// Stream opens the page's stream, as a tab does.
func (p Page) Stream(t testing.TB) io.ReadCloser { return p.request(t, http.MethodGet, "stream", nil) }

// Status returns the status that a page would show if it were opened now.
func (p Page) Status(t testing.TB) Status { return get[Status](t, p, "stream") }

// WaitFor returns the inbox once it holds so many calls.
func (p Page) WaitFor(t testing.TB, calls int) (groups []Group) {
	t.Helper()
	testutil.Eventually(t, fmt.Sprint(calls, " calls in the inbox"), func() bool {
		groups = get[[]Group](t, p, "inbox")
		count := 0
		for _, group := range groups {
			count += group.Calls
		}
		return count == calls
	})
	return groups
}

// Answer answers the oldest question of a group.
func (p Page) Answer(t testing.TB, group Group, action grantbook.Action, message string) {
	t.Helper()
	answer := map[string]string{"id": group.Questions[0].ID, "action": string(action), "message": message}
	testutil.Check(t, p.request(t, http.MethodPost, "answer", testutil.Must(json.Marshal(answer))).Close())
}

// ShellCall returns the payload with which a kind of agent announces a command.
func ShellCall(kind, dir, line string) io.Reader {
	event, tool := "PreToolUse", "Bash"
	if kind == "gemini" {
		event, tool = "BeforeTool", "run_shell_command"
	}
	return strings.NewReader(fmt.Sprintf(`{"session_id":%[1]q,"cwd":%[1]q,"hook_event_name":%q,"tool_name":%q,"tool_input":{"command":%q}}`,
		dir, event, tool, line))
}

// ShellPrompt returns the payload with which Claude Code or Codex says that it would prompt for a command.
func ShellPrompt(dir, line string) io.Reader {
	text := string(testutil.Must(io.ReadAll(ShellCall("claude", dir, line))))
	return strings.NewReader(strings.Replace(text, `"PreToolUse"`, `"PermissionRequest"`, 1))
}
