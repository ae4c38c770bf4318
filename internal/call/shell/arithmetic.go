package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/argv"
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
	// fallback finds the last command in "grep -c a b || true" and "grep -c a b || echo 0".
	fallback = regexp.MustCompile(`^(true|:|echo [0-9]+)$`)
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

// notePrinter records the command whose output is that of a statement in a substitution.
func (w *walker) notePrinter(s *syntax.Stmt) {
	if w.printers != nil {
		w.printers[s] = w.printer
	}
}

// printsOnlyNumbers reports whether a statement that has just been walked prints numbers or nothing.
func (w *walker) printsOnlyNumbers(s *syntax.Stmt) bool {
	chain, isChain := s.Cmd.(*syntax.BinaryCmd)
	switch {
	case !isChain:
		return w.printerIs(s, givesNumbers)
	case len(s.Redirs) > 0:
		return false
	case !isPipe(chain):
		return w.printsOnlyNumbers(chain.Y) && w.printsOnlyNumbers(chain.X)
	case chain.Op == syntax.Pipe && w.printerIs(chain.Y, dropsSpaces):
		return w.printsOnlyNumbers(chain.X)
	}
	return w.printsOnlyNumbers(chain.Y)
}

// printerIs reports whether a statement is a command that passes a test, and if so notes
// that its program must be no function.
func (w *walker) printerIs(s *syntax.Stmt, test func(*argv.Command) bool) bool {
	c := w.printers[s]
	if c == nil || !test(c) {
		return false
	}
	w.numberPrograms = append(w.numberPrograms, c.Name)
	return true
}

func givesNumbers(c *argv.Command) bool {
	if c.Name == "date" && strings.ContainsAny(c.String(), "T_") {
		return false // It then prints what arithmetic takes for a variable.
	}
	return c.Prints() == catalog.Number || c.Prints() == catalog.Numbers || fallback.MatchString(c.String())
}

// dropsSpaces reports whether a command takes the padding from a count that is piped to it.
func dropsSpaces(c *argv.Command) bool {
	return c.String() == "tr -d ' '" || c.String() == "tr -d [:space:]"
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
			numeric = len(part.Stmts) == 1 && w.printsOnlyNumbers(part.Stmts[0])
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
