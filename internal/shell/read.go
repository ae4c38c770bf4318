package shell

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook/internal/paths"
)

// Past these limits a line is an unreadable command.
const (
	maxLine  = 256 << 10
	maxDepth = 64
)

// MaxCommands is the most that a Line may have. One with more is incomplete,
// and its reader must refuse it.
const MaxCommands = 10_000

var errTooDeep = fmt.Errorf("it is nested more than %d deep", maxDepth)

// Start is where a line starts to run.
type Start struct {
	Frame *paths.Frame
	Dirs  []paths.Path // the call's path arguments, if it has any
}

// ReadLine reads a line in Bash syntax.
func ReadLine(text string, at Start) *Line {
	w := newWalker(at)
	w.script(text)
	return w.finish()
}

// ReadArgv reads a program and its arguments.
func ReadArgv(words []Word, at Start) *Line {
	w := newWalker(at)
	w.run(words, nil)
	return w.finish()
}

// Opaque returns a line that is one unreadable command.
func Opaque(text, why string, at Start) *Line {
	w := newWalker(at)
	w.unreadable(text, why)
	return w.finish()
}

// script walks shell text: the line itself, or literal text inside it.
func (w *walker) script(text string) {
	if len(text) > maxLine {
		w.unreadable(text, "it is longer than 256 KiB")
		return
	}
	if w.bytes += len(text); w.bytes > 4*maxLine {
		w.unreadable(text, "the scripts inside it are longer than 1 MiB together")
		return
	}
	file, err := parse(text)
	for mended := 0; err == nil; mended++ {
		at := continuedComment(text, file)
		if at < 0 {
			break
		}
		if text = text[:at] + " " + text[at+1:]; mended == maxMends {
			err = errors.New("it has many comments that end in a backslash")
		} else {
			file, err = parse(text)
		}
	}
	if err != nil {
		w.unreadable(text, err.Error())
		return
	}
	if why := quirk(text); why != "" {
		w.unreadable(text, why)
	}
	outer := w.text
	w.text = text
	w.stmts(file.Stmts)
	w.text = outer
}

// parser is a reusable parser, and the reader that feeds it.
type parser struct {
	*syntax.Parser
	input strings.Reader
}

var parsers = sync.Pool{New: func() any { return &parser{Parser: syntax.NewParser()} }}

func parse(text string) (file *syntax.File, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("it does not parse")
		}
	}()
	p := parsers.Get().(*parser)
	p.input.Reset(text)
	file, err = p.Parse(p, "")
	parsers.Put(p)
	if err != nil && !errors.Is(err, errTooDeep) {
		err = fmt.Errorf("it does not parse (%w)", err)
	}
	return file, err
}

// Read stops the parser once its recursion is far beyond maxDepth. It has no
// limit of its own, and would grow a stack of hundreds of megabytes on a long
// line of "(". It reads in small pieces, so the check comes often enough.
func (p *parser) Read(buf []byte) (int, error) {
	const maxFrames = maxDepth * 64
	var frame [1]uintptr
	if midway := p.input.Len() > 0 && int64(p.input.Len()) < p.input.Size(); midway && runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, errTooDeep
	}
	return p.input.Read(buf)
}
