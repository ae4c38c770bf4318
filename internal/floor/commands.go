package floor

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/paths"
	"github.com/grantbook/grantbook/internal/shell"
)

func isUnreadable(s subject) bool {
	return s.action.Shell != nil && s.action.Shell.Kind == shell.Unreadable
}

func runsUnseenScript(s subject) bool { return s.action.Shell != nil && s.action.Shell.ScriptUnseen }

// mayBegin reports whether the command's arguments may begin with words.
func (s subject) mayBegin(words ...string) bool {
	return shell.MayBegin(s.action.Shell.Args(), words, false)
}

// subcommand returns a condition that holds if the subcommand may be one of names.
func subcommand(names ...string) func(subject) bool {
	return func(s subject) bool {
		return slices.ContainsFunc(names, func(name string) bool { return s.mayBegin(name) })
	}
}

// isVital reports whether p is the top, home, or a directory above home.
func (s subject) isVital(p paths.Path) bool {
	return isAbsolute(p) && p.Depth() == 0 || s.call.Frame.Home.Near(p)
}

func isAbsolute(p paths.Path) bool { return p.Kind == paths.POSIX || p.Kind == paths.Windows }

// rmArgs returns the operands of rm, and whether it is recursive.
func (s subject) rmArgs() (operands []shell.Word, recursive bool) {
	options, operands := shell.SplitOptions(s.action.Shell.Args())
	return operands, shell.AnySpells(options, "-r", "-R", "--recursive")
}

// coversVital reports whether a word is a vital directory, or all that is in one.
func (s subject) coversVital(w shell.Word) bool {
	_, rest := w.Split()
	return (rest == "" && w.Text != "" || w.IsEverything()) && slices.ContainsFunc(s.action.Shell.AppendNamed(nil, w), s.isVital)
}

// removesEverything reports whether rm surely deletes a vital directory.
func removesEverything(s subject) bool {
	operands, recursive := s.rmArgs()
	return recursive && slices.ContainsFunc(operands, s.coversVital)
}

// removesBroadly reports whether rm may delete much more than it seems to.
func removesBroadly(s subject) bool {
	operands, recursive := s.rmArgs()
	if !recursive { // unless a variable holds the option
		hidden := func(w shell.Word) bool { return w.Expanded && w.Plain < len(w.Text) }
		return slices.ContainsFunc(s.action.Shell.Args(), hidden) && slices.ContainsFunc(operands, s.coversVital)
	}
	return slices.ContainsFunc(s.action.Shell.Args(), func(w shell.Word) bool { return w.Expanded }) ||
		slices.ContainsFunc(operands, func(w shell.Word) bool {
			named, rest := w.Split()
			if (rest == "" && named != "" || w.IsEverything()) && onlyDots(named) {
				return true
			}
			return slices.ContainsFunc(s.action.Shell.AppendNamed(nil, w), func(p paths.Path) bool {
				return p.Kind == paths.Unreadable || w.Glob && s.isVital(p) || !w.Glob && isAbsolute(p) && p.Depth() == 1
			})
		})
}

// onlyDots reports whether a path is made of "." and ".." alone.
func onlyDots(path string) bool {
	return !slices.ContainsFunc(strings.Split(path, "/"), func(s string) bool { return s != "" && s != "." && s != ".." })
}

// gitOptions returns the words of a git command that may be its subcommand's
// options, and whether they are all readable.
func (s subject) gitOptions() (words []shell.Word, readable bool) {
	words = s.action.Shell.Args()
	if end := slices.IndexFunc(words, func(w shell.Word) bool { return w.Text == "--" }); end >= 0 {
		words = words[:end]
	}
	return words, len(shell.Known(words)) == len(words)
}

// pushesDestructively reports whether git may overwrite or delete a remote branch.
func pushesDestructively(s subject) bool {
	args := s.action.Shell.Args()
	if len(args) > 1 && args[0].IsOption() && slices.ContainsFunc(args, definesAlias) {
		return true
	}
	return s.mayBegin("push") && slices.ContainsFunc(args, func(w shell.Word) bool {
		return !w.Readable() || strings.HasPrefix(w.Text, "+") || strings.HasPrefix(w.Text, ":") && w.Text != ":" ||
			w.Spells("-f", "-d", "--force", "--force-with-lease", "--mirror", "--delete", "--prune")
	})
}

// definesAlias finds "git -c alias.x=… x", which can be any subcommand.
func definesAlias(w shell.Word) bool {
	return strings.HasPrefix(strings.ToLower(w.Text), "alias.") && strings.Contains(w.Text, "=")
}

// discardsWork reports whether git may throw away uncommitted or stashed changes.
func discardsWork(s subject) bool {
	options, readable := s.gitOptions()
	return s.mayBegin("reset") && (!readable || shell.AnySpells(options, "--hard")) ||
		s.mayBegin("clean") && !isDryRun(shell.Known(options)) ||
		s.mayBegin("stash", "drop") || s.mayBegin("stash", "clear")
}

// isDryRun reads the options of git clean, of which only -e takes a value.
func isDryRun(options []shell.Word) (dry bool) {
	clean := slices.IndexFunc(options, func(w shell.Word) bool { return w.Text == "clean" })
	if clean < 0 {
		return false
	}
	for i := clean + 1; i < len(options); i++ {
		w := options[i]
		letters, value, excludes := strings.Cut(w.Text, "e")
		switch {
		case !w.IsOption():
		case w.Text[1] != '-':
			dry = dry || strings.Contains(letters, "n")
			if excludes && value == "" {
				i++
			}
		case w.Spells("--dry-run"):
			dry = true
		case w.Spells("--no-dry-run"):
			dry = false
		case w.Spells("--exclude") && !strings.Contains(w.Text, "="):
			i++
		}
	}
	return dry
}
