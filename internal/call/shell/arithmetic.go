package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/catalog"
)

// Bash evaluates the text of every variable in arithmetic as more arithmetic, and a
// subscript in that text can run a command. So arithmetic is readable only over
// numbers, and over variables that the line has set to nothing but numbers.

const whyNotANumber = "its arithmetic is over something that the line does not set to a number"

var (
	// number finds a number in any base, such as 12, 0x1f or 10#08.
	number = regexp.MustCompile(`^[-+]?[0-9][0-9A-Za-z#]*$`)
	// numberRange finds a brace expansion such as {1..10}.
	numberRange = regexp.MustCompile(`^\{-?[0-9]+\.\.-?[0-9]+(\.\.[0-9]+)?\}$`)
	// assignmentOperator finds "=" and compound forms such as "+=" and "<<=". It does
	// not find a comparison such as "==" or "<=".
	assignmentOperator = regexp.MustCompile(`^([-+*/%&|^]|<<|>>)?=$`)
)

// arithmetic walks arithmetic expressions, any of which may be nil.
func (w *walker) arithmetic(exprs ...syntax.ArithmExpr) {
	for _, expr := range exprs {
		switch expr := expr.(type) {
		case nil:
		case *syntax.Word:
			w.arithmeticWord(expr)
		case *syntax.ParenArithm:
			w.nested(func() { w.arithmetic(expr.X) })
		case *syntax.UnaryArithm:
			w.arithmetic(expr.X)
			if expr.Op == syntax.Inc || expr.Op == syntax.Dec {
				w.arithmeticAssignment(expr.X)
			}
		case *syntax.BinaryArithm:
			w.binaryArithmetic(expr)
		default:
			w.unsupported(expr)
		}
	}
}

func (w *walker) binaryArithmetic(expr *syntax.BinaryArithm) {
	if expr.Op != syntax.Assgn {
		w.arithmetic(expr.X)
	}
	if expr.Op == syntax.Comma {
		w.arithmetic(expr.Y)
	} else {
		w.conditionally(func() { w.arithmetic(expr.Y) })
	}
	if assignmentOperator.MatchString(expr.Op.String()) {
		w.arithmeticAssignment(expr.X)
	}
}

// arithmeticAssignment records that arithmetic assigns to a variable, which must be harmless.
func (w *walker) arithmeticAssignment(target syntax.ArithmExpr) {
	word, _ := target.(*syntax.Word)
	if word == nil || !syntax.ValidName(word.Lit()) || !harmless(word.Lit(), false) {
		w.unreadable(w.source(target), whyHiddenAssignment)
		return
	}
	w.recordAssignment(assignment{name: word.Lit(), text: word.Lit(), isNumber: true}, false)
	w.define(word.Lit(), nil)
}

// arithmeticWord walks a word whose text the shell evaluates as arithmetic.
func (w *walker) arithmeticWord(node *syntax.Word) {
	name := node.Lit()
	if name == "@" || name == "*" { // These subscripts stand for all of an array.
		return
	}
	w.withoutSubstitution(func() { w.word(node) })
	if syntax.ValidName(name) && w.isNumericVariable(name) || w.isNumeric(node.Parts) {
		return
	}
	w.unreadable(w.source(node), whyNotANumber)
}

// withoutSubstitution calls walk with no variable known. A counter is set many times,
// and taking it as known would only make the whole line be walked again.
func (w *walker) withoutSubstitution(walk func()) {
	distrusted := w.distrustAll
	w.distrustAll = true
	walk()
	w.distrustAll = distrusted
}

// notePrintedNumber records whether a substitution that was just walked gives a number.
func (w *walker) notePrintedNumber(s *syntax.CmdSubst) {
	if c := w.printer; c != nil && (c.Prints() == catalog.Number || c.Prints() == catalog.Numbers) {
		if w.printsNumber == nil {
			w.printsNumber = map[*syntax.CmdSubst]bool{}
		}
		// With a "T" in its format, date prints what arithmetic takes for a variable.
		w.printsNumber[s] = !strings.ContainsAny(c.String(), "T_")
		w.numberPrograms = append(w.numberPrograms, c.Name)
	}
}

// isNumeric reports whether the parts of a word expand to a number.
func (w *walker) isNumeric(parts []syntax.WordPart) bool {
	for _, part := range parts {
		numeric := false
		switch part := part.(type) {
		case *syntax.Lit:
			numeric = number.MatchString(part.Value)
		case *syntax.DblQuoted:
			numeric = w.isNumeric(part.Parts)
		case *syntax.ArithmExp:
			numeric = true
		case *syntax.CmdSubst:
			numeric = w.printsNumber[part]
		case *syntax.ParamExp:
			whole := part.Param != nil && !part.Excl && part.Slice == nil && part.Repl == nil && part.Exp == nil
			numeric = whole && (part.Length || w.isNumericVariable(part.Param.Value))
		}
		if !numeric {
			return false
		}
	}
	return true
}

// isNumericValue reports whether a value that is assigned is a number. A copy of
// another variable does not count, since nothing says yet that either is a counter.
func (w *walker) isNumericValue(value *syntax.Word) bool {
	usedBefore := len(w.usedAsNumber)
	numeric := w.isNumeric(value.Parts) || numberRange.MatchString(value.Lit())
	copiesVariable := slices.ContainsFunc(w.usedAsNumber[usedBefore:], syntax.ValidName)
	w.usedAsNumber = w.usedAsNumber[:usedBefore]
	return numeric && !copiesVariable
}

// isNumericVariable reports whether a variable has been set, and notes that all its
// assignments must be numbers.
func (w *walker) isNumericVariable(name string) bool {
	_, isSet := w.definitionOf(name)
	if !isSet && !catalog.Has(catalog.NumericVariables, name) {
		return false
	}
	w.usedAsNumber = append(w.usedAsNumber, name)
	return true
}

// checkNumbers makes sure that the variables in arithmetic only ever hold numbers.
func (w *walker) checkNumbers() {
	if i := slices.IndexFunc(w.numberPrograms, func(name string) bool { return w.definesFunction[name] }); i >= 0 {
		w.unreadable(w.numberPrograms[i], whyNotANumber)
	}
	if len(w.usedAsNumber) == 0 {
		return
	}
	slices.Sort(w.usedAsNumber)
	used := slices.Compact(w.usedAsNumber)
	for _, a := range w.assignments {
		if _, isUsed := slices.BinarySearch(used, a.name); isUsed && !a.isNumber {
			w.unreadable(a.text, whyNotANumber)
			return
		}
	}
	if w.mayAssignAnything && slices.ContainsFunc(used, syntax.ValidName) {
		w.unreadable(strings.Join(used, " "), whyNotANumber)
	}
}
