package call

import (
	"slices"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// followSymlinks adds an action for each action whose paths lead elsewhere on
// this machine, so that the call is judged both as written and as resolved. It
// reads the disk.
func (c *Call) followSymlinks() {
	r := newResolver(c.Frame)
	var added []Action
	for _, a := range c.Actions {
		resolved := a
		resolved.Paths, resolved.Touched, resolved.Named = r.resolve(a.Paths), r.resolve(a.Touched), r.resolve(a.Named)
		resolved.Continues = false
		if !samePaths(&resolved, &a) {
			added = append(added, resolved)
			if alias := r.underRootAlias(resolved); len(alias.Paths)+len(alias.Touched) > 0 {
				added = append(added, alias)
			}
		}
		if !a.IsCommand() || a.Continues {
			continue
		}
		// The paths that a command names matter only to a deny or an ask.
		names := a.Shell.Names()
		if targets := r.resolve(names); !slices.Equal(targets, names) {
			targets = append(targets, r.rootAliases(targets)...)
			added = append(added, Action{Shell: a.Shell.Naming(targets), Optional: true, Effect: a.Effect, Reach: catalog.NoFile})
		}
	}
	c.Actions = append(c.Actions, added...)
}

func samePaths(a, b *Action) bool {
	return slices.Equal(a.Paths, b.Paths) && slices.Equal(a.Touched, b.Touched) && slices.Equal(a.Named, b.Named)
}

// A resolver follows the symbolic links in the paths of one call.
type resolver struct {
	frame       *paths.Frame
	realRoot    paths.Path // where the frame's root leads
	rootDiffers bool       // realRoot differs from the frame's root
	cache       map[paths.Path]paths.Path
}

func newResolver(frame *paths.Frame) *resolver {
	realRoot, differs := paths.Resolve(frame.Root)
	return &resolver{frame: frame, realRoot: realRoot, rootDiffers: differs, cache: map[paths.Path]paths.Path{}}
}

// resolve returns where each of the paths leads.
func (r *resolver) resolve(list []paths.Path) []paths.Path {
	var targets []paths.Path
	for _, p := range list {
		target, ok := r.cache[p]
		if !ok {
			target, _ = paths.Resolve(p)
			target.Glob = p.Glob && target.Kind != paths.Unreadable
			r.cache[p] = target
		}
		targets = append(targets, target)
	}
	return targets
}

// underRootAlias returns an optional copy of an action that has the aliases of its paths.
func (r *resolver) underRootAlias(a Action) Action {
	a.Paths, a.Touched, a.Named = r.rootAliases(a.Paths), r.rootAliases(a.Touched), r.rootAliases(a.Named)
	a.Optional = true
	return a
}

// rootAliases returns the targets that are inside the real root, rewritten to
// start with the root as the policy spells it. Rules use that spelling, so a
// deny would otherwise miss a target when the root is behind a symbolic link.
func (r *resolver) rootAliases(targets []paths.Path) []paths.Path {
	if !r.rootDiffers {
		return nil
	}
	var aliases []paths.Path
	for _, p := range targets {
		if rest, ok := paths.Below(p.Clean, r.realRoot.Clean); ok && p.In(r.realRoot) {
			alias := r.frame.Read([]byte("." + rest))
			alias.Moved = p.Moved
			aliases = append(aliases, alias)
		}
	}
	return aliases
}

// Same reports whether two readings of one call found the same paths. They
// differ if a symbolic link changed between them.
func (c *Call) Same(other *Call) bool {
	return slices.EqualFunc(c.Actions, other.Actions, func(a, b Action) bool {
		if !samePaths(&a, &b) || a.IsCommand() != b.IsCommand() {
			return false
		}
		return !a.IsCommand() || slices.Equal(a.Shell.Names(), b.Shell.Names())
	})
}
