package fleet

import (
	"testing"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestTwentyWorktreesAskOnceInAProject(t *testing.T) {
	for name, test := range map[string]struct {
		project   string
		worktrees bool
		want      int
	}{
		"worktrees of a project":    {"shop", true, 1},
		"worktrees with no project": {"", true, 20},
		"one root with no project":  {"", false, 1},
	} {
		cfg := Config{
			Agents: 20, Worktrees: test.worktrees,
			Calls:  []grantbook.Call{{Tool: "Write", Arguments: []byte(`{"file_path":"cart/total.go"}`)}},
			Policy: &grantbook.PolicyOptions{Project: test.project, Roots: map[string]string{"": "/srv/shop"}},
		}
		r := Must(Run(t.Context(), cfg))
		private := Must(PrivatePrompts(t.Context(), cfg))
		Same(t, name+": prompts, allowed, private prompts", []int{r.Prompts, r.Allowed, private}, []int{test.want, 20, 20})
	}
}

func TestEveryRootMovesIntoTheWorktree(t *testing.T) {
	opts := grantbook.PolicyOptions{Roots: map[string]string{"a": "/srv/shop", "b": "/../x", "c": `C:\shop`}}
	Same(t, "the roots", inWorktree(opts, "agent-1").Roots, map[string]string{
		"": "/worktrees/agent-1", "a": "/worktrees/agent-1/srv/shop", "b": "/worktrees/agent-1/x", "c": "/worktrees/agent-1/C/shop",
	})
	Same(t, "the caller's root", opts.Roots["a"], "/srv/shop")
}

func TestAWorktreeDoesNotHideABadRoot(t *testing.T) {
	cfg := Config{Agents: 2, Worktrees: true, Policy: &grantbook.PolicyOptions{Roots: map[string]string{"": "relative"}}}
	_, err := Run(t.Context(), cfg)
	WantFailure(t, err, "is not absolute")
	_, err = PrivatePrompts(t.Context(), cfg)
	WantFailure(t, err, "is not absolute")
}
