// Package patch finds the files in the text of an apply_patch call.
package patch

import "strings"

// File is a file that a patch adds, updates, moves or deletes.
type File struct {
	Path    string
	Removed bool // the patch deletes it, or moves it away
}

// Marker starts every line of a patch that is not a part of a file's text.
const Marker = "*** "

// Files returns the files that a patch's headers name, in order. It reports false
// for text that is no patch, or that has a header which it does not know.
//
// Some readers trim each line, so an indented header counts too. That may take a
// line of context for one more file, but never misses a file.
//
// Codex drops tabs and carriage returns from a path, and other readers keep them. Such a
// file is returned a second time without them, at the end.
func Files(text string) (files []File, ok bool) {
	files, ok = filesAsWritten(text)
	for _, file := range files {
		if strings.ContainsAny(file.Path, "\t\r") {
			files = append(files, File{Path: dropTabsAndReturns.Replace(file.Path), Removed: file.Removed})
		}
	}
	return files, ok
}

var dropTabsAndReturns = strings.NewReplacer("\t", "", "\r", "")

func filesAsWritten(text string) (files []File, ok bool) {
	begun := false
	for line := range strings.Lines(text) {
		header, isHeader := strings.CutPrefix(strings.TrimSpace(line), Marker)
		if !isHeader {
			continue
		}
		verb, path, _ := strings.Cut(header, ":")
		file := File{Path: strings.TrimSpace(path)}
		switch verb {
		case "Begin Patch":
			begun = true
		case "End Patch", "End of File", "Environment ID":
		case "Add File", "Update File":
			files = append(files, file)
		case "Delete File":
			file.Removed = true
			files = append(files, file)
		case "Move to":
			if len(files) > 0 {
				files[len(files)-1].Removed = true
			}
			files = append(files, file)
		default:
			// An indented line is a part of a file's text, such as a row of stars in a comment.
			if strings.HasPrefix(line, Marker) {
				return files, false
			}
		}
	}
	return files, begun && len(files) > 0
}

// FileHeader returns a line that names a file, without its marker: "Add File: a.go".
func FileHeader(line string) (header string, namesFile bool) {
	files, _ := Files(line)
	return strings.TrimPrefix(strings.TrimSpace(line), Marker), len(files) > 0
}
