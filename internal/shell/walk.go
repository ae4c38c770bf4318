package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/catalog"
	"github.com/grantbook/grantbook/internal/paths"
)

// A walker visits a syntax tree and lists what it does in a Line. Each of its
// switches over syntax ends in a default that adds an unreadable command, so
// syntax that a later parser learns cannot slip through.
type walker struct {
	line      *Line
	startDirs []paths.Path

	text       string // the script being walked, which node offsets refer to
	depth      int    // how deeply the current node is nested
	totalBytes int    // the length of all the scripts so far
	input      Input  // the standard input of the current node
	document   *Word  // its text, if it is a Document
	inValue    bool   // the current word is a value, and no argument of a command

	context
	directories
	variables
}

// context is what the commands that lead to the current node say about it. Whoever
// changes it puts it back afterwards.
type context struct {
	origin   Origin
	launched bool     // a launcher starts the node
	launcher *Command // that launcher, if the node's words are the end of its own
	guessing bool     // the node is a second guess at what a launcher starts
	isPOSIX  bool     // the script is for sh, which may not be Bash
	// movedByOption counts the options, such as git's -C, that have changed the directory.
	movedByOption int
	inLoop        bool
}

func newWalker(at Start) *walker {
	startDir := &workDir{}
	return &walker{
		line:        &Line{frame: at.Frame},
		startDirs:   at.Dirs,
		context:     context{isPOSIX: at.IsPOSIX},
		directories: directories{startDir: startDir, dir: startDir},
	}
}

// finish works out what is known only once the whole line has been walked.
func (w *walker) finish() *Line {
	w.checkNumbers()
	w.line.Env = w.harmfulAssignments()
	if len(w.line.Commands) <= MaxCommands {
		w.locate()
		w.findTouches()
	}
	return w.line
}

// add appends a command that has the current directory and standard input.
func (w *walker) add(kind Kind, words []Word) *Command {
	c := &Command{
		Kind: kind, Words: words, Input: w.input, Line: w.line, dir: w.dir,
		Effect: catalog.Runs, Origin: w.origin, Launched: w.launched,
	}
	w.line.Commands = append(w.line.Commands, c)
	return c
}

// unreadable adds an unreadable command, which is shown as text.
func (w *walker) unreadable(text, why string) {
	c := w.add(Unreadable, []Word{Unknown(text)})
	c.Why = why
}

// unsupported adds an unreadable command for syntax that the walker does not know.
func (w *walker) unsupported(node syntax.Node) {
	w.unreadable(w.source(node), "its syntax is not understood")
}

// mention adds words that may name paths, but belong to no program.
func (w *walker) mention(words []Word) {
	if len(words) > 0 {
		w.add(Mention, words)
	}
}

// mentionInputs adds files that are redirected to a block or a wrapper, and so may be
// read by any command.
func (w *walker) mentionInputs(files []Word) {
	if len(files) > 0 {
		c := w.add(Mention, files)
		c.Effect, c.inputFiles = catalog.Reads, files
	}
}

// source returns a node as it is written in the script.
func (w *walker) source(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(w.text))
	start := min(int(node.Pos().Offset()), end)
	return w.text[start:end]
}

// nested calls walk one level deeper. Past maxDepth it adds an unreadable
// command instead.
func (w *walker) nested(walk func()) {
	if w.depth >= maxDepth {
		w.unreadable(w.text, errTooDeep.Error())
		return
	}
	w.depth++
	w.conditionally(walk)
	w.depth--
}

// script parses and walks shell text: the line itself, or literal text that
// the line gives to eval, trap or a shell.
func (w *walker) script(text string) {
	if len(text) > maxScriptBytes {
		w.unreadable(text, "it is longer than 256 KiB")
		return
	}
	w.totalBytes += len(text)
	if w.totalBytes > maxTotalBytes {
		w.unreadable(text, "the scripts inside it are longer than 1 MiB together")
		return
	}
	file, text, err := parseAsBash(text)
	if err != nil {
		w.unreadable(text, err.Error())
		return
	}
	w.checkSkippedBytes(text)

	outer := w.text
	w.text = text
	if w.isPOSIX {
		w.checkPOSIX(file)
	}
	w.stmts(file.Stmts)
	w.text = outer
}

func (w *walker) stmts(list []*syntax.Stmt) {
	for _, s := range list {
		if s.Background || s.Coprocess {
			w.conditionally(func() { w.stmt(s) })
		} else {
			w.stmt(s)
		}
	}
}

// block walks statements that are nested in another.
func (w *walker) block(list []*syntax.Stmt) {
	w.nested(func() { w.stmts(list) })
}

