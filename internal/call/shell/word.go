package shell

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/paths"
)

// Word is one word of a command.
type Word struct {
	// Text has its quotes removed and its expansions as written. A leading
	// "~" always means home: $HOME becomes "~", and a quoted "~" becomes "./~".
	Text string
	// Plain counts the bytes of Text before the first glob or expansion.
	Plain    int
	Glob     bool // has a glob or a brace expansion
	Expanded bool // has a variable or a substitution, or comes from xargs or find
	// Splits says that an expansion may turn the word into any number of words.
	Splits bool
	// IsNoOption says that an unreadable word never starts with a dash.
	IsNoOption bool
	// IsPipe says that the word is a process substitution, and so names no file.
	IsPipe bool
	// IsValue says that the word is surely the value of the option before it.
	IsValue bool

	hasQuotedBrace bool // Text does not show which of its braces and commas are special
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
	end := strings.LastIndexByte(w.plainPrefix(), '/') + 1
	return w.Text[:end], w.Text[end:]
}

// IsEverything reports whether the word stands for all that is in a directory,
// as "*" and "src/*" do.
func (w Word) IsEverything() bool {
	_, rest := w.Split()
	return w.Glob && rest != "" && strings.Trim(strings.TrimRight(rest, "/"), "*") == ""
}

// plainPrefix returns the text before the first glob or expansion.
func (w Word) plainPrefix() string { return w.Text[:w.Plain] }

// mayBeOption reports whether an unreadable word may turn into an option. A glob is
// taken for the files that it is meant to be.
func (w Word) mayBeOption() bool {
	switch {
	case w.Readable():
		return false
	case w.Splits || w.IsOption():
		return true
	case w.Plain > 0 || w.IsNoOption:
		return false
	}
	return w.Expanded || slices.ContainsFunc(w.alternatives(), Word.IsOption)
}

// mayBeSeveral reports whether the shell may turn the word into more than one.
func (w Word) mayBeSeveral() bool { return w.Splits || w.Glob }

// mayLeaveDir reports whether the word, as a path, may be outside the working directory.
func (w Word) mayLeaveDir() bool {
	return w.Expanded || slices.ContainsFunc(w.alternatives(), func(word Word) bool {
		return word.Expanded || paths.IsAnchored(word.Text) || slices.Contains(strings.Split(word.Text, "/"), "..")
	})
}

// join returns the word for a name inside the folder that w names.
func (w Word) join(name Word) Word {
	if w.Plain == len(w.Text) {
		w.Plain += len("/") + name.Plain
	}
	w.Text += "/" + name.Text
	w.Glob = w.Glob || name.Glob
	w.Expanded = w.Expanded || name.Expanded
	return w
}

// dropPrefix returns the word without its first n bytes.
func (w Word) dropPrefix(n int) Word {
	w.Text = w.Text[n:]
	w.Plain = max(w.Plain-n, 0)
	return w
}
