package checkout

import (
	"path/filepath"
	"strings"
)

// Branch returns the branch of the checkout that starts at root. It is "" if root is no
// checkout, or is on no branch.
func Branch(root string) string {
	gitDir := gitDirOf(root)
	if gitDir == "" {
		return ""
	}
	branch, isBranch := strings.CutPrefix(readSmallFile(filepath.Join(gitDir, "HEAD")), "ref: refs/heads/")
	// A repository that keeps its references in a table has this placeholder in HEAD.
	if !isBranch || branch == ".invalid" {
		return ""
	}
	return branch
}
