package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
)

// redirects walks a statement's redirects, sets w.input from them, and returns
// the files that they read and write.
func (w *walker) redirects(list []*syntax.Redirect) (inputFiles, outputFiles []argv.Word) {
	for _, r := range list {
		// In {name}>file, the shell assigns the new descriptor to name.
		if r.N != nil && strings.HasPrefix(r.N.Value, "{") {
			w.assignUnknown(strings.Trim(r.N.Value, "{}"))
		}
		target := w.word(r.Word)
		w.checkRedirectDialect(r)
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			w.input = argv.Input{Source: argv.Document, Text: w.hereDocument(r, target)}
			w.checkHeredocEnd(r, target.Text)
		case syntax.WordHdoc:
			w.input = argv.Input{Source: argv.Document, Text: &target}
		case syntax.RdrIn, syntax.DplIn:
			if r.Op == syntax.RdrIn || !isDescriptor(target.Text) {
				inputFiles = append(inputFiles, target)
			}
			w.input = argv.Input{Source: argv.Stream}
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll, syntax.RdrInOut, syntax.DplOut:
			w.checkSecondExpansion(r, target)
			if writesFile(r, target) {
				outputFiles = append(outputFiles, target)
			}
		default:
			w.unsupported(r)
		}
	}
	return inputFiles, outputFiles
}

// changesOutput reports whether a redirect may add to a statement's output, or take it away.
func changesOutput(r *syntax.Redirect) bool {
	dropsErrors := r.N != nil && r.N.Value == "2" && r.Word.Lit() == "/dev/null"
	return r.Op != syntax.RdrIn && !dropsErrors
}

// hereDocument walks the body of a here-document, and returns its text.
func (w *walker) hereDocument(r *syntax.Redirect, delimiter argv.Word) *argv.Word {
	if r.Hdoc == nil {
		return new(argv.Literal(""))
	}
	var text strings.Builder
	isLiteral, secretsBefore := true, w.secretUses
	for _, part := range r.Hdoc.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			text.WriteString(lit.Value)
		} else {
			w.expansion(part)
			isLiteral = false
		}
	}
	// With an unquoted delimiter, the shell also joins lines and removes backslashes.
	if isQuoted := w.source(r.Word) != delimiter.Text; !isQuoted {
		w.checkWordDialect(r.Hdoc)
		isLiteral = isLiteral && !strings.Contains(text.String(), `\`)
	}
	if !isLiteral {
		document := argv.Unknown(w.source(r.Hdoc))
		document.HasSecret = w.secretUses > secretsBefore
		return &document
	}
	return new(argv.Literal(text.String()))
}

// checkSecondExpansion checks the word after ">&". If that is no descriptor, Bash
// expands it again before it opens the file.
func (w *walker) checkSecondExpansion(r *syntax.Redirect, target argv.Word) {
	if r.Op == syntax.DplOut && (!target.Readable() || strings.ContainsAny(target.Text, "$`\\'\"*?[{~<>(")) {
		w.unreadable(w.source(r), `the shell expands the word after ">&" twice, where "&>" would not`)
	}
}

// addRedirect adds the writing of a file.
func (w *walker) addRedirect(f argv.File) *Command {
	return w.add(Redirect, &argv.Command{Words: []argv.Word{f.Word}, Effect: catalog.Edits, Files: []argv.File{f}})
}

// writesFile reports whether an output redirect may go to a file, as opposed to
// a process substitution, a descriptor or a device such as /dev/null.
func writesFile(r *syntax.Redirect, target argv.Word) bool {
	if !target.Readable() {
		return !target.IsPipe
	}
	if r.Op == syntax.DplOut && isDescriptor(target.Text) {
		return false
	}
	return target.Text == "/dev/stdin" || !catalog.Has(catalog.Streams, target.Text)
}

// isDescriptor reports whether the text after ">&" copies ("1"), moves ("1-")
// or closes ("-") a descriptor. Any other text names a file.
func isDescriptor(text string) bool {
	return strings.Trim(strings.TrimSuffix(text, "-"), "0123456789") == ""
}
