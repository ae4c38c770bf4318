//go:build unix

package hookclient_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/daemon/hookclient"
	"github.com/grantbook/grantbook/internal/daemon/hooksocket"
	"github.com/grantbook/grantbook/internal/daemon/launch"
	"github.com/grantbook/grantbook/internal/home"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func newHook(t *testing.T, kind agent.Kind) hookclient.Hook {
	return hookclient.Hook{Kind: kind, Server: launch.Server{Dir: home.Folder(t.TempDir())}, Wait: time.Hour}
}

func shellCall(event agent.Event, line string) io.Reader {
	return strings.NewReader(fmt.Sprintf(`{"hook_event_name":%q,"cwd":"/w","tool_name":"Bash","tool_input":{"command":%q}}`, event, line))
}

func reply(t *testing.T, h hookclient.Hook, in io.Reader) string {
	t.Helper()
	var out strings.Builder
	Check(t, h.Run(t.Context(), in, &out))
	return out.String()
}

// serve stands in for the hook's server until the test ends.
func serve(t *testing.T, h hookclient.Hook, handle hooksocket.Handler) {
	listener := Must(hooksocket.Listen(t.Context(), string(h.Server.Dir)))
	ended := make(chan error, 1)
	go func() { ended <- listener.Serve(t.Context(), handle) }()
	t.Cleanup(func() { Check(t, errors.Join(<-ended, listener.Close())) })
}

func TestAServerThatCannotStartMeansADenyInEachForm(t *testing.T) {
	for _, tc := range []struct {
		kind  agent.Kind
		event agent.Event
		want  string
	}{
		{agent.Claude, agent.PreToolUse, `"permissionDecision":"deny"`},
		{agent.Claude, agent.PermissionRequest, `"behavior":"deny"`},
		{agent.Codex, agent.PreToolUse, `"permissionDecision":"deny"`},
		{agent.Gemini, agent.BeforeTool, `"decision":"deny"`},
	} {
		h := newHook(t, tc.kind)
		h.Server.Start = func(context.Context, home.Folder) error { return errors.New("the disk is full") }
		WantText(t, reply(t, h, shellCall(tc.event, "ls")), tc.want, "the disk is full", "tell the human")
	}
}

func TestWhatNeedsNoVerdictStartsNoServerAndBlocksNothing(t *testing.T) {
	h := newHook(t, agent.Claude)
	h.Server.Start = func(context.Context, home.Folder) error {
		t.Error("a server was started")
		return errors.New("no")
	}
	for _, payload := range []string{
		`{"hook_event_name":"PostToolBatch","session_id":"s","tool_calls":[]}`,
		`{"cursor_version":"3","hook_event_name":"sessionStart"}`,
		`{"cursor_version":"3","hook_event_name":"preToolUse","tool_name":7}`,
	} {
		Same(t, payload, reply(t, h, strings.NewReader(payload)), "")
	}
}

func TestBadInputIsADenyOrAnError(t *testing.T) {
	h := newHook(t, agent.Claude)
	WantText(t, reply(t, h, strings.NewReader(`{"hook_event_name":"PermissionRequest"}`)), `"behavior":"deny"`, "no tool_name")
	WantFailure(t, h.Run(t.Context(), strings.NewReader(`{"hook_event_name":`), io.Discard), "not valid JSON")
	WantFailure(t, h.Run(t.Context(), strings.NewReader(strings.Repeat(" ", agent.MaxPayload+1)), io.Discard), "larger than 17 MiB")
}

func TestTheHookEndsBeforeItsAgentsTimeoutEvenIfItsInputDoesNot(t *testing.T) {
	h := newHook(t, agent.Codex)
	h.Wait = 48 * time.Hour
	synctest.Test(t, func(t *testing.T) {
		in, feed := io.Pipe()
		start := time.Now()
		WantFailure(t, h.Run(t.Context(), in, io.Discard), "within 23h")
		Same(t, "the wait", time.Since(start).Round(time.Minute), agent.MaxWait)
		Check(t, feed.Close())
	})
}

func TestTheHookLeavesWhenItsOutputCloses(t *testing.T) {
	h := newHook(t, agent.Codex)
	reader, out, err := os.Pipe()
	Check(t, err)
	causes := make(chan error, 1)
	serve(t, h, func(ctx context.Context, _ hooksocket.Request) hooksocket.Response {
		closeErr := reader.Close()
		<-ctx.Done()
		causes <- errors.Join(closeErr, context.Cause(ctx))
		return hooksocket.Response{}
	})
	WantFailure(t, h.Run(t.Context(), shellCall(agent.PreToolUse, "ls"), out), "broken pipe")
	WantErr(t, <-causes, hooksocket.ErrHookGone)
	Check(t, out.Close())
}

func TestTheHookSendsOnlyTheVariablesThatCount(t *testing.T) {
	h := newHook(t, agent.Claude)
	for _, name := range agent.Variables() {
		t.Setenv(name, "")
	}
	long := "/" + strings.Repeat("a/", 2040)
	t.Setenv("CODEX_HOME", long)
	t.Setenv("TMPDIR", "/scratch")
	t.Setenv("ANTHROPIC_API_KEY", "dummy")

	sent := make(chan []string, 1)
	serve(t, h, func(_ context.Context, request hooksocket.Request) hooksocket.Response {
		sent <- request.Env
		return hooksocket.Response{Reply: agent.Reply{Decision: agent.Allow}}
	})
	WantText(t, reply(t, h, shellCall(agent.PreToolUse, "make")), `"allow"`)
	Same(t, "the variables", <-sent, []string{"TMPDIR=/scratch", "CODEX_HOME=" + long})
}
