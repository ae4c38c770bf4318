package main

import (
	"fmt"
	"path/filepath"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/gate/checkout"
	"github.com/grantbook/grantbook/internal/home"
)

// warnOfUnmatchedProjects warns of each project among the grants that no real agent can
// have. Otherwise a deny for the project "shop" or "." would silently never fire.
func warnOfUnmatchedProjects(c console, grants []grantbook.Grant) {
	seen := map[string]bool{}
	for _, grant := range grants {
		name := grant.Project
		if name == "" || seen[name] {
			continue
		}
		seen[name] = true
		advice, matches := adviseOnProject(name)
		if !matches {
			c.notify(fmt.Sprintf("grantbook: warning: no real agent has the project %q, so its grants bind none; %s", name, advice))
		}
	}
}

// adviseOnProject reports whether a hook could give a project this name, and if not,
// what to write in its place.
func adviseOnProject(name string) (advice string, matches bool) {
	dir, err := filepath.Abs(name)
	isPath := err == nil && (filepath.IsAbs(name) || home.Exists(dir))
	if !isPath {
		return "write the whole path of the repository's main checkout", false
	}
	project := checkout.Find(dir).Project
	return fmt.Sprintf("write %q", project), project == name
}
