package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// serverTransport returns a transport to the server that the user chose.
func (cfg *config) serverTransport(ctx context.Context) (mcp.Transport, error) {
	if len(cfg.server) == 0 {
		return builtinServer(ctx, cfg.dir)
	}
	// The command runs in the agents' folder, so that "." among its arguments means
	// that folder. The program's own path must therefore be absolute.
	program, err := exec.LookPath(cfg.server[0])
	if err != nil {
		return nil, err
	}
	program, err = filepath.Abs(program)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program, cfg.server[1:]...)
	cmd.Dir = cfg.dir
	cmd.Stderr = os.Stderr
	return &mcp.CommandTransport{Command: cmd}, nil
}

type writeFileArgs struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

// builtinServer starts an MCP server that writes files in dir, and nowhere else.
func builtinServer(ctx context.Context, dir string) (mcp.Transport, error) {
	server := mcp.NewServer(&mcp.Implementation{Name: "files"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "write_file", Description: "Write a file"},
		func(_ context.Context, _ *mcp.CallToolRequest, args writeFileArgs) (*mcp.CallToolResult, struct{}, error) {
			return nil, struct{}{}, writeFileIn(dir, args)
		})
	clientEnd, serverEnd := mcp.NewInMemoryTransports()
	if _, err := server.Connect(ctx, serverEnd, nil); err != nil {
		return nil, err
	}
	return clientEnd, nil
}

// writeFileIn writes a file, and fails if its path leads out of dir.
func writeFileIn(dir string, args writeFileArgs) error {
	name, err := filepath.Rel(dir, args.Path)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	err = root.WriteFile(name, []byte(args.Content), 0o600)
	return errors.Join(err, root.Close())
}
