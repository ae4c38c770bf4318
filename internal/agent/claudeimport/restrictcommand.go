package claudeimport

import (
	"regexp"
	"strings"

	"github.com/grantbook/grantbook"
)

// plainWord matches a word that means the same to Claude Code's text match as to a shell.
var plainWord = regexp.MustCompile(`^[\w@%+=:,./~^-]+$`)

// cutPlainWords splits a pattern before its first word with a wildcard, a quote or other shell syntax.
func cutPlainWords(pattern string) (words []string, rest string) {
	rest = strings.TrimSpace(pattern)
	for rest != "" {
		word, after, _ := strings.Cut(rest, " ")
		if !plainWord.MatchString(word) {
			break
		}
		words = append(words, word)
		rest = strings.TrimLeft(after, " ")
	}
	return words, rest
}

// restrictCommand translates the pattern of a deny or an ask for Bash. Its plain words
// become a command with arguments, which also meets other spellings of that command.
// What follows them is looked for in the text of the line, as Claude Code does.
func restrictCommand(pattern string) translation {
	line, isOpen := cutOpenEnd(pattern)
	if strings.Trim(line, "* ") == "" {
		return restrictTool("Bash")
	}
	words, rest := cutPlainWords(line)
	// A star can end the last word, as in "git push --force*".
	endsInStar := strings.HasSuffix(rest, "*") && plainWord.MatchString(strings.TrimRight(rest, "*"))
	if endsInStar {
		words, rest, isOpen = append(words, rest), "", true
	}
	if len(words) == 0 || !isProgram(words[0]) {
		return roughly(anywhereInLine, grantbook.Rule{Tool: "*", Where: lineContains(line)})
	}
	rule := grantbook.Rule{Tool: "*", Command: words[0], Args: words[1:]}
	if rest == "" {
		rule.Exact = !isOpen
		return exactly(rule)
	}
	// In "git * main" the space keeps "domain" from matching.
	if !strings.HasPrefix(rest, "*") {
		rest = " " + rest
	}
	rule.Where = lineContains(rest)
	return roughly("what follows "+strings.Join(words, " ")+" is looked for anywhere in the line", rule)
}

const anywhereInLine = "its text is looked for anywhere in the line"

// isProgram reports whether a deny can have a word as its command. An assignment or a
// keyword such as "export" is no command, and a path cannot have a wildcard.
func isProgram(word string) bool {
	start, isPrefix := strings.CutSuffix(word, "*")
	if isPrefix && mayBeKeyword(start) {
		return false
	}
	call, isCall := parseCall(word + " argument")
	rule := grantbook.Rule{Tool: "*", Decision: grantbook.Deny, Command: word}
	return isCall && len(call.Assigns) == 0 && rule.Validate() == nil
}

// mayBeKeyword reports whether a text starts one of the words that look like programs but are shell syntax.
func mayBeKeyword(start string) bool {
	return strings.Contains(" export declare local readonly typeset let time coproc", " "+start)
}

var starRun = regexp.MustCompile(`\*+`)

// lineContains returns the "where" that finds a pattern anywhere in a shell line.
func lineContains(pattern string) map[string]string {
	return map[string]string{"command": starRun.ReplaceAllString("*"+widenBackslashes(pattern)+"*", "*")}
}
