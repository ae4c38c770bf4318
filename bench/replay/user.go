package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A user has a fresh home with grantbook installed, and answers "always" on its page.
type user struct {
	command string
	home    string
	page    struct{ URL, Token string }
}

// program prepares a program that sees nothing of the real user's environment.
func (u *user) program(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = []string{"HOME=" + u.home, "PATH=/usr/bin:/bin"}
	return cmd
}

// makeCheckouts makes the first folder a repository, and the others its worktrees.
func (u *user) makeCheckouts(ctx context.Context, folders []string) error {
	steps := [][]string{
		{"init", folders[0]},
		{"-C", folders[0], "-c", "user.name=replay", "-c", "user.email=replay@example.org", "commit", "--allow-empty", "--message=Start"},
	}
	for _, folder := range folders[1:] {
		steps = append(steps, []string{"-C", folders[0], "worktree", "add", "--detach", folder})
	}
	for _, args := range steps {
		if output, err := u.program(ctx, "git", args...).CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, output)
		}
	}
	return nil
}

// serve starts a server that asks about everything, since here no agent has rules of its own.
func (u *user) serve(ctx context.Context) (stop func() error, err error) {
	folder := filepath.Join(u.home, ".grantbook")
	if err := os.Mkdir(folder, 0o700); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(folder, "config.jsonc"), []byte(`{"ask": "everything"}`), 0o600); err != nil {
		return nil, err
	}
	var notices bytes.Buffer
	server := u.program(ctx, u.command, "serve", "--json", "--listen", "127.0.0.1:0")
	server.Stderr = &notices
	stdout, err := server.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := server.Start(); err != nil {
		return nil, err
	}
	stop = func() error {
		_ = server.Process.Signal(os.Interrupt) // If it has ended already, Wait says how.
		if err := server.Wait(); err != nil && ctx.Err() == nil {
			return fmt.Errorf("grantbook serve: %w: %s", err, &notices)
		}
		return nil
	}
	if err := json.NewDecoder(stdout).Decode(&u.page); err != nil {
		return nil, cmp.Or(stop(), fmt.Errorf("grantbook serve printed no link: %w", err))
	}
	return stop, nil
}

// hook passes a call to the hook, and answers until that ends. It returns the questions,
// and the reason if the call was refused.
func (u *user) hook(ctx context.Context, call hookCall) (asked []question, refusal string, err error) {
	payload, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "permission_mode": "default", "session_id": call.agent + "-" + call.session,
		"cwd": call.dir, "tool_name": call.tool, "tool_input": json.RawMessage(call.input),
	})
	if err != nil {
		return nil, "", err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var stdout, stderr bytes.Buffer
	hook := u.program(ctx, u.command, "hook", call.agent)
	hook.Stdin, hook.Stdout, hook.Stderr = bytes.NewReader(payload), &stdout, &stderr
	if err := hook.Start(); err != nil {
		return nil, "", err
	}
	ended := make(chan error, 1)
	go func() { ended <- hook.Wait() }()
	for {
		select {
		case failure := <-ended:
			if failure != nil { // An agent does not run the call then.
				return asked, fmt.Sprintf("%v: %s", failure, &stderr), ctx.Err()
			}
			refusal, err := refusalIn(stdout.Bytes())
			return asked, refusal, err
		case <-time.After(lookEvery):
			answered, err := u.answerAll(ctx)
			if err != nil {
				return nil, "", err
			}
			asked = append(asked, answered...)
		}
	}
}

// lookEvery is longer than most hooks take that need no answer.
const lookEvery = 20 * time.Millisecond

// refusalIn returns the reason in a hook's reply if that is a deny, and otherwise "".
func refusalIn(printed []byte) (string, error) {
	var reply struct {
		HookSpecificOutput struct{ PermissionDecision, PermissionDecisionReason string }
	}
	if len(bytes.TrimSpace(printed)) == 0 {
		return "", nil
	}
	if err := json.Unmarshal(printed, &reply); err != nil || reply.HookSpecificOutput.PermissionDecision != "deny" {
		return "", err
	}
	return cmp.Or(reply.HookSpecificOutput.PermissionDecisionReason, "no reason was given"), nil
}

// A question is what the replay needs of one on the page.
type question struct {
	ID      string
	Choices []choice
}

type choice struct {
	Action string
	Rules  []string
}

const always = "always-allow"

// kept describes the rules that "always" adds.
func (q question) kept() string {
	i := slices.IndexFunc(q.Choices, func(c choice) bool { return c.Action == always })
	if i < 0 || len(q.Choices[i].Rules) == 0 {
		return "nothing is kept"
	}
	return strings.Join(q.Choices[i].Rules, "; ")
}

// answerAll answers the first question of each group that waits.
func (u *user) answerAll(ctx context.Context) (answered []question, err error) {
	inbox, err := u.request(ctx, http.MethodGet, "inbox", nil)
	if err != nil {
		return nil, err
	}
	var groups []struct{ Questions []question }
	if err := json.Unmarshal(inbox, &groups); err != nil {
		return nil, fmt.Errorf("the page's inbox: %w", err)
	}
	for _, group := range groups {
		q := group.Questions[0]
		answer, _ := json.Marshal(map[string]string{"id": q.ID, "action": always}) // Strings always encode.
		if _, err := u.request(ctx, http.MethodPost, "answer", answer); err != nil {
			return nil, err
		}
		answered = append(answered, q)
	}
	return answered, nil
}

// request calls the page's API, and returns the body of its response.
func (u *user) request(ctx context.Context, method, route string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(u.page.URL, "/")+"/api/"+route, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+u.page.Token)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }() // It is only read.
	text, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s /api/%s: %s: %s", method, route, response.Status, text)
	}
	return text, err
}
