package sandbox

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/gate/checkout"
	"github.com/grantbook/grantbook/internal/gate/team"
)

// An access is what a command may do with a path. The strictest comes first.
type access int

const (
	hidden access = iota
	readOnly
)

// An entry is a file or a folder, with all that is below it.
type entry struct {
	access access
	// path is absolute, or else starts where the agent was started.
	path string
	// name, if set, narrows the entry to what matches this pattern at any depth.
	name string
	// root is the checkout that holds the path, if the entry is for that one alone.
	root string
	// isDeny says that a rule asks for it, and isSecret that it is a guarded file of a checkout.
	isDeny, isSecret bool
	// isOptional says that its lack is not worth a report.
	isOptional bool
}

// pattern returns the entry as a glob.
func (e entry) pattern() string {
	if e.name == "" {
		return e.path
	}
	return path.Join(e.path, "**", e.name)
}

// in returns the entry with its path relative to a checkout, if it holds there.
func (e entry) in(root string) (_ entry, isInside bool) {
	if filepath.IsAbs(e.path) {
		rest, err := filepath.Rel(root, e.path)
		e.path = rest
		return e, err == nil && filepath.IsLocal(rest)
	}
	return e, true
}

// covers reports whether a file is in the entry. Both paths must start at the same place.
func (e entry) covers(file string) bool {
	rest, isBelow := strings.CutPrefix(file+"/", e.path+"/")
	if e.path == "." {
		rest, isBelow = file, true
	}
	return isBelow && (e.name == "" || slices.ContainsFunc(strings.Split(rest, "/"), func(segment string) bool {
		matches, _ := path.Match(e.name, segment) // A rule's pattern is well formed.
		return matches
	}))
}

// A plan is what any sandbox should do.
type plan struct {
	entries      []entry
	repositories []repository
	caches       []string // folders that builds must write
	// foldersInUse are those, such as .claude, in which a program on this machine looks for a checkout's settings.
	foldersInUse []string
	// breaks and hookOnly are sentences for the Result.
	breaks, hookOnly []string

	home string
}

// globCharacters have a meaning in some sandbox's patterns or in git's, and no common way to be escaped.
const globCharacters = "*?[]{}\\\n\r"

func (s Sandbox) makePlan(grants []grantbook.Grant, repositories []repository) (*plan, error) {
	policy, err := s.Dir.ReadPolicy()
	if err != nil {
		return nil, err
	}
	p := &plan{repositories: repositories, home: s.Getenv("HOME")}
	rules := slices.Clone(policy.Rules)
	for _, grant := range grants {
		rules = append(rules, grant.Rule)
	}
	for _, protected := range slices.Concat(policy.Protected, []string{string(s.Dir), s.Dir.Book(), s.Dir.Policy()}) {
		rules = append(rules, grantbook.Rule{Tool: "*", Decision: grantbook.Deny, Under: protected})
	}
	teams := team.NewCache(s.Dir.Policy())
	for _, r := range repositories {
		teamRules, _ := teams.Rules(r.Project) // While its file cannot be read, no call runs in that project.
		for _, rule := range teamRules {
			rule.Project = r.Project
			rules = append(rules, rule)
		}
	}
	for _, rule := range rules {
		p.addDeny(rule)
	}
	p.addSecrets(policy.Rules, agent.MovedFolders(s.Getenv))
	p.addSettings(s)
	p.addCaches(s.Getenv)
	p.sortAndPrune()
	p.findTrackedFiles()
	return p, nil
}

// add resolves the links in an absolute path, since a sandbox cannot mount anything on a link.
func (p *plan) add(e entry) {
	if filepath.IsAbs(e.path) {
		e.path = checkout.RealPath(e.path)
	}
	if strings.ContainsAny(e.path, globCharacters) {
		p.hookOnly = append(p.hookOnly, e.path+" (a sandbox would take the path for a pattern)")
		return
	}
	p.entries = append(p.entries, e)
}

// linkTargets returns where a relative entry leads, in each checkout that has a symbolic link on its way.
func (p *plan) linkTargets(e entry) (targets []string) {
	for _, w := range p.worktrees() {
		place := filepath.Join(w.Root, e.path)
		// Anyone can put a link in a repository, and one to the checkout or to home would close all of it.
		target := entry{path: checkout.RealPath(place)}
		isTooWide := target.path == "/" || target.covers(w.Root) || target.covers(p.home)
		if !filepath.IsAbs(e.path) && target.path != place && !isTooWide {
			targets = append(targets, target.path)
		}
	}
	return targets
}

