package sandbox

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/agent/install"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/gate/checkout"
)

// This file has the parts of a plan that need no rule.

// addSecrets hides the guarded files, apart from those that an allow in the policy file names.
//
// A pattern such as *.pem would also hide templates, test data and the certificates of installed
// packages. So only the usual names are hidden wherever they are, and the others where they are found.
func (p *plan) addSecrets(rules []grantbook.Rule, movedFolders map[string]string) {
	isAllowed := func(file string) bool {
		return slices.ContainsFunc(rules, func(r grantbook.Rule) bool {
			isForAll := r.Decision == grantbook.Allow && r.Tool == "*" && r.Command == "" && r.Project == "" && r.Expires.IsZero()
			return isForAll && (r.Name == "" && p.expand(r.Under) == file || r.Under == "" && r.Name == path.Base(file))
		})
	}
	for credential := range strings.FieldsSeq(catalog.CredentialPaths) {
		if isAllowed(filepath.Join(p.home, credential)) {
			continue
		}
		p.add(entry{path: filepath.Join(p.home, credential)})
		for folder, place := range movedFolders {
			if rest, isMoved := strings.CutPrefix(credential, folder+"/"); isMoved {
				p.add(entry{path: filepath.Join(place, rest)})
			}
		}
	}
	everywhere := slices.DeleteFunc(strings.Fields(catalog.UsualSecretFiles), isAllowed)
	for _, w := range p.worktrees() {
		everywhere = slices.DeleteFunc(everywhere, func(name string) bool { return slices.Contains(w.NeededNames, name) })
	}
	for _, name := range everywhere {
		p.add(entry{path: ".", name: name, isSecret: true})
	}
	for _, w := range p.worktrees() {
		for _, file := range w.Secrets {
			full := filepath.Join(w.Root, file)
			isLink := checkout.RealPath(full) != full
			if !isAllowed(file) && (isLink || !slices.Contains(everywhere, path.Base(file))) {
				p.add(entry{path: full, root: w.Root, isSecret: true})
			}
		}
	}
}

// addSettings locks what would run outside the sandbox: the agents' settings, the hook and git's hooks.
func (p *plan) addSettings(s Sandbox) {
	lockIfThere := func(file, root string) {
		if filepath.IsAbs(file) && isThere(file) {
			p.add(entry{access: readOnly, path: file, root: root})
		}
	}
	lockIfThere(install.HookProgram(s.Kind, s.Getenv), "")
	for _, place := range agent.MovedFolders(s.Getenv) {
		if isThere(place) {
			p.add(entry{access: readOnly, path: place, isOptional: true})
		}
	}
	whereFound := strings.Fields(catalog.RunLaterPaths)
	for _, guard := range agent.Guards() {
		for _, name := range slices.Concat([]string{guard.Folder}, guard.Files, guard.Paths) {
			if name == "" {
				continue
			}
			// Home can be written only by an agent that was started there. Some agents keep worktrees in their folder.
			inHome := entry{access: readOnly, path: checkout.RealPath(filepath.Join(p.home, name)), isOptional: true}
			if isThere(inHome.path) && !slices.ContainsFunc(p.worktrees(), func(w worktree) bool { return inHome.covers(w.Root) }) {
				p.add(inHome)
			}
			switch {
			case name == s.Kind.Program().Install.Folder: // In a checkout, each agent guards its own.
			case strings.Contains(name, "/"): // Codex cannot start if it must make a placeholder in a missing folder.
				whereFound = append(whereFound, name)
			case programs[s.Kind].leavesPlaceholders && slices.Contains(guard.Files, name):
				whereFound = append(whereFound, name)
			default:
				p.add(entry{access: readOnly, path: name})
				if isThere(inHome.path) {
					p.foldersInUse = append(p.foldersInUse, name)
				}
			}
		}
	}
	for _, r := range p.repositories {
		p.add(entry{access: readOnly, path: filepath.Join(r.GitDir, "hooks")})
		p.add(entry{access: readOnly, path: filepath.Join(r.GitDir, "config")})
		lockIfThere(filepath.Join(r.GitDir, "modules"), "") // Submodules have hooks too.
		for _, w := range r.Worktrees {
			lockIfThere(filepath.Join(w.GitDir, "config.worktree"), "")
			for _, name := range whereFound {
				lockIfThere(filepath.Join(w.Root, name), w.Root)
			}
		}
	}
}

// isThere reports whether a path exists. An empty file may be the placeholder of a sandbox that is running.
func isThere(file string) bool {
	info, err := os.Stat(file)
	return err == nil && (info.IsDir() || info.Size() > 0)
}

// addCaches opens no more than Go and npm need, since a cache that can be written can be poisoned.
func (p *plan) addCaches(getenv func(string) string) {
	npm := cmp.Or(getenv("npm_config_cache"), filepath.Join(p.home, ".npm"))
	caches := []string{filepath.Join(npm, "_cacache"), filepath.Join(npm, "_logs")}
	if all, err := os.UserCacheDir(); err == nil {
		caches = append(caches, cmp.Or(getenv("GOCACHE"), filepath.Join(all, "go-build")))
	}
	for _, cache := range caches {
		if filepath.IsAbs(cache) {
			p.caches = append(p.caches, checkout.RealPath(cache))
		}
	}
}
