package argv

import "strings"

// awkReachesOut lists what lets a program for awk run something, open a file of its
// own choice, or read the environment. A continued line could hide any of them.
var awkReachesOut = []string{"system", "getline", "ARGV", "ENVIRON", "SYMTAB", "extension", "@", "\\\n"}

// maxAwkBytes is the longest program that can count as harmless. It bounds the search below.
const maxAwkBytes = 8 << 10

// isUnsafeAwk reports whether a program for awk may do more than print what it reads.
//
// Telling a regular expression from a division takes a whole parser, so this works
// on the raw text, and errs towards unsafe.
func isUnsafeAwk(program operand) bool {
	text := program.Text
	if !program.Readable() || len(text) > maxAwkBytes {
		return true
	}
	for _, word := range awkReachesOut {
		if strings.Contains(text, word) {
			return true
		}
	}
	for _, rest, found := strings.Cut(text, "print"); found; _, rest, found = strings.Cut(rest, "print") {
		if mayRedirect(rest) {
			return true
		}
	}
	return false
}

// mayRedirect reports whether a print statement has ">" or "|". It is given the text
// from the statement's arguments to the end of the program.
func mayRedirect(text string) bool {
	inString := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '>' || c == '|':
			return true
		case c == ';' || c == '}':
			return false
		case c == '/' || c == '#':
			// A regular expression or a comment may hide where the statement ends.
			return strings.ContainsAny(text[i:], ">|")
		}
	}
	return false
}
