package shells

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
)

// This file says what each of the reader's claims means, in terms of what a stub got.

// wordsMatch reports whether words may have become the arguments that a stub got.
func wordsMatch(words []argv.Word, got []string) bool {
	if len(words) == 0 {
		return len(got) == 0
	}
	word := words[0]
	least, most := 1, 1
	if word.MayBeSeveral() || word.Expanded && word.Text == "{}" {
		least, most = 0, len(got)
	} else if word.Tail == argv.NumberGlob && word.Plain == 0 {
		least = 0 // The command that prints the number may fail.
	}
	for count := 0; count <= min(most, len(got)); count++ {
		if count > 0 && !mayBecome(word, got[count-1]) {
			return false
		}
		if count >= least && wordsMatch(words[1:], got[count:]) {
			return true
		}
	}
	return false
}

// mayBecome reports whether an argument is, or is one of, what a word says.
func mayBecome(word argv.Word, got string) bool {
	known := word.PlainPrefix()
	isOtherHome := word.Expanded && strings.HasPrefix(known, "~") && known != "~" && !strings.HasPrefix(known, "~/")
	switch {
	case word.Splits || word.SplitsAtSpaces || isOtherHome:
		return true
	case word.Search != paths.ShellGlob:
		return true // These stand for files, however find spells them, and missedFiles checks those.
	case word.IsNoOption && !word.Glob && strings.HasPrefix(got, "-") && !word.IsOption():
		return false
	case word.Plain == len(word.Text):
		return spelling(known) == spelling(got)
	}
	rest, hasPrefix := strings.CutPrefix(spelling(got), spelling(known))
	isUnmatchedGlob := word.Glob && paths.HasGlob(rest)
	isMissingNumber := word.Tail == argv.NumberGlob && rest == "" && (known == "" || word.IsOption())
	return hasPrefix && (word.Tail == "" || isUnmatchedGlob || isMissingNumber || globMatches(strings.ReplaceAll(word.Tail, "//", "/"), rest))
}

// spelling evens out the ways to write one path: a word has "~" for home, and "./~" for a
// file of that name. A shell that starts behind a link has the real name in $PWD.
var spelling = strings.NewReplacer(home, "~", "./~", "~", project+"/link", scratch+"/work/outside/inner", "//", "/").Replace

func globMatches(glob, text string) bool {
	expression, err := pattern.Regexp(strings.ReplaceAll(glob, "**/", "*"), pattern.EntireString)
	if err != nil {
		return false
	}
	matches, _ := regexp.MatchString(expression, text) // What does not compile matches nothing.
	return matches
}

// missedFiles returns the operands of a call of cat, rm, cp or touch that a command does not cover.
func missedFiles(c *shell.Command, call stubCall, written []string) (missed []string) {
	program, args := call.words[0], call.words[1:]
	if !catalog.Has("cat rm cp touch", program) {
		return nil
	}
	if at := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }); at >= 0 {
		// Which words are then files is for package argv to say. But the option must be no surprise.
		isSeen := slices.ContainsFunc(c.Args(), func(word argv.Word) bool { return strings.HasPrefix(word.Text, "-") || word.MayBeOption() })
		if isSeen || c.Effect == catalog.Runs || slices.ContainsFunc(c.Names, isUnreadable) {
			return nil
		}
		return []string{"the option " + args[at]}
	}
	for i, arg := range args {
		makesFile := program == "touch" || program == "cp" && i == len(args)-1 && i > 0
		effect := catalog.Reads
		if makesFile || program == "rm" {
			effect = catalog.Edits
		}
		path, hasFolder := realPath(call.dir, arg)
		_, err := os.Lstat(path)
		isFile := arg != "" && hasFolder && (err == nil || makesFile) && !strings.HasPrefix(path, "/dev/") && !strings.HasPrefix(path, "/proc/")
		// A file that the line itself has written was judged there. Without -print0, xargs -0 takes a whole list for one name.
		if isFile && !slices.Contains(written, path) && !strings.Contains(arg, "\n") && !covers(c, path, effect) {
			missed = append(missed, path)
		}
	}
	return missed
}

// covers reports whether a real path is within a command's Touches and among its Names.
func covers(c *shell.Command, path string, effect catalog.Effect) bool {
	if slices.ContainsFunc(c.Names, isUnreadable) {
		return true
	}
	isTouched := slices.ContainsFunc(c.Touches, func(touch shell.Touch) bool {
		return touch.Effect >= effect && absolute(strings.ReplaceAll(path, `\`, "_")).In(absolute(strings.ReplaceAll(resolved(touch.Path), `\`, "_")))
	})
	isNamed := slices.ContainsFunc(c.Names, func(name paths.Path) bool {
		return resolved(name) == path || (name.Glob || strings.Contains(name.Clean, argv.NumberGlob)) && globMatches(resolved(name), path)
	})
	// A glob that matches nothing may become a new file with that very name.
	_, err := os.Lstat(path)
	isUnmatchedGlob := paths.HasGlob(path) && (err != nil || effect == catalog.Edits)
	return isTouched && (isNamed || isUnmatchedGlob)
}

func isUnreadable(p paths.Path) bool { return p.Kind == paths.Unreadable }

// resolved returns where a path leads.
func resolved(p paths.Path) string { return new(paths.Resolver).Resolve(p.Plain()).String() }
