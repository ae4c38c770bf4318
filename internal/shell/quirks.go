package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file covers the places where the parser and Bash read a line
// differently, in ways that could hide a command.

// maxMends is how often a line is parsed again for continuedComment.
const maxMends = 8

// quirk returns why the parser's reading of text cannot be trusted, or "".
func quirk(text string) string {
	// The parser skips these where Bash keeps them, so a "#" after one would
	// pass for a comment.
	if strings.IndexByte(text, '\r') >= 0 || strings.IndexByte(text, 0) >= 0 {
		return "it has a carriage return or NUL"
	}
	return ""
}

// continuedComment returns the offset of the first backslash that ends a
// comment, or -1. The parser joins the next line to the command; Bash does not.
func continuedComment(text string, file *syntax.File) int {
	if !strings.Contains(text, "\\\n") || !strings.Contains(text, "#") {
		return -1
	}
	inWord := make([]bool, len(text))
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
			for i := int(node.Pos().Offset()); i < min(int(node.End().Offset()), len(text)); i++ {
				inWord[i] = true
			}
		}
		return true
	})
	inComment := false
	for i := range len(text) {
		switch text[i] {
		case '#': // elsewhere it is an operator, as in ${#x}
			inComment = inComment || !inWord[i] && (i == 0 || strings.IndexByte(" \t\n;&|()<>`", text[i-1]) >= 0)
		case '\n':
			if inComment && text[i-1] == '\\' {
				return i - 1
			}
			inComment = false
		}
	}
	return -1
}

var simpleDelimiter = regexp.MustCompile(`^(\\?[^\\'"$]+|'[^\\']+'|"[^\\"$]+")$`)

// document walks a here-document, and makes sure that Bash ends it where the
// parser did. Bash joins continued lines before it looks for the delimiter,
// and in $(…) also takes the delimiter with a ")" after it. The parser, for its
// part, takes a delimiter that only follows an expansion on its line.
func (w *walker) document(r *syntax.Redirect, delimiter string) {
	sure := simpleDelimiter.MatchString(w.source(r.Word))
	if r.Hdoc != nil {
		w.word(r.Hdoc)
		body := w.source(r.Hdoc) // with the delimiter's line
		if w.source(r.Word) == delimiter {
			body = strings.ReplaceAll(body, "\\\n", "")
		}
		var line string
		for line = range strings.Lines(body) {
			if r.Op == syntax.DashHdoc {
				line = strings.TrimLeft(line, "\t")
			}
			rest, starts := strings.CutPrefix(line, delimiter)
			sure = sure && (!starts || rest != "\n" && (w.depth == 0 || !strings.Contains(rest, ")")))
		}
		sure = sure && line == delimiter
	}
	if !sure {
		w.unreadable(w.source(r.Word), "the end of its here-document is not certain")
	}
}

var escapedInBackquotes = strings.NewReplacer(`\\`, "", "\\`", "")

// backquotes makes sure that Bash ends `…` where the parser did. Bash takes
// the first backquote without a backslash, even in quotes or a here-document.
func (w *walker) backquotes(s *syntax.CmdSubst) {
	text := w.source(s)
	inner := escapedInBackquotes.Replace(strings.TrimPrefix(strings.TrimSuffix(text, "`"), "`"))
	if strings.Contains(inner, "`") || strings.Contains(inner, "<<") {
		w.unreadable(text, "it has backquotes that may be read in two ways, where $(…) would not")
	}
}

// wordEnd makes sure that a word ends where the parser says. Inside
// parentheses or backquotes, it takes the "#" in ""# or $x# for a comment.
func (w *walker) wordEnd(node *syntax.Word) {
	if end := int(node.End().Offset()); end < len(w.text) && strings.HasPrefix(trimContinuations(w.text[end:]), "#") {
		w.unreadable(w.source(node), `it has a "#" that may or may not start a comment`)
	}
}

func trimContinuations(text string) string {
	for strings.HasPrefix(text, "\\\n") {
		text = text[2:]
	}
	return text
}
