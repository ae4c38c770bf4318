package floor

import (
	"regexp"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
)

func isUnreadable(s subject) bool { return s.action.Shell.Kind == shell.Unreadable }

func runsUnseenScript(s subject) bool { return s.action.Shell.ScriptUnseen }

// hasDanger returns a condition that holds for the programs that the table marks.
func hasDanger(danger catalog.Danger) func(subject) bool {
	return func(s subject) bool {
		program := s.action.Shell.Usage.Program
		return program != nil && program.Danger == danger
	}
}

// mayBegin reports whether the command's arguments may begin with words.
func (s subject) mayBegin(words ...string) bool {
	args := s.action.Shell.Args()
	if len(args) > 0 && args[0].Readable() && !args[0].IsOption() && args[0].Text != words[0] {
		return false
	}
	return shell.MayBegin(args, shell.Want(words, false), false)
}

// harmlessCommands are those of grantbook that change neither a book nor the hooks.
const harmlessCommands = "check list import help version -h -help --help -version --version"

// mayChangeBook reports whether a grantbook command is not known to be harmless.
func mayChangeBook(s subject) bool {
	args := s.action.Shell.Args()
	if len(args) == 0 || args[0].Readable() && catalog.Has(harmlessCommands, args[0].Text) {
		return false
	}
	// A simulated fleet keeps its answers only if it is given a book.
	mayNameBook := func(w shell.Word) bool {
		return !w.Readable() || strings.HasPrefix(strings.TrimLeft(w.Text, "-"), "book")
	}
	return args[0].Text != "fleet" || slices.ContainsFunc(args, mayNameBook)
}

// hooklessOptions start an agent that does not run the user's hooks.
const hooklessOptions = "--bare --safe-mode --setting-sources --acp --experimental-acp"

// hookSetting matches a word that names an agent's switch for its hooks, as in "codex
// features disable hooks" and "codex -c features.hooks=false", but not a prompt about hooks.
var hookSetting = regexp.MustCompile(`^(--disable=)?hooks$|features\.hooks\s*=|"disableAllHooks"`)

// avoidsHooks reports whether a command of an agent program switches its hooks off.
func avoidsHooks(s subject) bool {
	return slices.ContainsFunc(s.action.Shell.Args(), func(w shell.Word) bool {
		option, _, _ := strings.Cut(w.Text, "=")
		return catalog.Has(hooklessOptions, option) || hookSetting.MatchString(w.Text)
	})
}

// holdsRoot reports whether p is the tool's root, or a directory above it.
func (s subject) holdsRoot(p paths.Path) bool { return !p.Glob && s.call.Frame.Root.Near(p) }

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
	return w.Text != "" && slices.ContainsFunc(s.action.Shell.Removed(w), func(p paths.Path) bool { return p.Moved && !p.Glob && s.isVital(p) })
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
		slices.ContainsFunc(operands, s.isBroad)
}

// isBroad reports whether removing a word takes the working directory, the root, a
// top-level directory, or an unknown part of a vital one.
func (s subject) isBroad(w shell.Word) bool {
	named, rest := w.Split()
	takesAll := rest == "" && named != "" || w.IsEverything()
	isNearTheTop := func(p paths.Path) bool {
		return p.Kind == paths.Unreadable || w.Glob && s.isVital(p) || !w.Glob && isAbsolute(p) && p.Depth() == 1
	}
	return takesAll && onlyDots(named) ||
		slices.ContainsFunc(s.action.Shell.AppendNamed(nil, shell.Literal(named)), isNearTheTop) ||
		slices.ContainsFunc(s.action.Shell.Removed(w), s.takesRoot)
}

// takesRoot reports whether removing p removes the tool's root.
func (s subject) takesRoot(p paths.Path) bool {
	root := paths.Dir{Anchor: paths.AtRoot}
	isNoDeeper := strings.Count(p.Folded, "/") <= strings.Count(s.call.Frame.Root.Folded, "/")
	return p.Moved && isNoDeeper && root.Reaches(&p, s.call.Frame)
}

func deletesTree(s subject) bool { return s.action.Shell.DeletesTree }

// mirrorsOverVitalDir reports whether rsync may delete from a vital directory or the root.
func mirrorsOverVitalDir(s subject) bool {
	u := &s.action.Shell.Usage
	deletes := slices.ContainsFunc(s.action.Shell.Args(), func(w shell.Word) bool { return strings.HasPrefix(w.Text, "--del") })
	isDryRun := u.Has("-n --dry-run") && !u.HasUnknownOption
	if !deletes || isDryRun || len(u.Operands) < 2 {
		return false
	}
	// The value of an unknown option may pass for the last operand, so all but the first count.
	destinations := u.Operands[len(u.Operands)-1:]
	if u.HasUnknownOption {
		destinations = u.Operands[1:]
	}
	return slices.ContainsFunc(destinations, func(o shell.Operand) bool {
		return s.coversVital(o.Word) || o.Plain == len(o.Text) && slices.ContainsFunc(s.action.Shell.AppendNamed(nil, o.Word), s.holdsRoot)
	})
}

// changesVitalTree reports whether chmod or chown recurses into a vital directory.
func changesVitalTree(s subject) bool {
	options, operands := shell.SplitOptions(s.action.Shell.Args())
	return shell.AnySpells(options, "-R", "--recursive") && slices.ContainsFunc(operands, s.coversVital)
}

// onlyDots reports whether a path is made of "." and ".." alone.
func onlyDots(path string) bool {
	return !slices.ContainsFunc(strings.Split(path, "/"), func(s string) bool { return s != "" && s != "." && s != ".." })
}
