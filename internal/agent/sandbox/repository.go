package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/gate/checkout"
	"github.com/grantbook/grantbook/internal/home"
)

// A repository is what was found in one git repository. Its paths have no symbolic links.
type repository struct {
	Project   string     `json:"project"`
	GitDir    string     `json:"git_dir"`
	Worktrees []worktree `json:"worktrees"`
}

// A worktree is one checkout, which may be the main one.
type worktree struct {
	Root   string `json:"root"`
	GitDir string `json:"git_dir"`
	// Secrets are the guarded files that git does not track.
	Secrets []string `json:"secrets,omitempty"`
	// NeededNames look like secrets, but hiding them would break work: a folder such as a virtual
	// environment in .env, or a tracked file, whose text git has anyway.
	NeededNames []string `json:"needed_names,omitempty"`

	tracked []string // every tracked file; it is not kept
}

// scanAll returns the repositories that hold some directories, each once and in order. It leaves out any
// other directory, and says which repositories cannot be read.
func scanAll(dirs []string) (repositories []repository, unreadable []string) {
	seen := map[string]bool{}
	for _, dir := range dirs {
		if !filepath.IsAbs(dir) || !home.Exists(dir) {
			continue
		}
		found := checkout.Find(dir)
		isBare := home.Exists(filepath.Join(found.Root, "HEAD")) && home.Exists(filepath.Join(found.Root, "worktrees"))
		if seen[found.Project] || !home.Exists(filepath.Join(found.Root, ".git")) && !isBare {
			continue
		}
		seen[found.Project] = true
		if r, err := scan(found); err != nil {
			unreadable = append(unreadable, fmt.Sprintf("No sandbox can be set up for %s: %v.", found.Project, err))
		} else {
			repositories = append(repositories, r)
		}
	}
	slices.SortFunc(repositories, func(a, b repository) int { return cmp.Compare(a.Project, b.Project) })
	return repositories, unreadable
}

func scan(found checkout.Checkout) (r repository, err error) {
	r.Project = found.Project
	if r.GitDir, err = gitPath(found.Root, "--git-common-dir"); err != nil {
		return r, err
	}
	lines, err := git(found.Root, "worktree", "list", "--porcelain")
	if err != nil {
		return r, err
	}
	roots := []string{found.Project} // Git names a submodule's repository in place of its checkout.
	for line := range strings.Lines(lines) {
		if root, isRoot := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "worktree "); isRoot {
			roots = append(roots, checkout.RealPath(root))
		}
	}
	slices.Sort(roots)
	for _, root := range slices.Compact(roots) {
		if !home.Exists(filepath.Join(root, ".git")) || checkout.Find(root).Project != r.Project {
			continue
		}
		w, err := scanWorktree(root)
		if err != nil {
			return r, err
		}
		r.Worktrees = append(r.Worktrees, w)
	}
	return r, nil
}

func scanWorktree(root string) (w worktree, err error) {
	w.Root = root
	if w.GitDir, err = gitPath(root, "--git-dir"); err != nil {
		return w, err
	}
	listing, err := git(root, "ls-files", "-z", "-t", "--cached", "--others", "--directory")
	if err != nil {
		return w, err
	}
	for line := range strings.SplitSeq(listing, "\x00") {
		switch tag, file, _ := strings.Cut(line, " "); {
		case tag != "?" && file != "":
			if tag != "S" { // Git does not look at a file that is marked --skip-worktree.
				w.tracked = append(w.tracked, file)
			}
			w.noteNeeded(file)
		case strings.HasSuffix(file, "/"):
			w.noteNeeded(file)
			// Deeper down in an untracked folder are the certificates that installed packages need.
			entries, _ := os.ReadDir(filepath.Join(root, file)) // A script cannot read that folder either.
			for _, entry := range entries {
				w.noteUntracked(file + entry.Name())
			}
		default:
			w.noteUntracked(file)
		}
	}
	return w, nil
}

func (w *worktree) noteNeeded(file string) {
	for name := range strings.SplitSeq(file, "/") {
		if catalog.Has(catalog.UsualSecretFiles, name) {
			addOnce(&w.NeededNames, name)
		}
	}
}

func (w *worktree) noteUntracked(file string) {
	if !catalog.IsSecretFile(strings.ToLower(path.Base(file))) {
		return
	}
	if info, err := os.Stat(filepath.Join(w.Root, file)); err == nil && info.Mode().IsRegular() {
		w.Secrets = append(w.Secrets, file)
	}
}

func gitPath(dir, option string) (string, error) {
	output, err := git(dir, "rev-parse", option)
	name := strings.TrimSuffix(output, "\n")
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	return checkout.RealPath(name), err
}

// git runs a command that only reads. Of the programs that a repository can name, those
// would start none but the file monitor.
func git(dir string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false", "-C", dir}, args...)...)
	// A variable such as GIT_DIR would send it to another repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git fails in %s: %s", dir, cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return string(output), nil
}
