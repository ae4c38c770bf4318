package shell

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

var errTooDeep = fmt.Errorf("it is nested more than %d deep", maxDepth)

// parser is a reusable Bash parser. It is also the io.Reader that the parser
// reads from, which lets it stop a parse that recurses too deep.
type parser struct {
	*syntax.Parser
	input strings.Reader
}

// parsers saves allocating a parser and its buffers for each line. Without the
// pool, a decision on a command takes over a tenth longer.
var parsers = sync.Pool{New: func() any { return &parser{Parser: syntax.NewParser()} }}

// parse returns the syntax tree of text. The text of an error is the reason to
// give for an unreadable command.
func parse(text string) (file *syntax.File, err error) {
	// A bug in the parser must not crash the agent. A parser that panicked is
	// not put back in the pool.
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

// Read gives the parser more text, or fails if its recursion is far beyond
// maxDepth. The parser has no limit of its own, and would grow a stack of
// hundreds of megabytes on a long line of "(". It reads in small pieces, so the
// check comes often enough, and a line that fits in one piece never pays for it.
func (p *parser) Read(buf []byte) (int, error) {
	const maxFrames = maxDepth * 64
	unread := int64(p.input.Len())
	midway := 0 < unread && unread < p.input.Size()
	if midway && stackIsDeeperThan(maxFrames) {
		return 0, errTooDeep
	}
	return p.input.Read(buf)
}

func stackIsDeeperThan(frames int) bool {
	var next [1]uintptr
	return runtime.Callers(frames, next[:]) > 0
}
