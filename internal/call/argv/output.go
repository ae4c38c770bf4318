package argv

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// This file says what is known of a command's output, for "$(…)" and for a pipe into xargs.

// Prints returns what kind of text the command prints.
func (c *Command) Prints() catalog.Output {
	if !c.IsGenuine() || !c.IsKnown() {
		return catalog.AnyText
	}
	if c.Name == "date" && len(c.Args()) == 1 && c.Args()[0].Readable() && numericDate().MatchString(c.Args()[0].Text) {
		return catalog.Number
	}
	if c.Name == "seq" && AllReadable(c.Args()) && !slices.ContainsFunc(c.Args(), Word.IsOption) {
		return catalog.Numbers
	}
	if c.printsCount() {
		return catalog.Numbers // If it fails, it prints none.
	}
	if c.printsCommit() {
		return catalog.Revision
	}
	return catalog.Outputs[c.String()]
}

// printsCommit reports whether the command is "git merge-base A B" or "git rev-parse HEAD".
// Given any other word, rev-parse may print that word, which could be a file's name.
func (c *Command) printsCommit() bool {
	return c.Name == "git" && AllReadable(c.Args()) && commitQuery().MatchString(c.String())
}

var commitQuery = lazyRegexp(`^git (merge-base( \w[\w./~^-]*){2}|rev-parse( --short| --verify)* (origin/)?(HEAD|main|master)([~^]\d*)?)$`)

// printsCount reports whether the command is "grep -c" or "git rev-list --count", with nothing
// that makes it print more. Given two files, grep prints their names too.
func (c *Command) printsCount() bool {
	mayPrintMore := func(w Word) bool { return w.IsOption() || w.MayBeOption() || w.MayBeSeveral() }
	switch args := c.Args(); {
	case c.Name == "grep" && (len(args) == 2 || len(args) == 3):
		return args[0].Readable() && countOption().MatchString(args[0].Text) && !slices.ContainsFunc(args[1:], mayPrintMore)
	case c.Name == "git" && len(args) > 2:
		return args[0].Text == "rev-list" && args[1].Text == "--count" && !slices.ContainsFunc(args[2:], mayPrintMore)
	}
	return false
}

// countOption matches grep's -c, alone or with letters that only choose the lines: -ciE.
var countOption = lazyRegexp(`^-[EFPaisvwx]*c[EFPaisvwx]*$`)

// numericDate matches a format for date that gives only digits and separators: +%Y%m%d-%H%M.
var numericDate = lazyRegexp(`^\+%[YymdHMSsNFj](%[YymdHMSsNFj]|[-_T])*$`)

// TemporaryPath returns the path that a mktemp command prints, with the X's left in.
func (c *Command) TemporaryPath(tempDir string) (path string, ok bool) {
	if c.Bare != "mktemp" {
		return "", false
	}
	dir, template, suffix := "", "", ""
	for _, arg := range c.Args() {
		switch {
		case !arg.Readable():
			return "", false
		case arg.Text == "-t":
			dir = tempDir + "/"
		case catalog.Has("-d -q --directory --quiet", arg.Text):
		case strings.HasPrefix(arg.Text, "--suffix=") && !strings.Contains(arg.Text, "/"):
			suffix = strings.TrimPrefix(arg.Text, "--suffix=")
		case arg.IsOption() || template != "":
			return "", false
		default:
			template = arg.Text
		}
	}
	if template == "" {
		dir, template = tempDir+"/", "tmp.XXXXXXXXXX"
	}
	return dir + template + suffix, true
}

// Lists returns words that stand for the names of files, if the command prints nothing
// but such names. "find src -name '*.go'" gives the one word src/**/*.go.
func (c *Command) Lists() []Word {
	u := &c.usage
	if c.Effect != catalog.Reads || u.Entry == nil || u.Entry.Lists == nil || len(c.Steps)+len(c.Chdirs) > 0 {
		return nil
	}
	how := u.Entry.Lists
	switch {
	case u.Entry.Language == catalog.Find:
		return c.below(c.foundNames(), paths.FindAll)
	case u.hasDoubtfulOption() || u.has(how.Unless) || u.has("--help --version") || slices.ContainsFunc(c.Args(), countsBytes):
		return nil
	case len(c.Input.Names) > 0 && how.Filters && !u.has(how.With) && c.readsOnlyInput():
		return c.Input.Names
	case how.With != "" && !u.has(how.With), how.With == "" && how.Filters:
		return nil
	case how.Hidden == "" || u.has(how.Hidden):
		return c.below(c.selectedNames(), paths.FindAll)
	}
	return c.below(c.selectedNames(), paths.FindVisible)
}