// stmt walks a command and its redirects.
func (w *walker) stmt(s *syntax.Stmt) {
	outerInput, outerDocument := w.input, w.document
	inputFiles, outputFiles := w.redirects(s.Redirs)
	// The shell opens the files before it runs the command, which may be a cd.
	dirBefore := w.dir
	if call, ok := s.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		w.simpleCommand(call, inputFiles)
	} else {
		w.mentionInputs(inputFiles)
		w.compoundCommand(s.Cmd)
	}
	for _, target := range outputFiles {
		redirect := w.addRedirect(target)
		redirect.dir = dirBefore
	}
	w.input, w.document = outerInput, outerDocument
}

// simpleCommand walks a program with its arguments, and the assignments before
// it, which go into the program's environment.
func (w *walker) simpleCommand(call *syntax.CallExpr, inputFiles []Word) {
	for _, a := range call.Assigns {
		w.assign(a, true)
	}
	words := make([]Word, len(call.Args))
	for i, arg := range call.Args {
		words[i] = w.word(arg)
	}
	w.run(words, inputFiles)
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
		w.block(cmd.Stmts)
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
		w.conditionally(func() {
			w.loopHead(cmd.Loop)
			w.loopBody(func() { w.stmts(cmd.Do) })
		})
	case *syntax.FuncDecl:
		w.function(cmd)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			keyword := w.addProgram([]Word{Literal("time")})
			keyword.Kind = Wrapper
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
	if program := catalog.LookupProgram(f.Name.Value); program != nil && program.Role == catalog.ChangeDir {
		w.distrustCd = true
	}
	w.deferredBody(func() { w.stmt(f.Body) })
}

// loopHead walks what stands between "for" and "do".
func (w *walker) loopHead(loop syntax.Loop) {
	switch loop := loop.(type) {
	case *syntax.WordIter:
		name, allNumbers := loop.Name.Value, len(loop.Items) > 0
		items := make([]Word, len(loop.Items))
		for i, item := range loop.Items {
			items[i] = w.value(item)
			allNumbers = allNumbers && w.isNumericValue(item)
		}
		w.recordAssignment(assignment{name: name, text: name, isNumber: allNumbers}, false)
		w.define(name, loopValue(name, items))
	case *syntax.CStyleLoop:
		w.arithmetic(loop.Init, loop.Cond)
		w.conditionally(func() { w.arithmetic(loop.Post) })
	default:
		w.unsupported(loop)
	}
}

// chain walks statements that are joined by &&, || and pipes.
//
// This is the only construct in which a cd is followed. After a leading
// "cd DIR &&", a statement runs only if the cd succeeded, so it surely runs in
// DIR. That ends at the first other operator, and at the end of the chain.
func (w *walker) chain(cmd *syntax.BinaryCmd) {
	first, rest := flatten(cmd)
	dirBefore, outerInput, outerDocument := w.dir, w.input, w.document
	// Only the first statement surely runs, and only without a pipe does it run in this shell.
	if isPipe(rest[0]) {
		w.conditionally(func() { w.stmt(first) })
	} else {
		w.stmt(first)
	}
	surelyDefined := len(w.defined)

	target, isCd := w.cdTarget(first)
	followsCd := isCd && rest[0].Op == syntax.AndStmt
	if followsCd {
		w.dir = &workDir{parent: dirBefore, target: target}
	}
	for i, next := range rest {
		if followsCd && next.Op != syntax.AndStmt {
			w.dir = unknownDir
		}
		if isPipe(next) {
			w.input, w.document = Stream, nil
		}
		if next.Op != syntax.AndStmt || i > 0 && rest[i-1].Op != syntax.AndStmt {
			w.defined = w.defined[:surelyDefined]
		}
		w.stmt(next.Y)
		w.input, w.document = outerInput, outerDocument
	}
	w.defined = w.defined[:surelyDefined]
	if followsCd {
		w.dir = unknownDir
	}
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

// flatten returns the first statement of a chain, and then one node for each
// operator (Op) and the statement after it (Y), from left to right. The parser
// nests a chain to the left, so recursing would mistake a long one for a deep one.
func flatten(cmd *syntax.BinaryCmd) (first *syntax.Stmt, rest []*syntax.BinaryCmd) {
	for {
		rest = append(rest, cmd)
		first = cmd.X
		left, isChain := first.Cmd.(*syntax.BinaryCmd)
		if !isChain || first.Negated || len(first.Redirs) > 0 {
			slices.Reverse(rest)
			return first, rest
		}
		cmd = left
	}
}
