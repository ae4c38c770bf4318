package shell

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
)

// A line is read as a shell with its default settings would run it. This file finds where
// a line changes those: after "shopt -s dotglob", "cat *" reads .env.

// These leave words, globs and cd as the reader takes them, in Bash and in zsh.
const (
	harmlessOptionLetters = "aCEefhmnouvx"
	harmlessStartLetters  = harmlessOptionLetters + "Ocilrs" // of a shell's own command line
	harmlessOptions       = "allexport errexit errtrace expand_aliases extglob functrace globstar history inherit_errexit " +
		"lastpipe monitor nocaseglob nocasematch noclobber noexec noglob nomatch nonomatch nounset null_glob nullglob " +
		"pipefail posix verbose xtrace"
)

// optionVariables set options when they are assigned, in this shell or in one that it starts.
const optionVariables = "GLOBIGNORE BASHOPTS SHELLOPTS"

const whyOptionChanges = "it sets an option of the shell that may change how later words are read"

// checkShellOptions checks a command that sets options, or starts a shell with some.
func (w *walker) checkShellOptions(c *Command) {
	isHarmless := true
	switch c.Name {
	case "set":
		isHarmless = setsHarmlessOptions(c.Args(), harmlessOptionLetters)
	case "shopt", "setopt", "unsetopt":
		isHarmless = !slices.ContainsFunc(c.Args(), func(arg argv.Word) bool {
			return !isHarmlessOption(arg) && !catalog.Has("-s -u -q -p -o", arg.Text)
		})
	case "bash", "zsh", "sh", "dash", "ash", "ksh", "mksh":
		isHarmless = len(c.Steps) == 0 || setsHarmlessOptions(c.Args(), harmlessStartLetters)
	}
	if !isHarmless {
		w.unreadable(c.String(), whyOptionChanges)
	}
}

// setsHarmlessOptions reads arguments such as "-euo pipefail", up to the first operand.
func setsHarmlessOptions(args []argv.Word, harmlessLetters string) bool {
	names := 0 // how many of the next words name an option
	for _, arg := range args {
		switch {
		case names > 0:
			if names--; !isHarmlessOption(arg) {
				return false
			}
		case arg.MayBeOption():
			return false
		case arg.Text == "--" || strings.IndexAny(arg.Text, "-+") != 0:
			return true
		case catalog.Has("--rcfile --init-file", arg.Text):
			return false
		case strings.HasPrefix(arg.Text, "--"): // Package argv knows the long options.
		case strings.Trim(arg.Text[1:], harmlessLetters) != "":
			return false
		default:
			names = strings.Count(strings.ToLower(arg.Text), "o")
		}
	}
	return true
}

func isHarmlessOption(name argv.Word) bool {
	return name.Readable() && catalog.Has(harmlessOptions, name.Text)
}

// removesHome reports whether a command is "env -i", "env -u HOME" or their like.
func removesHome(c *Command) bool {
	if c.Name != "env" || c.Started == nil {
		return false
	}
	ownArgs := c.Args()[:max(0, len(c.Args())-len(c.Started.Words))]
	return slices.ContainsFunc(ownArgs, func(arg argv.Word) bool {
		return arg.Text == "-" || arg.IsOption() && strings.Contains(arg.Text, "i") || strings.HasSuffix(arg.Text, "HOME")
	})
}

// checkHome makes sure that "~" is the home that the line started with.
func (w *walker) checkHome() {
	if !slices.ContainsFunc(w.assignments, func(a assignment) bool { return a.name == "HOME" }) {
		return
	}
	hasHome := func(word argv.Word) bool {
		return strings.HasPrefix(word.Text, "~") || strings.Contains(word.Text, "=~")
	}
	for _, c := range w.line.Commands {
		goesHome := c.Builtin == catalog.ChangeDir && len(c.Args()) == 0
		if goesHome || slices.ContainsFunc(c.Words, hasHome) || slices.ContainsFunc(c.inputFiles, hasHome) {
			w.unreadable(c.String(), "it uses the home folder, and the line changes HOME")
			return
		}
	}
}
