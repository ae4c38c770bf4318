//go:build unix

package hooks_test

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/hooks"
	. "github.com/grantbook/grantbook/internal/testutil"
)

var (
	allowAll = grantbook.Rule{Tool: "*", Decision: grantbook.Allow}
	denyMake = grantbook.Rule{Tool: "*", Decision: grantbook.Deny, Command: "make"}
)

func TestOneAnswerReleasesAgentsAndGoroutines(t *testing.T) {
	policy := &grantbook.PolicyOptions{Agent: "goroutine", Project: "shop", Roots: map[string]string{"": "/shop"}, Inbox: true}
	f := start(t, policy, nil)
	claude := f.attach("claude", "it's $USER").send(strings.NewReader(recorded("claude")[0]))
	codex := f.attach("codex", "--help").send(strings.NewReader(recorded("codex")[0]))
	gemini := f.attach("gemini", `"é" \`).send(strings.NewReader(recorded("gemini")[0]))
	own := make(chan grantbook.Verdict, 1)
	go func() { own <- Must(Must(grantbook.NewPolicy(f.book, policy)).Decide(t.Context(), bash("touch y"))) }()

	questions := f.questions(4)
	roots := map[string]string{}
	for _, q := range questions {
		roots[q.Agent] = q.Root
		Same(t, "the project of "+q.Agent, q.Project, "shop")
	}
	Same(t, "each agent's root", roots, map[string]string{"it's $USER": "/lab/proj", "--help": "/lab/proj", `"é" \`: "/lab/proj", "goroutine": "/shop"})
	f.answer(questions[0], grantbook.AlwaysAllow)
	WantText(t, <-claude, `"permissionDecision":"allow"`)
	Same(t, "what Codex is told", <-codex, "")
	WantText(t, <-gemini, `"decision":"allow"`)
	Same(t, "the goroutine's verdict", (<-own).Decision, grantbook.Allow)
}

func TestEveryRecordedCallIsReportedUnderItsAgentsName(t *testing.T) {
	heard, outcomes := make(chan hooks.Agent, 1), make(chan grantbook.Outcome, 1)
	f := start(t, &grantbook.PolicyOptions{
		Rules:      []grantbook.Rule{{Tool: "*", Decision: grantbook.Deny, Note: "not today"}},
		OnDecision: func(o grantbook.Outcome) { outcomes <- o },
	}, &hooks.Options{OnHook: func(a hooks.Agent) { heard <- a }})
	names := map[string]bool{}
	for _, kind := range []string{"claude", "codex", "gemini"} {
		a := f.attach(kind, "fixer")
		for _, payload := range recorded(kind) {
			WantText(t, <-a.send(strings.NewReader(payload)), `"deny"`, "not today")
			Same(t, "who was heard", <-heard, hooks.Agent{Kind: kind, Name: "fixer"})
			o := <-outcomes
			Same(t, "the project", o.Project, "/lab/proj")
			names[o.Agent] = true
		}
	}
	Same(t, "names", len(names), 3)
	Same(t, "the agent and its sub-agent are named", names["fixer"] && names["fixer / general-purpose aeb5da3c"], true)
}

func TestWithoutAnInboxOnAskDecidesOrTheCallIsRefused(t *testing.T) {
	WantText(t, <-start(t, &grantbook.PolicyOptions{}, nil).attach("claude", "a").run("make"), `"deny"`)
	onAsk := func(_ context.Context, q grantbook.Question) (grantbook.Answer, error) {
		return grantbook.Answer{Action: grantbook.DenyOnce, Message: "no, " + q.Agent}, nil
	}
	WantText(t, <-start(t, &grantbook.PolicyOptions{OnAsk: onAsk}, nil).attach("claude", "a").run("make"), `"deny"`, "no, a")
}

func TestAPanicInACallbackDeniesOnlyItsCall(t *testing.T) {
	f := start(t, &grantbook.PolicyOptions{Rules: []grantbook.Rule{allowAll}}, &hooks.Options{OnHook: func(a hooks.Agent) {
		if a.Name == "unlucky" {
			panic("oops")
		}
	}})
	WantText(t, <-f.attach("claude", "unlucky").run("make"), `"deny"`, "oops")
	WantText(t, <-f.attach("claude", "lucky").run("make"), `"allow"`)
}

func TestSetPolicyReachesTheCallsThatWait(t *testing.T) {
	outcomes := make(chan grantbook.Outcome, 10)
	policy := &grantbook.PolicyOptions{Inbox: true, Protected: []string{"/a"}, OnDecision: func(o grantbook.Outcome) { outcomes <- o }}
	f := start(t, policy, nil)
	a := f.attach("claude", "a")
	building := a.run("make")
	f.questions(1)
	reading := a.run("cat /b")
	before := f.questions(2)[1]

	WantFailure(t, f.server.SetPolicy(&grantbook.PolicyOptions{Rules: []grantbook.Rule{denyMake, {Tool: "*"}}}), "decision")
	f.questions(2)
	policy.Rules = []grantbook.Rule{denyMake}
	Check(t, f.server.SetPolicy(policy))
	WantText(t, <-building, `"deny"`)
	Same(t, "the outcome", (<-outcomes).Verdict.Decision, grantbook.Deny)
	Same(t, "the question that the new rule does not touch", f.questions(1)[0].ID, before.ID)

	policy.Protected[0] = "/b"
	Check(t, f.server.SetPolicy(policy))
	WantText(t, <-reading, `"deny"`, "protected")

	Check(t, f.server.SetPolicy(&grantbook.PolicyOptions{}))
	building = a.run("make")
	f.answer(f.questions(1)[0], grantbook.AllowOnce)
	WantText(t, <-building, `"allow"`)
}

func TestPlanModeOutlastsANewPolicy(t *testing.T) {
	f := start(t, &grantbook.PolicyOptions{}, nil)
	a := f.attach("claude", "a")
	Check(t, f.server.SetPlanMode(true))
	Check(t, f.server.SetPolicy(&grantbook.PolicyOptions{Rules: []grantbook.Rule{allowAll}, Project: "shop"}))
	WantText(t, <-a.run("make"), `"deny"`)
	WantText(t, <-a.run("ls"), `"allow"`)
	Check(t, f.server.SetPlanMode(false))
	WantText(t, <-a.run("make"), `"allow"`)
}

func TestACallThatWaitsTooLongIsDenied(t *testing.T) {
	f := start(t, &grantbook.PolicyOptions{Inbox: true, Wait: time.Millisecond}, nil)
	WantText(t, <-f.attach("claude", "a").run("make"), `"deny"`, "1ms")
}

func TestNoRuleOpensTheSupervisorsFiles(t *testing.T) {
	t.Chdir(RealTempDir(t))
	f := start(t, &grantbook.PolicyOptions{}, &hooks.Options{Protected: []string{"book.jsonl", "~/creds"}})
	Check(t, f.server.SetPolicy(&grantbook.PolicyOptions{Rules: []grantbook.Rule{allowAll}}))
	a := f.attach("claude", "a")
	WantText(t, <-a.run("cp a /lab/b"), `"allow"`)
	for _, path := range []string{
		f.dir + "/hook.sock", f.dir + "/book.jsonl", Must(os.Getwd()) + "/book.jsonl", os.Getenv("HOME") + "/creds",
		Must(exec.LookPath("grantbook")), Must(os.Executable()),
	} {
		WantText(t, <-a.run("cp a '"+strings.ReplaceAll(path, "'", `'\''`)+"'"), `"deny"`, "protected")
	}
	Same(t, "the folder's mode", Must(os.Stat(f.dir)).Mode().Perm(), 0o700)
}

func TestCloseRefusesWhatWaitsAndNothingDecidesInTheSupervisorsPlace(t *testing.T) {
	f := start(t, &grantbook.PolicyOptions{Inbox: true}, nil)
	t.Setenv("HOME", t.TempDir())
	for _, dir := range []string{f.dir, os.Getenv("HOME") + "/.grantbook"} {
		Check(t, os.MkdirAll(dir, 0o700))
		Check(t, os.WriteFile(dir+"/policy.jsonc", []byte(`[{"tool": "*", "decision": "allow"}]`), 0o600))
	}
	agents := []attached{f.attach("claude", "a"), f.attach("codex", "b"), f.attach("gemini", "c")}
	waiting := agents[0].run("make")
	f.questions(1)

	Check(t, f.server.Close())
	Same(t, "questions left", len(Must(f.book.Pending(t.Context()))), 0)
	WantText(t, <-waiting, `"deny"`, "stopped")
	_, err := os.Lstat(f.dir + "/hook.sock")
	WantErr(t, err, fs.ErrNotExist)
	for _, a := range agents {
		WantText(t, <-a.run("make"), `"deny"`, "the supervisor that started this agent has stopped")
	}
	WantFailure(t, f.server.Attach(exec.Command("claude"), hooks.Agent{Kind: "claude", Name: "a"}), "closed")
	WantFailure(t, f.server.Start(f.book, &grantbook.PolicyOptions{}, nil), "closed")

	f.listen()
	early := agents[0].run("make")
	Check(t, f.server.Start(f.book, &grantbook.PolicyOptions{Rules: []grantbook.Rule{allowAll}}, nil))
	WantText(t, <-early, `"allow"`)
}

func TestTheFolderMayStartFromHome(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Chdir(t.TempDir())
	(&fixture{T: t, dir: "~/supervisor"}).listen()
	Same(t, "what is there", Must(os.Stat(os.Getenv("HOME")+"/supervisor/hook.sock")).Mode().Type(), fs.ModeSocket)
}

func TestMistakesInSettingUpAreNamed(t *testing.T) {
	f := start(t, &grantbook.PolicyOptions{}, nil)
	open := t.TempDir()
	Check(t, os.Chmod(open, 0o755))
	for dir, want := range map[string]string{"": "needs a folder", open: "mode 0755", f.dir: "another grantbook server"} {
		_, err := hooks.Listen(t.Context(), dir)
		WantFailure(t, err, want)
	}
	policy := &grantbook.PolicyOptions{}
	WantFailure(t, f.server.Start(f.book, policy, nil), "already started")
	WantFailure(t, f.server.SetPolicy(nil), "policy is nil")

	f.dir = open + "/new"
	f.listen()
	WantFailure(t, f.server.Start(nil, policy, nil), "needs a book")
	WantFailure(t, f.server.Start(f.book, nil, nil), "policy is nil")
	WantFailure(t, f.server.Start(f.book, policy, &hooks.Options{Program: open + "/missing"}), "Options.Program")
	WantFailure(t, f.server.Start(f.book, policy, &hooks.Options{Protected: []string{""}}), "empty")
	WantFailure(t, f.server.SetPolicy(policy), "call Start first")
	WantFailure(t, f.server.Attach(exec.Command("claude"), hooks.Agent{Kind: "claude", Name: "a"}), "call Start first")
}

func TestAttachFailsOnceTheFolderIsLost(t *testing.T) {
	SkipUnlessLong(t, "waits until the server looks at its folder")
	book, dir := Must(grantbook.New(nil)), filepath.Join(t.TempDir(), "hooks")
	defer func() { Check(t, book.Close()) }()
	server := Must(hooks.Listen(t.Context(), dir))
	Check(t, server.Start(book, &grantbook.PolicyOptions{}, nil))
	Check(t, os.Rename(dir, dir+"-moved"))
	var err error
	Eventually(t, "Attach to fail", func() bool {
		err = server.Attach(exec.Command("claude"), hooks.Agent{Kind: "claude", Name: "a"})
		return err != nil
	})
	WantFailure(t, err, "the server has ended")
	WantFailure(t, server.Close(), dir)
}

func TestAttachRefusesAnAgentThatWouldNotAsk(t *testing.T) {
	f := start(t, &grantbook.PolicyOptions{}, nil)
	switchedOff := t.TempDir()
	Check(t, os.Mkdir(switchedOff+"/.gemini", 0o700))
	Check(t, os.WriteFile(switchedOff+"/.gemini/settings.json", []byte(`{"hooksConfig": {"enabled": false}}`), 0o600))
	for _, tc := range []struct{ line, name, env, want string }{
		{"clod", "a", "", "there is no agent"},
		{"claude", "", "", "needs a Name"},
		{"claude", "a\nb", "", "cannot hold"},
		{"claude --bare", "a", "", "--bare"},
		{"claude --settings={}", "a", "", "--settings"},
		{"claude -p -- go", "a", "", `after "--"`},
		{"claude", "a", "CLAUDE_CODE_SIMPLE=1", "CLAUDE_CODE_SIMPLE"},
		{"codex exec --disable hooks", "a", "", "may not run the hook"},
		{"gemini --acp", "a", "", "--acp"},
		{"gemini", "a", "", "set GEMINI_CLI_HOME"},
		{"gemini", "a", "GEMINI_CLI_HOME=" + os.Getenv("HOME"), "set GEMINI_CLI_HOME"},
		{"gemini", "a", "GEMINI_CLI_HOME=" + switchedOff, "hooksConfig.enabled"},
	} {
		words := strings.Fields(tc.line)
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Env = strings.Fields(tc.env)
		WantFailure(t, f.server.Attach(cmd, hooks.Agent{Kind: words[0], Name: tc.name}), tc.want)
		Same(t, "the arguments", cmd.Args, words)
	}
	started := exec.Command("true")
	Check(t, started.Run())
	WantFailure(t, f.server.Attach(started, hooks.Agent{Kind: "claude", Name: "a"}), "already started")
}

func TestThePackageCompilesNothingThatOnlyTheCommandNeeds(t *testing.T) {
	list := exec.Command("go", "list", "-deps", ".")
	list.Env = originalEnv
	packages := strings.Fields(string(Must(list.Output())))
	Same(t, "whether the list has the library", slices.Contains(packages, "github.com/grantbook/grantbook"), true)
	for _, name := range packages {
		for _, unwanted := range []string{"nats", "spf13", "sqlite", "internal/history", "internal/home"} {
			if strings.Contains(name, unwanted) {
				t.Errorf("package hooks compiles %s", name)
			}
		}
	}
}
