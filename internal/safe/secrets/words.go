package secrets

import "strings"

// MaskWords masks the words of a command, whose quotes have been removed. It also drops the
// body of any here-document in a word.
func MaskWords(words []string) []string {
	// A word's secret may be told by the words before it, so they are searched as one line. The
	// quotes inside a word would confuse that, and are blanked out.
	var line strings.Builder
	starts := make([]int, len(words))
	for i, word := range words {
		quote := ""
		if word == "" || strings.ContainsAny(word, " \t\r\n;&|<>()[]{}") {
			quote = `"`
		}
		line.WriteString(quote)
		starts[i] = line.Len()
		line.WriteString(blankQuotes.Replace(word))
		line.WriteString(quote + " ")
	}
	inLine := Find(line.String())

	masked := make([]string, len(words))
	for i, word := range words {
		for len(inLine) > 0 && inLine[0].End <= starts[i] {
			inLine = inLine[1:]
		}
		found := Find(word)
		for _, span := range inLine {
			if span.Start >= starts[i]+len(word) {
				break
			}
			found = append(found, Span{max(0, span.Start-starts[i]), min(len(word), span.End-starts[i])})
		}
		masked[i] = DropHereDocuments(replace(word, merge(found), Placeholder))
	}
	return masked
}

var blankQuotes = strings.NewReplacer(`"`, "~", `'`, "~", "`", "~", `\`, "~")

// MaskValue masks the value of a variable or an argument that has a name.
func MaskValue(name, value string) string {
	if suggestsSecret(name) && isSecret(value, Span{0, len(value)}) {
		return Placeholder
	}
	return Mask(DropHereDocuments(value))
}
