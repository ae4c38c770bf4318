package mcpguard

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/errgroup"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// filesystemServer returns the program of npm's filesystem server.
func filesystemServer(t *testing.T) string {
	if program := os.Getenv("GRANTBOOK_FS_SERVER"); program != "" {
		return program
	}
	program, err := exec.LookPath("mcp-server-filesystem")
	if err != nil {
		t.Skip("needs npm's @modelcontextprotocol/server-filesystem@2026.8.31: put mcp-server-filesystem on PATH, or name it in GRANTBOOK_FS_SERVER")
	}
	return program
}

func TestTwoHundredAgentsAndTheRealFilesystemServer(t *testing.T) {
	program, root := filesystemServer(t), Must(filepath.EvalSymlinks(t.TempDir()))
	keys := filepath.Join(root, "conf", "Keys")
	Check(t, errors.Join(os.MkdirAll(keys, 0o700), os.Mkdir(root+"/ok", 0o700), os.Symlink("../conf/Keys", root+"/ok/link")))

	var questions atomic.Int64
	policy := newPolicy(t, &grantbook.PolicyOptions{
		Roots: map[string]string{"fs_": root},
		Rules: []grantbook.Rule{{Tool: "fs_*", Decision: grantbook.Deny, Under: keys}},
		OnAsk: func(context.Context, grantbook.Question) (grantbook.Answer, error) {
			questions.Add(1)
			return grantbook.Answer{Action: grantbook.AlwaysAllow}, nil
		},
	})
	start := func(guard mcp.Middleware) *mcp.ClientSession {
		return connect(t, &mcp.CommandTransport{Command: exec.Command(program, root)}, "", guard)
	}
	write := func(path string) *mcp.CallToolParams {
		return &mcp.CallToolParams{Name: "write_file", Arguments: map[string]string{"path": path, "content": "x"}}
	}
	session := start(Middleware(policy, &Options{Prefix: "fs_"}))
	var agents errgroup.Group
	for i := range 200 {
		agents.Go(func() error {
			_, err := session.CallTool(WithPolicy(t.Context(), policy.Child(fmt.Sprint("agent-", i))), write(fmt.Sprintf("ok/%d.txt", i)))
			return err
		})
	}
	Check(t, agents.Wait())
	Same(t, "files", len(Must(filepath.Glob(root+"/ok/*.txt"))), 200)

	tricks := []*mcp.CallToolParams{
		write("ok/../conf/Keys/dots"), write("ok/link/linked"), write("conf/\u212aeys/kelvin"),
		{Name: "move_file", Arguments: map[string]string{"source": "conf", "destination": "ok/conf"}},
	}
	for _, trick := range tricks {
		WantText(t, textOf(Must(session.CallTool(t.Context(), trick))), "is denied by the rule")
	}
	Same(t, "files in the denied folder", len(Must(os.ReadDir(keys))), 0)
	Same(t, "questions", questions.Load(), 1)

	// Without the guard each of them works, so it was the guard that stopped them.
	unguarded := start(func(next mcp.MethodHandler) mcp.MethodHandler { return next })
	for _, trick := range tricks {
		Must(unguarded.CallTool(t.Context(), trick))
	}
	Same(t, "files in the moved folder", len(Must(os.ReadDir(root+"/ok/conf/Keys"))), 3)
}
