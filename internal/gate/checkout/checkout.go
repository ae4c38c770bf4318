// Package checkout finds the git checkout that holds a directory, and the project that
// it is a checkout of. It reads git's files and never runs git, which would cost more
// than all the rest of a decision, and could run programs that a repository names.
package checkout

import (
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/jsonx/textfile"
)

// Checkout is one working tree. Its paths have no symbolic links.
type Checkout struct {
	// Project is the path of the repository's main checkout, which all its worktrees
	// share. Where there is none to be found, as for a bare repository, it is the path of the repository.
	Project string
	Root    string
}

// Find returns the innermost checkout that holds an absolute directory. Outside any
// repository, the directory is both the project and the root.
func Find(dir string) Checkout {
	dir = RealPath(dir)
	for c := range holding(dir) {
		return c
	}
	return Checkout{Project: dir, Root: dir}
}

// Nearest returns the checkout of c's project that holds an absolute directory, or c if
// none does.
func (c Checkout) Nearest(dir string) Checkout {
	for other := range holding(RealPath(dir)) {
		if other.Project == c.Project {
			return other
		}
	}
	return c
}

// holding yields the checkouts that hold a directory, the innermost first.
func holding(dir string) iter.Seq[Checkout] {
	return func(yield func(Checkout) bool) {
		for root := range upFrom(dir) {
			project, isCheckout := projectAt(root)
			if isCheckout && !yield(Checkout{Project: project, Root: root}) {
				return
			}
		}
	}
}

// upFrom yields a directory and each one above it.
func upFrom(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

// projectAt returns the project whose checkout starts at root, if there is one.
func projectAt(root string) (project string, isCheckout bool) {
	if isGitDir(filepath.Join(root, ".git")) {
		return root, true
	}
	gitDir := gitDirOf(root)
	if gitDir == "" || !isGitDir(gitDir) {
		return "", false
	}
	// Any folder can claim to be a worktree. It shares the project's grants only if the
	// repository lists it as one. A submodule is not listed, and is a project of its own.
	repository := resolveFrom(gitDir, readSmallFile(filepath.Join(gitDir, "commondir")))
	if filepath.Dir(gitDir) != filepath.Join(repository, "worktrees") || listedWorktree(gitDir) != root {
		return root, true
	}
	return mainCheckout(repository, gitDir), true
}

// listedWorktree returns the root of the worktree that an entry of a repository's
// "worktrees" folder is for, or "" if it names none.
func listedWorktree(entry string) string {
	dotGit := readSmallFile(filepath.Join(entry, "gitdir"))
	if filepath.Base(dotGit) != ".git" {
		return ""
	}
	return resolveFrom(entry, filepath.Dir(dotGit)) // The .git itself may be a link.
}

// WorktreeProjects returns the project of each worktree that a repository lists. It returns
// none for any folder but a repository's own, such as shop/.git or shop.git.
func WorktreeProjects(repository string) (projects []string) {
	for _, entry := range subfolders(filepath.Join(repository, "worktrees")) {
		if root := listedWorktree(entry); root != "" && gitDirOf(root) == entry {
			projects = append(projects, Find(root).Project)
		}
	}
	return projects
}

// gitDirOf returns the folder that a checkout's .git is, links to or names, or "" if there is none.
func gitDirOf(root string) string {
	dotGit := filepath.Join(root, ".git")
	info, err := os.Stat(dotGit)
	if err != nil {
		return ""
	}
	if info.IsDir() {
		return RealPath(dotGit)
	}
	pointer, isPointer := strings.CutPrefix(readSmallFile(dotGit), "gitdir: ")
	if !isPointer {
		return ""
	}
	return resolveFrom(root, pointer)
}

func isGitDir(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, "HEAD"))
	return err == nil
}

// readSmallFile returns one of git's files without its line ending, or "" if it cannot be read.
func readSmallFile(path string) string {
	const maxBytes = 1 << 20
	data, err := textfile.ReadRegular(path, maxBytes)
	if err != nil {
		return ""
	}
	return strings.TrimRight(string(data), "\r\n")
}

// resolveFrom returns the real path of one that git wrote in a file in dir.
func resolveFrom(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return RealPath(path)
}

// RealPath returns a clean, absolute path without its symbolic links. The end of the
// path need not exist. A path whose links cannot be followed is only cleaned.
func RealPath(path string) string {
	path = filepath.Clean(path)
	resolved := new(paths.Resolver).Resolve(new(paths.Frame).Read([]byte(filepath.ToSlash(path))))
	if resolved.Kind == paths.Unreadable {
		return path
	}
	return filepath.FromSlash(resolved.String())
}
