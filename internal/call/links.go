package call

import (
	"slices"

	"github.com/grantbook/grantbook/internal/paths"
)

// followLinks adds an action for each whose paths lead elsewhere on this
// machine. It reads the disk.
func (c *Call) followLinks() {
	realRoot, rootIsLinked := paths.Resolve(c.Frame.Root)
	seen := map[paths.Path]paths.Path{}
	resolve := func(list []paths.Path) (resolved []paths.Path, differs bool) {
		for _, p := range list {
			target, ok := seen[p]
			if !ok {
				target, _ = paths.Resolve(p)
				seen[p] = target
			}
			resolved = append(resolved, target)
		}
		return resolved, !slices.Equal(resolved, list)
	}
	// Rules spell the root as the policy does, so a deny must also meet a
	// target under that name.
	respell := func(targets []paths.Path) (aliases []paths.Path) {
		for _, p := range targets {
			if rest, ok := paths.Below(p.Clean, realRoot.Clean); ok && rootIsLinked && p.In(realRoot) {
				alias := c.Frame.Read([]byte("." + rest))
				alias.Moved = p.Moved
				aliases = append(aliases, alias)
			}
		}
		return aliases
	}
	for _, a := range c.Actions {
		if targets, differs := resolve(a.Paths); differs {
			c.Actions = append(c.Actions, Action{Paths: targets, Shell: a.Shell, Optional: a.Optional})
			if aliases := respell(targets); len(aliases) > 0 {
				c.Actions = append(c.Actions, Action{Paths: aliases, Shell: a.Shell, Optional: true})
			}
		}
		if !a.IsCommand() {
			continue
		}
		if targets, differs := resolve(a.Shell.Names()); differs {
			c.Actions = append(c.Actions, Action{Shell: a.Shell.Naming(append(targets, respell(targets)...)), Optional: true})
		}
	}
}

// Same reports whether two readings of one call found the same paths.
func (c *Call) Same(other *Call) bool {
	return slices.EqualFunc(c.Actions, other.Actions, func(a, b Action) bool {
		return slices.Equal(a.Paths, b.Paths) && a.IsCommand() == b.IsCommand() &&
			(!a.IsCommand() || slices.Equal(a.Shell.Names(), b.Shell.Names()))
	})
}
