package floor

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/paths"
	"github.com/grantbook/grantbook/internal/shell"
)

func isUnreadable(s sight) bool {
	return s.action.Shell != nil && s.action.Shell.Kind == shell.Unreadable
}

func runsUnseenScript(s sight) bool { return s.action.Shell != nil && s.action.Shell.ScriptUnseen }

// may reports whether the command's arguments may begin with words.
func (s sight) may(words ...string) bool {
	return shell.MayBegin(s.action.Shell.Args(), words, false)
}

func subcommand(names ...string) func(sight) bool {
	return func(s sight) bool { return slices.ContainsFunc(names, func(name string) bool { return s.may(name) }) }
}

// isVital reports whether p is the top, home, or a directory above home.
func (s sight) isVital(p paths.Path) bool {
	return isAbsolute(p) && p.Depth() == 0 || s.call.Frame.Home.Near(p)
}

func isAbsolute(p paths.Path) bool { return p.Kind == paths.POSIX || p.Kind == paths.Windows }

// removal returns the operands of rm, and whether it is recursive.
func (s sight) removal() (operands []shell.Word, recursive bool) {
	options, operands := shell.SplitOptions(s.action.Shell.Args())
	return operands, shell.AnySpells(options, "-r", "-R", "--recursive")
}

// takesVital reports whether a word is a vital directory, or all that is in one.
func (s sight) takesVital(w shell.Word) bool {
	_, rest := w.Split()
	return (rest == "" && w.Text != "" || w.IsEverything()) && slices.ContainsFunc(s.action.Shell.AppendNamed(nil, w), s.isVital)
}

func removesEverything(s sight) bool {
	operands, recursive := s.removal()
	return recursive && slices.ContainsFunc(operands, s.takesVital)
}

func removesBroadly(s sight) bool {
	operands, recursive := s.removal()
	if !recursive { // unless a variable holds the option
		hidden := func(w shell.Word) bool { return w.Expanded && w.Plain < len(w.Text) }
		return slices.ContainsFunc(s.action.Shell.Args(), hidden) && slices.ContainsFunc(operands, s.takesVital)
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
func (s sight) gitOptions() (words []shell.Word, readable bool) {
	words = s.action.Shell.Args()
	if end := slices.IndexFunc(words, func(w shell.Word) bool { return w.Text == "--" }); end >= 0 {
		words = words[:end]
	}
	return words, len(shell.Known(words)) == len(words)
}

func destructivePush(s sight) bool {
	args := s.action.Shell.Args()
	if len(args) > 1 && args[0].IsOption() && slices.ContainsFunc(args, definesAlias) {
		return true
	}
	return s.may("push") && slices.ContainsFunc(args, func(w shell.Word) bool {
		return !w.Readable() || strings.HasPrefix(w.Text, "+") || strings.HasPrefix(w.Text, ":") && w.Text != ":" ||
			w.Spells("-f", "-d", "--force", "--force-with-lease", "--mirror", "--delete", "--prune")
	})
}

// definesAlias finds "git -c alias.x=… x", which can be any subcommand.
func definesAlias(w shell.Word) bool {
	return strings.HasPrefix(strings.ToLower(w.Text), "alias.") && strings.Contains(w.Text, "=")
}

func discardsWork(s sight) bool {
	options, readable := s.gitOptions()
	return s.may("reset") && (!readable || shell.AnySpells(options, "--hard")) ||
		s.may("clean") && !isDryRun(shell.Known(options)) ||
		s.may("stash", "drop") || s.may("stash", "clear")
}

// isDryRun reads the options of git clean, of which only -e takes a value.
func isDryRun(options []shell.Word) (dry bool) {
	for i := slices.IndexFunc(options, func(w shell.Word) bool { return w.Text == "clean" }) + 1; i > 0 && i < len(options); i++ {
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
