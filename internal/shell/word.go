package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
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
}

// Literal returns a word that means just its text.
func Literal(text string) Word { return Word{Text: text, Plain: len(text)} }

// Unknown returns a word that could be anything, shown as text.
func Unknown(text string) Word { return Word{Text: text, Expanded: true} }

// Readable reports whether the program will get exactly this word.
func (w Word) Readable() bool { return !w.Glob && !w.Expanded }

// IsOption reports whether the word starts with a dash and is more than that.
func (w Word) IsOption() bool { return len(w.Text) > 1 && w.Text[0] == '-' }

// Split returns the path that the word names, which ends at the directory
// before any glob or expansion, and the rest.
func (w Word) Split() (named, rest string) {
	if w.Plain == len(w.Text) {
		return w.Text, ""
	}
	i := strings.LastIndexByte(w.Text[:w.Plain], '/') + 1
	return w.Text[:i], w.Text[i:]
}

// from returns the word without its first n bytes.
func (w Word) from(n int) Word {
	w.Text, w.Plain = w.Text[n:], max(w.Plain-n, 0)
	return w
}

// word reads a word, and walks the commands inside it.
func (w *walker) word(node *syntax.Word) Word {
	if len(node.Parts) == 1 {
		if lit, ok := node.Parts[0].(*syntax.Lit); ok && isPlain(lit.Value) {
			return Literal(lit.Value)
		}
	}
	w.wordEnd(node)
	b := wordBuilder{open: -1, bracket: -1, brace: -1}
	w.parts(&b, node.Parts, false)
	return b.finish()
}

func isPlain(text string) bool {
	for i := range len(text) {
		switch text[i] {
		case '\\', '*', '?', '[', '{', '~':
			return false
		}
	}
	return true
}

func (w *walker) parts(b *wordBuilder, parts []syntax.WordPart, quoted bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.literal(part.Value, quoted)
		case *syntax.SglQuoted:
			if part.Dollar && strings.Contains(part.Value, `\`) {
				b.expansion(w.source(part))
			} else {
				b.text = append(b.text, part.Value...)
			}
			b.sawQuote = true
		case *syntax.DblQuoted:
			if part.Dollar { // translated by the locale
				b.expansion("")
			}
			w.parts(b, part.Parts, true)
			b.sawQuote = true
		case *syntax.ExtGlob:
			if strings.ContainsAny(part.Pattern.Value, "$`<>") {
				w.unreadable(w.source(part), "it has a substitution inside a pattern")
			}
			b.glob(len(b.text))
			b.text = append(b.text, w.source(part)...)
		default:
			w.expansion(part)
			if isHome(part) {
				b.home()
			} else {
				b.expansion(w.source(part))
			}
		}
	}
}

func isHome(part syntax.WordPart) bool {
	p, ok := part.(*syntax.ParamExp)
	if !ok || p.Param == nil || p.Param.Value != "HOME" || p.Excl || p.Length || p.Slice != nil || p.Repl != nil {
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

// wordBuilder gathers a word from its parts. Its positions are -1 until seen.
type wordBuilder struct {
	Word
	text           []byte
	open           int  // the first glob or expansion
	bracket, brace int  // the first unquoted "[" and "{"
	list           bool // a "," or ".." follows the brace
	tilde          bool // the word starts at a home directory
	sawQuote       bool
}

func (b *wordBuilder) literal(text string, quoted bool) {
	for i := 0; i < len(text); i++ {
		c, at := text[i], len(b.text)
		switch {
		case c == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0):
			i++
			c = text[i]
		case quoted:
		case c == '~' && at == 0 && !b.sawQuote:
			b.tilde = true
		case c == '*' || c == '?':
			b.glob(at)
		case c == '[' && b.bracket < 0:
			b.bracket = at
		case c == ']' && b.bracket >= 0:
			b.glob(b.bracket)
		case c == '{' && b.brace < 0:
			b.brace = at
		case b.brace >= 0 && (c == ',' || c == '.' && b.text[at-1] == '.'):
			b.list = true
		case c == '}' && b.list:
			b.glob(b.brace)
		}
		b.text = append(b.text, c)
	}
}

func (b *wordBuilder) openAt(i int) {
	if b.open < 0 || i < b.open {
		b.open = i
	}
}

func (b *wordBuilder) glob(at int) {
	b.Glob = true
	b.openAt(at)
}

func (b *wordBuilder) expansion(source string) {
	b.Expanded = true
	b.openAt(len(b.text))
	b.text = append(b.text, source...)
}

// home adds $HOME, which is known on paper where a path can start.
func (b *wordBuilder) home() {
	if n := len(b.text); n > 0 && b.text[n-1] != '=' {
		b.expansion("$HOME")
		return
	}
	b.Expanded, b.tilde = true, b.tilde || len(b.text) == 0
	b.text = append(b.text, '~')
}

func (b *wordBuilder) finish() Word {
	b.Text, b.Plain = string(b.text), len(b.text)
	if b.open >= 0 {
		b.Plain = b.open
	}
	own := b.Text == "~" || strings.HasPrefix(b.Text, "~/")
	switch {
	case b.tilde && !own: // ~name, ~+ or ~-
		b.Expanded = true
	case !b.tilde && own:
		b.Text, b.Plain = "./"+b.Text, b.Plain+2
	}
	return b.Word
}
