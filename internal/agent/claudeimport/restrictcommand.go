package claudeimport

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/judge/match"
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
// What follows them is compared with the text of that one command, as Claude Code does.
func restrictCommand(pattern string) translation {
	line, isOpen := cutOpenEnd(pattern)
	if strings.Trim(line, "* ") == "" {
		return restrictTool("Bash")
	}
	words, rest := cutPlainWords(line)
	// A star can end the last word, as in "git push --force*".
	endsInStar := strings.HasSuffix(rest, "*") && plainWord.MatchString(strings.TrimRight(rest, "*"))
	if endsInStar {
		words, rest = append(words, rest), ""
	}
	rule, text := grantbook.Rule{Tool: "*"}, line
	if len(words) > 0 && isProgram(words[0]) {
		rule.Command, rule.Args = words[0], words[1:]
		if rest == "" && (isOpen || endsInStar) {
			return exactly(rule)
		}
		// The words may be spelled in another way, as in "git -C lib push", so the text starts
		// at the last. Exact alone would pass over options, and meet "git push -u origin".
		rule.Exact, text = rest == "", strings.TrimSpace("*"+words[len(words)-1]+" "+rest)
	}
	switch {
	case isCompound(line):
		reason := "it is no single command, so its text is looked for anywhere in the line"
		return roughly(reason, withTexts(rule, "command", "*"+text, "", " *", ";*", "\n*", ")*")...)
	case !isOpen:
		return exactly(withTexts(rule, match.CommandText, text, "")...)
	case strings.Contains(line, "*"):
		return exactly(withTexts(rule, match.CommandText, text, " *")...)
	}
	// As the only wildcard, a last " *" also stands for no more words.
	return exactly(withTexts(rule, match.CommandText, text, "", " *")...)
}

var (
	quotedText      = regexp.MustCompile(`\\.|'[^']*'|"(\\.|[^"\\])*"`)
	controlOperator = regexp.MustCompile(`[|;\n]|&&|&(\s|$)|^\(`)
)

// isCompound reports whether a pattern is about more than a simple command, as
// "curl * | sh" and "while true*" are.
func isCompound(pattern string) bool {
	first, _, _ := strings.Cut(pattern, " ")
	return syntax.IsKeyword(strings.TrimRight(first, "*")) || controlOperator.MatchString(quotedText.ReplaceAllString(pattern, "x"))
}

var starRun = regexp.MustCompile(`\*+`)

// withTexts returns a copy of the rule for each ending. It needs the text with that ending under a key of "where".
func withTexts(rule grantbook.Rule, key, text string, endings ...string) []grantbook.Rule {
	var rules []grantbook.Rule
	for _, ending := range endings {
		rule.Where = map[string]string{key: starRun.ReplaceAllString(widenBackslashes(text)+ending, "*")}
		rules = append(rules, rule)
		if strings.HasSuffix(text, "*") && ending == "" {
			break // This covers the other endings.
		}
	}
	return rules
}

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
