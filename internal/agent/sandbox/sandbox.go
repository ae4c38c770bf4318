// Package sandbox switches on an agent's own sandbox, and gives it the paths that grantbook
// denies and guards. An allowed script then cannot reach them either.
//
// The policy and the repositories make a plan, which claude.go and codex.go turn into settings.
// No verdict depends on any of this, since no hook is told whether a sandbox is on.
package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/agent/install"
	"github.com/grantbook/grantbook/internal/home"
)

// A program is what is known about one agent's sandbox.
type program struct {
	// needs are the programs that it needs on Linux, besides bubblewrap.
	needs []string
	// settings returns what the user's file should have. own is that file without any change of ours.
	settings func(p *plan, own install.Values) []install.Setting
	// locks are the paths in a checkout that it makes read-only by itself, and that git would see as placeholders.
	locks string
	// leavesPlaceholders says that it sometimes fails to remove them. An empty .mcp.json, or a
	// file in place of .claude, would then trouble the other agents.
	leavesPlaceholders bool
	// findOverrides reports the settings that switch it off or open it, among the files that one project reads.
	findOverrides func(f *Findings, layers []install.Values)
	// breaks is the ordinary work that fails inside it.
	breaks []string
}

var programs = map[agent.Kind]*program{agent.Claude: &claude, agent.Codex: &codex}

func optional(s install.Setting) install.Setting {
	s.IsOptional = true
	return s
}

// quietNPM sets a variable in the table with some keys. Without it, every "npm test" looks for
// a newer npm, and the sandbox asks about that host or stops the command.
func quietNPM(keys ...string) install.Setting {
	return optional(install.Setting{Keys: append(keys, "npm_config_update_notifier"), Value: `"false"`})
}

// Supports reports whether grantbook can set up an agent's sandbox.
func Supports(kind agent.Kind) bool { return programs[kind] != nil }

// Sandbox is one agent's sandbox, for the user whose environment is given.
type Sandbox struct {
	Kind   agent.Kind
	Dir    home.Folder
	Getenv func(string) string
}

// Result is what Install did. Its texts quote files, so they must be escaped.
type Result struct {
	Path    string
	Outcome install.Outcome
	// Repositories are those that the settings know, by their main checkouts.
	Repositories []string
	// Breaks is the work that will fail inside the sandbox, and HookOnly the denies of paths
	// that it cannot express.
	Breaks, HookOnly []string
}

// Install switches the sandbox on, or brings it up to date with the policy and the grants. It
// covers the repositories that hold some directories, and those that it covered before.
func (s Sandbox) Install(grants []grantbook.Grant, dirs []string) (Result, error) {
	path, earlier, err := s.readRecord()
	if err != nil {
		return Result{}, err
	}
	// A sandbox can hide only a folder that exists.
	if err := s.Dir.Create(); err != nil {
		return Result{}, err
	}
	repositories, unreadable := scanAll(slices.Concat(dirs, earlier.projects()))
	p, err := s.makePlan(grants, repositories)
	if err != nil {
		return Result{}, err
	}
	draft, wanted, err := s.wantedSettings(path, earlier, p)
	if err != nil {
		return Result{}, err
	}
	if err := draft.Set(wanted); err != nil {
		return Result{}, err
	}
	next := &record{Changes: draft.Changes, Repositories: repositories, Folders: s.foldersToMake(p)}
	if earlier != nil {
		next.Folders = append(next.Folders, slices.DeleteFunc(slices.Clone(earlier.Folders), isMissing)...)
	}
	if err := s.save(draft, path, earlier, next); err != nil {
		return Result{}, err
	}
	// A sandbox can open only a cache that exists.
	for _, folder := range slices.Concat(next.Folders, p.caches) {
		_ = os.MkdirAll(folder, 0o700) // Without it the sandbox is no wider.
	}

	result := Result{Path: path, Breaks: slices.Concat(programs[s.Kind].breaks, p.breaks, unreadable), HookOnly: p.hookOnly}
	switch {
	case earlier == nil:
		result.Outcome = install.Added
	case draft.IsChanged():
		result.Outcome = install.Updated
	}
	var errs []error
	for _, r := range repositories {
		result.Repositories = append(result.Repositories, r.Project)
		errs = append(errs, r.setExcludes(s.Kind, s.excludes(p, r)))
	}
	return result, errors.Join(errs...)
}

// foldersToMake returns the missing folders at which a placeholder would do harm.
func (s Sandbox) foldersToMake(p *plan) (folders []string) {
	if programs[s.Kind].leavesPlaceholders {
		// When it is started in home, Codex wants a folder here and a file for our entry, and fails.
		folders = append(folders, filepath.Join(p.home, ".aws"))
		for _, w := range p.worktrees() {
			for _, name := range p.foldersInUse {
				folders = append(folders, filepath.Join(w.Root, name))
			}
		}
	}
	return slices.DeleteFunc(folders, home.Exists)
}

func isMissing(path string) bool { return !home.Exists(path) }

// wantedSettings opens the user's file, and returns the settings that it needs for a plan.
func (s Sandbox) wantedSettings(path string, earlier *record, p *plan) (*install.Draft, []install.Setting, error) {
	undone, err := install.OpenDraft(path, earlier.changes())
	if err != nil {
		return nil, nil, err
	}
	if err := undone.Set(nil); err != nil {
		return nil, nil, err
	}
	own, err := undone.Values()
	if err != nil {
		return nil, nil, err
	}
	var wanted []install.Setting
	for _, setting := range programs[s.Kind].settings(p, own) {
		// The plan is sorted with the strictest first, so that one stays.
		isRepeat := func(o install.Setting) bool {
			return slices.Equal(o.Keys, setting.Keys) && (!o.IsElement || o.Value == setting.Value)
		}
		if !slices.ContainsFunc(wanted, isRepeat) {
			wanted = append(wanted, setting)
		}
	}
	draft, err := install.OpenDraft(path, earlier.changes())
	return draft, wanted, err
}

// save writes the record first, so that the settings never hold a change that cannot be taken back.
func (s Sandbox) save(draft *install.Draft, path string, earlier, next *record) error {
	if err := s.writeRecord(path, next); err != nil {
		return err
	}
	if err := draft.Save(); err != nil {
		return errors.Join(err, s.writeRecord(path, earlier))
	}
	return nil
}

// Uninstall takes back what Install wrote. It returns the file, or "" if Install wrote none.
func (s Sandbox) Uninstall() (path string, err error) {
	if !Supports(s.Kind) {
		return "", nil
	}
	path, earlier, err := s.readRecord()
	if earlier == nil {
		return "", err
	}
	draft, err := install.OpenDraft(path, earlier.Changes)
	if err != nil {
		return "", err
	}
	if err := draft.Set(nil); err != nil {
		return "", err
	}
	if err := draft.Save(); err != nil {
		return "", err
	}
	for _, r := range earlier.Repositories {
		if err := r.setExcludes(s.Kind, nil); err != nil {
			return "", err
		}
	}
	for _, folder := range earlier.Folders {
		if info, err := os.Lstat(folder); err == nil && info.IsDir() {
			_ = os.Remove(folder) // One that is not empty stays.
		}
	}
	return path, s.writeRecord(path, nil)
}

// command returns what the human types to bring the sandbox up to date.
func (s Sandbox) command() string {
	return "`" + s.Dir.Command(fmt.Sprintf("install %s --sandbox", s.Kind)) + "`"
}
