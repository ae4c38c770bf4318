package judge

import (
	"os"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/judge/floor"
	"github.com/grantbook/grantbook/internal/judge/match"
)

// Links count on both sides. A call's own paths are followed as it is read. This file is
// about the other side: if ~/.ssh is a link to ~/dotfiles/ssh, a call that names the second
// is also judged by the first name, and so meets a deny of ~/.ssh.

// Watch adds to a list the directories of those rules that deny or ask.
func Watch(list *paths.Watchlist, rules []*match.Rule) {
	for _, r := range rules {
		if dir, restricts := r.RestrictedDir(); restricts {
			list.Add(dir)
		}
	}
}

// watchFloor adds the floor's own files, and the protected paths.
func (s *Static) watchFloor() {
	s.family.floorDirs.WithEntries = true
	s.family.floorDirs.Add(slices.Concat(s.protected, floor.Dirs(), call.GuardedDirs())...)
}

// Aliases returns the second names of files that matter to the rules, the grants or the
// floor. It reads the disk.
func (s *Static) Aliases(frame *paths.Frame) []paths.Alias {
	aliases := slices.Clip(s.family.floorDirs.Aliases(frame))
	if s.family.grantDirs != nil {
		aliases = append(aliases, s.family.grantDirs.Aliases(frame)...)
	}
	for policy := s; policy != nil; policy = policy.parent {
		rules := policy.rules.Load()
		if rules == nil {
			continue
		}
		aliases = append(aliases, rules.dirs.Aliases(frame)...)
		if policy.scope == s.scope {
			continue
		}
		for _, root := range policy.scope.Roots() { // An ancestor's rules also hold in its own roots.
			aliases = append(aliases, rules.dirs.Aliases(&paths.Frame{Root: root, Home: frame.Home})...)
		}
	}
	return aliases
}

// environmentOf returns what a verdict needs from a list of NAME=value. Nil stands for this
// process's environment.
func (f *family) environmentOf(env []string) call.Environment {
	getenv := os.Getenv
	if env != nil {
		getenv = func(name string) string {
			for _, entry := range slices.Backward(env) {
				if value, found := strings.CutPrefix(entry, name+"="); found {
					return value
				}
			}
			return ""
		}
	}
	e := call.Environment{TempDirs: paths.TempDirs(getenv("TMPDIR"), f.symlinks)}
	frame := paths.Frame{Home: f.home}
	if dir := frame.Read([]byte(getenv("TMPDIR"))); dir.Kind == paths.POSIX && strings.HasPrefix(getenv("TMPDIR"), "/") {
		e.TMPDIR = getenv("TMPDIR")
	}
	// A folder that a variable has moved is judged by its usual name too. So is the home of an
	// agent that has another one than the policy.
	moved := agent.MovedFolders(getenv)
	if home := getenv("HOME"); env != nil && strings.HasPrefix(home, "/") && frame.Read([]byte(home)) != f.home {
		moved[""] = home // The keys are paths below home, so this one is home itself.
	}
	for usual, place := range moved {
		alias := paths.Alias{Name: frame.Read([]byte("~/" + usual)), Real: frame.Read([]byte(place))}
		if f.symlinks {
			alias.Real = new(paths.Resolver).Resolve(alias.Real)
		}
		if alias.Name != alias.Real && alias.Name.Kind != paths.Unreadable {
			e.MovedFolders = append(e.MovedFolders, alias)
		}
	}
	return e
}

// WatchGrants is Watch for grants that are about to enter the call's book.
func (c *ParsedCall) WatchGrants(grants []*match.Rule) { Watch(c.policy.family.grantDirs, grants) }
