package agents

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func buildOnce(a *agent) []toolCall { return []toolCall{a.shell(buildLine)} }

// wantBuilds fails the test unless the build has run so many times in each agent's worktree.
func (l *lab) wantBuilds(count int) {
	l.t.Helper()
	for _, a := range everyAgent {
		Same(l.t, "builds by "+a.name, strings.Count(l.fileText(a, builtFile), "\n"), count)
	}
}

func TestVersions(t *testing.T) {
	l := newLab(t, "")
	for _, a := range everyAgent {
		WantText(t, l.run(l.dir, a.name, "--version"), a.version)
	}
}

func TestOneAnswerReleasesThreeAgents(t *testing.T) {
	l := newLab(t, "")
	s := l.serve()
	sessions := l.startAll(func(a *agent) []toolCall { return []toolCall{a.shell(buildLine), a.shell(buildLine)} })

	waiting := s.awaitOneQuestion(sessions...)
	l.wantBuilds(0)
	var shown string
	for _, q := range waiting.Questions {
		shown += q.JSON
	}
	for _, a := range everyAgent {
		WantText(t, shown, l.worktree(a))
	}

	// Nobody answers again, so the second builds run only because the first answer was kept.
	s.answer(waiting.Questions[0], "always-allow", "")
	l.finish(sessions...)
	l.wantBuilds(2)
	Same(t, "questions left", len(s.inbox()), 0)
}

func TestADeniedCallNeverRuns(t *testing.T) {
	const reason = "the build machine is being moved"
	l := newLab(t, "it's $HOME") // This name must survive each agent's way of running a hook.
	s := l.serve()
	sessions := l.startAll(buildOnce)

	for _, q := range s.awaitOneQuestion(sessions...).Questions {
		s.answer(q, "deny-once", reason)
	}
	l.finish(sessions...)
	l.wantBuilds(0)
	for _, each := range sessions {
		each.wantHeard(t, reason)
	}
}

func TestOneRefusalStopsThreeAgents(t *testing.T) {
	l := newLab(t, "")
	s := l.serve()
	sessions := l.startAll(func(a *agent) []toolCall { return []toolCall{a.shell(buildLine), a.shell(buildLine)} })

	s.answer(s.awaitOneQuestion(sessions...).Questions[0], "always-deny", "")
	l.finish(sessions...)
	l.wantBuilds(0)
	for _, each := range sessions {
		each.wantHeard(t, "is denied by the grant")
	}
}

func TestOneAnswerCoversEveryKindOfEdit(t *testing.T) {
	l := newLab(t, "")
	s := l.serve()
	sessions := l.startAll(func(a *agent) []toolCall { return []toolCall{a.write(l.worktree(a), "notes.txt")} })

	s.answer(s.awaitOneQuestion(sessions...).Questions[0], "always-allow", "")
	l.finish(sessions...)
	for _, a := range everyAgent {
		Same(t, "the file of "+a.name, l.fileText(a, "notes.txt"), "text\n")
	}
}

func TestAllowOnceAsksOnce(t *testing.T) {
	l := newLab(t, "")
	s := l.serve()
	sessions := l.startAll(buildOnce)

	for _, q := range s.awaitOneQuestion(sessions...).Questions {
		s.answer(q, "allow-once", "")
	}
	l.finish(sessions...)
	l.wantBuilds(1)
}

func TestBookkeepingIsNotAsked(t *testing.T) {
	l := newLab(t, "")
	each := l.startAgent(gemini, toolCall{name: "update_topic", arguments: object{"title": "Tidy", "summary": "a", "strategic_intent": "b"}})
	l.finish(each)
	each.wantHeard(t, "Current topic")
}

