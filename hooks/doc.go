// Package hooks lets a supervisor answer for the agent programs that it starts, such as
// Claude Code and Codex. Their calls are judged by the supervisor's own book and
// rules, and their questions wait in its inbox, beside those of its goroutines.
//
// An agent runs the grantbook command as a hook before each call, so that command must
// be installed, from the same release as this package:
//
//	go install github.com/grantbook/grantbook/cmd/grantbook
//
// A supervisor takes a private folder, starts to answer, and attaches each agent:
//
//	server, err := hooks.Listen(ctx, dir)
//	defer server.Close()
//	err = server.Start(book, &grantbook.PolicyOptions{Inbox: true}, nil)
//
//	cmd := exec.Command("claude", "-p", "Fix the failing test")
//	cmd.Dir = worktree
//	err = server.Attach(cmd, hooks.Agent{Kind: "claude", Name: "fixer"})
//	err = cmd.Start()
//
// It then answers with [grantbook.Book.Inbox] and [grantbook.Book.Answer], or mounts the
// page of package web.
//
// The hook asks this supervisor and nobody else. Once the server has closed or the
// supervisor has died, it denies every call, whatever ~/.grantbook would say. It works
// again when a supervisor listens in the same folder.
//
// No call may touch the folder, the grantbook command or the supervisor's own program.
// Nor may one touch the book's journal file, or what is in
// [Options.Protected]. The socket only takes questions, and cannot answer
// them. But agents run as the same user, and a script that you allow can do whatever
// that user can.
//
// This is tested with "claude -p", "codex exec" and "gemini -p", and not with their
// interactive modes. The hook that Attach gives Claude Code overrules a project's
// disableAllHooks.
package hooks
