package sandbox

import (
	"path/filepath"
	"slices"

	"github.com/grantbook/grantbook/internal/agent/install"
)

var codex = program{
	settings:           settingsOfCodex,
	leavesPlaceholders: true,
	findOverrides:      findOverridesOfCodex,
	breaks: []string{
		"A commit works only in the repositories that it is set up for, and in the worktrees that they have now. Run this again in any other.",
		"A command that leaves the sandbox may write anywhere, but Codex still keeps the hidden files and the network from it. " +
			"So `gh`, and `git push` to a server, fail until you open the host and the credential, as docs/security.md shows.",
		"Unix sockets are closed, those of Docker and ssh-agent included.",
		"A command that tries a host which you have not listed is stopped.",
		"`codex -s` drops all of these settings.",
	},
}

const (
	profile       = "grantbook"
	selectProfile = "default_permissions"
)

// baseProfile returns the permissions that ours build on. They are never wider than what the user had.
func baseProfile(own install.Values) string {
	switch chosen := own.Text(selectProfile); {
	case chosen == "" && own.Text("sandbox_mode") == "read-only":
		return ":read-only"
	case chosen == "", chosen == profile, chosen == ":danger-full-access":
		return ":workspace"
	default:
		return chosen
	}
}

func settingsOfCodex(p *plan, own install.Values) []install.Setting {
	inProfile := func(value string, keys ...string) install.Setting {
		return install.Setting{Keys: append([]string{"permissions", profile}, keys...), Value: value}
	}
	base := baseProfile(own)
	settings := []install.Setting{{Keys: []string{selectProfile}, Value: install.Literal(profile)}, inProfile(install.Literal(base), "extends")}
	// Without a depth, Codex warns of each pattern at every start.
	settings = append(settings, optional(inProfile("32", "filesystem", "glob_scan_max_depth")))
	for _, e := range p.entries {
		for _, key := range keysOfCodex(p, e) {
			value := map[access]string{hidden: `"deny"`, readOnly: `"read"`}[key.access]
			setting := inProfile(value, "filesystem", ":workspace_roots", key.path)
			if filepath.IsAbs(key.path) {
				setting = inProfile(value, "filesystem", key.path)
			}
			setting.IsOptional = e.isOptional
			settings = append(settings, setting)
		}
	}
	if base != ":workspace" {
		return settings // The user's own profile says what may be written and reached.
	}
	for _, dir := range p.gitDirs() {
		settings = append(settings, inProfile(`"write"`, "filesystem", dir))
	}
	// A profile takes the place of this table, so what the user chose there is carried over.
	const older = "sandbox_workspace_write"
	for _, dir := range slices.Concat(p.caches, own.List(older, "writable_roots")) {
		if dir = p.expand(dir); p.canOpen(dir) {
			settings = append(settings, optional(inProfile(`"write"`, "filesystem", dir)))
		}
	}
	if own.Text(older, "exclude_slash_tmp") == "true" {
		settings = append(settings, inProfile(`"read"`, "filesystem", ":slash_tmp"))
	}
	if own.Text(older, "exclude_tmpdir_env_var") == "true" {
		settings = append(settings, inProfile(`"read"`, "filesystem", ":tmpdir"))
	}
	if own.Text(older, "network_access") != "true" {
		// Tests listen on loopback. Behind the proxy, that opens no host and no Unix socket.
		settings = append(settings, install.Setting{Keys: []string{"features", "network_proxy"}, Value: "true"},
			inProfile("true", "network", "allow_local_binding"), quietNPM("shell_environment_policy", "set"))
	}
	return append(settings, inProfile("true", "network", "enabled"))
}

// gitDirs returns the folders that a commit writes. Codex locks each, unless an entry names exactly that.
func (p *plan) gitDirs() (dirs []string) {
	for _, r := range p.repositories {
		dirs = append(dirs, r.GitDir)
		for _, w := range r.Worktrees {
			dirs = append(dirs, w.GitDir)
		}
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return !p.canOpen(dir) })
}

func findOverridesOfCodex(f *Findings, layers []install.Values) {
	report := func(file install.Values, key string) {
		f.problem("The sandbox of Codex does not hold as it was set up while %q is set in %s. %s", key, file.Path(), file.Remedy())
	}
	for _, file := range layers[1:] {
		if file.IsSet(selectProfile) && file.Text(selectProfile) != profile {
			report(file, selectProfile)
		}
		if file.IsSet("sandbox_mode") && !file.IsSet(selectProfile) {
			report(file, "sandbox_mode")
		}
		if file.IsSet("permissions", profile) {
			report(file, "permissions."+profile)
		}
		if file.Text("features", "network_proxy") == "false" {
			report(file, "features.network_proxy")
		}
	}
}
