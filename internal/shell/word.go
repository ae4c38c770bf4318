package shell

import "strings"

// Word is one word of a command.
type Word struct {
	// Text has its quotes removed and its expansions as written. A leading
	// "~" always means home: $HOME becomes "~", and a quoted "~" becomes "./~".
	Text string
	// Plain counts the bytes of Text before the first glob or expansion.
	Plain    int
	Glob     bool // has a glob or a brace expansion
	Expanded bool // has a variable or a substitution, or comes from xargs or find
}

// Literal returns a word that means just its text.
func Literal(text string) Word { return Word{Text: text, Plain: len(text)} }

// Unknown returns a word that could be anything, shown as text.
func Unknown(text string) Word { return Word{Text: text, Expanded: true} }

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

// dropPrefix returns the word without its first n bytes.
func (w Word) dropPrefix(n int) Word {
	w.Text = w.Text[n:]
	w.Plain = max(w.Plain-n, 0)
	return w
}
