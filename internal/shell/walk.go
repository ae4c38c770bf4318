package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// walker lists what a syntax tree does. Each of its switches ends in a default
// that reports an unreadable command.
type walker struct {
	line  Line
	start Start
	text  string // the script being walked
	depth int
	bytes int // of all the scripts so far
	input Input
	directories
	variables

	// Room for a usual line, so that it costs few allocations.
	commands     []Command
	words        []Word
	firstList    [4]*Command
	firstCommand [3]Command
	firstWords   [12]Word
}

func newWalker(at Start) *walker {
	w := &walker{start: at}
	w.line = Line{Commands: w.firstList[:0], home: at.Frame.Home}
	w.commands, w.words = w.firstCommand[:], w.firstWords[:]
	w.dir = &w.startDir
	return w
}

func (w *walker) finish() *Line {
	w.line.Env = w.harmful()
	if len(w.line.Commands) <= MaxCommands {
		w.locate()
	}
	return &w.line
}

func (w *walker) add(kind Kind, words []Word) *Command {
	if len(w.commands) == 0 {
		w.commands = make([]Command, min(len(w.line.Commands), 64))
	}
	c := &w.commands[0]
	w.commands = w.commands[1:]
	c.Kind, c.Words, c.Input, c.Line, c.dir = kind, words, w.input, &w.line, w.dir
	w.line.Commands = append(w.line.Commands, c)
	return c
}

func (w *walker) unreadable(text, why string) {
	w.add(Unreadable, []Word{Unknown(text)}).Why = why
}

func (w *walker) unknown(node syntax.Node) {
	w.unreadable(w.source(node), "its syntax is not understood")
}

func (w *walker) source(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(w.text))
	return w.text[min(int(node.Pos().Offset()), end):end]
}

// nested runs walk one level deeper, unless that is too deep.
func (w *walker) nested(walk func()) {
	if w.depth >= maxDepth {
		w.unreadable(w.text, errTooDeep.Error())
		return
	}
	w.depth++
	walk()
	w.depth--
}

func (w *walker) stmts(list []*syntax.Stmt) {
	for _, s := range list {
		w.stmt(s)
	}
}

func (w *walker) block(list []*syntax.Stmt) { w.nested(func() { w.stmts(list) }) }

func (w *walker) stmt(s *syntax.Stmt) {
	outer := w.input
	inputs, outputs := w.redirects(s.Redirs)
	dir := w.dir
	if call, ok := s.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		w.call(call, inputs)
	} else {
		w.mention(inputs)
		w.compound(s.Cmd)
	}
	for i := range outputs {
		w.add(Redirect, outputs[i:i+1]).dir = dir
	}
	w.input = outer
}

func (w *walker) mention(words []Word) {
	if len(words) > 0 {
		w.add(Mention, words)
	}
}

// redirects returns the files that are read and written.
func (w *walker) redirects(list []*syntax.Redirect) (inputs, outputs []Word) {
	for _, r := range list {
		if r.N != nil && strings.HasPrefix(r.N.Value, "{") {
			w.setUnseen(strings.Trim(r.N.Value, "{}"))
		}
		target := w.word(r.Word)
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			w.document(r, target.Text)
			w.input = Document
		case syntax.WordHdoc:
			w.input = Document
		case syntax.RdrIn, syntax.DplIn:
			inputs, w.input = append(inputs, target), Stream
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll, syntax.RdrInOut, syntax.DplOut:
			if isFile(r, target) {
				outputs = append(outputs, target)
			}
		default:
			w.unknown(r)
		}
	}
	return inputs, outputs
}

func isFile(r *syntax.Redirect, target Word) bool {
	if !target.Readable() {
		_, isProcess := r.Word.Parts[0].(*syntax.ProcSubst)
		return !isProcess || len(r.Word.Parts) > 1
	}
	isDescriptor := r.Op == syntax.DplOut && strings.Trim(strings.TrimSuffix(target.Text, "-"), "0123456789") == ""
	return !isDescriptor && !sinks[target.Text]
}

func (w *walker) call(call *syntax.CallExpr, inputs []Word) {
	for _, a := range call.Assigns {
		w.assign(a, true)
	}
	n := len(call.Args)
	if n > len(w.words) {
		w.words = make([]Word, max(n, 32))
	}
	words := w.words[:n:n]
	w.words = w.words[n:]
	for i, arg := range call.Args {
		words[i] = w.word(arg)
	}
	w.run(words, inputs)
}

func (w *walker) compound(cmd syntax.Command) {
	switch cmd := cmd.(type) {
	case nil: // redirects alone
	case *syntax.CallExpr:
		for _, a := range cmd.Assigns {
			w.assign(a, false)
		}
	case *syntax.BinaryCmd:
		w.chain(cmd)
	case *syntax.Subshell:
		w.block(cmd.Stmts)
	case *syntax.Block:
		w.block(cmd.Stmts)
	case *syntax.IfClause:
		for ; cmd != nil; cmd = cmd.Else {
			w.block(cmd.Cond)
			w.block(cmd.Then)
		}
	case *syntax.CaseClause:
		w.word(cmd.Word)
		for _, item := range cmd.Items {
			for _, pattern := range item.Patterns {
				w.word(pattern)
			}
			w.block(item.Stmts)
		}
	case *syntax.WhileClause:
		w.repeated(func() { w.stmts(cmd.Cond); w.stmts(cmd.Do) })
	case *syntax.ForClause:
		w.loopHead(cmd.Loop)
		w.repeated(func() { w.stmts(cmd.Do) })
	case *syntax.FuncDecl:
		w.distrustCd = w.distrustCd || cmd.Name == nil || roles[cmd.Name.Value] == changesDir
		w.postponed(func() { w.stmt(cmd.Body) })
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			w.program([]Word{Literal("time")}).Kind = Wrapper
			w.block([]*syntax.Stmt{cmd.Stmt})
		}
	case *syntax.CoprocClause:
		if cmd.Name != nil {
			w.setUnseen(w.word(cmd.Name).Text)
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
		w.unknown(cmd)
	}
}

func (w *walker) loopHead(loop syntax.Loop) {
	switch loop := loop.(type) {
	case *syntax.WordIter:
		w.setUnseen(loop.Name.Value)
		for _, item := range loop.Items {
			w.value(item)
		}
	case *syntax.CStyleLoop:
		w.arithmetic(loop.Init, loop.Cond, loop.Post)
	default:
		w.unknown(loop)
	}
}

// chain walks statements joined by &&, || and pipes. The tree leans left, and
// is flattened so that length is not taken for depth.
func (w *walker) chain(last *syntax.BinaryCmd) {
	links := append(make([]*syntax.BinaryCmd, 0, 8), last)
	first := last.X
	for {
		link, ok := first.Cmd.(*syntax.BinaryCmd)
		if !ok || first.Negated || len(first.Redirs) > 0 {
			break
		}
		links, first = append(links, link), link.X
	}
	before, outer := w.dir, w.input
	w.stmt(first)
	entered := links[len(links)-1].Op == syntax.AndStmt && w.enter(first, before)
	for _, link := range slices.Backward(links) {
		if entered && link.Op != syntax.AndStmt {
			w.dir = lostDir
		}
		if link.Op == syntax.Pipe || link.Op == syntax.PipeAll {
			w.input = Stream
		}
		w.stmt(link.Y)
		w.input = outer
	}
	if entered {
		w.dir = lostDir
	}
}
