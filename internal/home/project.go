package home

import (
	"fmt"
	"path/filepath"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/gate/checkout"
)

// ProjectWarnings has a line for each project among the grants that no real agent can
// have. Without it, a deny for the project "shop" or "." would silently never fire.
func ProjectWarnings(grants []grantbook.Grant) (warnings []string) {
	seen := map[string]bool{}
	for _, grant := range grants {
		name := grant.Project
		if name == "" || seen[name] {
			continue
		}
		seen[name] = true
		advice, matches := adviseOnProject(name)
		if !matches {
			warnings = append(warnings, fmt.Sprintf("no real agent has the project %q, so its grants bind none; %s", name, advice))
		}
	}
	return warnings
}

// adviseOnProject reports whether a hook could give a project this name, and if not,
// what to write in its place.
func adviseOnProject(name string) (advice string, matches bool) {
	dir, err := filepath.Abs(name)
	isPath := err == nil && (filepath.IsAbs(name) || Exists(dir))
	if !isPath {
		return "write the whole path of the repository's main checkout", false
	}
	project := checkout.Find(dir).Project
	return fmt.Sprintf("write %q", project), project == name
}
