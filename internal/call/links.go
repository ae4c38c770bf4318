package call

import (
	"slices"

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
	// frameAliases are their other names, the most specific first.
	frameAliases []paths.Alias
	// aliases are those, and the other names of what rules and the floor are about.
	aliases []paths.Alias
	// disk is nil if the paths are not on this machine.
	disk     *paths.Resolver
	searches int // for a repository, so far
}

// AliasSource knows the second names of the files that a policy restricts.
type AliasSource interface {
	Aliases(*paths.Frame) []paths.Alias
}

// newResolver returns the resolver for a call that runs in dir.
func (s *Scope) newResolver(given *paths.Frame, dir paths.Path, source AliasSource) *resolver {
	r := &resolver{frame: given, aliases: s.env.MovedFolders}
	if !s.symlinks {
		return r
	}
	r.disk = new(paths.Resolver)
	r.frame = given.Real(r.disk)
	if !dir.In(given.Root) && !dir.In(r.frame.Root) {
		r.addFrameAlias(r.wayIntoRoot(dir))
	}
	r.addFrameAlias(paths.Alias{Name: given.Root, Real: r.frame.Root})
	r.addFrameAlias(paths.Alias{Name: given.Home, Real: r.frame.Home})
	r.aliases = slices.Concat(r.frameAliases, r.aliases)
	if source != nil {
		for _, alias := range source.Aliases(r.frame) {
			if !slices.Contains(r.aliases, alias) {
				r.aliases = append(r.aliases, alias)
			}
		}
	}
	return r
}

func (r *resolver) addFrameAlias(a paths.Alias) {
	if a.Name != a.Real {
		r.frameAliases = append(r.frameAliases, a)
	}
}

// wayIntoRoot returns the link by which an agent's directory leads into the root. It is
// the zero alias if there is none.
func (r *resolver) wayIntoRoot(dir paths.Path) (outermost paths.Alias) {
	for dir != outermost.Name && r.resolve(dir).In(r.frame.Root) {
		outermost, dir = paths.Alias{Name: dir, Real: r.resolve(dir)}, dir.Parent()
	}
	return outermost
}

// resolve returns where a path leads.
func (r *resolver) resolve(p paths.Path) paths.Path {
	if r.disk == nil {
		return p
	}
	return r.disk.Resolve(p)
}

// withoutAlias returns a path that starts with the real name of the root or of home. It
// keeps any link further on.
func (r *resolver) withoutAlias(p paths.Path) paths.Path {
	for _, a := range r.frameAliases {
		if p.In(a.Name) {
			return p.Rebase(a.Name, a.Real)
		}
	}
	return p
}

// follow adds to a call's actions those for the other names of its paths.
func (r *resolver) follow(c *Call) {
	var names []paths.Path // of the latest command, which all its actions share
	for i := range len(c.Actions) {
		written := c.Actions[i]
		if len(r.frameAliases) > 0 {
			written = written.mapPaths(r.withoutAlias)
		}
		if !written.Continues {
			names = r.withOtherNames(written.Names)
		}
		written.Names = names
		c.Actions[i] = written
		written.Continues, written.IsOtherName = false, true
		c.Actions = r.appendAliases(c.Actions, written)
		resolved := written.mapPaths(r.resolve)
		if !samePaths(&resolved, &written) {
			c.Actions = r.appendAliases(append(c.Actions, resolved), resolved)
		}
		r.findRepositories(c, resolved.Touched)
	}
}

// findRepositories notes the git checkouts that hold the paths outside the root.
func (r *resolver) findRepositories(c *Call, list []paths.Path) {
	const maxSearches = 16
	for _, p := range list {
		if r.disk == nil || p.In(r.frame.Root) || slices.ContainsFunc(c.Repositories, p.In) || r.searches == maxSearches {
			continue
		}
		r.searches++
		if top, isFound := paths.RepositoryOf(p); isFound {
			c.Repositories = append(c.Repositories, top)
		}
	}
}

// appendAliases appends an optional copy of an action for each alias that its paths have.
func (r *resolver) appendAliases(actions []Action, a Action) []Action {
	a.Optional = true
	for _, alias := range r.aliases {
		if other := a.mapPaths(alias.Apply); !samePaths(&other, &a) {
			actions = append(actions, other)
		}
	}
	return actions
}

// withOtherNames returns a command's Names with each other name that those paths have.
func (r *resolver) withOtherNames(names []paths.Path) []paths.Path {
	all := slices.Clip(names)
	for _, named := range names {
		add := func(p paths.Path) {
			// The links in a word that may be no path at all need not be followable.
			if p != named && p != all[len(all)-1] && (p.Kind != paths.Unreadable || named.Use&paths.Opened != 0) {
				all = append(all, p)
			}
		}
		for _, form := range [...]paths.Path{r.withoutAlias(named), r.resolve(named)} {
			add(form)
			for _, alias := range r.aliases {
				if other := alias.Apply(form); other != form {
					add(other)
				}
			}
		}
	}
	return all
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
		return samePaths(&a, &b) && a.Effect == b.Effect && (a.Continues || slices.Equal(a.Names, b.Names))
	})
}
