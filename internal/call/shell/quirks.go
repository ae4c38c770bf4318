package shell

import (
	"errors"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file covers the cases in which the parser and Bash read a line
// differently, in ways that could hide a command. Each check adds an unreadable
// command where the two may disagree.

// maxReparses is the most times that parseAsBash parses a script again.
const maxReparses = 8

// parseAsBash is parse, corrected for comments that end in a backslash. The
// parser joins the next line to the command before such a comment, and Bash
// does not. So each such backslash is replaced by a space, and the text is
// parsed again. The text that was parsed last is returned, even with an error.
func parseAsBash(text string) (*syntax.File, string, error) {
	for range 1 + maxReparses {
		file, err := parse(text)
		if err != nil {
			return nil, text, err
		}
		backslash := backslashEndingComment(text, file)
		if backslash < 0 {
			return file, text, nil
		}
		text = text[:backslash] + " " + text[backslash+1:]
	}
	return nil, text, errors.New("it has many comments that end in a backslash")
}

// backslashEndingComment returns the offset of the first backslash that ends a
// comment, or -1.
func backslashEndingComment(text string, file *syntax.File) int {
	if !strings.Contains(text, "\\\n") || !strings.Contains(text, "#") {
		return -1
	}
	inLiteral := literalBytes(text, file)
	inComment := false
	for i := range len(text) {
		switch text[i] {
		case '#':
			// Anywhere but at the start of a word it is an operator, as in ${#x}.
			startsWord := i == 0 || strings.IndexByte(" \t\n;&|()<>`", text[i-1]) >= 0
			if startsWord && !inLiteral[i] {
				inComment = true
			}
		case '\n':
			if inComment && text[i-1] == '\\' {
				return i - 1
			}
			inComment = false
		}
	}
	return -1
}

// literalBytes reports, for each byte of text, whether it is literal text in a word.
func literalBytes(text string, file *syntax.File) []bool {
	inLiteral := make([]bool, len(text))
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
			end := min(int(node.End().Offset()), len(text))
			for i := int(node.Pos().Offset()); i < end; i++ {
				inLiteral[i] = true
			}
		}
		return true
	})
	return inLiteral
}

// checkSkippedBytes looks for the bytes that the parser skips and Bash keeps.
// A "#" after one of them would pass for the start of a comment.
func (w *walker) checkSkippedBytes(text string) {
	if strings.Contains(text, "\r") || strings.Contains(text, "\x00") {
		w.unreadable(text, "it has a carriage return or NUL")
	}
}

// simpleDelimiter matches the usual ways to write the delimiter of a
// here-document: EOF, \EOF, 'EOF' and "EOF".
var simpleDelimiter = regexp.MustCompile(`^(\\?[^\\'"$]+|'[^\\']+'|"[^\\"$]+")$`)

// checkHeredocEnd makes sure that Bash ends a here-document where the parser did.
func (w *walker) checkHeredocEnd(r *syntax.Redirect, delimiter string) {
	if !w.heredocEndIsCertain(r, delimiter) {
		w.unreadable(w.source(r.Word), "the end of its here-document is not certain")
	}
}

func (w *walker) heredocEndIsCertain(r *syntax.Redirect, delimiter string) bool {
	if !simpleDelimiter.MatchString(w.source(r.Word)) {
		return false
	}
	if r.Hdoc == nil {
		return true // The document is empty.
	}
	body := w.source(r.Hdoc) // This includes the closing delimiter, without its newline.
	if w.source(r.Word) == delimiter {
		// If the delimiter is unquoted, Bash joins continued lines before it looks for it.
		body = strings.ReplaceAll(body, "\\\n", "")
	}
	var lastLine string
	for line := range strings.Lines(body) {
		if r.Op == syntax.DashHdoc {
			line = strings.TrimLeft(line, "\t")
		}
		// Bash would stop earlier at a line that is the delimiter. Inside $(…), it
		// also stops at the delimiter with a ")" after it.
		if rest, ok := strings.CutPrefix(line, delimiter); ok {
			if rest == "\n" || (w.depth > 0 && strings.Contains(rest, ")")) {
				return false
			}
		}
		lastLine = line
	}
	// The parser stops at a delimiter that follows an expansion on the same
	// line, where Bash would read on.
	return lastLine == delimiter
}

// dropBackquoteEscapes removes the escaped backslashes and backquotes.
var dropBackquoteEscapes = strings.NewReplacer(`\\`, "", "\\`", "")

// checkBackquoteEnd makes sure that Bash ends `…` where the parser did. Bash
// stops at the first unescaped backquote, even in quotes or a here-document.
func (w *walker) checkBackquoteEnd(s *syntax.CmdSubst) {
	text := w.source(s)
	inner := strings.TrimPrefix(strings.TrimSuffix(text, "`"), "`")
	inner = dropBackquoteEscapes.Replace(inner)
	if strings.Contains(inner, "`") || strings.Contains(inner, "<<") {
		w.unreadable(text, "it has backquotes that may be read in two ways, where $(…) would not")
	}
}

// checkWordEnd makes sure that Bash ends a word where the parser did. Inside
// parentheses or backquotes, the parser takes the "#" in ""# or $x# for the
// start of a comment, and Bash takes it for a part of the word.
func (w *walker) checkWordEnd(node *syntax.Word) {
	if strings.HasPrefix(w.textAfter(node), "#") {
		w.unreadable(w.source(node), `it has a "#" that may or may not start a comment`)
	}
}
