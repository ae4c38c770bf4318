package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type writeFile struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

// builtinServer starts an MCP server that writes files in dir, and nowhere else.
func builtinServer(ctx context.Context, dir string) (mcp.Transport, error) {
	server := mcp.NewServer(&mcp.Implementation{Name: "files"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "write_file", Description: "Write a file"},
		func(_ context.Context, _ *mcp.CallToolRequest, in writeFile) (*mcp.CallToolResult, struct{}, error) {
			name, err := filepath.Rel(dir, in.Path)
			if err != nil {
				return nil, struct{}{}, err
			}
			root, err := os.OpenRoot(dir)
			if err != nil {
				return nil, struct{}{}, err
			}
			return nil, struct{}{}, errors.Join(root.WriteFile(name, []byte(in.Content), 0o600), root.Close())
		})
	ours, theirs := mcp.NewInMemoryTransports()
	_, err := server.Connect(ctx, theirs, nil)
	return ours, err
}
