//go:build unix

package grantbook

import (
	"errors"
	"os"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestACallStartsInItsDir(t *testing.T) {
	root := RealTempDir(t)
	Check(t, errors.Join(os.MkdirAll(root+"/src/a", 0o700), os.Mkdir(root+"/vendor", 0o700), os.Symlink("src/a", root+"/link")))
	p := Must(NewPolicy(testBook(t), &PolicyOptions{
		Roots: map[string]string{"": root}, Protected: []string{"src/book"},
		Params: map[string]Params{"term": {Like: "Bash", Paths: []string{"in"}}},
		Rules:  []Rule{{Tool: "*", Decision: Deny, Under: "vendor"}, {Tool: "*", Decision: Allow, Does: "edit", Under: "src"}},
	}))
	const addFile = `{"command":"*** Begin Patch\n*** Add File: ../x\n+y\n*** End Patch"}`
	for _, tc := range []struct {
		dir, tool, arguments string
		want                 Decision
	}{
		{"", "Write", `{"file_path":"x"}`, Ask},
		{"src", "Write", `{"file_path":"x"}`, Allow},
		{root + "/vendor", "Write", `{"file_path":"x"}`, Deny},
		{"src", "Write", `{"file_path":"vendor/x"}`, Allow},
		{"src", "Write", `{"file_path":"../vendor/x"}`, Deny},
		{"vendor", "Write", `{"file_path":"../src/a/../x"}`, Allow},
		{"link", "Write", `{"file_path":"../src/x"}`, Deny},
		{"src", "Write", `{"file_path":"missing/../x"}`, Allow},
		{"missing", "Write", `{"file_path":"../src/x"}`, Deny},
		{"src", "Bash", `{"command":"touch x"}`, Allow},
		{"vendor", "Bash", `{"command":"touch x"}`, Deny},
		{"vendor", "Bash", `{"command":"touch x","cwd":"../src"}`, Deny}, // Bash has no such argument.
		{"vendor", "exec_command", `{"cmd":"touch x","workdir":"../src"}`, Allow},
		{"vendor", "term", `{"command":"touch x","in":"../src"}`, Allow},
		{"src", "run_shell_command", `{"command":"touch x","dir_path":"a"}`, Allow},
		{"src", "run_shell_command", `{"command":"touch x","dir_path":null}`, Allow},
		{"src", "Grep", `{"pattern":"x"}`, Allow},
		{"vendor", "Grep", `{"pattern":"x"}`, Deny},
		{"vendor", "Grep", `{"pattern":"x","path":"../src"}`, Allow},
		{"vendor", "read_many_files", `{"include":["*.go"]}`, Deny},
		{"src/a", "apply_patch", addFile, Allow},
		{"src", "apply_patch", addFile, Ask},
		{"vendor", "batch", `{"tool_calls":[{"tool":"write","parameters":{"path":"x"}}]}`, Deny},
	} {
		v := Must(p.Evaluate(t.Context(), Call{Tool: tc.tool, Arguments: []byte(tc.arguments), Dir: tc.dir}))
		Same(t, tc.tool+" "+tc.arguments+" in "+tc.dir, v.Decision, tc.want)
	}
	unreadable := write("../src/book")
	unreadable.Dir = "link"
	Same(t, "an unreadable way to a protected file", Must(p.Evaluate(t.Context(), unreadable)).Source, SourceFloor)
}

func TestARootAndAHomeBehindLinksHaveBothNames(t *testing.T) {
	top := RealTempDir(t)
	Check(t, errors.Join(os.MkdirAll(top+"/real/app", 0o700), os.Mkdir(top+"/real/home", 0o700), os.Symlink("real", top+"/link")))
	rules := []Rule{
		{Tool: "*", Decision: Allow, Does: "edit", Under: "."},
		{Tool: "*", Decision: Deny, Under: "relative"},
		{Tool: "*", Decision: Deny, Under: "~/.ssh"},
		{Tool: "*", Decision: Deny, Under: top + "/link/app/by-link"},
		{Tool: "*", Decision: Deny, Under: top + "/real/app/by-real"},
	}
	for given, dir := range map[string]string{"/link": "", "/real": top + "/link/app"} {
		parent := Must(NewPolicy(testBook(t), &PolicyOptions{
			Roots: map[string]string{"": top + given + "/app"}, Home: top + "/link/home", Rules: rules,
		}))
		limited := Must(parent.NewChild(&ChildOptions{Project: "app", Only: rules[:1]}))
		for _, p := range []*Policy{parent, limited.Child("")} {
			decide := func(c Call) Decision {
				c.Dir = dir
				return Must(p.Evaluate(t.Context(), c)).Decision
			}
			for _, start := range []string{"", top + "/link/app/", top + "/real/app/"} {
				for name, want := range map[string]Decision{"a": Allow, "relative": Deny, "by-link": Deny, "by-real": Deny} {
					Same(t, "writing "+start+name+" in "+given, decide(write(start+name)), want)
					Same(t, "touching "+start+name+" in "+given, decide(bash("touch "+start+name)), want)
				}
			}
			for _, home := range []string{"~", top + "/link/home", top + "/real/home"} {
				Same(t, "a key in "+home, decide(bash("cat "+home+"/.ssh/key")), Deny)
			}
		}
		bare := Must(NewPolicy(testBook(t), &PolicyOptions{Home: top + "/link/home"}))
		for _, home := range []string{"~", top + "/link/home", top + "/real/home"} {
			Same(t, "removing "+home, Must(bare.Evaluate(t.Context(), bash("rm -rf "+home))).Decision, Deny)
		}
	}
}

func TestCallsInOtherDirectoriesAreNotIdentical(t *testing.T) {
	b := testBook(t)
	p := Must(NewPolicy(b, &PolicyOptions{Inbox: true, Roots: map[string]string{"": "/w"}}))
	for _, dir := range []string{"a", "b"} {
		c := bash("sudo make")
		c.Dir = dir
		go func() { _, _ = p.Decide(t.Context(), c) }() // It ends with the test.
	}
	for groups, err := range b.Inbox(t.Context()) {
		Check(t, err)
		if len(groups) == 2 {
			Same(t, "the directories differ", groups[0].Questions[0].Call.Dir != groups[1].Questions[0].Call.Dir, true)
			return
		}
		if len(groups) == 1 && groups[0].Calls == 2 {
			t.Fatal("the two calls share a group")
		}
	}
}

func TestOnlyAnAllowThatSaysSoLeavesTheSandbox(t *testing.T) {
	b := testBook(t)
	p := Must(NewPolicy(b, &PolicyOptions{Rules: []Rule{allowAll}}))
	outside := Call{Tool: "Bash", Arguments: []byte(`{"command":"make","dangerouslyDisableSandbox":true}`)}
	asked := Must(p.Evaluate(t.Context(), outside))
	WantText(t, asked.String(), "needs approval", "asks to leave its sandbox")
	Must(b.Add(t.Context(), asked.Suggested...))
	Same(t, "after always", Must(p.Evaluate(t.Context(), outside)).Decision, Allow)
}
