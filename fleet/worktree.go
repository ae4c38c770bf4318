package fleet

import (
	"path"
	"strings"

	"github.com/grantbook/grantbook"
)

// windowsToSlashes lets a root such as C:\shop be part of another path.
var windowsToSlashes = strings.NewReplacer(`\`, "/", ":", "")

// inWorktree returns an agent's options, with every root moved into a directory of the
// agent's own. That directory is the root of any tool that had none.
func inWorktree(opts grantbook.PolicyOptions, agent string) grantbook.PolicyOptions {
	worktree := "/worktrees/" + agent
	roots := map[string]string{"": worktree}
	for prefix, root := range opts.Roots {
		// Cleaning the root first keeps a ".." from leading out of the worktree.
		roots[prefix] = path.Join(worktree, path.Clean("/"+windowsToSlashes.Replace(root)))
	}
	opts.Agent, opts.Roots = agent, roots
	return opts
}
