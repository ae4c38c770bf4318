package shell

import (
	"regexp"
	"strings"

	"github.com/grantbook/grantbook/internal/call/argv"
)

// maxAlternatives is the most words that a brace expansion is followed into.
const maxAlternatives = 64

var (
	// innermostList finds a brace expansion such as {a,b} that has none inside it.
	innermostList = regexp.MustCompile(`\{([^{}]*,[^{}]*)\}`)
	// sequence finds a brace expansion such as {1..9} or {a..f}.
	sequence = regexp.MustCompile(`\{[-\w]+\.\.[-\w.]+\}`)
)

// expandBraces returns the words that a brace expansion turns a word into. A
// sequence becomes a glob. Braces that cannot be followed give one unknown word.
func expandBraces(w argv.Word) []argv.Word {
	unknown := w
	unknown.Expanded, unknown.Splits = true, true
	var words []argv.Word
	for todo := []string{sequence.ReplaceAllString(w.Text, "?*")}; len(todo) > 0; todo = todo[1:] {
		text := todo[0]
		match := innermostList.FindStringSubmatchIndex(text)
		if match == nil && (text == "" || strings.ContainsAny(text, "{}")) {
			return []argv.Word{unknown}
		}
		if match == nil {
			words = append(words, globWord(text))
			continue
		}
		choices := strings.Split(text[match[2]:match[3]], ",")
		if len(words)+len(todo)+len(choices) > maxAlternatives {
			return []argv.Word{unknown}
		}
		for _, choice := range choices {
			todo = append(todo, text[:match[0]]+choice+text[match[1]:])
		}
	}
	return words
}

// globWord returns text as a word in which glob characters are special.
func globWord(text string) argv.Word {
	word := argv.Literal(text)
	if at := strings.IndexAny(text, "*?["); at >= 0 {
		word.Plain, word.Glob = at, true
	}
	return word
}

// Pattern returns the words that a tool's own glob, such as "src/*.{go,md}", stands for.
func Pattern(text string) []argv.Word {
	at := strings.IndexAny(text, "*?[{")
	if at < 0 {
		return []argv.Word{argv.Literal(text)}
	}
	return expandBraces(argv.Word{Text: text, Plain: at, Glob: true})
}
