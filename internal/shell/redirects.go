package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// redirects walks a statement's redirects, sets w.input from them, and returns
// the files that they read and write.
func (w *walker) redirects(list []*syntax.Redirect) (inputFiles, outputFiles []Word) {
	for _, r := range list {
		// In {name}>file, the shell assigns the new descriptor to name.
		if r.N != nil && strings.HasPrefix(r.N.Value, "{") {
			w.assignUnknown(strings.Trim(r.N.Value, "{}"))
		}
		target := w.word(r.Word)
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			if r.Hdoc != nil {
				w.word(r.Hdoc)
			}
			w.checkHeredocEnd(r, target.Text)
			w.input = Document
		case syntax.WordHdoc:
			w.input = Document
		case syntax.RdrIn, syntax.DplIn:
			inputFiles = append(inputFiles, target)
			w.input = Stream
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll, syntax.RdrInOut, syntax.DplOut:
			if writesFile(r, target) {
				outputFiles = append(outputFiles, target)
			}
		default:
			w.unsupported(r)
		}
	}
	return inputFiles, outputFiles
}

// writesFile reports whether an output redirect may go to a file, as opposed to
// a process substitution, a descriptor or a device such as /dev/null.
func writesFile(r *syntax.Redirect, target Word) bool {
	if !target.Readable() {
		_, isProcess := r.Word.Parts[0].(*syntax.ProcSubst)
		return !isProcess || len(r.Word.Parts) > 1
	}
	if r.Op == syntax.DplOut && isDescriptor(target.Text) {
		return false
	}
	return !sinks[target.Text]
}

// isDescriptor reports whether the text after ">&" copies ("1"), moves ("1-")
// or closes ("-") a descriptor. Any other text names a file.
func isDescriptor(text string) bool {
	return strings.Trim(strings.TrimSuffix(text, "-"), "0123456789") == ""
}
