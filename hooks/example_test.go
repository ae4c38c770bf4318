//go:build unix

package hooks_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/hooks"
	"github.com/grantbook/grantbook/journal"
)

// A supervisor starts Claude Code, and answers its questions from the book's inbox.
func Example() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	cache, err := os.UserCacheDir()
	check(err)
	dir := filepath.Join(cache, "my-supervisor")

	server, err := hooks.Listen(ctx, dir)
	check(err)
	// No agent may touch the server's folder, so the book is kept there too.
	file, err := journal.Open(filepath.Join(dir, "book.jsonl"), nil)
	check(err)
	book, err := grantbook.Open(ctx, file)
	check(err)
	check(server.Start(book, &grantbook.PolicyOptions{
		Rules: []grantbook.Rule{{Tool: "*", Decision: grantbook.Deny, Under: "~/.ssh"}},
		Inbox: true,
	}, nil))

	cmd := exec.Command("claude", "-p", "Leave a note")
	check(server.Attach(cmd, hooks.Agent{Kind: "claude", Name: "writer"}))
	check(cmd.Start())
	go func() {
		check(cmd.Wait())
		stop()
	}()

	for groups, err := range book.Inbox(ctx) {
		if err != nil {
			break
		}
		for _, group := range groups {
			q := group.Questions[0]
			fmt.Printf("%s asks to use %q\n", q.Agent, q.Call.Tool)
			// This fails if the agent has stopped waiting.
			_ = book.Answer(ctx, q.ID, grantbook.Answer{Action: grantbook.AllowOnce})
		}
	}
	check(server.Close())
	check(book.Close())
	check(file.Close())
	// Output: writer asks to use "Bash"
}
