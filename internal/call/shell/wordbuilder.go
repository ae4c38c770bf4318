package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/byteset"
)

// A wordBuilder gathers a Word from its parts.
type wordBuilder struct {
	argv.Word // all but Text, Plain and Tail, which finish sets
	text      []byte
	lastPart  syntax.WordPart // of the word that is being built
	isPOSIX   bool
	// holes are the parts of text that do not stand for themselves in a glob, in order.
	holes []hole

	// These are offsets in text. Each is -1 until it has been seen.
	plainEnd int // the first glob or expansion
	bracket  int // the first unquoted "["
	brace    int // the first unquoted "{"

	braceList bool // a "," or ".." follows the brace, so a "}" completes a brace expansion
	hasBraces bool // it has a whole brace expansion
	tilde     bool // the word starts with an unquoted "~" or with $HOME
	sawQuote  bool // a quoted part came earlier, even an empty one
	inBracket bool // an unquoted "[" has not been closed
	// isUnclear says that shells differ about the word's "~" or "[…]", or that a glob cannot say what it is.
	isUnclear bool
	pipeEnd   int // where a process substitution at the start of the word ends
}

// A hole is a range of a word's text, with a glob for what it becomes. The glob is empty
// if nothing is known of that.
type hole struct {
	start, end int
	glob       string
}

func newWordBuilder() wordBuilder { return wordBuilder{plainEnd: -1, bracket: -1, brace: -1} }

var globCharacters = byteset.Of(argv.GlobCharacters)

// addText adds text in which no character is special.
func (b *wordBuilder) addText(text string) {
	if globCharacters.AnyIn(text) {
		b.holes = append(b.holes, hole{len(b.text), len(b.text) + len(text), argv.EscapeGlob(text)})
	}
	b.text = append(b.text, text...)
}

// noteQuoted records that the next part is quoted, as in ~"/a" or ["!"a].
func (b *wordBuilder) noteQuoted() {
	if b.tilde && !b.Expanded && string(b.text) == "~" {
		b.markUnclear()
	}
	b.isUnclear = b.isUnclear || b.inBracket
}

// markUnclear records that nothing is known of the word.
func (b *wordBuilder) markUnclear() {
	b.endPlainAt(0)
	b.Expanded, b.isUnclear = true, true
}

// addExpansion adds a part as it is written, with a glob for its value or "".
func (b *wordBuilder) addExpansion(source, glob string) {
	b.Expanded, b.isUnclear = true, b.isUnclear || b.inBracket
	b.endPlainAt(len(b.text))
	b.holes = append(b.holes, hole{len(b.text), len(b.text) + len(source), glob})
	b.text = append(b.text, source...)
}

// addKnown adds what is known of the value of a variable or a substitution.
func (b *wordBuilder) addKnown(value argv.Word, quoted bool) {
	if len(b.text) == 0 {
		b.tilde = strings.HasPrefix(value.Text, "~")
		b.IsNoOption, b.IsRevision = value.IsNoOption, value.IsRevision
	}
	b.HasRevision = b.HasRevision || value.IsRevision
	b.Expanded, b.Glob, b.Search = b.Expanded || value.Expanded, b.Glob || value.Glob, max(b.Search, value.Search)
	b.SplitsAtSpaces = b.SplitsAtSpaces || value.SplitsAtSpaces || value.Glob && !quoted
	b.addText(value.PlainPrefix())
	if value.Plain < len(value.Text) {
		b.addExpansion(value.Text[value.Plain:], value.Tail)
	}
}

// addLiteral adds text that is unquoted or in double quotes, and removes the
// backslashes that escape a character.
func (b *wordBuilder) addLiteral(text string, quoted bool) {
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && canEscape(text[i+1], quoted) {
			i++
			b.noteQuoted()
			b.addText(text[i : i+1])
		} else if quoted {
			b.addText(text[i : i+1])
		} else {
			b.noteUnquoted(text[i])
			b.text = append(b.text, text[i])
		}
	}
}

// canEscape reports whether a backslash before c is an escape. In double quotes
// it is one before only four characters.
func canEscape(c byte, quoted bool) bool {
	return !quoted || c == '$' || c == '`' || c == '"' || c == '\\'
}

