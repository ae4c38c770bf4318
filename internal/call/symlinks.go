package call

import (
	"slices"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// A resolver follows the symbolic links in the paths of one call. It reads the disk.
//
// A link that leads to the root or to home only gives that folder a second name. An allow
// sees the real name alone, and a deny sees both. Any other link may lead anywhere, so the
// path needs an allow both as it is written and where it leads.
type resolver struct {
	// frame is the call's, with the real names of its root and home.
	frame *paths.Frame
	// aliases are their other names, the most specific first.
	aliases []alias
	cache   map[paths.Path]paths.Path
}

// An alias is a name that leads, through a link, to a folder with another name.
type alias struct{ name, real paths.Path }

// newResolver returns the resolver for a call that runs in dir.
func newResolver(given *paths.Frame, dir paths.Path) *resolver {
	r := &resolver{frame: given.Real(), cache: map[paths.Path]paths.Path{}}
	if !dir.In(given.Root) && !dir.In(r.frame.Root) {
		r.addAlias(r.wayIntoRoot(dir))
	}
	r.addAlias(alias{given.Root, r.frame.Root})
	r.addAlias(alias{given.Home, r.frame.Home})
	return r
}

func (r *resolver) addAlias(a alias) {
	if a.name != a.real {
		r.aliases = append(r.aliases, a)
	}
}

// wayIntoRoot returns the link by which an agent's directory leads into the root. It is
// the zero alias if there is none.
func (r *resolver) wayIntoRoot(dir paths.Path) (outermost alias) {
	for dir != outermost.name && r.resolve(dir).In(r.frame.Root) {
		outermost, dir = alias{dir, r.resolve(dir)}, dir.Parent()
	}
	return outermost
}

// resolve returns where a path leads.
func (r *resolver) resolve(p paths.Path) paths.Path {
	target, isCached := r.cache[p]
	if !isCached {
		target, _ = paths.Resolve(p)
		target.Glob = p.Glob && target.Kind != paths.Unreadable
		r.cache[p] = target
	}
	return target
}

// withoutAlias returns a path that starts with the real name of the root or of home. It
// keeps any link further on.
func (r *resolver) withoutAlias(p paths.Path) paths.Path {
	for _, a := range r.aliases {
		if p.In(a.name) {
			return p.Rebase(a.name, a.real)
		}
	}
	return p
}

// apply returns a path that starts with the alias in place of the real name.
func (a alias) apply(p paths.Path) paths.Path { return p.Rebase(a.real, a.name) }

// follow adds to a call's actions those for the other names of its paths.
func (r *resolver) follow(c *Call) {
	for i := range len(c.Actions) {
		written := c.Actions[i].mapPaths(r.withoutAlias)
		c.Actions[i] = written
		written.Continues = false
		c.Actions = r.appendAliases(c.Actions, written)
		if resolved := written.mapPaths(r.resolve); !samePaths(&resolved, &written) {
			c.Actions = r.appendAliases(append(c.Actions, resolved), resolved)
		}
		if written.IsCommand() && !c.Actions[i].Continues {
			c.Actions = r.appendOtherNames(c.Actions, &written)
		}
	}
}

// appendAliases appends an optional copy of an action for each alias that its paths have.
func (r *resolver) appendAliases(actions []Action, a Action) []Action {
	a.Optional = true
	for _, alias := range r.aliases {
		if other := a.mapPaths(alias.apply); !samePaths(&other, &a) {
			actions = append(actions, other)
		}
	}
	return actions
}

// appendOtherNames appends an optional action with the other names of the paths that a
// command names, which matter only to a deny or an ask.
func (r *resolver) appendOtherNames(actions []Action, a *Action) []Action {
	var others []paths.Path
	for _, named := range a.Shell.Names() {
		forms := []paths.Path{r.withoutAlias(named), r.resolve(named)}
		for _, alias := range r.aliases {
			forms = append(forms, alias.apply(forms[0]), alias.apply(forms[1]))
		}
		others = append(others, slices.DeleteFunc(forms, func(p paths.Path) bool { return p == named })...)
	}
	if len(others) == 0 {
		return actions
	}
	return append(actions, Action{Shell: a.Shell.Naming(slices.Compact(others)), Optional: true, Effect: a.Effect, Reach: catalog.NoFile})
}

// mapPaths returns a copy of the action, in which change has been applied to each path.
func (a Action) mapPaths(change func(paths.Path) paths.Path) Action {
	a.Paths, a.Touched, a.Named = mapPaths(a.Paths, change), mapPaths(a.Touched, change), mapPaths(a.Named, change)
	return a
}

// mapPaths returns the list itself if nothing changes, as is usual.
func mapPaths(list []paths.Path, change func(paths.Path) paths.Path) []paths.Path {
	if !slices.ContainsFunc(list, func(p paths.Path) bool { return change(p) != p }) {
		return list
	}
	changed := make([]paths.Path, len(list))
	for i, p := range list {
		changed[i] = change(p)
	}
	return changed
}

func samePaths(a, b *Action) bool {
	return slices.Equal(a.Paths, b.Paths) && slices.Equal(a.Touched, b.Touched) && slices.Equal(a.Named, b.Named)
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
