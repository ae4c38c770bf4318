package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/argv"
)

// word turns a word of the syntax tree into a Word, and walks any commands
// that are substituted inside it.
func (w *walker) word(node *syntax.Word) argv.Word {
	if text, ok := ordinaryText(node); ok {
		return argv.Literal(text)
	}
	b := w.buildWord(node)
	return b.finish()
}

// appendWords is word for an argument, which braces can turn into several words.
func (w *walker) appendWords(words []argv.Word, node *syntax.Word) []argv.Word {
	if text, ok := ordinaryText(node); ok {
		return append(words, argv.Literal(text))
	}
	b := w.buildWord(node)
	// The text does not show which braces were quoted, and sh may not expand them at all.
	if !b.hasBraces || b.expanded || b.quotedBrace || w.isPOSIX {
		return append(words, b.finish())
	}
	return append(words, expandBraces(b.finish())...)
}

func (w *walker) buildWord(node *syntax.Word) wordBuilder {
	w.checkWordEnd(node)
	w.checkWordDialect(node)
	b := wordBuilder{plainEnd: -1, bracket: -1, brace: -1}
	w.wordParts(&b, node.Parts, false)
	return b
}

// ordinaryText returns the text of a word in which nothing is special to the
// shell: it has no quote, escape, expansion, glob or tilde.
func ordinaryText(node *syntax.Word) (string, bool) {
	if len(node.Parts) != 1 {
		return "", false
	}
	lit, ok := node.Parts[0].(*syntax.Lit)
	if !ok || strings.ContainsAny(lit.Value, `\*?[{~$`) || strings.HasPrefix(lit.Value, "=") {
		return "", false
	}
	return lit.Value, true
}

