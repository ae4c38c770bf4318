package call

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/rule"
)

// Setup is what a policy knows about reading calls.
type Setup struct {
	// Roots are by prefix of a tool's name, and Params by tool pattern.
	Roots           map[string]paths.Path
	Home            paths.Path
	Params          map[string]rule.Params
	Project         string
	ResolveSymlinks bool
	HasFloor        bool
	Environment     Environment
}

// Environment is what is known of an agent's variables.
type Environment struct {
	// TMPDIR is that variable's value, or empty if it is not known to be set.
	TMPDIR   string
	TempDirs []paths.Path
	// MovedFolders give the usual name of each folder that a variable such as CODEX_HOME has moved.
	MovedFolders []paths.Alias
}

// Scope reads calls as a Setup says. Several goroutines may use it at once.
type Scope struct {
	roots    []root        // the longest prefix first; the last matches every tool
	params   []*toolParams // the most specific first; the last matches every tool
	project  string
	symlinks bool
	hasFloor bool
	env      Environment
}

type root struct {
	prefix string
	frame  *paths.Frame
	// real is frame without its symbolic links, as they were when the Scope was made.
	real *paths.Frame
}

// toolParams is the params of the tools that one pattern covers.
type toolParams struct {
	rule.Params
	name     string
	isPrefix bool
	keySets  sync.Map // from *catalog.Tool to *keySet, each made on first use
}

var defaultParams = &toolParams{isPrefix: true}

// NewScope returns the Scope for a Setup, and shares no memory with it.
func NewScope(setup Setup) *Scope {
	s := &Scope{project: setup.Project, symlinks: setup.ResolveSymlinks, hasFloor: setup.HasFloor, env: setup.Environment}
	s.setRoots(setup.Roots, setup.Home)
	for pattern, params := range setup.Params {
		name, isPrefix := strings.CutSuffix(pattern, "*")
		s.params = append(s.params, &toolParams{Params: params.Clone(), name: name, isPrefix: isPrefix})
	}
	slices.SortFunc(s.params, func(a, b *toolParams) int { return cmp.Compare(b.specificity(), a.specificity()) })
	s.params = append(s.params, defaultParams)
	return s
}

func (s *Scope) setRoots(byPrefix map[string]paths.Path, home paths.Path) {
	s.roots = make([]root, 0, len(byPrefix)+1)
	add := func(prefix string, dir paths.Path) {
		frame := &paths.Frame{Root: dir, Home: home}
		r := root{prefix: prefix, frame: frame, real: frame}
		if s.symlinks {
			r.real = frame.Real(new(paths.Resolver))
		}
		s.roots = append(s.roots, r)
	}
	// In reverse order, a prefix comes after every longer one that starts with it.
	for _, prefix := range slices.Backward(slices.Sorted(maps.Keys(byPrefix))) {
		add(prefix, byPrefix[prefix])
	}
	add("", paths.Unrooted)
}

// WithRoots returns a Scope that differs from s only in its roots.
func (s *Scope) WithRoots(roots map[string]paths.Path, home paths.Path) *Scope {
	changed := *s
	changed.setRoots(roots, home)
	return &changed
}

// WithEnvironment returns a Scope that differs from s only in its environment.
func (s *Scope) WithEnvironment(env Environment) *Scope {
	changed := *s
	changed.env = env
	return &changed
}

// WithProject returns a Scope that differs from s only in its project, or s itself if
// that is the same.
func (s *Scope) WithProject(project string) *Scope {
	if project == s.project {
		return s
	}
	changed := *s
	changed.project = project
	return &changed
}

// Project returns the project of the calls that s reads.
func (s *Scope) Project() string { return s.project }

// Roots returns the roots that s was given, by each of their names.
func (s *Scope) Roots() []paths.Path {
	var given []paths.Path
	for _, r := range s.roots[:len(s.roots)-1] {
		given = append(given, r.frame.Root, r.real.Root)
	}
	return slices.Compact(given)
}

// View returns a call that another Scope has read, with the root and project that s
// would have given it. Its paths stay as they were read. If s has no root for the tool,
// the call keeps its own.
func (s *Scope) View(c *Call) *Call {
	frame := s.rootFor(c.Tool).real
	if frame.Root == paths.Unrooted {
		frame = c.Frame
	}
	if *frame == *c.Frame && s.project == c.Project {
		return c
	}
	return c.seenFrom(frame, s.rootFor(c.Tool).frame, s.project)
}

// AsGiven returns the call with its root and home named as its policy was given them. That
// is c itself unless a symbolic link leads to one of them.
func (c *Call) AsGiven() *Call {
	if *c.givenFrame == *c.Frame {
		return c
	}
	return c.seenFrom(c.givenFrame, c.givenFrame, c.Project)
}

func (c *Call) seenFrom(frame, givenFrame *paths.Frame, project string) *Call {
	return &Call{
		Tool: c.Tool, Actions: c.Actions, Project: project, Frame: frame, givenFrame: givenFrame,
		Escapes: c.Escapes, Takes: c.Takes, Known: c.Known, Pinned: c.Pinned, HasFloor: c.HasFloor, IsView: true, TempDirs: c.TempDirs,
		values: valueCache{arguments: c.values.arguments},
	}
}

// specificity ranks a longer pattern higher, and a whole name above the same prefix.
func (p *toolParams) specificity() int {
	if p.isPrefix {
		return 2 * len(p.name)
	}
	return 2*len(p.name) + 1
}

func (s *Scope) rootFor(tool string) *root {
	i := slices.IndexFunc(s.roots, func(r root) bool { return strings.HasPrefix(tool, r.prefix) })
	return &s.roots[i]
}

// unknownTool is the entry of a tool that is not in the table.
var unknownTool = &catalog.Tool{}

// keysFor returns the keys that are read for a tool, and whether the tool is known:
// to the table by its exact name, or by "like" or "does" in its params.
func (s *Scope) keysFor(tool string) (keys *keySet, known bool) {
	params := s.params[slices.IndexFunc(s.params, func(p *toolParams) bool {
		return tool == p.name || p.isPrefix && strings.HasPrefix(tool, p.name)
	})]
	entry, known := catalog.LookupTool(cmp.Or(params.Like, tool))
	if entry == nil {
		entry = unknownTool
	}
	cached, found := params.keySets.Load(entry)
	if !found {
		cached, _ = params.keySets.LoadOrStore(entry, newKeySet(entry, params.Params))
	}
	return cached.(*keySet), known || params.Does != ""
}
