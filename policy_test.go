package grantbook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestARefusalSaysWhatToDo(t *testing.T) {
	b := testBook(t, running(Deny, "curl"))
	p := Must(NewPolicy(b, project(Rule{Tool: "*", Decision: Deny, Under: "/srv/keys"}, running(Deny, "git", "push"), running(Allow, "ls"))))
	for want, c := range map[string]Call{
		`write is denied by the rule "deny any use of /srv/keys" for the path "../x": the path cannot be checked; give it without ".."`: write("../x"),
		`for "$X" in the command "git $X": it needs approval`:                                                                           bash("ls; git $X"),
		`by the grant "deny Bash running curl" for the command "curl a": do not retry`:                                                  bash("git push; curl a"),
		`by the danger floor for "/" in the command "rm -rf /": this would delete`:                                                      bash("git push; curl a; rm -rf /"),
		`for the redirect to "$x"`:                                                       bash("ls > $x"),
		`there is no human to ask; the line sets PATH=/x`:                                bash("PATH=/x ls"),
		`there is no human to ask (this runs with another user's privileges)`:            bash("sudo ls"),
		`as malformed: its arguments are ambiguous, because the key "path" occurs twice`: {Tool: "write", Arguments: []byte(`{"path":"a","P\u0041TH":"b"}`)},
		`"a\x1b[2J" is denied for the path "/\u202e\n"`:                                  callOf("a\x1b[2J", "path", "/\u202e\n"),
	} {
		WantText(t, Must(p.Decide(t.Context(), c)).String(), want)
	}
	WantText(t, Verdict{}.String(), "may not run")
}

func TestWhatEachKindOfAlwaysKeeps(t *testing.T) {
	for _, tc := range []struct {
		call               Call
		allow, deny, wider string
	}{
		{write("src/a.go"), "in /w/app/src", "in /w/app/src/a.go", "in /w/app"},
		{write("/tmp/a"), "in /tmp", "in /tmp/a", ""},
		{write("/a"), "in /a", "in /a", ""},
		{write("~"), "", "", ""},
		{write(`D:\p\a`), "in D:/p", "in D:/p/a", ""},
		{Call{Tool: "copy", Arguments: []byte(`{"from":"a/b/1","to":"a/c/2"}`)}, "in /w/app/a", "in /w/app/a/b/1; in /w/app/a/c/2", "in /w/app"},
		{Call{Tool: "copy", Arguments: []byte(`{"from":"/a/1","to":"/b/2"}`)}, "", "in /a/1; in /b/2", ""},
		{
			bash("cd a && M=1 git push up > log"),
			"running cd accepting M=1; running git push accepting M=1; in /w/app/a",
			"running git push", "running cd accepting M=1; running git accepting M=1; in /w/app",
		},
		{bash("ls; ls"), "running ls", "running ls", ""},
		{bash("python3 a.py"), "running exactly python3 a.py", "running exactly python3 a.py", ""},
		{bash("cat a | python3 -u"), "", "", ""},
		{bash("psql db < a.sql"), "", "", ""},
	} {
		question := questionAbout(t, project(), tc.call)
		text := func(rules []Rule) string {
			var texts []string
			for _, r := range rules {
				texts = append(texts, strings.SplitN(r.String(), " ", 3)[2])
			}
			return strings.Join(texts, "; ")
		}
		Same(t, string(tc.call.Arguments), []string{text(question.Verdict.Suggested), text(question.SuggestedDeny), text(question.SuggestedWider)},
			[]string{tc.allow, tc.deny, tc.wider})
	}
}

func TestNeverRefusesNoMoreThanTheHumanSaw(t *testing.T) {
	for line, want := range map[string][]string{
		"cat docs/x.md":               {"reading, editing or running docs/x.md"},
		"cd docs && cat x.md | head":  {"reading, editing or running docs/x.md"},
		"cat /etc/passwd":             {"reading, editing or running /etc/passwd"},
		"cat docs/*.md":               {"exactly cat docs/*.md"},
		"ls":                          {"exactly ls"},
		"cd docs && grep -r a /w/app": {"exactly grep -r a /w/app"},
		"echo a > vendor/a":           {"editing or running vendor/a"},
		"git commit -m x":             {"deny git commit in any folder"},
		"git commit --no-verify -m x": {"exactly git commit --no-verify -m x"},
	} {
		opts := project()
		opts.Project = "shop"
		denies := questionAbout(t, opts, bash(line)).SuggestedDeny
		Same(t, line+": the denies", len(denies), len(want))
		WantText(t, fmt.Sprint(denies), want...)
	}
}

func TestAlwaysKeepsARehearsalAndATargetsID(t *testing.T) {
	opts := project()
	opts.Project = "shop"
	WantText(t, fmt.Sprint(questionAbout(t, opts, bash("git push --dry-run")).Verdict.Suggested), "exactly git push --dry-run")
	suggested := questionAbout(t, opts, callOf("mcp__chat__post", "channel_id", "C1")).Verdict.Suggested
	Same(t, "where", suggested[0].Where, map[string]string{"channel_id": "C1"})
}