// wordParts adds parts to b. quoted says that they stand in double quotes.
func (w *walker) wordParts(b *wordBuilder, parts []syntax.WordPart, quoted bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.addLiteral(part.Value, quoted)
		case *syntax.SglQuoted:
			if part.Dollar && strings.Contains(part.Value, `\`) {
				// The escapes in $'…' are not decoded, so its value is unknown.
				b.addExpansion(w.source(part))
			} else {
				b.addText(part.Value)
			}
			b.sawQuote = true
		case *syntax.DblQuoted:
			if part.Dollar {
				// The locale may translate $"…" into any text.
				b.addExpansion("")
			}
			w.wordParts(b, part.Parts, true)
			b.sawQuote = true
		case *syntax.ExtGlob:
			// The parser keeps the pattern as text, so commands in it cannot be walked.
			// To zsh it is a list of glob qualifiers, one of which runs code.
			w.unreadable(w.source(part), "it has a pattern in parentheses, which can run code")
			b.markGlob(len(b.text))
			b.addText(w.source(part))
		default:
			w.expansion(part)
			w.addExpanded(b, part, quoted)
		}
	}
}

// addExpanded adds to b what is known of the value of an expansion.
func (w *walker) addExpanded(b *wordBuilder, part syntax.WordPart, quoted bool) {
	atStart := len(b.text) == 0
	if value, known := w.knownValue(part, quoted, atStart); known {
		b.addKnown(value)
		return
	}
	if expandsToHome(part) {
		b.addHome()
		return
	}
	source := w.source(part)
	b.addExpansion(source)
	_, isProcess := part.(*syntax.ProcSubst)
	_, isArithmetic := part.(*syntax.ArithmExp)
	parameter, _ := part.(*syntax.ParamExp)
	switch {
	case isProcess && atStart:
		b.pipeEnd = len(b.text)
	case isProcess, isArithmetic, source == "$$", source == "$?", source == "$!":
	case !quoted || parameter != nil && strings.Contains(source, "@"):
		b.splits = true // Even in quotes, "$@" is a word for each argument.
	}
}

// expandsToHome reports whether part is $HOME, or a form such as ${HOME:?} or
// ${HOME:-x} that has the same value whenever HOME is set.
func expandsToHome(part syntax.WordPart) bool {
	p, ok := part.(*syntax.ParamExp)
	if !ok || p.Param == nil || p.Param.Value != "HOME" {
		return false
	}
	if p.Excl || p.Length || p.Slice != nil || p.Repl != nil {
		return false
	}
	if p.Exp == nil {
		return true
	}
	switch p.Exp.Op {
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull, syntax.DefaultUnset, syntax.DefaultUnsetOrNull:
		return true
	}
	return false
}

// A wordBuilder gathers a Word from its parts.
type wordBuilder struct {
	text []byte

	// These are offsets in text. Each is -1 until it has been seen.
	plainEnd int // the first glob or expansion
	bracket  int // the first unquoted "["
	brace    int // the first unquoted "{"

	glob      bool // becomes Word.Glob
	expanded  bool // becomes Word.Expanded
	braceList bool // a "," or ".." follows the brace, so a "}" completes a brace expansion
	hasBraces bool // it has a whole brace expansion
	tilde     bool // the word starts with an unquoted "~" or with $HOME
	sawQuote  bool // a quoted part came earlier, even an empty one

	splits      bool // becomes Word.Splits
	noOption    bool // becomes Word.IsNoOption
	quotedBrace bool // a brace or a comma is quoted
	pipeEnd     int  // where a process substitution at the start of the word ends
}

// addText adds text in which no character is special.
func (b *wordBuilder) addText(text string) {
	b.quotedBrace = b.quotedBrace || strings.ContainsAny(text, "{},")
	b.text = append(b.text, text...)
}

// addKnown adds what is known of a variable's value.
func (b *wordBuilder) addKnown(value argv.Word) {
	if len(b.text) == 0 {
		b.tilde = strings.HasPrefix(value.Text, "~")
		b.noOption = value.IsNoOption
	}
	if value.Plain < len(value.Text) {
		b.addExpansion(value.Text)
		return
	}
	b.expanded = b.expanded || value.Expanded
	b.addText(value.Text)
}

// addLiteral adds text that is unquoted or in double quotes, and removes the
// backslashes that escape a character.
func (b *wordBuilder) addLiteral(text string, quoted bool) {
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && canEscape(text[i+1], quoted) {
			i++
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
	case c == '*' || c == '?':
		b.markGlob(offset)
	case c == '[' && b.bracket < 0:
		b.bracket = offset
	case c == ']' && b.bracket >= 0:
		b.markGlob(b.bracket)
	case c == '{' && b.brace < 0:
		b.brace = offset
	case c == ',' && b.brace >= 0:
		b.braceList = true
	case c == '.' && b.brace >= 0 && b.text[offset-1] == '.':
		b.braceList = true
	case c == '}' && b.braceList:
		b.hasBraces = true
		b.endPlainAt(b.brace)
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
	b.glob = true
	b.endPlainAt(offset)
}

// addExpansion adds a part whose value is unknown, as it is written.
func (b *wordBuilder) addExpansion(source string) {
	b.expanded = true
	b.endPlainAt(len(b.text))
	b.addText(source)
}

// addHome adds $HOME. Where a path can start, which is at the start of the word
// or after "=", it becomes "~", so that a deny can tell which path is meant.
// The word still counts as expanded, so an allow does not rely on it.
func (b *wordBuilder) addHome() {
	atStart := len(b.text) == 0
	if !atStart && b.text[len(b.text)-1] != '=' {
		b.addExpansion("$HOME")
		return
	}
	b.expanded = true
	if atStart {
		b.tilde = true
	}
	b.addText("~")
}

func (b *wordBuilder) finish() argv.Word {
	isPipe := b.pipeEnd > 0 && b.pipeEnd == len(b.text)
	word := argv.Word{
		Text: string(b.text), Plain: len(b.text), Glob: b.glob, Expanded: b.expanded || b.hasBraces,
		Splits: b.splits || b.hasBraces, IsNoOption: b.noOption || isPipe, IsPipe: isPipe,
	}
	if b.plainEnd >= 0 {
		word.Plain = b.plainEnd
	}
	looksLikeHome := word.Text == "~" || strings.HasPrefix(word.Text, "~/")
	switch {
	case b.tilde && !looksLikeHome: // The shell expands ~name, ~+ and ~- to other directories.
		word.Expanded = true
	case !b.tilde && looksLikeHome: // A quoted "~" is a file of that name.
		word.Text = "./" + word.Text
		word.Plain += len("./")
	}
	return word
}