// expand returns a rule's directory with home written out.
func (p *plan) expand(under string) string {
	if under == "~" || strings.HasPrefix(under, "~/") {
		return filepath.Join(p.home, under[1:])
	}
	return path.Clean(under)
}

func (p *plan) addDeny(rule grantbook.Rule) {
	if rule.Decision != grantbook.Deny || rule.Under == "" && rule.Name == "" {
		return
	}
	e := entry{path: p.expand(rule.Under), name: rule.Name, isDeny: true}
	if rule.Does == grantbook.Edits {
		e.access = readOnly
	}
	if why := p.whyHookOnly(rule, e); why != "" {
		p.hookOnly = append(p.hookOnly, fmt.Sprintf("%s (%s)", rule, why))
		return
	}
	if rule.Project == "" {
		p.add(e)
		for _, target := range p.linkTargets(e) {
			p.add(entry{access: e.access, path: target, name: e.name, isDeny: true})
		}
	}
	for _, r := range p.repositories {
		for _, w := range r.Worktrees {
			if below, isInside := e.in(w.Root); isInside && r.Project == rule.Project {
				p.add(entry{access: e.access, path: filepath.Join(w.Root, below.path), name: e.name, root: w.Root, isDeny: true})
			}
		}
	}
}

// whyHookOnly says why no sandbox can express a deny, or returns "". Such a deny is left out, and never made wider.
func (p *plan) whyHookOnly(rule grantbook.Rule, e entry) string {
	isAboutCalls := rule.Tool != "*" || rule.Command != "" || rule.Host != "" || len(rule.Where) > 0 || rule.Does == grantbook.Runs
	isInProject := func(r repository) bool {
		return r.Project == rule.Project && slices.ContainsFunc(r.Worktrees, func(w worktree) bool {
			_, isInside := e.in(w.Root)
			return isInside
		})
	}
	switch holdsHome := e.path == "/" || (entry{path: e.path}).covers(p.home); {
	case isAboutCalls:
		return "it is about some tools or commands, and a sandbox knows only files"
	case !rule.Expires.IsZero():
		return "it expires"
	case e.name != "" && e.access == readOnly:
		return "a sandbox can hide files by their name, but not make them read-only"
	case strings.ContainsAny(e.name, "\\{}\n\r"):
		return "a sandbox would read the pattern in another way"
	case filepath.IsAbs(e.path) && holdsHome, e.pattern() == ".":
		return "it covers all of the checkout or of home"
	case rule.Project != "" && !slices.ContainsFunc(p.repositories, isInProject):
		return "it is for one project, and a sandbox would apply it to all"
	}
	return ""
}

// canOpen reports whether a folder can be made writable. In Codex that would overrule an entry above it.
func (p *plan) canOpen(dir string) bool {
	isClosed := slices.ContainsFunc(p.entries, func(e entry) bool {
		return e.name == "" && e.covers(dir) && (e.access == hidden || e.isDeny)
	})
	return filepath.IsAbs(dir) && !strings.ContainsAny(dir, globCharacters) && !isClosed
}

// sortAndPrune removes each entry that another makes needless. Codex cannot start with one hidden path below another.
func (p *plan) sortAndPrune() {
	slices.SortStableFunc(p.entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.access, b.access), cmp.Compare(a.path, b.path), cmp.Compare(a.name, b.name))
	})
	var kept []entry
	for _, e := range p.entries {
		makesNeedless := func(outer entry) bool {
			if outer.name != "" {
				return outer.pattern() == e.pattern()
			}
			inner, _ := e.in(e.root)
			return outer.covers(e.path) || e.root != "" && outer.covers(inner.path)
		}
		if !slices.ContainsFunc(kept, makesNeedless) {
			kept = append(kept, e)
		}
	}
	p.entries = kept
	slices.Sort(p.hookOnly)
	p.hookOnly = slices.Compact(p.hookOnly)
}

// findTrackedFiles warns of each deny that hides a file which git tracks.
func (p *plan) findTrackedFiles() {
	for _, w := range p.worktrees() {
		for _, e := range p.entries {
			below, isInside := e.in(w.Root)
			if !isInside || e.access != hidden {
				continue
			}
			if i := slices.IndexFunc(w.tracked, below.covers); i >= 0 {
				p.breaks = append(p.breaks, fmt.Sprintf("A deny hides %s, which git tracks, so `git add -A` fails or takes it to be deleted. "+
					"Stop tracking what is denied, or mark it with `git update-index --skip-worktree`.", filepath.Join(w.Root, w.tracked[i])))
			}
		}
	}
}

func (p *plan) worktrees() (all []worktree) {
	for _, r := range p.repositories {
		all = append(all, r.Worktrees...)
	}
	return all
}