// countsBytes finds the old spelling in "tail -5c", which may cut a name in two.
func countsBytes(arg Word) bool { return byteCount().MatchString(arg.Text) }

var byteCount = lazyRegexp(`^-\d+[bckm]`)

// readsOnlyInput reports whether the command has no file of its own to read.
func (c *Command) readsOnlyInput() bool {
	searchesFolder := c.usage.hasOption(func(o option) bool { return o.Recursive })
	return !searchesFolder && !slices.ContainsFunc(c.Files, func(f File) bool { return !f.IsWorkingDir() })
}

// below returns a word for each pair of a folder that the command reads and a name.
func (c *Command) below(names []string, search paths.Search) []Word {
	const maxWords = 64
	if len(names) == 0 || len(c.Files)*len(names) > maxWords {
		return nil
	}
	var words []Word
	for _, folder := range c.Files {
		// The shell's "**" may go through a link, and that of a search does not.
		if folder.Text == "" || folder.Plain < len(folder.Text) && folder.Tail == "" || strings.Contains(folder.Tail, "**") {
			return nil
		}
		if folder.Glob { // A search also reports what it starts from.
			start := folder.Word
			start.Expanded, start.IsNoOption, start.Search = true, true, search
			words = append(words, start)
		}
		for _, name := range names {
			word := folder.followedBy(Word{Text: "/**/" + name, Plain: len("/"), Tail: "**/" + name})
			word.Glob, word.Expanded, word.IsNoOption, word.Search = true, true, true, search
			words = append(words, word)
		}
	}
	return words
}

// selections returns the patterns by which a search chooses files, as in grep --include.
func (c *Command) selections() []Word {
	var patterns []Word
	for _, o := range c.usage.Options {
		if catalog.Has(c.usage.Entry.Selects, o.Name) && o.HasValue && !strings.HasPrefix(o.Value.Text, "!") {
			patterns = append(patterns, o.Value)
		}
	}
	return patterns
}

// selectedNames returns patterns of which every file that a search reports matches one.
func (c *Command) selectedNames() []string {
	patterns := c.selections()
	if c.usage.Entry.Operands == catalog.Revisions {
		patterns = wordsOf(c.usage.Operands) // These are git's pathspecs.
	}
	var names []string
	for _, pattern := range patterns {
		if !pattern.Readable() || !simpleExtension().MatchString(pattern.Text) {
			return []string{"*"}
		}
		names = append(names, pattern.Text)
	}
	if names == nil {
		return []string{"*"}
	}
	return names
}

var simpleExtension = lazyRegexp(`^\*[\w.-]+$`)

// foundNames returns patterns of which every file that find reports or acts on matches
// one. It returns nil if find prints something else, or follows links.
//
// However the tests are grouped, a file passes all those of some stretch between two -o's.
// So the names are known if each stretch has a -name, or prunes.
func (c *Command) foundNames() []string {
	var names []string
	args := c.Args()
	hasName, prunes, hasAction, isAny := false, false, false, false
	for i := 0; i < len(args); i++ {
		isNegated := i > 0 && catalog.Has("! -not", args[i-1].Text)
		switch text := args[i].Text; {
		case args[i].IsValue:
		case catalog.Has("-L -follow -printf -ls -fprint -fprint0 -fprintf -fls", text):
			return nil
		case catalog.Has("-print -print0", text):
			isAny, hasAction = isAny || !hasName, true
		case catalog.Has("-exec -ok", text):
			isAny, hasAction = isAny || !hasName, true
			i += commandLength(text, args[i+1:])
		case catalog.Has("-o -or", text):
			isAny, hasName = isAny || !hasName, false
		case text == "," || text == "(" && isNegated:
			isAny = true
		case text == "-prune":
			hasName, prunes = true, true
		case catalog.Has("-name -iname", text) && !isNegated && i+1 < len(args):
			name := args[i+1]
			isAny = isAny || !name.Readable() || name.Text == "" || strings.ContainsAny(name.Text, `/\`)
			names, hasName = append(names, name.Text), true
		}
	}
	// With no action, find also prints what it prunes.
	if isAny || !hasName || names == nil || prunes && !hasAction {
		return []string{"*"}
	}
	return names
}