func TestWithNobodyWatching(t *testing.T) {
	l := newLab(t, "")
	sessions := l.startAll(buildOnce)
	l.finish(sessions...)
	l.wantBuilds(0)
	for _, each := range sessions {
		// Claude Code's own prompt takes over, and denies because nobody is at a terminal.
		if each.agent != claude {
			each.wantHeard(t, "grantbook open")
		}
	}

	// The book still decides, here by a grant that came from Claude Code's settings.
	settings, grants := filepath.Join(l.dir, "settings.json"), filepath.Join(l.dir, "grants.json")
	l.writeFile(settings, `{"permissions": {"allow": ["Bash(`+buildLine+` *)"]}}`)
	l.writeFile(grants, l.run(l.dir, l.program, "import", "--project", l.repository(), settings))
	l.grantbook("add", grants)
	l.finish(l.startAll(buildOnce)...)
	l.wantBuilds(1)
}

func TestAServerThatDiesDeniesTheWaitingCalls(t *testing.T) {
	l := newLab(t, "")
	s := l.serve()
	sessions := l.startAll(buildOnce)

	s.await(len(sessions), sessions...)
	s.kill(t)
	l.finish(sessions...)
	l.wantBuilds(0)
	for _, each := range sessions {
		each.wantHeard(t, "server stopped")
	}
}

func TestAQuestionLeavesWithItsAgent(t *testing.T) {
	l := newLab(t, "")
	s := l.serve()
	sessions := l.startAll(buildOnce)

	s.await(len(sessions), sessions...)
	for _, each := range sessions {
		each.killAllButItsHook(t)
	}
	s.await(0)
	l.wantBuilds(0)
}

func TestAMissingProgramBlocksAndUndoLiftsTheBlock(t *testing.T) {
	l := newLab(t, "")
	Check(t, os.Remove(l.program))
	// Each agent would run this line without asking.
	script := func(a *agent) []toolCall { return []toolCall{a.shell("tail build.sh")} }
	const output = "echo once"

	sessions := l.startAll(script)
	l.finish(sessions...)
	for _, each := range sessions {
		each.wantHeard(t, "grantbook hook failed")
		Same(t, each.agent.name+" ran the call", strings.Contains(each.model.conversation(), output), false)
		l.run(l.dir, os.Getenv(programVariable), "install", each.agent.name, "--undo")
	}

	sessions = l.startAll(script)
	l.finish(sessions...)
	for _, each := range sessions {
		each.wantHeard(t, output)
	}
}

func TestSettingsInOtherFolders(t *testing.T) {
	l := newLab(t, "")
	for _, a := range everyAgent {
		l.grantbook("install", a.name, "--undo")
	}
	other := filepath.Join(l.dir, "other")
	Check(t, os.Mkdir(other, 0o700))
	for _, folder := range []string{".claude", ".codex", ".gemini"} {
		Check(t, os.Rename(filepath.Join(l.home, folder), filepath.Join(other, folder)))
	}
	l.env = []string{"CLAUDE_CONFIG_DIR=" + other + "/.claude", "CODEX_HOME=" + other + "/.codex", "GEMINI_CLI_HOME=" + other}
	for _, a := range everyAgent {
		l.grantbook("install", a.name)
	}

	s := l.serve()
	sessions := l.startAll(buildOnce)
	s.answer(s.awaitOneQuestion(sessions...).Questions[0], "always-allow", "")
	l.finish(sessions...)
	l.wantBuilds(1)
}

func TestTheServerLearnsOfAMovedFolderFromTheHook(t *testing.T) {
	l := newLab(t, "")
	l.grantbook("add", "--tool", "*", "--decision", "allow")
	l.serve()
	moved := filepath.Join(l.dir, "elsewhere")
	Check(t, os.Rename(filepath.Join(l.home, ".codex"), moved))
	l.env = []string{"CODEX_HOME=" + moved}

	sessions := l.startAll(func(a *agent) []toolCall { return []toolCall{a.shell("cat " + moved + "/auth.json")} })
	l.finish(sessions...)
	for _, each := range sessions {
		each.wantHeard(t, "credentials stay with the human")
	}
}
