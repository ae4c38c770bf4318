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
	// IsRevision says that the word is the name of a branch or a commit, as git has printed it.
	IsRevision bool
	// HasRevision says that the word is or contains such a name, as origin/$branch and $base..HEAD do.
	HasRevision bool
	// HasSecret says that the word has the value of a variable such as API_KEY.
	HasSecret bool
	// valueStart is where the value surely starts in a word such as -amdone, or else 0.
	valueStart uint8

	// SplitsAtSpaces says that a matching name with a space in it becomes several words.
	SplitsAtSpaces bool
	// Search says whose glob Tail is. The names from find are a glob such as src/**/*.go.
	Search paths.Search
	// Tail is a glob for all that Text[Plain:] can become, or "" if that is not known. It
	// is "*.go" for src/*.go, and stands for a number in a.$$.log.
	Tail string
}

// Literal returns a word that means just its text.
func Literal(text string) Word { return Word{Text: text, Plain: len(text)} }

// Unknown returns a word that could be anything, shown as text.
func Unknown(text string) Word { return Word{Text: text, Expanded: true, Splits: true} }

// GlobWord returns text as a word in which the characters of a glob are special.
func GlobWord(text string) Word {
	plain := strings.IndexAny(text, "*?[")
	if plain < 0 {
		return Literal(text)
	}
	return Word{Text: text, Plain: plain, Tail: text[plain:], Glob: true}
}

const (
	// GlobCharacters are special in a Tail.
	GlobCharacters = `*?[\`
	// NumberGlob is the Tail of a number.
	NumberGlob = `[0-9\-]*`
)

var globEscaper = strings.NewReplacer("*", "[*]", "?", "[?]", "[", `[\[]`, `\`, `[\\]`)

// EscapeGlob returns a glob that matches only text.
func EscapeGlob(text string) string { return globEscaper.Replace(text) }

// GlobInFolder is Split with the rest as a glob. That is empty if the word has no Tail.
func (w Word) GlobInFolder() (folder, glob string) {
	folder, _ = w.Split()
	if w.Tail == "" {
		return folder, ""
	}
	return folder, EscapeGlob(w.Text[len(folder):w.Plain]) + w.Tail
}

// Readable reports whether the program will get exactly this word.
func (w Word) Readable() bool { return !w.Glob && !w.Expanded }

// onlyExpandsHome reports whether a leading $HOME is all that makes the word unreadable.
func (w Word) onlyExpandsHome() bool {
	return w.Expanded && !w.Glob && !w.Splits && w.Plain == len(w.Text) && strings.HasPrefix(w.Text, "~/")
}

// IsRepeatable reports whether the text of an unreadable word says all that an exact
// allow needs to know, as that of dist/*.js or of $API_KEY does.
func (w Word) IsRepeatable() bool {
	return w.Glob && !w.Expanded || w.HasSecret && onlySecretVariables(w.Text)
}

var variableInWord = lazyRegexp(`\$\{?\w*`)

func onlySecretVariables(text string) bool {
	isOther := func(variable string) bool { return !catalog.SuggestsSecret(strings.TrimLeft(variable, "${")) }
	return !strings.Contains(text, "`") && !slices.ContainsFunc(variableInWord().FindAllString(text, -1), isOther)
}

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

// expandsToNumber reports whether the word is an expansion that always gives a number.
func (w Word) expandsToNumber() bool { return w.Expanded && w.Plain == 0 && w.Tail == NumberGlob }

// MayBeSeveral reports whether the shell may turn the word into more than one.
func (w Word) MayBeSeveral() bool { return w.Splits || w.Glob }

// mayLeaveDir reports whether the word, as a path, may be outside the working directory.
func (w Word) mayLeaveDir() bool {
	isUnknown := w.Expanded && w.Tail == "" && !w.HasRevision
	return isUnknown || paths.IsAnchored(w.Text) || slices.Contains(strings.Split(w.Text, "/"), "..")
}

// followedBy returns the word with more text at its end.
func (w Word) followedBy(end Word) Word {
	switch {
	case w.Plain == len(w.Text):
		w.Plain, w.Tail = w.Plain+end.Plain, end.Tail
	case w.Tail != "" && (end.Tail != "" || end.Plain == len(end.Text)):
		w.Tail += EscapeGlob(end.PlainPrefix()) + end.Tail
	default:
		w.Tail = ""
	}
	w.Text += end.Text
	w.Glob = w.Glob || end.Glob
	w.Expanded = w.Expanded || end.Expanded
	return w
}

// DropPrefix returns the word without its first n bytes.
func (w Word) DropPrefix(n int) Word {
	if n > w.Plain {
		w.Tail = ""
	}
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
