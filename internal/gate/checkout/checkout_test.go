//go:build unix

package checkout_test

import (
	"os"
	"syscall"
	"testing"

	"github.com/grantbook/grantbook/internal/gate/checkout"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestFind(t *testing.T) {
	top := RealTempDir(t)
	Repository(t, top+"/shop", top+"/away", top+"/shop/.claude/inner")
	Repository(t, top+"/lib")
	Git(t, top+"/shop", "submodule", "add", top+"/lib", "vendor/lib")
	Git(t, top+"/shop/vendor/lib", "worktree", "add", "--detach", top+"/lib-tree")
	Git(t, top, "clone", "--bare", "lib", "bare.git")
	Git(t, top+"/bare.git", "worktree", "add", "--detach", top+"/bare-tree")
	Git(t, top, "clone", "--bare", "lib", "trees/.bare")
	Check(t, os.WriteFile(top+"/trees/.git", []byte("gitdir: ./.bare\n"), 0o600))
	Git(t, top+"/trees", "worktree", "add", "--detach", "one")
	Check(t, os.Symlink(top+"/away", top+"/link"))
	for _, dir := range []string{"/copy", "/empty/.git", "/pipe"} {
		Check(t, os.MkdirAll(top+dir, 0o700))
	}
	Check(t, os.WriteFile(top+"/copy/.git", Must(os.ReadFile(top+"/away/.git")), 0o600))
	Check(t, syscall.Mkfifo(top+"/pipe/.git", 0o600))

	for _, tc := range []struct{ name, dir, project, root string }{
		{"the main checkout", "/shop", "/shop", "/shop"},
		{"a folder that is not there yet", "/shop/a/b", "/shop", "/shop"},
		{"a worktree", "/away/a", "/shop", "/away"},
		{"a worktree inside the main checkout", "/shop/.claude/inner/a", "/shop", "/shop/.claude/inner"},
		{"a link to a worktree", "/link/a", "/shop", "/away"},
		{"a submodule", "/shop/vendor/lib", "/shop/vendor/lib", "/shop/vendor/lib"},
		{"a submodule's worktree", "/lib-tree", "/shop/vendor/lib", "/lib-tree"},
		{"a bare repository's worktree", "/bare-tree", "/bare.git", "/bare-tree"},
		{"a folder that points to the repository in it", "/trees", "/trees", "/trees"},
		{"a worktree of that folder", "/trees/one", "/trees", "/trees/one"},
		{"a copy of a worktree, which the repository does not list", "/copy/a", "/copy", "/copy"},
		{"an empty .git", "/empty/a", "/empty/a", "/empty/a"},
		{"a pipe named .git", "/pipe/a", "/pipe/a", "/pipe/a"},
		{"no repository", "/plain/a/", "/plain/a", "/plain/a"},
	} {
		Same(t, tc.name, checkout.Find(top+tc.dir), checkout.Checkout{Project: top + tc.project, Root: top + tc.root})
	}
}

func TestNearestStaysInTheProject(t *testing.T) {
	top := RealTempDir(t)
	Repository(t, top+"/shop", top+"/first", top+"/second")
	Repository(t, top+"/other")
	Repository(t, top+"/second/nested")
	first := checkout.Find(top + "/first")
	for dir, root := range map[string]string{
		"/first/a": "/first", "/second/a": "/second", "/shop": "/shop", "/second/nested": "/second", "/other": "/first", "": "/first",
	} {
		Same(t, dir, first.Nearest(top+dir), checkout.Checkout{Project: top + "/shop", Root: top + root})
	}
}
