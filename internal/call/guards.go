package call

import (
	"regexp"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
)

// Some things are guarded: only an allow that names them covers them. Each one that a call
// touches is an action of its own, beside the usual one. So "git add .env" needs an allow
// of git add, and one for reading .env. Package catalog lists the things.

// A Guard marks such an action.
type Guard struct {
	Reason *catalog.Reason
	// Within is set for a file. An allow's "under" names the file if it lies within this:
	// the file itself, or its credential folder. With no file, only an allow of the
	// exact command names the thing.
	Within paths.Path
	IsFile bool
	// IsIndirect says that the call does not name the file, but may reach it through a
	// folder or a search. "Always" then keeps nothing.
	IsIndirect bool
}

var (
	secretFile  = catalog.Reason{Note: "this file may hold secrets", Hint: "use a template such as .env.example if there is one"}
	credentials = catalog.Reason{Note: "this holds credentials", Hint: "leave it out, or tell the human why it is needed"}
	runsLater   = catalog.Reason{Note: "what is written here runs later by itself", Hint: "tell the human what to put there"}

	secretPatterns  = strings.Fields(catalog.SecretFiles)
	runLaterPaths   = strings.Fields(catalog.RunLaterPaths)
	credentialPaths = homeDirs(catalog.CredentialPaths)

	// processEnvironment matches the file in which Linux shows a process's variables.
	processEnvironment = regexp.MustCompile(`^/proc/.*/environ$`)
)

func homeDirs(names string) (dirs []paths.Dir) {
	for name := range strings.FieldsSeq(names) {
		dirs = append(dirs, paths.Dir{Anchor: paths.AtHome, Clean: "/" + name, Folded: paths.Fold("/" + name)})
	}
	return dirs
}

// maxGuards bounds the guarded files of a call. Any more share one action that no allow covers.
const maxGuards = 64

// addGuards adds an action for each guarded thing that the call's actions touch.
func (r *reader) addGuards() {
	c := r.call
	g := guardFinder{reader: r, first: len(c.Actions)}
	for i := range g.first {
		switch a := &c.Actions[i]; { // It stays as it is, even if the guards move the list.
		case a.Continues || a.IsOtherName && a.Shell != nil:
		case a.Shell == nil:
			g.checkPlainAction(a)
		default:
			g.checkCommand(a)
		}
	}
}

type guardFinder struct {
	*reader
	first int // the index of the first action that is a guard
}

func (g *guardFinder) checkCommand(a *Action) {
	cmd := a.Shell
	isListed := func(other Action) bool { return other.Shell == cmd && !other.Guard.IsFile }
	if added := g.call.Actions[g.first:]; cmd.Secret != nil && !slices.ContainsFunc(added[max(0, len(added)-maxGuards):], isListed) {
		guard := commandAction(cmd)
		guard.Guard, guard.URLs, guard.Effect, guard.Reach = &Guard{Reason: cmd.Secret}, a.URLs, cmd.Effect, catalog.NoFile
		g.call.Actions = append(g.call.Actions, guard)
	}
	for _, p := range a.Names {
		if p.Use&(paths.Opened|paths.MaybeChanged) != 0 {
			g.check(p, cmd)
		}
	}
}

func (g *guardFinder) checkPlainAction(a *Action) {
	use := paths.Opened | paths.Changed
	switch {
	case g.keys.tool.ListsNames():
		return
	case a.Effect == catalog.Reads || g.keys.tool == unknownTool && catalog.NameHasWord(g.call.Tool, catalog.ReadingWords):
		use = paths.Opened
	}
	for _, list := range [...][]paths.Path{a.Paths, a.Named} {
		for _, p := range list {
			if p.Kind == paths.Unreadable {
				p = g.start.Guess(p.Clean)
			}
			p.Use |= use
			g.check(p, nil)
		}
	}
}

