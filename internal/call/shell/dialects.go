package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
)

// Agents also run zsh, dash, mksh and Git Bash, and a call does not say which. This
// file finds what one of those would read differently from Bash.

// zshExpansion finds $~name and its kin, which Bash leaves as they are.
var zshExpansion = regexp.MustCompile(`(^|[^\\])(\\\\)*\$[~=^+]+[\w{(]`)

// zshCommandPath finds =name, which zsh replaces by the path of a program.
var zshCommandPath = regexp.MustCompile(`^=[\w./]`)

// checkWordDialect checks a word that is not in single quotes.
func (w *walker) checkWordDialect(node *syntax.Word) {
	text := w.source(node)
	isCommandPath := strings.HasPrefix(text, "=") && zshCommandPath.MatchString(text)
	if isCommandPath && !w.inValue || strings.Contains(text, "$") && w.hasZshExpansion(node.Parts) {
		w.unreadable(text, "zsh would expand it, and Bash would not")
	}
}

var (
	// zshSuffix finds what zsh takes as part of a variable without braces: $a[1] and $a:h.
	zshSuffix = regexp.MustCompile(`^(\[|:[aAcefFghlPqQrsStuwW&])`)
	// zshPlainSubscript finds a subscript that names no variable, and so evaluates nothing.
	zshPlainSubscript = regexp.MustCompile(`^\[[-0-9,@*]*\]`)
	// zshLength finds $#name, which is the length of a variable.
	zshLength = regexp.MustCompile(`^\$#[\w@*#?$!{-]`)
	// zshNumberGlob finds <1-9>, which Bash takes for two redirects.
	zshNumberGlob = regexp.MustCompile(`^<\d*-\d*>`)
)

// zshReadsOn reports whether zsh takes the text after a variable as part of it.
func (w *walker) zshReadsOn(part syntax.WordPart) bool {
	p, isVariable := part.(*syntax.ParamExp)
	if !isVariable || !p.Short || w.isPOSIX {
		return false
	}
	after := w.textAfter(p)
	if strings.HasPrefix(after, "[") && !zshPlainSubscript.MatchString(after) {
		w.unreadable(w.source(p)+"[", "zsh would evaluate what follows as a subscript, where it would not after ${…}")
	}
	return zshSuffix.MatchString(after) || zshLength.MatchString(w.source(p)+after[:min(1, len(after))])
}

// checkProgramDialect finds "{rm a}" and "- rm a", both of which run rm in zsh.
func (w *walker) checkProgramDialect(program *syntax.Word) {
	if text := w.source(program); text == "-" || strings.HasPrefix(text, "{") {
		w.unreadable(text, "zsh would run another program than Bash")
	}
}

// checkRedirectDialect finds ">!file", which writes to file in zsh, and "<1-9>".
func (w *walker) checkRedirectDialect(r *syntax.Redirect) {
	fromOperator := w.text[min(int(r.OpPos.Offset()), len(w.text)):]
	forcesWrite := strings.HasPrefix(strings.TrimLeft(w.source(r), "0123456789<>&\\\n"), "!") && strings.Contains(r.Op.String(), ">")
	if forcesWrite || strings.HasPrefix(fromOperator, "<") && zshNumberGlob.MatchString(fromOperator) {
		w.unreadable(w.source(r), "zsh would open another file than Bash")
	}
}

// noteZshAssignment notes a builtin of zsh that assigns to a variable.
func (w *walker) noteZshAssignment(c *Command) {
	switch c.Name {
	case "print", "getln", "vared", "integer", "float", "private", "zformat", "zparseopts", "zregexparse", "zstyle":
		w.mayAssignAnything = true
	}
}

func (w *walker) hasZshExpansion(parts []syntax.WordPart) bool {
	var literal strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			literal.WriteString(part.Value)
		case *syntax.DblQuoted:
			if w.hasZshExpansion(part.Parts) {
				return true
			}
		default:
			literal.WriteByte('x')
		}
	}
	return zshExpansion.MatchString(literal.String())
}

func isZshArray(name string) bool {
	return catalog.Has(catalog.ZshArrays, name) || strings.HasPrefix(name, "dis_") || strings.HasSuffix(name, "_functions")
}

// checkPOSIX finds Bash's own syntax in a script for sh. Dash reads some of it as
// something else: to it, "a &>f b" runs a and then b.
func (w *walker) checkPOSIX(file *syntax.File) {
	var found syntax.Node
	syntax.Walk(file, func(node syntax.Node) bool {
		if found == nil && isBashOnly(node) {
			found = node
		}
		return found == nil
	})
	if found != nil {
		w.unreadable(w.source(found), "it is Bash's own syntax, and sh may be another shell")
	}
}

func isBashOnly(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.TestClause, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CoprocClause, *syntax.CStyleLoop,
		*syntax.ProcSubst, *syntax.ArrayExpr:
		return true
	case *syntax.SglQuoted:
		return node.Dollar
	case *syntax.DblQuoted:
		return node.Dollar
	case *syntax.ArithmExp:
		return node.Bracket
	case *syntax.Assign:
		return node.Append || node.Index != nil
	case *syntax.FuncDecl:
		return node.RsrvWord
	case *syntax.ForClause:
		return node.Select
	case *syntax.BinaryCmd:
		return node.Op == syntax.PipeAll
	case *syntax.ParamExp:
		return node.Index != nil || node.Slice != nil || node.Repl != nil || node.Excl
	case *syntax.Redirect:
		// Dash knows only the descriptors 0 to 9, and takes any other for a word.
		return node.Op == syntax.RdrAll || node.Op == syntax.AppAll || node.Op == syntax.WordHdoc || node.N != nil && len(node.N.Value) > 1
	}
	return false
}

var gitBashDrive = regexp.MustCompile(`^/([A-Za-z])(/|$)`)

// nativePath turns Git Bash's /c/x into C:/x, if the line runs under a Windows root.
func (l *Line) nativePath(text string) string {
	if l.frame.Root.Kind != paths.Windows {
		return text
	}
	if match := gitBashDrive.FindStringSubmatch(text); match != nil {
		return strings.ToUpper(match[1]) + ":/" + text[len(match[0]):]
	}
	return text
}
