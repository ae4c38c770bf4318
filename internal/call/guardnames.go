package call

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// This file says what counts as naming a guarded file, for rules and for suggestions.

// NamesGuarded reports whether an allow with dir as its "under" would name a guarded file.
func (c *Call) NamesGuarded(dir paths.Path, effect catalog.Effect) bool {
	_, isRunLater := runsLaterIn(dir)
	holdsDir := func(folder paths.Dir) bool { return dir.Near(folder.In(c.Frame)) }
	return isSecretFile(&dir) || isRunLater && effect != catalog.Reads || slices.ContainsFunc(credentialPaths, holdsDir)
}

// NamesSecretFiles reports whether a rule's "name" is about guarded files, as ".env.test"
// and "*.pem" are. A pattern such as "*.md" or "config" only happens to match some.
func NamesSecretFiles(pattern string) bool {
	isSecret := func(star string) bool {
		return isSecretFile(&paths.Path{Folded: paths.Fold(strings.ReplaceAll(pattern, "*", star)), Kind: paths.Relative})
	}
	isOneFile := !paths.HasGlob(pattern) && !catalog.Has(catalog.CommonNames, paths.Fold(pattern))
	return isOneFile || isSecret("") || isSecret("x")
}

// GuardedDirs returns the guarded files and folders that have a fixed place in home or in the root.
func GuardedDirs() []paths.Dir {
	dirs := slices.Concat(credentialPaths, homeDirs(catalog.RunLaterPaths))
	for _, dir := range homeDirs(catalog.RunLaterPaths + " " + catalog.UsualSecretFiles) {
		dir.Anchor = paths.AtRoot
		dirs = append(dirs, dir)
	}
	return dirs
}
