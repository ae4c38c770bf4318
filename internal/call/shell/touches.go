package shell

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// A Touch is one path that a command reads or edits.
type Touch struct {
	// Path is read strictly, for an allow. For a glob it is the directory before it.
	Path paths.Path
	// Named is what a deny compares. It has an unreadable path only if the touch may be anywhere.
	Named  []paths.Path
	Effect catalog.Effect
	// Folder says that Path is a folder, as far as is known.
	Folder bool
	// IsAbsolute says that the word names the same file from any directory.
	IsAbsolute bool
	// IsIncidental says that it is only where the command runs, or most likely no file.
	IsIncidental bool
}

// maxSharedInputs bounds the files that are redirected to a block or a wrapper.
const maxSharedInputs = 8

// findPaths settles each command's effect, and sets its Touches and Names.
func (w *walker) findPaths() {
	// A file that is redirected to a block or a wrapper may be read by any command.
	var shared []Touch
	for _, c := range w.line.Commands {
		if c.Kind == LooseWords {
			w.addInputTouches(c)
			shared = append(shared, c.Touches...)
		}
	}
	isUncertain := len(w.line.Env) > 0 || w.line.TooManyDirs || len(shared) > maxSharedInputs
	for _, c := range w.line.Commands {
		if c.Kind == Wrapper {
			continue // The command that it starts is listed too, with the same words.
		}
		if c.Kind == Run && isUncertain {
			c.Effect, c.ReadsService = catalog.Runs, false
		}
		for _, f := range c.Files {
			if !f.MayBeField || !w.isMissing(c, f.Word) {
				w.addTouches(c, f, c.dir)
			}
		}
		if c.Kind != LooseWords {
			w.addInputTouches(c)
		}
		if c.Kind == Run && c.Effect != catalog.Runs {
			c.Touches = append(c.Touches, shared...)
		}
		w.findNames(c)
	}
}

// addInputTouches adds the files redirected to a command, which the shell opens
// wherever it is itself.
func (w *walker) addInputTouches(c *Command) {
	for _, input := range c.inputFiles {
		if !input.IsStream() {
			w.addTouches(c, argv.File{Word: input, Effect: catalog.Reads}, cmp.Or(c.shellDir, c.dir))
		}
	}
}

// addTouches adds a Touch for each path that a file may be, and adds its names.
func (w *walker) addTouches(c *Command, f argv.File, from *workDir) {
	found := w.expand(c.possibleDirs, f.Word)
	if f.Glob && f.Expanded && f.Search == paths.ShellGlob && f.Effect == catalog.Edits && !f.Removed {
		found = w.withNewFiles(c, f.Word, found)
	}
	named := w.appendNamed(nil, c, f.Word, found)
	if f.Removed {
		c.markRemoved(named, f.Word)
	}
	w.markUses(named, c, f)
	named = append(named, w.namesOfCopies(c, f)...)

	// $HOME counts as known here, since assigning to it makes the command's effect Runs.
	dir, rest := f.Split()
	_, glob := f.GlobInFolder()
	var resolved []paths.Path
	switch {
	case found.isTooLarge:
		resolved = []paths.Path{paths.Bad(f.Text, paths.TooLarge)}
	case f.SplitsAtSpaces && strings.ContainsAny(dir, " \t\n'\"\\*?["), rest != "" && (glob == "" || paths.MayLeaveItsDirectory(glob)):
		resolved = []paths.Path{paths.Bad(f.Text, paths.Expanded)}
	default:
		resolved = slices.Compact(w.line.readFromEach(w.resolveEveryDir(from), dir))
	}
	isIncidental := f.IsWorkingDir() && f.Effect == catalog.Reads || f.StaysInRepository
	if i := slices.IndexFunc(resolved, func(p paths.Path) bool { return p.Kind == paths.Unreadable }); i >= 0 {
		resolved = resolved[i : i+1]
		if !isIncidental {
			named = append(named, w.namesOfUnknown(c, f, resolved[0])...)
		}
	}
	c.Names = append(c.Names, named...)

	touch := Touch{Effect: f.Effect, Folder: f.Folder || rest != "", Named: named, IsAbsolute: startsAtTopOrHome(f.Text), IsIncidental: isIncidental}
	for _, touch.Path = range resolved {
		c.Touches = append(c.Touches, touch)
	}
	for _, match := range found.matches {
		w.checkMatch(c, f, match, from)
	}
	if f.FollowsLinks && w.useDisk() {
		for _, folder := range resolved {
			w.addLinkTargets(c, folder, from)
		}
	}
}

// namesOfUnknown returns what a deny compares for a file that cannot be named. That may be
// anywhere, but the one in git show "main:$f" is in the repository.
func (w *walker) namesOfUnknown(c *Command, f argv.File, unknown paths.Path) []paths.Path {
	// A word that may be an option, or a variable such as GIT_DIR, has made the effect Runs.
	if !f.IsInHistory || c.Effect != catalog.Reads || len(c.Dirs) != 1 || isUnreadable(c.Dirs[0]) {
		return []paths.Path{unknown}
	}
	top, isKnown := w.repositoryOf(c.Dirs[0])
	if !isKnown {
		return []paths.Path{unknown}
	}
	top.Use = paths.ReadsBelow | paths.Uncertain
	return []paths.Path{paths.Bad(f.Text, paths.InHistory), top}
}

