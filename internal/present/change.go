package present

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/patch"
	"github.com/grantbook/grantbook/internal/safe"
)

// Run is consecutive lines of a change that have the same mark.
type Run struct {
	// Mark is "+" for added lines, "-" for removed ones, " " for those that stay,
	// and "@" for a patch's own lines.
	Mark  string   `json:"mark"`
	Lines []string `json:"lines"`
}

// changeField escapes the runs in place. A file's tabs stay, since they are its indentation.
func changeField(name, title string, runs []Run) Field {
	field := Field{Name: name, Kind: Change, Text: safe.Text(title), Change: runs}
	field.Escaped = field.Text != title
	for _, run := range runs {
		for i, line := range run.Lines {
			run.Lines[i] = escapeBetween(line, "\t")
			field.Escaped = field.Escaped || run.Lines[i] != line
		}
	}
	return field
}

func appendLines(runs []Run, mark string, lines ...string) []Run {
	if len(lines) == 0 {
		return runs
	}
	if len(runs) == 0 || runs[len(runs)-1].Mark != mark {
		runs = append(runs, Run{Mark: mark})
	}
	last := &runs[len(runs)-1]
	last.Lines = append(last.Lines, lines...)
	return runs
}

// diff shows the lines that both texts start and end with as kept, and all those
// between as replaced. An edit is one place in a file, so that is enough.
func diff(oldText, newText string) []Run {
	before, after := splitLines(oldText), splitLines(newText)
	// A final newline is worth a line only if just one of the texts has it.
	if endsLine(oldText) && endsLine(newText) {
		before, after = withoutLast(before), withoutLast(after)
	}
	shortest := min(len(before), len(after))
	head, tail := 0, 0
	for head < shortest && before[head] == after[head] {
		head++
	}
	for head+tail < shortest && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	runs := appendLines(nil, " ", before[:head]...)
	runs = appendLines(runs, "-", before[head:len(before)-tail]...)
	runs = appendLines(runs, "+", after[head:len(after)-tail]...)
	return appendLines(runs, " ", before[len(before)-tail:]...)
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

func endsLine(text string) bool { return text == "" || strings.HasSuffix(text, "\n") }

func withoutLast(lines []string) []string { return lines[:max(len(lines)-1, 0)] }

const (
	beginPatch = "*** Begin Patch"
	endPatch   = "*** End Patch"
)

func isPatch(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), beginPatch) }

// patchFields returns a field for each file that a patch names, so that folding
// the change to one file never hides the name of the next.
func patchFields(name, text string) []Field {
	lines := splitLines(strings.TrimSpace(text))
	if strings.TrimSpace(lines[0]) == beginPatch && lines[len(lines)-1] == endPatch {
		lines = lines[1 : len(lines)-1]
	}
	if !slices.ContainsFunc(lines, isFileHeader) {
		return []Field{textField(name, Text, text)}
	}
	var fields []Field
	var title string
	var runs []Run
	for i, line := range lines {
		header, namesFile := patch.FileHeader(line)
		if !namesFile {
			mark, rest := splitMark(line)
			runs = appendLines(runs, mark, rest)
			continue
		}
		if i > 0 {
			fields = append(fields, changeField(name, title, runs))
		}
		title, runs = header, nil
	}
	return append(fields, changeField(name, title, runs))
}

func isFileHeader(line string) bool {
	_, namesFile := patch.FileHeader(line)
	return namesFile
}

func splitMark(line string) (mark, rest string) {
	if line != "" && strings.Contains("+- ", line[:1]) {
		return line[:1], line[1:]
	}
	return "@", line
}