func TestGuard(t *testing.T) {
	p := Must(NewPolicy(testBook(t, under(Allow, "/a")), nil))
	ran := 0
	guarded := Guard(p, func(_ context.Context, c Call) (string, error) { ran++; return string(c.Arguments), nil })
	Same(t, "the result", Must(guarded(t.Context(), write("/a/x"))), `{"path":"/a/x"}`)
	_, err := guarded(t.Context(), write("/b/x"))
	if denied := (*DeniedError)(nil); !errors.As(err, &denied) || denied.Verdict.Decision != Deny {
		t.Errorf("error is %v, want a DeniedError", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = guarded(ctx, write("/a/x"))
	WantErr(t, err, context.Canceled)
	Same(t, "runs", ran, 1)
}

func TestForbids(t *testing.T) {
	p := Must(NewPolicy(testBook(t, Rule{Tool: "granted", Decision: Deny}), project(
		Rule{Tool: "db_*", Decision: Deny}, under(Deny, "/a"), Rule{Tool: "exact", Decision: Deny, Exact: true},
		Rule{Tool: "past", Decision: Deny, Expires: time.Unix(1, 0)})))
	for tool, want := range map[string]bool{"db_drop": true, "write": false, "exact": false, "past": false, "granted": false} {
		Same(t, tool, p.Forbids(tool), want)
	}
}

func TestTheLogHasOneRecordADecisionAndNoSecret(t *testing.T) {
	var log bytes.Buffer
	opts := project()
	opts.Logger = slog.New(slog.NewJSONHandler(&log, nil))
	opts.OnAsk = func(context.Context, Question) (Answer, error) { return Answer{Action: AlwaysAllow}, nil }
	opts.OnGrant = func(Event) { panic("in the listener") }
	p := Must(NewPolicy(testBook(t), opts))
	for range 2 {
		Must(p.Child("a\u202e").Decide(t.Context(), bash("git log --password hunter2")))
	}
	Check(t, p.Close())
	Same(t, "decisions", strings.Count(log.String(), `"msg":"decision"`), 2)
	WantText(t, log.String(), `"agent":"a\\u202e","tool":"Bash","decision":"allow","source":"answer"`, `"source":"grant"`, "in the listener")
	if strings.Contains(log.String(), "hunter2") {
		t.Errorf("the log has the password: %s", &log)
	}
}

func TestResolveSymlinks(t *testing.T) {
	top := Must(filepath.EvalSymlinks(t.TempDir()))
	Check(t, errors.Join(os.MkdirAll(top+"/real/ok", 0o700), os.MkdirAll(top+"/real/deny", 0o700)))
	for link, target := range map[string]string{
		"alias": "real", "real/ok/link": "../deny", "real/ok/Key": "../deny", "real/ok/dangling": top + "/real/deny/new",
		"real/ok/loop": "loop", "real/ok/out": top, "real/ok/self": ".",
	} {
		if err := os.Symlink(target, top+"/"+link); err != nil {
			t.Skip("cannot make symbolic links:", err)
		}
	}
	options := func(root string) *PolicyOptions {
		return &PolicyOptions{Roots: map[string]string{"": top + root}, Rules: []Rule{
			{Tool: "*", Decision: Deny, Under: "deny"}, {Tool: "*", Decision: Allow, Under: "ok"}, running(Allow, "cat"),
		}}
	}
	p := Must(NewPolicy(testBook(t), options("/real")))
	for path, want := range map[string]Decision{
		"ok/a": Allow, "ok/self/a": Allow, "ok/out/a": Ask, "ok/link": Deny, "ok/link/new/deep/a": Deny,
		"ok/dangling": Deny, "ok/loop/a": Deny, "ok/\u212aey/a": Deny, "ok/self/self/link/a": Deny,
	} {
		Same(t, path, Must(p.Evaluate(t.Context(), write(path))).Decision, want)
	}
	for line, want := range map[string]Decision{"cat ok/a > ok/b": Allow, "cat ok/link/a": Deny, "cat a > ok/link/a": Deny} {
		Same(t, line, Must(p.Evaluate(t.Context(), bash(line))).Decision, want)
	}
	throughAlias := Must(NewPolicy(testBook(t), options("/alias")))
	Same(t, "under a linked root", Must(throughAlias.Evaluate(t.Context(), write("ok/link/a"))).Decision, Deny)

	opts := options("/real")
	opts.OnAsk = func(context.Context, Question) (Answer, error) {
		return Answer{Action: AllowOnce}, os.Symlink("deny", top+"/real/later")
	}
	v := Must(Must(NewPolicy(testBook(t), opts)).Decide(t.Context(), write("later/a")))
	Same(t, "a link made while the human thinks", v.Source, SourceRule)
}

func TestTheRootPackageLeavesOutTheHeavyDependencies(t *testing.T) {
	deps := string(Must(exec.Command("go", "list", "-deps", ".").Output()))
	WantText(t, deps, "mvdan.cc/sh")
	for _, heavy := range []string{"flock", "modelcontextprotocol", "nats-io", "porcupine", "go-cmp"} {
		if strings.Contains(deps, heavy) {
			t.Errorf("the root package compiles %s", heavy)
		}
	}
}
