package floor

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
)

// gitWords returns the words of a git command before "--" that are no option's value.
func (s subject) gitWords() []shell.Word {
	words := s.action.Shell.Args()
	if end := slices.IndexFunc(words, func(w shell.Word) bool { return w.Text == "--" }); end >= 0 {
		words = words[:end]
	}
	return slices.DeleteFunc(slices.Clone(words), func(w shell.Word) bool { return w.IsValue })
}

// pushesDestructively reports whether git may overwrite or delete a remote branch.
func pushesDestructively(s subject) bool {
	return s.mayBegin("push") && slices.ContainsFunc(s.action.Shell.Args(), func(w shell.Word) bool {
		return !w.IsValue && (!w.Readable() || strings.HasPrefix(w.Text, "+") || strings.HasPrefix(w.Text, ":") && w.Text != ":" ||
			w.Spells("-f", "-d", "--force", "--force-with-lease", "--mirror", "--delete", "--prune"))
	})
}

// discardsWork reports whether git may throw away changes that were never committed.
func discardsWork(s subject) bool {
	if s.mayBegin("reset") {
		words := s.gitWords()
		if len(shell.Known(words)) < len(words) || shell.AnySpells(words, "--hard") {
			return true
		}
	}
	return s.mayBegin("clean") && !isDryRun(s.action.Shell.Args()) ||
		s.mayBegin("stash", "drop") || s.mayBegin("stash", "clear") || s.discardsTree()
}

// isDryRun reads the arguments of git clean, of whose options only -e takes a value.
func isDryRun(args []shell.Word) bool {
	start := slices.IndexFunc(args, func(w shell.Word) bool { return w.Text == "clean" })
	if start < 0 {
		return false
	}
	options, dry := shell.Known(args[start+1:]), false
	for i := 0; i < len(options) && options[i].Text != "--"; i++ {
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

// discardsTree reports whether checkout, restore or switch may overwrite the changes in
// a whole tree, and not only in files that are named.
func (s subject) discardsTree() bool {
	u := &s.action.Shell.Usage
	switch {
	case u.Entry.Is("restore"):
		// With --staged alone it changes only the index.
		onlyUnstages := u.Has("-S --staged") && !u.Has("-W --worktree") && !u.HasHiddenOption && !u.HasUnknownOption
		if onlyUnstages {
			return false
		}
	case !u.Entry.Is("checkout") && !u.Entry.Is("switch"):
		return false
	}
	if u.HasHiddenOption || shell.AnySpells(s.gitWords(), "--discard-changes", "--pathspec-from-file") || u.Has("-f --force") {
		return true
	}
	return !u.Entry.Is("switch") && slices.ContainsFunc(u.Operands, func(o shell.Operand) bool { return s.mayBeWholeTree(o.Word) })
}

// mayBeWholeTree reports whether a pathspec may be the working directory, the root or more.
func (s subject) mayBeWholeTree(pathspec shell.Word) bool {
	if pathspec.Expanded && pathspec.Plain < len(pathspec.Text) {
		return onlyDots(pathspec.Text[:pathspec.Plain])
	}
	// Git expands a quoted star itself, and a colon starts its magic, such as ":/" for the top.
	text := strings.TrimPrefix(strings.TrimPrefix(pathspec.Text, ":/"), ":(top)")
	if strings.HasPrefix(text, ":") || onlyDots(strings.ReplaceAll(text, "*", "")) {
		return true
	}
	return slices.ContainsFunc(s.action.Shell.AppendNamed(nil, pathspec), func(p paths.Path) bool { return !pathspec.Glob && s.holdsRoot(p) })
}

// configuresProgram reports whether git config may set a key that makes git run something.
func configuresProgram(s subject) bool {
	cmd := s.action.Shell
	u := &cmd.Usage
	if u.Entry == u.Program || cmd.Effect == catalog.Reads || !s.mayBegin("config") {
		return false
	}
	words := s.gitWords()
	if shell.AnySpells(words, "-e", "--edit", "--rename-section") || u.Entry.Is("edit") || u.Entry.Is("rename-section") {
		return true
	}
	onlyReads := u.Entry.Is("get") || u.Entry.Is("list") || u.Entry.Is("unset") ||
		slices.ContainsFunc(u.Options, func(o shell.Option) bool { return o.Listing })
	if onlyReads || len(u.Operands) == 0 || len(u.Operands) == 1 && !u.Operands[0].Splits {
		return false
	}
	// An option that the table does not know may have a value, so the key is any operand but the last.
	keys := u.Operands[:max(1, len(u.Operands)-1)]
	return slices.ContainsFunc(keys, func(key shell.Operand) bool { return shell.MayRunLater(key.Word) })
}
