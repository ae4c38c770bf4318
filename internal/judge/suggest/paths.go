package suggest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/rule"
)

// forEffect returns the rules for an action that only reads or edits, in a project.
func (s suggester) forEffect(a *call.Action) []rule.Rule {
	switch dir, ok := s.touchedDir(a); {
	case ok:
		return []rule.Rule{{Does: does(a.Effect), Under: s.underText(dir)}}
	case a.IsCommand() && a.Reach == catalog.Service:
		return s.forReadingProgram(a)
	case a.IsCommand():
		return s.wholeCommand(a)
	case a.Shell != nil || len(a.Paths) > 0:
		return nil
	case len(a.URLs) > 0:
		return []rule.Rule{{Does: does(a.Effect)}}
	default:
		return []rule.Rule{{Exact: true}}
	}
}

// touchedDir returns the one directory that is remembered for all that an action touches.
// It reports false if there is none that is narrow enough.
func (s suggester) touchedDir(a *call.Action) (dir paths.Path, ok bool) {
	touched := a.Touched
	if a.Reach == catalog.NoFile {
		touched = []paths.Path{s.Frame.Root}
	}
	if a.Reach == catalog.Service || len(touched) == 0 || slices.ContainsFunc(touched, isUnreadable) {
		return dir, false
	}
	dir = s.dirOf(touched[0], a)
	for _, p := range touched[1:] {
		// A directory that held both the project and a path outside it would hold its neighbours too.
		if p.Kind != dir.Kind || p.In(s.Frame.Root) != touched[0].In(s.Frame.Root) {
			return dir, false
		}
		dir = dir.Shared(s.dirOf(p, a))
	}
	return dir, !isUnreadable(dir) && !s.isTooWide(dir) && !s.NamesGuarded(dir, a.Effect)
}

// dirOf returns the directory that is remembered for one touched path.
func (s suggester) dirOf(p paths.Path, a *call.Action) paths.Path {
	area, isInArea := s.areaOf(p)
	if !isInArea && a.Effect == catalog.Reads {
		area, isInArea = installedFolderOf(p)
	}
	switch {
	case p.In(s.Frame.Root) && !s.isTooWide(s.Frame.Root):
		return s.Frame.Root
	case isInArea:
		return area
	case a.Folders || s.isTooWide(p.Parent()) || s.Frame.Root.In(p.Parent()):
		return p // The folder above the root holds the project's neighbours too.
	default:
		return p.Parent()
	}
}

// areaOf returns the temporary folder or the other repository that holds p, if that can
// be remembered as a whole.
func (s suggester) areaOf(p paths.Path) (area paths.Path, ok bool) {
	for _, temp := range s.TempDirs {
		if p.In(temp) && !s.isTooWide(temp) && !s.Frame.Root.In(temp) {
			return temp, true
		}
	}
	for _, top := range s.Repositories {
		if p.In(top) && !s.isTooWide(top) {
			return top, true
		}
	}
	return area, false
}

// installedFolderOf returns the nearest folder of installed packages that holds p.
func installedFolderOf(p paths.Path) (dir paths.Path, ok bool) {
	for dir = p; dir.Depth() > 0; dir = dir.Parent() {
		for folder := range strings.FieldsSeq(catalog.InstalledFolders) {
			if strings.HasSuffix(dir.Clean, "/"+folder) {
				return dir, true
			}
		}
	}
	return dir, false
}

// placeOf returns the "under" of the rule for a command in a project: where it runs, or
// where the files are that it changes. It reports false if no directory is narrow enough.
func (s suggester) placeOf(a *call.Action) (under string, ok bool) {
	list := a.Touched
	if a.Effect != catalog.Runs {
		list = slices.Concat(a.Dirs(), a.Touched)
	}
	if len(list) == 0 || slices.ContainsFunc(list, isUnreadable) {
		return "", false
	}
	if !slices.ContainsFunc(list, func(p paths.Path) bool { return !p.In(s.Frame.Root) }) {
		return ".", true
	}
	// One directory that held both a command and its file elsewhere would be too wide.
	if a.Effect != catalog.Runs && len(a.Touched) > 0 {
		return "", false
	}
	part := call.Action{Touched: list, Effect: catalog.Runs, Folders: !a.ChangesFiles || a.Folders}
	dir, ok := s.touchedDir(&part)
	return s.underText(dir), ok
}