// addLinkTargets adds what the links in a folder lead to, where that is outside the folder.
func (w *walker) addLinkTargets(c *Command, folder paths.Path, from *workDir) {
	links, err := w.expander.Expand(folder, "**", paths.FindLinks)
	if errors.Is(err, paths.ErrTooLarge) {
		c.Touches = append(c.Touches, Touch{Path: paths.Bad(folder.String(), paths.TooLarge), Effect: catalog.Reads})
	}
	for _, link := range links {
		if target := w.line.links.Resolve(link.Path); !target.In(w.line.links.Resolve(folder)) {
			w.addTouches(c, argv.File{Word: argv.Literal(target.String()), Effect: catalog.Reads}, from)
		}
	}
}

// withNewFiles adds to the matches of a word such as "$d/new", where d is a loop's variable,
// the files that do not exist yet.
func (w *walker) withNewFiles(c *Command, word argv.Word, found globbed) globbed {
	found.isComplete = false // The glob itself then counts as a name.
	folder, name := path.Split(strings.TrimRight(word.Tail, "/"))
	if folder == "" {
		return found
	}
	word.Tail = folder
	folders := w.expand(c.possibleDirs, word)
	found.isTooLarge = found.isTooLarge || folders.isTooLarge
	for _, match := range folders.matches {
		if paths.IsFolder(match.Path) {
			match.Path, match.Name = match.Child(name), match.Name+"/"+name
			match.Glob = paths.HasGlob(name)
			found.matches = append(found.matches, match)
		}
	}
	return found
}

// namesOfCopies returns what cp or mv makes in a destination if that is a folder. Where one
// of those is a symbolic link already, it also adds a Touch, since the copy goes through it.
func (w *walker) namesOfCopies(c *Command, destination argv.File) (named []paths.Path) {
	if destination.Copies == nil || destination.LooksLikeFile() && !w.isFolder(c, destination.Word) {
		return nil
	}
	use := paths.MaybeChanged
	if destination.IsSurelyFolder() || w.isFolder(c, destination.Word) {
		use = paths.Opened | paths.Changed
	}
	for _, made := range destination.Copies {
		names := c.AppendNamed(nil, made.Word)
		if made.Removed {
			c.markRemoved(names, made.Word)
		}
		addUse(names, use)
		for _, p := range names {
			if w.useDisk() && w.line.links.IsLink(p) {
				c.Touches = append(c.Touches, Touch{Path: p.Plain(), Effect: catalog.Edits})
			}
		}
		named = append(named, names...)
	}
	return named
}

// isFolder reports whether a word names a folder on this machine.
func (w *walker) isFolder(c *Command, word argv.Word) bool {
	return word.Readable() && w.useDisk() && slices.ContainsFunc(c.AppendNamed(nil, word), paths.IsFolder)
}

// isMissing reports whether a word surely names no file on this machine.
func (w *walker) isMissing(c *Command, word argv.Word) bool {
	isUnknown := func(dir paths.Path) bool { return !paths.IsFolder(dir) }
	return w.useDisk() && !goesUp(word.Text) && !slices.ContainsFunc(c.possibleDirs, isUnknown) &&
		!slices.ContainsFunc(c.AppendNamed(nil, word), paths.Exists)
}

// changedAsText finds a name that xargs or read would not pass on as it is.
var changedAsText = regexp.MustCompile(`[\\\n]|['"].*['"]|\s$`)

// checkMatch adds what one of a glob's matches may touch outside the glob's folder, or
// under another name.
func (w *walker) checkMatch(c *Command, f argv.File, match paths.Match, from *workDir) {
	if match.ViaLink {
		c.Touches = append(c.Touches, Touch{Path: match.Path, Effect: f.Effect, IsIncidental: f.StaysInRepository})
	}
	if f.Search != paths.ShellGlob && changedAsText.MatchString(match.Name) {
		unknown := paths.Bad(match.Name, paths.Expanded)
		c.Names, c.Touches = append(c.Names, unknown), append(c.Touches, Touch{Path: unknown, Named: []paths.Path{unknown}, Effect: f.Effect})
		return
	}
	dir, _ := f.Split()
	if dir == "./" && f.Search != paths.ShellGlob {
		dir = "" // Only find prints it.
	}
	name := dir + match.Name
	pieces := []string{name}
	if f.SplitsAtSpaces {
		pieces = strings.Fields(name)
	}
	for i, piece := range pieces {
		if i > 0 && strings.HasPrefix(piece, "~") {
			piece = "./" + piece
		}
		switch {
		case strings.HasPrefix(piece, "-"): // The program takes such a name for an option.
			c.Effect, c.Names = catalog.Runs, append(c.Names, paths.Bad(match.Name, paths.LooksLikeOption))
		case f.SplitsAtSpaces && (piece != name || paths.HasGlob(piece)): // The shell also expands each piece.
			w.addTouches(c, argv.File{Word: argv.GlobWord(piece), Effect: f.Effect, Removed: f.Removed, NameOnly: f.NameOnly}, from)
		}
	}
}

// markUses records what a command does with the names of one of its files.
func (w *walker) markUses(named []paths.Path, c *Command, f argv.File) {
	switch {
	case f.Effect == catalog.Edits:
		addUse(named, paths.Opened|paths.Changed)
	case f.NameOnly:
	default:
		addUse(named, paths.Opened|paths.SurelyRead)
		dir, rest := f.Split()
		folders := c.appendPaths(nil, dir, false)
		for i, p := range named {
			// "cat ~/*.txt" reads what the glob matches, and not all of home.
			isOnlyTheFolder := rest != "" && !f.IsEverything() && slices.Contains(folders, p.Plain())
			if !isOnlyTheFolder && !p.Glob && w.line.frame.IsOutsideProject(p) {
				named[i].Use |= paths.ReadsBelow
			}
		}
	}
}
