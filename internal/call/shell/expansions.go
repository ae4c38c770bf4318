package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
)

// Bash can assign variables and run code from inside an expansion, arithmetic or
// a test, often from text that looks quoted. This file walks those constructs,
// and adds an unreadable command wherever that may happen.

const (
	whyHiddenAssignment = "it assigns inside arithmetic or ${…}"
	whyQuotedCode       = "it has quoted text that the shell may run"
)

// expansion walks a part of a word that the shell replaces: a substitution,
// arithmetic or a parameter.
func (w *walker) expansion(part syntax.WordPart) {
	switch part := part.(type) {
	case *syntax.CmdSubst:
		if part.Backquotes {
			w.checkBackquoteEnd(part)
		}
		if w.printers == nil {
			w.printers = map[*syntax.Stmt]*argv.Command{}
		}
		w.substitution(part.Stmts)
	case *syntax.ProcSubst:
		w.substitution(part.Stmts)
	case *syntax.ArithmExp:
		w.maySkipRestOfLine = true
		w.nested(func() { w.arithmetic(part.X) })
	case *syntax.ParamExp:
		w.nested(func() { w.parameter(part) })
	default:
		w.unsupported(part)
	}
}

// substitution walks the commands of $(…) or <(…).
func (w *walker) substitution(list []*syntax.Stmt) {
	inValue, secretUses := w.inValue, w.secretUses
	w.inValue = false
	w.subshell(list)
	if len(list) != 1 {
		w.printer = nil
	}
	// If the commands print a secret, they are guarded themselves.
	w.inValue, w.secretUses = inValue, secretUses
}

// parameter walks $name or ${…}.
func (w *walker) parameter(p *syntax.ParamExp) {
	if p.Param == nil || p.NestedParam != nil || p.Flags != nil || len(p.Modifiers) > 0 {
		w.unsupported(p)
		return
	}
	w.noteSecretUse(p)
	mayFail := p.Index != nil || p.Slice != nil || p.Exp != nil && p.Exp.Op == syntax.OtherParamOps
	w.maySkipRestOfLine = w.maySkipRestOfLine || mayFail
	if isIndirect(p) {
		w.unreadable(w.source(p), "it expands a variable that another one names")
	}
	w.arithmetic(p.Index)
	if p.Slice != nil {
		w.arithmetic(p.Slice.Offset, p.Slice.Length)
	}
	if p.Repl != nil {
		w.parameterOperand(p.Repl.Orig)
		w.parameterOperand(p.Repl.With)
	}
	if p.Exp == nil {
		return
	}
	switch op := p.Exp.Op; {
	case op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull:
		w.unreadable(w.source(p), whyHiddenAssignment)
	case op == syntax.OtherParamOps && (p.Exp.Word == nil || p.Exp.Word.Lit() == "P"):
		w.unreadable(w.source(p), "it expands a variable as a prompt, which runs code")
	}
	w.parameterOperand(p.Exp.Word)
}

// isIndirect reports whether p is ${!name}. The similar forms ${!prefix*} and
// ${!array[@]} only list names and keys.
func isIndirect(p *syntax.ParamExp) bool {
	index, ok := p.Index.(*syntax.Word)
	listsKeys := ok && (index.Lit() == "@" || index.Lit() == "*")
	return p.Excl && p.Names == 0 && !listsKeys
}

// parameterOperand walks a word inside ${…}, if there is one. Quotes do not
// always quote there, and the parser does not see a process substitution.
func (w *walker) parameterOperand(node *syntax.Word) {
	if node == nil {
		return
	}
	w.word(node)
	text := literalText(node.Parts)
	if hasSubstitution(text) || strings.Contains(text, "<(") || strings.Contains(text, ">(") {
		w.unreadable(w.source(node), whyQuotedCode)
	}
}

// test walks the expression in [[ … ]]. Its words count as values, because a
// match stores them in BASH_REMATCH.
func (w *walker) test(expr syntax.TestExpr) {
	switch expr := expr.(type) {
	case *syntax.Word:
		w.value(expr)
	case *syntax.ParenTest:
		w.nested(func() { w.test(expr.X) })
	case *syntax.UnaryTest:
		if name, ok := expr.X.(*syntax.Word); ok && expr.Op == syntax.TsVarSet {
			w.checkVariableName(w.value(name))
		} else {
			w.test(expr.X)
		}
	case *syntax.BinaryTest:
		for _, side := range []syntax.TestExpr{expr.X, expr.Y} {
			if word, ok := side.(*syntax.Word); ok && catalog.Has(numericTests, expr.Op.String()) {
				w.arithmeticWord(word)
			} else {
				w.test(side)
			}
		}
	default:
		w.unsupported(expr)
	}
}

// value is word for text that may end up in a variable. Arithmetic may evaluate
// that variable later, and would then run a substitution in a subscript.
func (w *walker) value(node *syntax.Word) (word argv.Word) {
	w.asValue(node, func() { word = w.word(node) })
	return word
}

// asValue calls walk, which reads a word as such a value.
func (w *walker) asValue(node *syntax.Word, walk func()) {
	if hasCodeInSubscript(literalText(node.Parts)) {
		w.unreadable(w.source(node), whyQuotedCode)
	}
	inValue := w.inValue
	w.inValue = true
	walk()
	w.inValue = inValue
}

const numericTests = "-eq -ne -lt -le -gt -ge"

var (
	// characterCode finds the start of an octal, hexadecimal or Unicode escape.
	characterCode = regexp.MustCompile(`\\[0-7xuU]`)
	// codeInSubscript finds "$(", "${" or a backquote in the subscript of name[…].
	codeInSubscript = regexp.MustCompile("\\w\\[[^\\]]*(\\$[({]|`)")
)

// hasSubstitution reports whether text would run a command if the shell expanded it.
func hasSubstitution(text string) bool {
	return strings.Contains(text, "$(") || strings.Contains(text, "`")
}

// hasCodeInSubscript reports whether text may run a command if the shell took it
// for the name of a variable, as with "a[$(cmd)]".
func hasCodeInSubscript(text string) bool {
	return strings.Contains(text, "[") && codeInSubscript.MatchString(text)
}

// literalText returns the text of a word without its quotes, backslashes and
// expansions. A character code in $'…' could be any character, so it is replaced
// by a backquote, which callers take for a substitution.
func literalText(parts []syntax.WordPart) string {
	var b strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(strings.ReplaceAll(part.Value, `\`, ""))
		case *syntax.SglQuoted:
			if part.Dollar {
				b.WriteString(characterCode.ReplaceAllString(part.Value, "`"))
			} else {
				b.WriteString(part.Value)
			}
		case *syntax.DblQuoted:
			b.WriteString(literalText(part.Parts))
		}
	}
	return b.String()
}