// check adds the guards that one path needs. cmd is nil for a tool's own argument.
func (g *guardFinder) check(p paths.Path, cmd *shell.Command) {
	if p.Kind == paths.Unreadable {
		return
	}
	if g.links != nil {
		p = g.links.withoutAlias(p)
	}
	mayReachHome := p.TakesAllBelow() || p.Glob || p.Near(g.call.Frame.Home)
	switch {
	case mayReachHome && g.checkCredentials(p, cmd):
	case isSecretFile(&p):
		g.add(p, cmd, Guard{Reason: &secretFile, Within: p.Plain()})
	case p.Use&(paths.Changed|paths.MaybeChanged) != 0:
		if folder, isThere := runsLaterIn(p); isThere {
			g.add(p, cmd, Guard{Reason: &runsLater, Within: folder})
		}
	}
}

// checkCredentials adds the guards for the credentials that a path is among, or that lie below it.
func (g *guardFinder) checkCredentials(p paths.Path, cmd *shell.Command) (isAmongThem bool) {
	frame, inside := g.call.Frame, p
	inside.Moved = false
	for i := range credentialPaths {
		dir := &credentialPaths[i]
		if dir.Reaches(&inside, frame) {
			g.add(p, cmd, Guard{Reason: &credentials, Within: dir.In(frame)})
			return true
		}
		if p.TakesAllBelow() && dir.In(frame).Near(p) && g.mayExist(dir.In(frame)) {
			below := dir.In(frame)
			below.Use = p.Use | paths.Uncertain
			g.add(below, cmd, Guard{Reason: &credentials, Within: below.Plain()})
		}
	}
	return false
}

// mayExist reports false for a path that is missing from a home on this machine.
func (g *guardFinder) mayExist(p paths.Path) bool {
	return !g.scope.symlinks || !paths.IsFolder(g.call.Frame.Home) || paths.Exists(p)
}

func (g *guardFinder) add(p paths.Path, cmd *shell.Command, guard Guard) {
	guard.IsFile, guard.IsIndirect = true, p.Use&paths.Uncertain != 0
	effect := catalog.Reads
	if p.Use&paths.Changed != 0 || guard.Reason == &runsLater {
		effect = catalog.Edits
	}
	file := p.Plain()
	file.Glob, file.Use = p.Glob, p.Use&paths.Uncertain
	added := g.call.Actions[g.first:]
	if len(added) >= maxGuards {
		file = paths.Bad("…", paths.TooLarge)
		file.Use = paths.Uncertain
	}
	isListed := func(a Action) bool { return a.Guard.IsFile && a.Touched[0] == file && a.Effect >= effect }
	if !slices.ContainsFunc(added[max(0, len(added)-maxGuards):], isListed) {
		files := []paths.Path{file}
		g.call.Actions = append(g.call.Actions, Action{Shell: cmd, Guard: &guard, Paths: files, Touched: files, Effect: effect})
	}
}

// isSecretFile reports whether a path's last segment is, or spells, the name of a file with secrets.
func isSecretFile(p *paths.Path) bool {
	name := p.Folded[strings.LastIndexByte(p.Folded, '/')+1:]
	if name == "environ" {
		return processEnvironment.MatchString(p.Folded) || p.Kind == paths.Unplaced
	}
	if !p.Glob {
		return catalog.IsSecretFile(name)
	}
	return slices.ContainsFunc(secretPatterns, func(pattern string) bool { return p.SegmentMeets(name, pattern) }) && !catalog.IsTemplate(name)
}

// runsLaterIn returns the file or folder that holds p, if what is there runs later by itself.
func runsLaterIn(p paths.Path) (folder paths.Path, isThere bool) {
	if !strings.Contains(p.Folded, "/.") {
		return folder, false
	}
	withSlash := p.Folded + "/"
	for _, name := range runLaterPaths {
		if at := strings.Index(withSlash, "/"+name+"/"); at >= 0 {
			folder = p.Plain()
			for range strings.Count(p.Folded[at+len("/"+name):], "/") {
				folder = folder.Parent()
			}
			return folder, true
		}
	}
	return folder, false
}
