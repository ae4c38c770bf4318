package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	whyAssigns = "it assigns inside arithmetic or ${…}"
	whyQuoted  = "it has quoted text that the shell may run"
)

// expansion walks the commands inside an expansion, and reports the kinds that
// can assign or run code unseen.
func (w *walker) expansion(part syntax.WordPart) {
	switch part := part.(type) {
	case *syntax.CmdSubst:
		if part.Backquotes {
			w.backquotes(part)
		}
		w.block(part.Stmts)
	case *syntax.ProcSubst:
		w.block(part.Stmts)
	case *syntax.ArithmExp:
		w.nested(func() { w.arithmetic(part.X) })
	case *syntax.ParamExp:
		w.nested(func() { w.parameter(part) })
	default:
		w.unknown(part)
	}
}

func (w *walker) parameter(p *syntax.ParamExp) {
	if p.Param == nil || p.NestedParam != nil || p.Flags != nil || len(p.Modifiers) > 0 {
		w.unknown(p)
		return
	}
	if index, _ := p.Index.(*syntax.Word); p.Excl && p.Names == 0 && (index == nil || index.Lit() != "@" && index.Lit() != "*") {
		w.unreadable(w.source(p), "it expands a variable that another one names")
	}
	w.arithmetic(p.Index)
	if p.Slice != nil {
		w.arithmetic(p.Slice.Offset, p.Slice.Length)
	}
	if p.Repl != nil {
		w.operand(p.Repl.Orig)
		w.operand(p.Repl.With)
	}
	if p.Exp == nil {
		return
	}
	switch op := p.Exp.Op; {
	case op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull:
		w.unreadable(w.source(p), whyAssigns)
	case op == syntax.OtherParamOps && (p.Exp.Word == nil || p.Exp.Word.Lit() == "P"):
		w.unreadable(w.source(p), "it expands a variable as a prompt, which runs code")
	}
	w.operand(p.Exp.Word)
}

// operand walks a word inside ${…}. There, quotes do not always quote, and
// the parser does not see a process substitution.
func (w *walker) operand(node *syntax.Word) {
	if node == nil {
		return
	}
	w.word(node)
	if text := written(node.Parts); hasSubstitution(text) || strings.Contains(text, "<(") || strings.Contains(text, ">(") {
		w.unreadable(w.source(node), whyQuoted)
	}
}

func (w *walker) arithmetic(exprs ...syntax.ArithmExpr) {
	for _, expr := range exprs {
		switch expr := expr.(type) {
		case nil:
		case *syntax.Word:
			w.number(expr)
		case *syntax.ParenArithm:
			w.nested(func() { w.arithmetic(expr.X) })
		case *syntax.UnaryArithm:
			if expr.Op == syntax.Inc || expr.Op == syntax.Dec {
				w.unreadable(w.source(expr), whyAssigns)
			}
			w.arithmetic(expr.X)
		case *syntax.BinaryArithm:
			if assignment.MatchString(expr.Op.String()) {
				w.unreadable(w.source(expr), whyAssigns)
			}
			w.arithmetic(expr.X, expr.Y)
		default:
			w.unknown(expr)
		}
	}
}

// number walks a word whose text the shell evaluates as arithmetic.
func (w *walker) number(node *syntax.Word) {
	w.word(node)
	w.evaluates = true
	if text := written(node.Parts); hasSubstitution(text) || assignment.MatchString(text) {
		w.unreadable(w.source(node), whyQuoted)
	}
}

func (w *walker) test(expr syntax.TestExpr) {
	switch expr := expr.(type) {
	case *syntax.Word:
		w.value(expr)
	case *syntax.ParenTest:
		w.nested(func() { w.test(expr.X) })
	case *syntax.UnaryTest:
		if name, ok := expr.X.(*syntax.Word); ok && expr.Op == syntax.TsVarSet {
			w.number(name)
		} else {
			w.test(expr.X)
		}
	case *syntax.BinaryTest:
		for _, side := range [...]syntax.TestExpr{expr.X, expr.Y} {
			if word, ok := side.(*syntax.Word); ok && numericTests[expr.Op.String()] {
				w.number(word)
			} else {
				w.test(side)
			}
		}
	default:
		w.unknown(expr)
	}
}

// value reads a word that a variable takes, and that arithmetic may therefore
// evaluate later.
func (w *walker) value(node *syntax.Word) Word {
	if text := written(node.Parts); runsInSubscript(text) {
		w.unreadable(w.source(node), whyQuoted)
	}
	return w.word(node)
}

var (
	numericTests = NewSet("-eq -ne -lt -le -gt -ge")
	// assignment finds =, += and their kin, ++ and --, but no comparison.
	assignment = regexp.MustCompile(`(^|[^=!<>]|<<|>>)=($|[^=])|\+\+|--`)
	subscript  = regexp.MustCompile("\\w\\[[^\\]]*(\\$[({]|`)")
)

func hasSubstitution(text string) bool {
	return strings.Contains(text, "$(") || strings.Contains(text, "`")
}

func runsInSubscript(text string) bool {
	return strings.Contains(text, "[") && subscript.MatchString(text)
}

// written returns the literal text of a word, without quotes and expansions.
// Text in $'…' that is given by character codes counts as a substitution.
func written(parts []syntax.WordPart) string {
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
			b.WriteString(written(part.Parts))
		}
	}
	return b.String()
}

var characterCode = regexp.MustCompile(`\\[0-7xuU]`)
