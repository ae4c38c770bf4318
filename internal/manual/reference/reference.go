// Package reference writes the pages of docs/reference that come from the code. A test in
// cmd/grantbook compares them with the files, and "go generate" there rewrites those.
package reference

import (
	"fmt"
	"strings"
)

// A page is Markdown that is being written, one block after another.
type page struct{ strings.Builder }

func newPage(title, source string) *page {
	p := &page{}
	p.addf(`<!-- Do not edit. "go generate ./cmd/grantbook" writes this page from %s. -->`, source)
	p.add("# " + title)
	return p
}

func (p *page) add(blocks ...string) {
	for _, block := range blocks {
		if p.Len() > 0 {
			p.WriteString("\n")
		}
		p.WriteString(block + "\n")
	}
}

func (p *page) addf(format string, args ...any) { p.add(fmt.Sprintf(format, args...)) }

// addTable takes the first row for the heading.
func (p *page) addTable(rows [][]string) {
	var lines []string
	for i, row := range rows {
		line := "|"
		for _, cell := range row {
			line += " " + strings.ReplaceAll(cell, "|", `\|`) + " |"
		}
		lines = append(lines, line)
		if i == 0 {
			lines = append(lines, "|"+strings.Repeat("---|", len(row)))
		}
	}
	p.add(strings.Join(lines, "\n"))
}

// code returns each text as code, with commas between them.
func code(texts ...string) string {
	if len(texts) == 0 {
		return ""
	}
	return "`" + strings.Join(texts, "`, `") + "`"
}

// codeList is code for a list of the catalog, which has spaces between its names.
func codeList(names string) string { return code(strings.Fields(names)...) }

// sentence returns plain text with a capital, and with no star that Markdown could take for its own.
func sentence(text string) string {
	return strings.ToUpper(text[:1]) + strings.ReplaceAll(text[1:], "*", `\*`)
}
