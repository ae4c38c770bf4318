package agents

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/hooks"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestASupervisorAnswersTheAgentsThatItStarts(t *testing.T) {
	const reason = "the supervisor has other plans"
	l := newLab(t, "")
	for _, a := range everyAgent {
		l.grantbook("install", a.name, "--undo")
	}
	// What Attach gives an agent must overrule these.
	l.writeFile(filepath.Join(l.worktree(claude), ".claude", "settings.json"), `{"disableAllHooks": true}`)
	l.writeFile(filepath.Join(l.home, ".codex", "config.toml"), codexConfig+"features.hooks = false\n")

	book := Must(grantbook.New(nil))
	defer func() { Check(t, book.Close()) }()
	server := Must(hooks.Listen(l.ctx, filepath.Join(l.dir, `it's "$HOME" é`)))
	defer func() { Check(t, server.Close()) }()
	Check(t, server.Start(book, &grantbook.PolicyOptions{Inbox: true}, &hooks.Options{Program: l.program}))

	var sessions []*session
	for _, a := range everyAgent {
		m := startModel(t, a.protocol, []toolCall{a.shell(buildLine), a.shell(buildLine + " again")})
		args, env := a.launch(m.url)
		args = slices.DeleteFunc(args, func(word string) bool { return word == "--dangerously-bypass-hook-trust" })
		if a == claude {
			args = append(args, "--setting-sources", "project")
		}
		cmd := l.command(l.worktree(a), a.name, args...)
		cmd.Env = slices.Concat(cmd.Env, env, []string{"GEMINI_CLI_HOME=" + l.home})
		Check(t, server.Attach(cmd, hooks.Agent{Kind: a.name, Name: "my " + a.name}))
		sessions = append(sessions, &session{l.start(a.name, cmd), a, m})
	}

	answerAll := func(answer grantbook.Answer) {
		var questions []grantbook.Question
		Eventually(t, "a question from each agent", func() bool {
			questions = Must(book.Pending(l.ctx))
			return len(questions) == len(sessions) || slices.ContainsFunc(sessions, (*session).hasEnded)
		})
		var names []string
		for _, q := range questions {
			names = append(names, q.Agent)
			Check(t, book.Answer(l.ctx, q.ID, answer))
		}
		slices.Sort(names)
		if !slices.Equal(names, []string{"my claude", "my codex", "my gemini"}) {
			t.Fatalf("only %q asked", names)
		}
	}
	answerAll(grantbook.Answer{Action: grantbook.AllowOnce})
	answerAll(grantbook.Answer{Action: grantbook.DenyOnce, Message: reason})
	l.finish(sessions...)
	l.wantBuilds(1)
	for _, each := range sessions {
		each.wantHeard(t, reason)
	}
}
