package secrets

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// DropHereDocuments replaces the body of each here-document in a shell line with "…". A
// body is often a whole file, in which a secret may have no name.
func DropHereDocuments(line string) string {
	if !strings.Contains(line, "<<") || !strings.Contains(line, "\n") {
		return line
	}
	return replace(line, hereDocuments(line), "…")
}

// hereDocuments returns the bodies. It parses the line where it can, so that a "<<" which
// starts none does not hide the commands after it.
func hereDocuments(line string) []Span {
	// The parser recurses, and a line that is this long may be nested without end.
	const maxParsed = 64 << 10
	if len(line) > maxParsed {
		return seemingBodies(line, Span{0, len(line)})
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return seemingBodies(line, Span{0, len(line)})
	}
	var bodies []Span
	var searched Span // The words inside a word need no search of their own.
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Redirect:
			if node.Hdoc != nil {
				body := spanOf(node.Hdoc, line)
				// The parser counts the closing line in.
				body.End = body.Start + max(0, strings.LastIndexByte(line[body.Start:body.End], '\n'))
				bodies = append(bodies, body)
			}
		case *syntax.Word: // It may be a line for another shell, as in bash -c '...'.
			if word := spanOf(node, line); word.Start < searched.Start || word.End > searched.End {
				bodies, searched = append(bodies, seemingBodies(line, word)...), word
			}
		}
		return true
	})
	return merge(bodies)
}

func spanOf(node syntax.Node, line string) Span {
	end := min(int(node.End().Offset()), len(line))
	return Span{min(int(node.Pos().Offset()), end), end}
}

// opening is "<<EOF" with any quotes, and the rest of its line.
var opening = lazily(`(?:^|[^<])<<-?[ \t]*([\\"']*)([A-Za-z_][\w.-]*).*\n`)

// seemingBodies finds the bodies in a part of a text without parsing it.
func seemingBodies(text string, part Span) []Span {
	var bodies []Span
	for at := part.Start; ; {
		match := opening().FindStringSubmatchIndex(text[at:part.End])
		if match == nil {
			return bodies
		}
		isQuoted, word := match[3] > match[2], text[at+match[4]:at+match[5]]
		at += match[1]
		if !isQuoted && word != strings.ToUpper(word) {
			continue // It is more likely a shift, as in "1 << bits".
		}
		start := at
		for line := range strings.Lines(text[start:part.End]) {
			if strings.Trim(line, " \t\r\n\"')") == word {
				break
			}
			at += len(line)
		}
		bodies = append(bodies, Span{start, start + len(strings.TrimSuffix(text[start:at], "\n"))})
	}
}
