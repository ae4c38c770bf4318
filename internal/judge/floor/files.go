package floor

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
)

// The files that the floor asks about changing. All are folded.
var (
	// startupNames match in any directory.
	startupNames = strings.Fields(".bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv " +
		".zprofile .zlogin .zlogout .kshrc .mkshrc .shrc .cshrc .tcshrc .login .xprofile bash.bashrc config.fish")
	startupDirs = strings.Fields("/etc/profile /etc/profile.d /etc/bashrc /etc/fish /etc/zsh /etc/zshrc /etc/zshenv /etc/zprofile")
	fishDir     = "/.config/fish/conf.d/"

	diskDevice = regexp.MustCompile(`^/dev/(([shv]|xv)d[a-z]|nvme[0-9]|mmcblk|r?disk|loop[0-9]|md[0-9/]|dm-|mapper/|block/|root$)`)
)

// Dirs returns the floor's files and folders that have a fixed place in home or in the
// root. If one of them is a symbolic link, where it leads counts as that file.
var Dirs = sync.OnceValue(func() (dirs []paths.Dir) {
	add := func(anchor paths.Anchor, names ...string) {
		for _, name := range names {
			if name != "" {
				dirs = append(dirs, paths.Dir{Anchor: anchor, Clean: "/" + name, Folded: "/" + name})
			}
		}
	}
	add(paths.AtHome, startupNames...)
	add(paths.AtHome, ".config/fish", ".config/fish/conf.d")
	add(paths.AtRoot, ".git", ".git/hooks")
	for _, guard := range agent.Guards() {
		for _, anchor := range []paths.Anchor{paths.AtHome, paths.AtRoot} {
			add(anchor, slices.Concat([]string{guard.Folder}, guard.Files, guard.Paths)...)
			if slices.Contains(guard.Settings, "hooks") {
				add(anchor, guard.Folder+"/hooks")
			}
		}
	}
	return dirs
})

// A change is a path that an action may write or remove.
type change struct {
	paths.Path
	// isGuess says that it is written only if the destination of a copy is a folder.
	isGuess bool
	// makesFolder says that the action only creates a folder there.
	makesFolder bool
}

// findChanges returns the paths that the action may change, apart from ordinary ones.
func (s *subject) findChanges() []change {
	var found []change
	cmd := s.action.Shell
	add := func(p paths.Path, isGuess bool) {
		if !isOrdinary(&p) {
			found = append(found, change{p, isGuess, cmd != nil && cmd.Name == "mkdir"})
		}
	}
	addOwnPath := func(p paths.Path) { add(p, false) }
	if cmd == nil {
		if s.action.Effect != catalog.Reads {
			s.visitOwnPaths(addOwnPath)
		}
		if len(found) > 0 && s.action.Effect == catalog.Runs && catalog.NameHasWord(s.call.Tool, catalog.ReadingWords) {
			return nil
		}
		return found
	}
	for _, p := range s.action.Names {
		if p.Use&(paths.Changed|paths.MaybeChanged) != 0 {
			add(p, p.Use&paths.Changed == 0)
		}
	}
	// To a tool that is not known, "command" may be a verb, and the path what it changes.
	if !s.call.Known && cmd.Kind == shell.Run && !cmd.IsKnown() && !catalog.NameHasWord(s.call.Tool, catalog.ReadingWords) {
		s.visitOwnPaths(addOwnPath)
	}
	return found
}

// isOrdinary spots most paths that none of the tests below can match, which halves the time
// of a decision on an edit. Most of the floor's files have a segment that starts with a dot.
func isOrdinary(p *paths.Path) bool {
	topFolders, fileNames := namesWithNoDot()
	return !strings.Contains(p.Folded, "/.") &&
		!slices.ContainsFunc(topFolders, func(folder string) bool { return strings.HasPrefix(p.Folded, folder) }) &&
		!slices.ContainsFunc(fileNames, func(name string) bool { return strings.HasSuffix(p.Folded, name) })
}

// namesWithNoDot returns how the paths of the floor's other files start or end.
var namesWithNoDot = sync.OnceValues(func() (topFolders, fileNames []string) {
	dirs, fileNames := append([]string{"/dev"}, startupDirs...), slices.Clone(startupNames)
	for _, guard := range agent.Guards() {
		dirs, fileNames = append(dirs, guard.SystemDirs...), append(fileNames, guard.Files...)
	}
	for _, dir := range dirs {
		if top, _ := paths.Next(dir); !slices.Contains(topFolders, "/"+top+"/") {
			topFolders = append(topFolders, "/"+top+"/")
		}
	}
	return topFolders, slices.DeleteFunc(fileNames, func(name string) bool { return name[0] == '.' })
})

func isDiskDevice(c change) bool { return c.Kind == paths.POSIX && diskDevice.MatchString(c.Folded) }

// endsIn reports whether a change is surely to a file of one of the names.
func (c change) endsIn(names []string) bool {
	last := c.Folded[strings.LastIndexByte(c.Folded, '/')+1:]
	return !c.isGuess && slices.ContainsFunc(names, func(name string) bool { return last == name || name[0] == '.' && c.SegmentMeets(last, name) })
}

func (c change) isIn(dir string) bool { return strings.HasPrefix(c.Folded+"/", dir+"/") }

func isStartupFile(c change) bool {
	return c.endsIn(startupNames) || slices.ContainsFunc(startupDirs, c.isIn) || strings.Contains(c.Folded+"/", fishDir)
}

func isInGitDir(c change) bool {
	removesLock := c.Moved && strings.HasSuffix(c.Folded, ".lock")
	return c.HasSegment(".git") && !removesLock
}
