package grantbook_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/grantbook/grantbook"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func fsWrite(path string) grantbook.Call {
	return grantbook.Call{Tool: "fs_write", Arguments: must(json.Marshal(map[string]string{"path": path}))}
}

func alwaysAllow(_ context.Context, q grantbook.Question) (grantbook.Answer, error) {
	fmt.Println(q.Agent, "asks to", q.Verdict.Suggested[0])
	return grantbook.Answer{Action: grantbook.AlwaysAllow}, nil
}

// The human says "always" to the parent, and the child never asks.
func Example() {
	ctx := context.Background()
	book := must(grantbook.New(nil))
	defer book.Close()
	parent := must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{Agent: "parent", OnAsk: alwaysAllow}))
	child := parent.Child("child")

	fmt.Println(must(parent.Decide(ctx, fsWrite("/srv/scratch/plan.md"))))
	fmt.Println(len(must(book.List(ctx))), "grant")
	fmt.Println(must(child.Decide(ctx, fsWrite("/srv/scratch/notes.md"))))
	// Output:
	// parent asks to allow fs_write in /srv/scratch
	// fs_write is allowed by the human
	// 1 grant
	// fs_write is allowed by the grant "allow fs_write in /srv/scratch"
}

// With a project, one "always" covers every worktree and every kind of agent, and
// no other project.
func Example_project() {
	ctx := context.Background()
	book := must(grantbook.New(nil))
	defer book.Close()
	run := func(agent, project, root, tool string) {
		policy := must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{
			Agent: agent, Project: project, Roots: map[string]string{"": root}, OnAsk: alwaysAllow,
		}))
		fmt.Println(must(policy.Decide(ctx, grantbook.Call{Tool: tool, Arguments: []byte(`{"command": "go test ./..."}`)})))
	}
	run("claude", "shop", "/src/shop", "Bash")
	run("gemini", "shop", "/src/shop-fix", "run_shell_command")
	run("claude", "blog", "/src/blog", "Bash")
	// Output:
	// claude asks to allow go test in this project (shop)
	// Bash is allowed by the human
	// run_shell_command is allowed by the grant "allow go test in this project (shop)"
	// claude asks to allow go test in this project (blog)
	// Bash is allowed by the human
}

// A session resumes from grants.json, and saves what it learns. That suits one
// process; several need a journal.
func Example_resume() {
	ctx := context.Background()
	dir := must(os.MkdirTemp("", "example"))
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "grants.json")
	save := func(data []byte) {
		if err := os.WriteFile(file, data, 0o600); err != nil {
			log.Print(err)
		}
	}
	load := func() []grantbook.Grant {
		f := must(os.Open(file))
		defer f.Close()
		return must(grantbook.ReadGrants(f))
	}
	save([]byte(`[{"tool": "fs_write", "decision": "allow", "under": "/srv/scratch"}]`))

	book := must(grantbook.New(&grantbook.Options{Grants: load()}))
	defer book.Close()
	policy := must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{
		Agent:   "agent",
		OnAsk:   alwaysAllow,
		OnGrant: func(grantbook.Event) { save(must(json.Marshal(must(book.List(ctx))))) },
	}))
	must(policy.Decide(ctx, fsWrite("/srv/scratch/a")))
	must(policy.Decide(ctx, fsWrite("/srv/docs/a")))
	policy.Close() // returns once OnGrant has heard everything

	for _, g := range load() {
		fmt.Println("saved:", g)
	}
	// Output:
	// agent asks to allow fs_write in /srv/docs
	// saved: allow fs_write in /srv/scratch
	// saved: allow fs_write in /srv/docs
}

// A preset starts a session already trusting a directory.
func ExampleBook_Add() {
	ctx := context.Background()
	book := must(grantbook.New(nil))
	defer book.Close()
	must(book.Add(ctx,
		grantbook.Rule{Tool: "fs_write", Decision: grantbook.Allow, Under: "/srv/scratch"},
		grantbook.Rule{Tool: "fs_edit", Decision: grantbook.Allow, Under: "/srv/scratch"},
	))
	fmt.Println(must(book.Decide(ctx, fsWrite("/srv/scratch/a"))).Decision)
	fmt.Println(must(book.Decide(ctx, fsWrite("/etc/passwd"))).Decision)
	// Output:
	// allow
	// ask
}

// One bad rule adds none.
func ExampleBook_Add_badList() {
	ctx := context.Background()
	book := must(grantbook.New(nil))
	defer book.Close()
	_, err := book.Add(ctx,
		grantbook.Rule{Tool: "fs_edit", Decision: grantbook.Allow, Under: "/srv/scratch"},
		grantbook.Rule{Tool: "fs_write", Decision: grantbook.Allow, Under: "/a/../b"},
	)
	fmt.Println(err)
	fmt.Println(len(must(book.List(ctx))), "grants")
	// Output:
	// rule 2: under "/a/../b" has a ".." segment; write the directory that it means
	// 0 grants
}

func ExampleGuard() {
	book := must(grantbook.New(nil))
	defer book.Close()
	opts := must(grantbook.ReadPolicy(strings.NewReader(`[
		{"tool": "fs_*", "decision": "allow"},
		{"tool": "*", "decision": "deny", "under": "/srv/keys"},
	]`)))
	run := grantbook.Guard(must(grantbook.NewPolicy(book, opts)), func(context.Context, grantbook.Call) (string, error) {
		return "written", nil
	})
	fmt.Println(must(run(context.Background(), fsWrite("/srv/a"))))
	_, err := run(context.Background(), fsWrite("../x"))
	fmt.Println(err)
	// Output:
	// written
	// fs_write is denied by the rule "deny any use of /srv/keys" for the path "../x": the path cannot be checked; give it without ".."
}
