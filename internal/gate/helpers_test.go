//go:build unix

package gate_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/gate"
	"github.com/grantbook/grantbook/internal/gate/team"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// A fixture is a gate with an inbox, and a repository with the worktrees "one" and "two".
type fixture struct {
	*testing.T
	top  string
	book *grantbook.Book
	gate *gate.Gate
	// records has what the gate has recorded.
	records chan gate.Record
}

func newFixture(t *testing.T, policy string) *fixture {
	f := &fixture{T: t, top: RealTempDir(t), book: Must(grantbook.New(nil)), records: make(chan gate.Record, 1000)}
	t.Cleanup(func() { Check(t, f.book.Close()) })
	Repository(t, f.top+"/shop", f.top+"/one", f.top+"/two")
	Check(t, os.Mkdir(f.top+"/one/sub", 0o700))
	opts := f.policy(policy)
	opts.Inbox = true
	f.gate = Must(gate.New(f.book, opts, gate.Options{
		Protected: []string{f.top + "/folder"}, Teams: team.NewCache(""), OpenCommand: "grantbook open",
		Record: func(r gate.Record) { f.records <- r },
	}))
	return f
}

// policy reads a policy, in which TOP stands for the fixture's directory.
func (f *fixture) policy(text string) *grantbook.PolicyOptions {
	return Must(grantbook.ReadPolicy(strings.NewReader(strings.ReplaceAll(text, "TOP", f.top))))
}

func (f *fixture) grant(text string) { Must(f.book.Add(f.Context(), f.policy(text).Rules...)) }

// A call is a payload. Its dir starts from the fixture's directory, and so does TOP in
// its input. Without a session, each call is an agent's first.
type call struct {
	kind        agent.Kind
	dir         string
	tool, input string
	session     string
	env         []string // the hook's
	wait        time.Duration
	isSecond    bool // whether the event is PermissionRequest
}

func (c call) second() call {
	c.isSecond = true
	return c
}

// start judges a call on another goroutine.
func (f *fixture) start(ctx context.Context, c call) <-chan agent.Reply {
	event := agent.PreToolUse
	switch {
	case c.kind == agent.Gemini:
		event = agent.BeforeTool
	case c.isSecond:
		event = agent.PermissionRequest
	}
	text := fmt.Sprintf(`{"session_id":%q,"hook_event_name":%q,"cwd":%q,"tool_name":%q,"tool_input":%s}`,
		c.session, event, f.top+c.dir, c.tool, strings.ReplaceAll(c.input, "TOP", f.top))
	hook := gate.Hook{Kind: c.kind, Payload: []byte(text), Env: c.env, Wait: c.wait}
	replies := make(chan agent.Reply, 1)
	go func() { replies <- f.gate.Judge(ctx, hook) }()
	return replies
}

// groups waits until the inbox holds so many calls. It returns nil if ctx ends first.
func (f *fixture) groups(ctx context.Context, calls int) []grantbook.Group {
	for groups, err := range f.book.Inbox(ctx) {
		count := 0
		for _, group := range groups {
			count += group.Calls
		}
		if err == nil && count == calls {
			return groups
		}
	}
	return nil
}

func (f *fixture) answer(q grantbook.Question, action grantbook.Action) {
	Check(f, f.book.Answer(f.Context(), q.ID, grantbook.Answer{Action: action}))
}

// try makes one call, and gives the answer if it asks. It returns any question too.
func (f *fixture) try(c call, action grantbook.Action) (agent.Reply, *grantbook.Question) {
	ctx, cancel := context.WithCancel(f.Context())
	defer cancel()
	replies := f.start(ctx, c)
	asked := make(chan []grantbook.Group, 1)
	go func() { asked <- f.groups(ctx, 1) }()
	select {
	case reply := <-replies:
		return reply, nil
	case groups := <-asked:
		f.answer(groups[0].Questions[0], action)
		return <-replies, &groups[0].Questions[0]
	}
}

// wantSilent checks that a call gets a decision without a question.
func (f *fixture) wantSilent(c call, want agent.Decision) {
	f.Helper()
	reply, q := f.try(c, grantbook.DenyOnce)
	if q != nil || reply.Decision != want {
		f.Errorf("%+v: asked %v and replied %+v, want %s with no question", c, q != nil, reply, want)
	}
}

// wantQuestion checks that a call asks, and that the answer decides it.
func (f *fixture) wantQuestion(c call, action grantbook.Action) grantbook.Question {
	f.Helper()
	reply, q := f.try(c, action)
	if q == nil {
		f.Fatalf("%+v: replied %+v, want a question", c, reply)
	}
	Same(f, "whether it is allowed", reply.Decision == agent.Allow, strings.Contains(string(action), "allow"))
	return *q
}
