package shell

import (
	"regexp"
	"strings"
)

// maxAlternatives is the most words that a brace expansion is followed into.
const maxAlternatives = 64

var (
	// innermostList finds a brace expansion such as {a,b} that has none inside it.
	innermostList = regexp.MustCompile(`\{([^{}]*,[^{}]*)\}`)
	// sequence finds a brace expansion such as {1..9} or {a..f}.
	sequence = regexp.MustCompile(`\{[-\w]+\.\.[-\w.]+\}`)
)

// alternatives returns the words that a brace expansion turns the word into. A
// sequence becomes a glob. Braces that cannot be followed give one unknown word.
func (w Word) alternatives() []Word {
	if !w.Glob || w.Plain == len(w.Text) || !strings.Contains(w.Text, "{") {
		return []Word{w}
	}
	unknown := w
	unknown.Expanded = true
	if w.Expanded || w.hasQuotedBrace {
		return []Word{unknown}
	}
	var words []Word
	for todo := []string{sequence.ReplaceAllString(w.Text, "?*")}; len(todo) > 0; todo = todo[1:] {
		text := todo[0]
		match := innermostList.FindStringSubmatchIndex(text)
		if match == nil && strings.ContainsAny(text, "{}") {
			return []Word{unknown}
		}
		if match == nil {
			words = append(words, globWord(text))
			continue
		}
		choices := strings.Split(text[match[2]:match[3]], ",")
		if len(words)+len(todo)+len(choices) > maxAlternatives {
			return []Word{unknown}
		}
		for _, choice := range choices {
			todo = append(todo, text[:match[0]]+choice+text[match[1]:])
		}
	}
	return words
}

// globWord returns text as a word in which glob characters are special.
func globWord(text string) Word {
	word := Literal(text)
	if at := strings.IndexAny(text, "*?["); at >= 0 {
		word.Plain, word.Glob = at, true
	}
	return word
}

// Pattern returns the words that a tool's own glob, such as "src/*.{go,md}", stands for.
func Pattern(text string) []Word {
	at := strings.IndexAny(text, "*?[{")
	if at < 0 {
		return []Word{Literal(text)}
	}
	return Word{Text: text, Plain: at, Glob: true}.alternatives()
}