// forRefusedUtility returns what "never" keeps in a project for a program such as cat. The
// human means the file, and a deny of the program would refuse ordinary work.
func (s suggester) forRefusedUtility(a *call.Action) []rule.Rule {
	holdsRoot := slices.ContainsFunc(a.Touched, s.Frame.Root.In)
	rules := s.forPaths(a.Touched)
	if !readsNamedFiles(a) || holdsRoot || rules == nil {
		return s.wholeCommand(a)
	}
	for i := range rules {
		rules[i].Does = rule.Read
	}
	return rules
}

// forGuardedFile returns the rule for one guarded file, and no other.
func (s suggester) forGuardedFile(a *call.Action) []rule.Rule {
	file := a.Touched[0]
	r := rule.Rule{Does: does(a.Effect), Under: s.underText(file)}
	switch {
	case a.Guard.IsIndirect || s.Frame.Read([]byte(file.String())).Kind == paths.Unreadable || file.Kind == paths.Unplaced:
		return nil
	case file.Glob && !call.NamesSecretFiles(file.LastSegment()), file.Glob && s.isTooWide(file.Parent()):
		return nil
	case file.Glob:
		r.Under, r.Name = s.underText(file.Parent()), file.LastSegment()
	}
	return []rule.Rule{r}
}

// forPaths returns rules that cover an action's paths, or none if a path is
// unreadable or a rule would be too wide.
func (s suggester) forPaths(list []paths.Path) []rule.Rule {
	if slices.ContainsFunc(list, func(p paths.Path) bool { return isUnreadable(p) || p.Kind != list[0].Kind }) {
		return nil
	}
	dirs := list
	if s.purpose != Deny {
		dirs = []paths.Path{s.sharedDir(list)}
	}
	var rules []rule.Rule
	for _, dir := range dirs {
		if isUnreadable(dir) || s.isTooWide(dir) || s.purpose != Deny && s.NamesGuarded(dir, catalog.Reads) {
			return nil
		}
		rules = append(rules, rule.Rule{Under: s.underText(dir)})
	}
	return rules
}

// sharedDir returns the directory that an allow remembers for some paths.
func (s suggester) sharedDir(list []paths.Path) paths.Path {
	root := s.Frame.Root
	dir := list[0].Parent()
	inRoot := true
	for _, p := range list {
		dir = dir.Shared(p.Parent())
		inRoot = inRoot && p.In(root)
	}
	if inRoot && (root.In(dir) || s.purpose == Wider && !s.isTooWide(root)) {
		dir = root
	}
	isOnePath := !slices.ContainsFunc(list, func(p paths.Path) bool { return p.Clean != list[0].Clean })
	if isOnePath && s.isTooWide(dir) {
		return list[0]
	}
	return dir
}

// isTooWide reports whether p is the top, home, or a directory above home.
func (s suggester) isTooWide(p paths.Path) bool {
	return p.Kind != paths.Relative && p.Depth() == 0 || s.Frame.Home.Near(p)
}

// underText returns a directory as a rule has it. In a project it is relative to the root
// if it can be, so that the rule holds in every worktree.
func (s suggester) underText(dir paths.Path) string {
	text := dir.String()
	if root := s.Frame.Root; s.Project != "" && dir.In(root) && !s.isTooWide(root) {
		segments := strings.Split(dir.Clean, "/")
		text = cmp.Or(strings.Join(segments[len(segments)-(dir.Depth()-root.Depth()):], "/"), ".")
		if strings.HasPrefix(text, "~") || strings.Contains(text, ":") || strings.HasPrefix(text, " ") {
			text = "./" + text // It must not be read as home or as a drive.
		}
	}
	if strings.TrimSpace(text) != text {
		text += "/" // A rule's directory may not end in a space.
	}
	return text
}

func isUnreadable(p paths.Path) bool { return p.Kind == paths.Unreadable }
