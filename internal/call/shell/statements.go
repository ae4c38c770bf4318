package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
)

func (w *walker) stmts(list []*syntax.Stmt) {
	for _, s := range list {
		if s.Background || s.Coprocess {
			w.conditionally(func() { w.stmt(s) })
			w.define(backgroundJob, nil)
		} else {
			w.stmt(s)
		}
	}
}

// lines walks the statements of a whole script. After an error such as $((1/0)), Bash skips
// the rest of the line and goes on with the next, so an assignment there may not have happened.
func (w *walker) lines(list []*syntax.Stmt) {
	for i, s := range list {
		w.stmts(list[i : i+1])
		if !w.maySkipRestOfLine || i+1 == len(list) || list[i+1].Pos().Line() == s.Pos().Line() {
			continue
		}
		w.forgetSkippableValues()
		// A function may have such an error, and assigning to a read-only variable is one.
		w.maySkipRestOfLine = s.Semicolon.IsValid() || w.hasDeferredCode || w.hasReadOnly
	}
}

// block walks statements that are nested in another.
func (w *walker) block(list []*syntax.Stmt) {
	w.nested(func() { w.stmts(list) })
}

// stmt walks a command and its redirects.
func (w *walker) stmt(s *syntax.Stmt) {
	outerInput, outerStatement := w.input, w.statement
	w.statement = w.simpleSource(s)
	inputFiles, outputFiles := w.redirects(s.Redirs)
	// The shell opens the files before it runs the command, which may be a cd.
	dirBefore := w.dir
	if call, ok := s.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		w.simpleCommand(call, inputFiles)
	} else {
		if w.statement != "" {
			w.line.WithoutProgram = append(w.line.WithoutProgram, w.statement)
		}
		w.addSharedInputs(inputFiles)
		definedBefore := len(w.defined)
		w.compoundCommand(s.Cmd)
		if len(s.Redirs) > 0 { // If a redirect fails, nothing is assigned.
			w.defined = w.defined[:definedBefore]
		}
		if pipeline, ok := s.Cmd.(*syntax.BinaryCmd); !ok || !isPipe(pipeline) {
			w.printer = nil
		}
	}
	// A command whose input is missing prints nothing. For wc, mayBeEmpty allows for that.
	mayNotRun := len(inputFiles) > 0 && w.printer != nil && w.printer.Name != "wc"
	if s.Background || mayNotRun || slices.ContainsFunc(s.Redirs, changesOutput) {
		w.printer = nil
	}
	w.notePrinter(s)
	for _, target := range outputFiles {
		redirect := w.addRedirect(argv.File{Word: target, Effect: catalog.Edits})
		redirect.dir = dirBefore
	}
	w.input, w.statement = outerInput, outerStatement
}

// simpleSource returns a simple command as it is written, without the ";" or "&" that
// ends it. For a compound command it returns "".
func (w *walker) simpleSource(s *syntax.Stmt) string {
	switch s.Cmd.(type) {
	case nil, *syntax.CallExpr, *syntax.DeclClause, *syntax.LetClause:
		return strings.TrimRight(w.source(s), ";& \t")
	}
	return ""
}

// simpleCommand walks a program with its arguments, and the assignments before
// it, which go into the program's environment.
func (w *walker) simpleCommand(call *syntax.CallExpr, inputFiles []argv.Word) {
	for _, a := range call.Assigns {
		// "IFS= read" only keeps the spaces around the line that it reads.
		if w.source(a) != "IFS=" || call.Args[0].Lit() != "read" {
			w.assign(a, true)
		}
	}
	w.checkProgramDialect(call.Args[0])
	words := append(make([]argv.Word, 0, len(call.Args)), w.word(call.Args[0]))
	for _, arg := range call.Args[1:] {
		words = w.appendWords(words, arg)
	}
	facts := argv.Read(words, w.input)
	w.noteReaderOfNames(facts)
	w.run(facts, inputFiles)
	w.printer = facts
	if len(call.Assigns) > 0 {
		w.printer = nil
	}
}

// compoundCommand walks any command that is not a program with its arguments.
// Every branch is walked, because any of them may run.
func (w *walker) compoundCommand(cmd syntax.Command) {
	switch cmd := cmd.(type) {
	case nil: // The statement has only redirects.
	case *syntax.CallExpr: // The statement has only assignments.
		for _, a := range cmd.Assigns {
			w.define(a.Name.Value, w.assign(a, false))
		}
	case *syntax.BinaryCmd:
		w.chain(cmd)
	case *syntax.Subshell:
		w.subshell(cmd.Stmts)
	case *syntax.Block:
		w.block(cmd.Stmts)
	case *syntax.IfClause:
		for branch := cmd; branch != nil; branch = branch.Else {
			w.block(branch.Cond)
			w.block(branch.Then)
		}
	case *syntax.CaseClause:
		w.value(cmd.Word)
		for _, item := range cmd.Items {
			for _, pattern := range item.Patterns {
				w.word(pattern)
			}
			w.block(item.Stmts)
		}
	case *syntax.WhileClause:
		w.loopBody(func() {
			w.stmts(cmd.Cond)
			w.stmts(cmd.Do)
		})
	case *syntax.ForClause:
		w.conditionally(func() { w.forLoop(cmd) })
	case *syntax.FuncDecl:
		w.function(cmd)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			w.add(Wrapper, argv.Read([]argv.Word{argv.Literal("time")}, w.input))
			w.block([]*syntax.Stmt{cmd.Stmt})
		}
	case *syntax.CoprocClause:
		if cmd.Name != nil {
			w.assignUnknown(w.word(cmd.Name).Text)
		}
		w.block([]*syntax.Stmt{cmd.Stmt})
	case *syntax.DeclClause:
		w.declare(cmd)
	case *syntax.TestClause:
		w.test(cmd.X)
	case *syntax.ArithmCmd:
		w.arithmetic(cmd.X)
	case *syntax.LetClause:
		w.arithmetic(cmd.Exprs...)
	default:
		w.unsupported(cmd)
	}
}

// function walks the definition of a function, which may stand in for a program.
func (w *walker) function(f *syntax.FuncDecl) {
	if f.Name == nil {
		w.unsupported(f)
		return
	}
	if w.definesFunction == nil {
		w.definesFunction = map[string]bool{}
	}
	w.definesFunction[f.Name.Value] = true
	if argv.Read([]argv.Word{argv.Literal(f.Name.Value)}, w.input).Builtin == catalog.ChangeDir {
		w.distrustCd = true
	}
	w.deferredBody(func() { w.stmt(f.Body) })
}
