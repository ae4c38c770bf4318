// Supervisor runs agent goroutines against an MCP server. They share one book
// of grants in a file, and you answer their questions at the terminal.
//
//	go run ./examples/supervisor [-agents N] [-dir FOLDER] [-book FILE] [SERVER COMMAND...]
//
// With no command it uses a small built-in server. Run it twice: after an
// "always", the second run asks nothing.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/errgroup"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/journal"
	"github.com/grantbook/grantbook/mcpguard"
	"github.com/grantbook/grantbook/terminal"
)

type config struct {
	agents int
	dir    string   // The folder that the agents write in.
	book   string   // The path of the journal.
	server []string // The server's command line. If it is empty, the built-in server runs.
}

func main() {
	var cfg config
	flag.IntVar(&cfg.agents, "agents", 20, "how many agents to run")
	flag.StringVar(&cfg.dir, "dir", "", "the folder that the agents write in (default: a new temporary one)")
	flag.StringVar(&cfg.book, "book", "", "the journal (default: book.jsonl in that folder)")
	flag.Parse()
	cfg.server = flag.Args()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := supervise(ctx, cfg, os.Stdin, os.Stdout)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

// supervise connects the book, the policy and the MCP server, and runs the agents.
func supervise(ctx context.Context, cfg config, in io.Reader, out io.Writer) (err error) {
	if err := cfg.prepare(); err != nil {
		return err
	}
	file, err := journal.Open(cfg.book, nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	book, err := grantbook.Open(ctx, file)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, book.Close()) }()
	policy, err := grantbook.NewPolicy(book, &grantbook.PolicyOptions{
		Project:   "notes",
		Protected: []string{cfg.book},
		OnAsk:     terminal.New(in, out).Ask,
	})
	if err != nil {
		return err
	}

	// Empty capabilities advertise no roots, so the server keeps its own.
	client := mcp.NewClient(&mcp.Implementation{Name: "supervisor"}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	client.AddSendingMiddleware(mcpguard.Middleware(policy, &mcpguard.Options{Prefix: "fs_"}))
	transport, err := cfg.serverTransport(ctx)
	if err != nil {
		return err
	}
	session, err := client.Connect(ctx, transport, nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, session.Close()) }()

	return runAgents(ctx, cfg, session, policy, out)
}

// runAgents has every agent write one file in its own folder, all at once, and prints a summary.
func runAgents(ctx context.Context, cfg config, session *mcp.ClientSession, policy *grantbook.Policy, out io.Writer) error {
	notes := filepath.Join(cfg.dir, "notes")
	var written atomic.Int64
	var lastRefusal atomic.Pointer[string]
	agents, ctx := errgroup.WithContext(ctx)
	for i := range cfg.agents {
		agents.Go(func() error {
			name := fmt.Sprintf("agent-%d", i+1)
			root := filepath.Join(notes, name)
			child, err := newAgent(policy, name, root)
			if err != nil {
				return err
			}
			// The agents share one session, so the context says whose call it is.
			result, err := session.CallTool(mcpguard.WithPolicy(ctx, child), &mcp.CallToolParams{
				Name:      "write_file",
				Arguments: writeFileArgs{Path: filepath.Join(root, "hello.txt"), Content: "Hello from " + name + "\n"},
			})
			if err != nil {
				return err
			}
			if !result.IsError {
				written.Add(1)
			} else if text, ok := firstText(result); ok {
				lastRefusal.Store(&text) // A real agent would give this text to its model.
			}
			return nil
		})
	}
	if err := agents.Wait(); err != nil {
		return err
	}

	summary := fmt.Sprintf("\n%d of %d agents wrote a file in %s\n", written.Load(), cfg.agents, notes)
	if text := lastRefusal.Load(); text != nil {
		summary += fmt.Sprintf("The last that did not was told: %q\n", *text)
	}
	summary += fmt.Sprintf("To run on the same book again, add: -dir %s -book %s\n", cfg.dir, cfg.book)
	_, err := io.WriteString(out, summary)
	return err
}

// newAgent gives an agent a folder of its own, as a worktree would be. A grant for editing
// in the project lets each agent edit its own folder, and no other.
func newAgent(lead *grantbook.Policy, name, root string) (*grantbook.Policy, error) {
	if err := os.MkdirAll(root, 0o750); err != nil {
		return nil, err
	}
	return lead.NewChild(&grantbook.ChildOptions{Agent: name, Roots: map[string]string{"fs_": root}})
}

// firstText returns the text that a result starts with, if it starts with text.
func firstText(result *mcp.CallToolResult) (string, bool) {
	if len(result.Content) == 0 {
		return "", false
	}
	content, ok := result.Content[0].(*mcp.TextContent)
	if !ok {
		return "", false
	}
	return content.Text, true
}

// prepare fills in the default paths, makes them absolute, and creates the folder.
func (cfg *config) prepare() (err error) {
	if cfg.dir == "" {
		if cfg.dir, err = os.MkdirTemp("", "grantbook-supervisor-"); err != nil {
			return err
		}
	}
	if cfg.dir, err = filepath.Abs(cfg.dir); err != nil {
		return err
	}
	if cfg.book == "" {
		cfg.book = filepath.Join(cfg.dir, "book.jsonl")
	}
	if cfg.book, err = filepath.Abs(cfg.book); err != nil {
		return err
	}
	return os.MkdirAll(filepath.Join(cfg.dir, "notes"), 0o750)
}
