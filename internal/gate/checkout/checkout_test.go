//go:build unix

package checkout_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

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

func TestAWorktreeFindsItsMainCheckout(t *testing.T) {
	submodule := func(t *testing.T, top, name string) string {
		Git(t, Repository(t, top+"/super"), "submodule", "add", Repository(t, top+"/lib"), name)
		return top + "/super/" + name
	}
	for name, makeMain := range map[string]func(t *testing.T, top string) string{
		"a separate git dir": func(t *testing.T, top string) string { return separated(t, top+"/src/shop", top+"/store/shop.git") },
		"a linked .git": func(t *testing.T, top string) string {
			main := Repository(t, top+"/src/shop")
			Check(t, os.Rename(main+"/.git", top+"/shop.git"))
			Check(t, os.Symlink("../../shop.git", main+"/.git"))
			return main
		},
		"a far checkout that core.worktree names": func(t *testing.T, top string) string {
			main := separated(t, top+"/far/a/b/shop", top+"/store/shop.git")
			Git(t, main, "config", "core.worktree", main)
			return main
		},
		"a quoted submodule": func(t *testing.T, top string) string { return submodule(t, top, `vendor/a#b "c";d`) },
		"a sparse submodule": func(t *testing.T, top string) string {
			main := submodule(t, top, "vendor/lib")
			Git(t, main, "sparse-checkout", "set", "docs")
			return main
		},
	} {
		t.Run(name, func(t *testing.T) {
			top := RealTempDir(t)
			main := makeMain(t, top)
			Same(t, "the main checkout", checkout.Find(main), checkout.Checkout{Project: main, Root: main})
			for _, worktree := range []string{top + "/src/beside", top + "/src/trees/one", main + "/.claude/worktrees/inner"} {
				Git(t, main, "worktree", "add", "--detach", worktree)
				Same(t, "a worktree", checkout.Find(worktree+"/a"), checkout.Checkout{Project: main, Root: worktree})
			}
		})
	}
}

// separated makes a main checkout whose repository lies elsewhere.
func separated(t *testing.T, main, repository string) string {
	Check(t, os.MkdirAll(filepath.Dir(repository), 0o700))
	Git(t, Repository(t, main), "init", "--separate-git-dir", repository)
	return main
}

func TestAWorktreesDotGitMayBeALink(t *testing.T) {
	top := RealTempDir(t)
	Repository(t, top+"/shop", top+"/away")
	Check(t, os.Rename(top+"/away/.git", top+"/pointer"))
	Check(t, os.Symlink(top+"/pointer", top+"/away/.git"))
	Same(t, "the project", checkout.Find(top+"/away").Project, top+"/shop")
}

func TestAFolderCannotClaimAProject(t *testing.T) {
	top := RealTempDir(t)
	Repository(t, top+"/shop", top+"/shop-tree")
	Git(t, separated(t, top+"/near", top+"/near.git"), "worktree", "add", "--detach", top+"/near-tree")
	Git(t, separated(t, top+"/a/b/far", top+"/far.git"), "worktree", "add", "--detach", top+"/far-tree")
	Git(t, top, "clone", "--bare", "shop", "bare.git")
	time.Sleep(20 * time.Millisecond) // The file system's clock is coarse.

	for i, target := range []string{"shop/.git", "shop/.git/worktrees/shop-tree", "near.git", "near.git/worktrees/near-tree", "far.git", "bare.git"} {
		byFile, byLink := fmt.Sprint(top, "/a-file", i), fmt.Sprint(top, "/a-link", i)
		Check(t, errors.Join(os.Mkdir(byFile, 0o700), os.Mkdir(byLink, 0o700)))
		Check(t, os.WriteFile(byFile+"/.git", []byte("gitdir: "+top+"/"+target), 0o600))
		Check(t, os.Chtimes(byFile+"/.git", time.Unix(1, 0), time.Unix(1, 0))) // As an archive could.
		Check(t, os.Symlink(top+"/"+target, byLink+"/.git"))
		Same(t, "a file that names "+target, checkout.Find(byFile).Project, byFile)
		Same(t, "a link to "+target, checkout.Find(byLink).Project, byLink)
	}
	Git(t, top+"/near", "worktree", "add", "--detach", top+"/later-tree")
	Git(t, top+"/bare.git", "worktree", "add", "--detach", top+"/bare-tree")
	for worktree, project := range map[string]string{
		"/shop-tree": "/shop", "/near-tree": "/near", "/later-tree": "/near", "/far-tree": "/far.git", "/bare-tree": "/bare.git",
	} {
		Same(t, worktree, checkout.Find(top+worktree).Project, top+project)
	}
	Same(t, "the worktrees' projects", checkout.WorktreeProjects(top+"/near.git"), []string{top + "/near", top + "/near"})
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
