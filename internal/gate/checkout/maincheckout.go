package checkout

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// mainCheckout returns the main checkout of the worktree with this entry in the repository's
// "worktrees" folder, or the repository if none is found.
func mainCheckout(repository, entry string) string {
	if filepath.Base(repository) == ".git" {
		return filepath.Dir(repository)
	}
	// A sparse checkout moves core.worktree and core.bare to config.worktree.
	config := readSmallFile(filepath.Join(repository, "config.worktree")) + "\n" + readSmallFile(filepath.Join(repository, "config"))
	// A submodule's repository names its checkout. Another may lie in it, under a name such as ".bare".
	for _, name := range append(settings(config, "worktree"), "..") {
		if main := resolveFrom(repository, name); gitDirOf(main) == repository {
			return main
		}
	}
	if slices.Contains(settings(config, "bare"), "true") {
		return repository
	}
	return searchMainCheckout(repository, entry)
}

// searchMainCheckout is for a repository that git init --separate-git-dir has made, or that a
// linked .git leads to. Git records nowhere which checkout that is, so it is looked for nearby.
//
// Any folder can point to a repository. Such a folder always keeps its own name, so it gains no
// grants, but it must not draw the worktree to itself either. The true checkout was the first to
// point there, and did so before the worktree was added.
func searchMainCheckout(repository, entry string) string {
	main := repository
	earliest, isOurs := changedAt(filepath.Join(entry, "commondir"))
	if !isOurs {
		return repository
	}
	earliest = earliest.Add(time.Nanosecond) // A checkout and its worktree may be made within one tick.
	for _, dir := range nearby(listedWorktree(entry), repository) {
		if gitDirOf(dir) != repository {
			continue
		}
		if since, isOurs := changedAt(filepath.Join(dir, ".git")); isOurs && since.Before(earliest) {
			main, earliest = dir, since
		}
	}
	return main
}

// nearby returns the folders above a worktree, and those beside it, its parent, the repository
// and its parent.
func nearby(worktree, repository string) []string {
	dirs := slices.Collect(upFrom(filepath.Dir(worktree)))
	parents := []string{filepath.Dir(worktree), filepath.Dir(repository)}
	parents = append(parents, filepath.Dir(parents[0]), filepath.Dir(parents[1]))
	slices.Sort(parents)
	for _, parent := range slices.Compact(parents) {
		dirs = append(dirs, subfolders(parent)...)
	}
	return dirs
}

// subfolders returns the folders in a folder, or none if it is too large to look through for each call.
func subfolders(parent string) (dirs []string) {
	const maxEntries = 2000
	folder, err := os.Open(parent + string(filepath.Separator) + ".") // With the dot, a pipe fails and does not block.
	if err != nil {
		return nil
	}
	defer func() { _ = folder.Close() }() // It was only read.
	entries, err := folder.ReadDir(maxEntries + 1)
	if err != nil || len(entries) > maxEntries {
		return nil
	}
	for _, entry := range entries {
		if entry.IsDir() {
			dirs = append(dirs, filepath.Join(parent, entry.Name()))
		}
	}
	slices.Sort(dirs)
	return dirs
}

// settingLine finds a key and its value, which ends at a comment that is outside quotes.
var settingLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*(\w+)[ \t]*=((?:"(?:\\.|[^"\\\n])*"|\\.|[^"\\#;\n])*)`)
})

var unquoter = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\t`, "\t", `\n`, "\n", `"`, "")

// settings returns the values of a key in the text of git's config files, whatever its section.
func settings(config, key string) (values []string) {
	for _, line := range settingLine().FindAllStringSubmatch(config, -1) {
		if strings.EqualFold(line[1], key) {
			values = append(values, unquoter.Replace(strings.TrimSpace(line[2])))
		}
	}
	return values
}