// noteUnquoted records what c means to the shell, just before it is added.
func (b *wordBuilder) noteUnquoted(c byte) {
	offset := len(b.text)
	switch {
	case c == '~' && offset == 0 && !b.sawQuote:
		b.tilde = true
	case (c == '~' || c == '=') && offset == 0 && b.sawQuote: // zsh expands these even after "".
		b.markUnclear()
	case c == '*' || c == '?':
		b.markGlob(offset)
	case c == '[':
		b.inBracket = true
		if b.bracket < 0 {
			b.bracket = offset
		}
	case c == '^' && b.inBracket && b.isPOSIX: // To dash this is one of the characters.
		b.isUnclear = true
	case c == ']' && b.bracket >= 0:
		b.inBracket = false
		b.markGlob(b.bracket)
	case c == '{' && b.brace < 0:
		b.brace = offset
	case c == ',' && b.brace >= 0:
		b.braceList = true
	case c == '.' && b.brace >= 0 && b.text[offset-1] == '.':
		b.braceList = true
	case c == '}' && b.braceList:
		b.hasBraces = true
	}
}

// endPlainAt records that the text from offset on is not known.
func (b *wordBuilder) endPlainAt(offset int) {
	if b.plainEnd < 0 || offset < b.plainEnd {
		b.plainEnd = offset
	}
}

// markGlob records a glob that starts at offset.
func (b *wordBuilder) markGlob(offset int) {
	b.Glob = true
	b.endPlainAt(offset)
}

// addHome adds $HOME. Where a path can start, which is at the start of the word
// or after "=", it becomes "~", so that a deny can tell which path is meant.
// The word still counts as expanded, so an allow does not rely on it.
func (b *wordBuilder) addHome() {
	atStart := len(b.text) == 0
	if !atStart && b.text[len(b.text)-1] != '=' {
		b.addExpansion("$HOME", "")
		return
	}
	b.Expanded = true
	b.tilde = b.tilde || atStart
	b.addText("~")
}

// These match the text around the variable in main..origin/$branch or $base...HEAD. They are
// narrow so that the word cannot become a path such as ../a, even if the variable is empty.
var (
	beforeRevision = regexp.MustCompile(`^(\w[\w/~^-]*\.{2,3})?(\w[\w-]*/)*$`)
	afterRevision  = regexp.MustCompile(`^(\.{2,3}\w[\w/~^-]*)?$`)
)

// finish returns the word. Braces that are still in it make it unknown from there on.
func (b *wordBuilder) finish() argv.Word {
	word := b.Word
	word.Text, word.Plain = string(b.text), len(b.text)
	if b.hasBraces {
		b.endPlainAt(b.brace)
		word.Expanded, word.Splits = true, true
	}
	if b.plainEnd >= 0 {
		word.Plain, word.Tail = b.plainEnd, b.tail()
	}
	word.IsPipe = b.pipeEnd > 0 && b.pipeEnd == len(b.text)
	word.IsNoOption = word.IsNoOption || word.IsPipe
	if word.IsRevision && len(b.text) > b.holes[0].end && !strings.ContainsRune(":./", rune(b.text[b.holes[0].end])) {
		word.IsNoOption = false // With no branch, the word is only what follows.
	}
	word.IsRevision = word.IsRevision && len(b.holes) == 1 && b.holes[0].end == len(b.text)
	word.HasRevision = word.HasRevision && len(b.holes) == 1 &&
		beforeRevision.Match(b.text[:b.holes[0].start]) && afterRevision.Match(b.text[b.holes[0].end:])
	looksLikeHome := word.Text == "~" || strings.HasPrefix(word.Text, "~/")
	switch {
	case b.tilde && !looksLikeHome: // The shell expands ~name, ~+ and ~- to other directories.
		word.Expanded, word.Tail = true, ""
	case !b.tilde && looksLikeHome && word.Plain > 0: // A quoted "~" is a file of that name.
		word.Text = "./" + word.Text
		word.Plain += len("./")
	}
	return word
}

// tail returns the word from plainEnd on as a glob, or "" if a part of it is not known.
func (b *wordBuilder) tail() string {
	if b.hasBraces || b.isUnclear {
		return ""
	}
	var tail strings.Builder
	from := b.plainEnd
	for _, h := range b.holes {
		switch {
		case h.start < from:
		case h.glob == "":
			return ""
		default:
			tail.Write(b.text[from:h.start])
			tail.WriteString(h.glob)
			from = h.end
		}
	}
	tail.Write(b.text[from:])
	if strings.Contains(tail.String(), "***/") { // In zsh, this goes down through links.
		return ""
	}
	return tail.String()
}
