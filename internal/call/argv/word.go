package argv

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// Word is one word of a command.
type Word struct {
	// Text has its quotes removed and its expansions as written. A leading
	// "~" always means home: $HOME becomes "~", and a quoted "~" becomes "./~".
	Text string
	// Plain counts the bytes of Text before the first glob or expansion.
	Plain    int
	Glob     bool // has a glob
	Expanded bool // has a variable or a substitution, or comes from xargs or find
	// Splits says that an expansion may turn the word into any number of words.
	Splits bool
	// IsNoOption says that an unreadable word never starts with a dash.
	IsNoOption bool
	// IsPipe says that the word is a process substitution, and so names no file.
	IsPipe bool
	// IsValue says that the word is surely the value of the option before it.
	IsValue bool
}

// Literal returns a word that means just its text.
func Literal(text string) Word { return Word{Text: text, Plain: len(text)} }

// Unknown returns a word that could be anything, shown as text.
func Unknown(text string) Word { return Word{Text: text, Expanded: true, Splits: true} }

// Readable reports whether the program will get exactly this word.
func (w Word) Readable() bool { return !w.Glob && !w.Expanded }

// IsOption reports whether the word starts with a dash and is more than that.
func (w Word) IsOption() bool { return len(w.Text) > 1 && w.Text[0] == '-' }

// Split returns the path that the word names, and the rest of the word. The
// path ends at the directory before any glob or expansion, so "src/a*.go" is
// split into "src/" and "a*.go".
func (w Word) Split() (named, rest string) {
	if w.Plain == len(w.Text) {
		return w.Text, ""
	}
	end := strings.LastIndexByte(w.PlainPrefix(), '/') + 1
	return w.Text[:end], w.Text[end:]
}

// IsEverything reports whether the word stands for all that is in a directory,
// as "*" and "src/*" do.
func (w Word) IsEverything() bool {
	_, rest := w.Split()
	return w.Glob && rest != "" && strings.Trim(strings.TrimRight(rest, "/"), "*") == ""
}

// PlainPrefix returns the text before the first glob or expansion.
func (w Word) PlainPrefix() string { return w.Text[:w.Plain] }

// MayBeOption reports whether an unreadable word may turn into an option. A glob is
// taken for the files that it is meant to be.
func (w Word) MayBeOption() bool {
	switch {
	case w.Readable():
		return false
	case w.Splits || w.IsOption():
		return true
	case w.Plain > 0 || w.IsNoOption:
		return false
	}
	return w.Expanded
}

// numberExpansion finds $?, $#, $$, $!, ${#name} and $((…)).
var numberExpansion = lazyRegexp(`^\$([?#$!]|\{#\w+(\[@\])?\}|\(\([^()]*\)\))$`)

// expandsToNumber reports whether the word is an expansion that always gives a number.
func (w Word) expandsToNumber() bool {
	return w.Expanded && w.Plain == 0 && numberExpansion().MatchString(w.Text)
}

// MayBeSeveral reports whether the shell may turn the word into more than one.
func (w Word) MayBeSeveral() bool { return w.Splits || w.Glob }

// mayLeaveDir reports whether the word, as a path, may be outside the working directory.
func (w Word) mayLeaveDir() bool {
	return w.Expanded || paths.IsAnchored(w.Text) || slices.Contains(strings.Split(w.Text, "/"), "..")
}

// followedBy returns the word with more text at its end.
func (w Word) followedBy(end Word) Word {
	if w.Plain == len(w.Text) {
		w.Plain += end.Plain
	}
	w.Text += end.Text
	w.Glob = w.Glob || end.Glob
	w.Expanded = w.Expanded || end.Expanded
	return w
}

// DropPrefix returns the word without its first n bytes.
func (w Word) DropPrefix(n int) Word {
	w.Text = w.Text[n:]
	w.Plain = max(w.Plain-n, 0)
	return w
}

// IsStream reports whether the word stands for a pipe or a device such as /dev/null, and so for no file.
func (w Word) IsStream() bool {
	return w.IsPipe || w.Readable() && catalog.Has(catalog.Streams, w.Text)
}

// Known returns the words before the first unreadable one. From there on
// nothing is known, because an expansion can become any number of words.
func Known(words []Word) []Word {
	for i, w := range words {
		if !w.Readable() {
			return words[:i]
		}
	}
	return words
}

// AllReadable reports whether the program will get exactly these words.
func AllReadable(words []Word) bool { return len(Known(words)) == len(words) }

// beforeDashes returns the words before "--", after which none is an option.
func beforeDashes(words []Word) []Word {
	if end := slices.IndexFunc(words, func(w Word) bool { return w.Text == "--" }); end >= 0 {
		return words[:end]
	}
	return words
}

// JoinScript returns words as the text that a shell is given to run. That shell expands
// a leading "~" even if it was quoted here.
func JoinScript(words ...Word) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
		if strings.HasPrefix(word.Text, "./~") {
			texts[i] = word.Text[len("./"):]
		}
	}
	return strings.Join(texts, " ")
}

// lazyRegexp compiles a pattern on first use, so that a command's start does not pay for it.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
