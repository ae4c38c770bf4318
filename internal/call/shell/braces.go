package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// A brace expansion is followed only within these limits.
const (
	maxBraces       = 16       // in a word
	maxAlternatives = 64       // of a word
	maxBraceBytes   = 64 << 10 // in the alternatives of a whole line, each counted as it is written
)

// alternatives returns the words that a word with braces becomes, or nil if they are not known.
func (w *walker) alternatives(node *syntax.Word, hasSecret bool) (words []argv.Word) {
	text := w.source(node)
	// sh may not expand braces at all, and a substitution would run once for each word.
	if w.isPOSIX || strings.ContainsAny(text, "`(") || w.braceBytes > maxBraceBytes {
		return nil
	}
	nodes, ok := expandBraces(node, text)
	if !ok {
		w.braceBytes += maxAlternatives * len(text) // Trying has cost as much.
		return nil
	}
	w.braceBytes += len(nodes) * len(text)
	for _, alternative := range nodes {
		b := newWordBuilder()
		w.wordParts(&b, alternative.Parts, false)
		b.HasSecret = hasSecret
		// Bash drops an empty word and zsh keeps it. zsh also expands =name.
		if len(b.text) == 0 && !b.sawQuote || zshCommandPath.Match(b.text) {
			return nil
		}
		words = append(words, b.finish())
	}
	return words
}

// unusualRange finds a range with a step or a sign, which Bash and zsh expand differently.
var unusualRange = regexp.MustCompile(`\{[-+\w]+\.\.[-+\w]+\.\.|\{[-+]\w+\.\.|\.\.[-+]\w+\}`)

// expandBraces returns the words that braces such as {a,b} and {1..3} turn a word into. It
// reports false if they cannot be followed. text is the word as it is written.
func expandBraces(node *syntax.Word, text string) (words []*syntax.Word, ok bool) {
	if strings.Count(text, "{") > maxBraces || hasVariableBeforeBrace(node) || unusualRange.MatchString(text) {
		return nil, false
	}
	split := &syntax.Word{Parts: slices.Clone(node.Parts)}
	syntax.SplitBraces(split)
	for word, err := range expand.BracesSeq(nil, split) {
		// A range of letters such as {Z..a} has a backslash and a backquote, which Bash then obeys.
		if err != nil || len(words) == maxAlternatives || slices.ContainsFunc(word.Parts, isLoneBackslash) {
			return nil, false
		}
		words = append(words, word)
	}
	return words, true
}

// hasVariableBeforeBrace finds $a{b,c}, which Bash turns into the variables $ab and $ac.
func hasVariableBeforeBrace(node *syntax.Word) bool {
	for i, part := range node.Parts[1:] {
		variable, isVariable := node.Parts[i].(*syntax.ParamExp)
		if next, isText := part.(*syntax.Lit); isVariable && variable.Short && isText && strings.IndexAny(next.Value, "{,}") == 0 {
			return true
		}
	}
	return false
}

// hasLoneDollar finds the "$" in {$,}a, which Bash turns into $a.
func hasLoneDollar(part syntax.WordPart) bool {
	text, isText := part.(*syntax.Lit)
	return isText && strings.Contains(strings.NewReplacer(`\\`, "", `\$`, "").Replace(text.Value), "$")
}

func isLoneBackslash(part syntax.WordPart) bool {
	text, isText := part.(*syntax.Lit)
	return isText && text.Value == `\`
}

// Pattern returns the words that a tool's own glob, such as "src/*.{go,md}", stands for.
func Pattern(text string) []argv.Word {
	alternatives, ok := expandBraces(&syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: text}}}, text)
	if !ok {
		return []argv.Word{{Text: text, Plain: strings.IndexAny(text, "*?[{"), Expanded: true}}
	}
	words := make([]argv.Word, len(alternatives))
	for i, alternative := range alternatives {
		words[i] = argv.Literal(alternative.Lit())
		if paths.HasGlob(words[i].Text) {
			words[i] = argv.GlobWord(words[i].Text)
		}
	}
	return words
}
