package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/byteset"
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

// appendWords is word for an argument, which braces or "$(find …)" can turn into several words.
func (w *walker) appendWords(words []argv.Word, node *syntax.Word) []argv.Word {
	if text, ok := ordinaryText(node); ok {
		return append(words, argv.Literal(text))
	}
	b := w.buildWord(node)
	if names := w.namesFrom(node); names != nil {
		return append(words, names...)
	}
	if b.hasBraces {
		if alternatives := w.alternatives(node, b.HasSecret); alternatives != nil {
			return append(words, alternatives...)
		}
	}
	return append(words, b.finish())
}

func isOneSubstitution(node *syntax.Word) bool {
	_, isSubstitution := node.Parts[0].(*syntax.CmdSubst)
	return isSubstitution && len(node.Parts) == 1
}

func (w *walker) buildWord(node *syntax.Word) wordBuilder {
	w.checkWordEnd(node)
	w.checkWordDialect(node)
	b, secretsBefore := newWordBuilder(), w.secretUses
	b.lastPart, b.isPOSIX = lastPart(node.Parts), w.isPOSIX
	w.wordParts(&b, node.Parts, false)
	b.HasSecret = w.secretUses > secretsBefore
	if b.hasBraces && slices.ContainsFunc(node.Parts, hasLoneDollar) {
		w.unreadable(w.source(node), `its braces may join a "$" to other text, which Bash then expands`)
	}
	return b
}

// lastPart returns the end of a word, inside any double quotes.
func lastPart(parts []syntax.WordPart) syntax.WordPart {
	last := parts[len(parts)-1]
	if quoted, isQuoted := last.(*syntax.DblQuoted); isQuoted && len(quoted.Parts) > 0 {
		return lastPart(quoted.Parts)
	}
	return last
}

var specialCharacters = byteset.Of(`\*?[{~$`)

// ordinaryText returns the text of a word in which nothing is special to the
// shell: it has no quote, escape, expansion, glob or tilde.
func ordinaryText(node *syntax.Word) (string, bool) {
	if len(node.Parts) != 1 {
		return "", false
	}
	lit, ok := node.Parts[0].(*syntax.Lit)
	if !ok || specialCharacters.AnyIn(lit.Value) || strings.HasPrefix(lit.Value, "=") {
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
			b.noteQuoted()
			if part.Dollar && strings.Contains(part.Value, `\`) {
				// The escapes in $'…' are not decoded, so its value is unknown.
				b.addExpansion(w.source(part), "")
			} else {
				b.addText(part.Value)
			}
			b.sawQuote = true
		case *syntax.DblQuoted:
			b.noteQuoted()
			if part.Dollar {
				// The locale may translate $"…" into any text.
				b.addExpansion("", "")
			}
			w.wordParts(b, part.Parts, true)
			b.sawQuote = true
		case *syntax.ExtGlob:
			// The parser keeps the pattern as text, so commands in it cannot be walked.
			// To zsh it is a list of glob qualifiers, one of which runs code.
			w.unreadable(w.source(part), "it has a pattern in parentheses, which can run code")
			b.addExpansion(w.source(part), "")
		default:
			w.expansion(part)
			w.addExpanded(b, part, quoted)
		}
	}
}

// addExpanded adds to b what is known of the value of an expansion.
func (w *walker) addExpanded(b *wordBuilder, part syntax.WordPart, quoted bool) {
	atStart := len(b.text) == 0
	if w.zshReadsOn(part) {
		b.addExpansion(w.source(part), "")
		b.Splits = b.Splits || !quoted
		return
	}
	if value, known := w.knownValue(b, part, quoted); known {
		b.addKnown(value, quoted)
		return
	}
	if expandsToHome(part) {
		b.addHome()
		return
	}
	source := w.source(part)
	b.addExpansion(source, "")
	_, isProcess := part.(*syntax.ProcSubst)
	parameter, _ := part.(*syntax.ParamExp)
	switch {
	case isProcess && atStart:
		b.pipeEnd = len(b.text)
	case isProcess:
	case !quoted || parameter != nil && strings.Contains(source, "@"):
		b.Splits = true // Even in quotes, "$@" is a word for each argument.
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
