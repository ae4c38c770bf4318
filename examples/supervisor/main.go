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
	"os/exec"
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
	agents    int
	dir, book string
	server    []string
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
		Roots:           map[string]string{"fs_": cfg.dir},
		Protected:       []string{cfg.book},
		ResolveSymlinks: true,
		OnAsk:           terminal.New(in, out).Ask,
	})
	if err != nil {
		return err
	}

	// Empty capabilities advertise no roots, so the server keeps its own.
	client := mcp.NewClient(&mcp.Implementation{Name: "supervisor"}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	client.AddSendingMiddleware(mcpguard.Middleware(policy, &mcpguard.Options{Prefix: "fs_"}))
	transport, err := cfg.transport(ctx)
	if err != nil {
		return err
	}
	session, err := client.Connect(ctx, transport, nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, session.Close()) }()

	var written atomic.Int64
	var refusal atomic.Pointer[string]
	agents, ctx := errgroup.WithContext(ctx)
	for i := range cfg.agents {
		agents.Go(func() error {
			name := fmt.Sprintf("agent-%d", i+1)
			result, err := session.CallTool(mcpguard.WithPolicy(ctx, policy.Child(name)), &mcp.CallToolParams{
				Name:      "write_file",
				Arguments: writeFile{Path: filepath.Join(cfg.dir, "notes", name+".txt"), Content: "Hello from " + name + "\n"},
			})
			if err == nil && !result.IsError {
				written.Add(1)
			} else if err == nil && len(result.Content) > 0 {
				if text, ok := result.Content[0].(*mcp.TextContent); ok { // a real agent gives this to its model
					refusal.Store(&text.Text)
				}
			}
			return err
		})
	}
	if err := agents.Wait(); err != nil {
		return err
	}
	summary := fmt.Sprintf("\n%d of %d agents wrote a file in %s\n", written.Load(), cfg.agents, filepath.Join(cfg.dir, "notes"))
	if text := refusal.Load(); text != nil {
		summary += fmt.Sprintf("The last that did not was told: %q\n", *text)
	}
	_, err = fmt.Fprintf(out, "%sTo run on the same book again, add: -dir %s -book %s\n", summary, cfg.dir, cfg.book)
	return err
}

// prepare makes the folder, and gives it and the journal their full names.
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

// transport starts the server. A command runs in the folder, so "." names it.
func (cfg *config) transport(ctx context.Context) (mcp.Transport, error) {
	if len(cfg.server) == 0 {
		return builtinServer(ctx, cfg.dir)
	}
	program, err := exec.LookPath(cfg.server[0])
	if err == nil {
		program, err = filepath.Abs(program)
	}
	cmd := exec.Command(program, cfg.server[1:]...)
	cmd.Dir, cmd.Stderr = cfg.dir, os.Stderr
	return &mcp.CommandTransport{Command: cmd}, err
}
