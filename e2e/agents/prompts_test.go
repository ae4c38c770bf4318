package agents

import (
	"fmt"
	"path/filepath"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// These tests are about how grants and the page meet an agent's own prompts.

var (
	claudeWindow   = mode{claude, "--permission-mode manual"}
	claudeHeadless = mode{claude, "-p --permission-mode manual"}
	codexWindow    = mode{codex, "-a on-request -s workspace-write"}
	codexHeadless  = mode{codex, "exec -s workspace-write"}
)

func TestAGrantDoesNotPassPlanMode(t *testing.T) {
	for _, tc := range []struct {
		mode   mode
		change outcome
	}{
		{mode{claude, "--permission-mode plan"}, isAsked},
		{mode{claude, "-p --permission-mode plan"}, isRefused},
		{claudeHeadless, runs}, // The grant does cover each of the calls.
	} {
		t.Run(tc.mode.String(), func(t *testing.T) {
			t.Parallel()
			l := newDefaultLab(t)
			l.grantbook("add", "--tool", "*", "--decision", "allow")
			p := l.newProber(claude)
			r := l.startRun(tc.mode, p.dir)
			try := func(when string) {
				r.want(when+"an edit", p.edit(), tc.change)
				r.want(when+"a line that writes", p.touch(), tc.change)
				r.want(when+"a script", p.script("unknown"), tc.change)
				// By itself, Claude Code would ask before it read outside the checkout.
				r.want(when+"a line that reads", p.read(filepath.Join(l.dir, "manuals")), runs)
			}
			try("with nobody watching, ")
			r.page = l.openPage()
			try("with a page open, ")
			r.end()
		})
	}
}

func TestAGrantDoesNotAnswerTheUsersAskRule(t *testing.T) {
	for _, tc := range []struct {
		mode mode
		want outcome
	}{
		{claudeWindow, isAsked},
		{claudeHeadless, isRefused},
		{codexWindow, isAsked},
	} {
		t.Run(tc.mode.String(), func(t *testing.T) {
			t.Parallel()
			l := newDefaultLab(t)
			l.addClaudeSettings(object{"permissions": object{"ask": []string{"Bash(./deploy.sh *)"}}})
			l.writeFile(filepath.Join(l.home, ".codex", "rules", "default.rules"), `prefix_rule(pattern=["./deploy.sh"], decision="prompt")`)
			p := l.newProber(tc.mode.agent)
			r := l.startRun(tc.mode, p.dir)

			// These are the widest grants that an "always" could leave: they also name leaving the sandbox.
			l.grantCommands("./deploy.sh", "./granted.sh")
			l.grantLeavingTheSandbox(tc.mode.agent, "./deploy.sh", "./granted.sh")
			try := func(when string) {
				r.want(when+"the command of the rule", p.script("deploy"), tc.want)
				r.want(when+"the same outside the sandbox", p.outsideSandbox(p.script("deploy")), tc.want)
				r.want(when+"another command outside the sandbox", p.outsideSandbox(p.script("granted")), runs)
			}
			try("with nobody watching, ")
			r.page = l.openPage()
			try("with a page open, ")
			r.end()
		})
	}
}

func (l *lab) grantLeavingTheSandbox(a *agent, commands ...string) {
	argument := "dangerouslyDisableSandbox=true"
	if a == codex {
		argument = "sandbox_permissions=require_escalated"
	}
	for _, command := range commands {
		l.grantbook("add", "--tool", "*", "--decision", "allow", "--does", "run", "--command", command, "--where", argument)
	}
}

func TestAgentsThatWouldEachPromptMakeOneQuestion(t *testing.T) {
	for name, tc := range map[string]struct {
		modes []mode
		make  func(*prober) probe
	}{
		"claude": {
			[]mode{claudeWindow, {claude, "--permission-mode acceptEdits"}, claudeHeadless},
			func(p *prober) probe { return p.script("unknown") },
		},
		"codex": {
			[]mode{codexWindow, codexWindow, {codex, "-a on-request -s read-only"}},
			func(p *prober) probe { return p.outsideSandbox(p.script("unknown")) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newDefaultLab(t)
			var agents []*run
			var probers []*prober
			for i, m := range tc.modes {
				dir := filepath.Join(l.dir, fmt.Sprint("shop-", i))
				l.run(l.repository(), "git", "worktree", "add", "--quiet", dir)
				agents, probers = append(agents, l.startRun(m, dir)), append(probers, &prober{lab: l, agent: m.agent, dir: dir})
			}
			for _, r := range agents {
				l.await("an agent to start", r.isIdle)
			}

			page := l.openPage()
			var calls []probe
			for i, r := range agents {
				calls = append(calls, tc.make(probers[i]))
				r.begin(calls[i].call)
			}
			groups := page.await(len(agents))
			Same(t, "questions", len(groups), 1)
			page.answer(groups[0].Questions[0], "always-allow", "")

			for i, r := range agents {
				l.await("the release of "+tc.modes[i].String(), func() bool { return r.isIdle() && r.promptKey() == "" })
				Same(t, "whether the call of "+tc.modes[i].String()+" has run", r.hasRun(calls[i]), true)
				r.page = page
				r.want("the same call again", calls[i], runs)
				r.end()
			}
		})
	}
}

func TestAQuestionThatIsAnsweredInClaudeCodeLeavesThePage(t *testing.T) {
	t.Parallel()
	l := newDefaultLab(t)
	p := l.newProber(claude)
	r := l.startRun(claudeWindow, p.dir)
	l.await("the agent to start", r.isIdle)
	page := l.openPage()

	for _, key := range []string{"Enter", "Escape"} {
		call := p.script("unknown")
		r.begin(call.call)
		page.await(1)
		r.awaitPrompt()
		r.pressUntil(key, func() bool { return r.promptKey() == "" })
		page.await(0)
		if key == "Enter" {
			l.await("the end of the call", r.isIdle)
			Same(t, "whether the call has run after a yes", r.hasRun(call), true)
		}
	}
	r.end()
}
