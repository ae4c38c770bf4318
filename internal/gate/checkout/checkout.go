// Package checkout finds the git checkout that holds a directory, and the project that
// it is a checkout of. It reads git's files and never runs git, which would cost more
// than all the rest of a decision, and could run programs that a repository names.
package checkout

import (
	"io"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/grantbook/grantbook/internal/call/paths"
)

// Checkout is one working tree. Its paths have no symbolic links.
type Checkout struct {
	// Project is the path of the repository's main checkout, which all its worktrees
	// share. For a bare repository it is the path of the repository.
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
	dotGit := filepath.Join(root, ".git")
	if isGitDir(dotGit) {
		return root, true
	}
	gitDir := gitDirNamedBy(root)
	if gitDir == "" || !isGitDir(gitDir) {
		return "", false
	}
	// Any folder can claim to be a worktree. It shares the project's grants only if the
	// repository lists it as one. A submodule is not listed, and is a project of its own.
	repository := resolveFrom(gitDir, readSmallFile(filepath.Join(gitDir, "commondir")))
	listedAs := resolveFrom(gitDir, readSmallFile(filepath.Join(gitDir, "gitdir")))
	if filepath.Dir(gitDir) != filepath.Join(repository, "worktrees") || listedAs != dotGit {
		return root, true
	}
	return mainCheckout(repository), true
}

// worktreeSetting finds core.worktree, by which a submodule's repository names its checkout.
var worktreeSetting = regexp.MustCompile(`(?m)^\s*worktree = (.+)$`)

// mainCheckout returns the main checkout of a repository, or the repository if it has none.
func mainCheckout(repository string) string {
	if filepath.Base(repository) == ".git" {
		return filepath.Dir(repository)
	}
	// A repository may also lie in its checkout under another name, such as ".bare".
	main := filepath.Dir(repository)
	setting := worktreeSetting.FindStringSubmatch(readSmallFile(filepath.Join(repository, "config")))
	if setting != nil {
		main = resolveFrom(repository, setting[1])
	}
	if gitDirNamedBy(main) != repository {
		return repository
	}
	return main
}

// gitDirNamedBy returns the folder that a checkout's .git file points to, or "" if it has no such file.
func gitDirNamedBy(root string) string {
	pointer, isPointer := strings.CutPrefix(readSmallFile(filepath.Join(root, ".git")), "gitdir: ")
	if !isPointer {
		return ""
	}
	return resolveFrom(root, pointer)
}

func isGitDir(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, "HEAD"))
	return err == nil
}

// readSmallFile returns the start of a regular file without its line ending, or "" if it
// cannot be read. Opening anything else, such as a pipe, could block for ever.
func readSmallFile(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }() // It was only read.
	const maxBytes = 16 << 10
	data, err := io.ReadAll(io.LimitReader(file, maxBytes))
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
