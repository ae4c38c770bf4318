package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
)

// notUTF8 explains a NUL byte where JSON should be.
const notUTF8 = "this is not UTF-8 text; save it as UTF-8, or as UTF-16 with a byte order mark"

// A scanner copies text from its input to buf, and counts lines. It knows
// strings and comments, because a bracket inside them does not end an object.
type scanner struct {
	in       *bufio.Reader
	fileName string
	line     int // The line of the next byte.
	buf      []byte
	maxBuf   int
}

// scanObject reads the rest of an object whose opening brace has been read. It
// returns the greatest depth of nesting in the object.
func (s *scanner) scanObject() (maxDepth int, err error) {
	firstLine := s.line
	depth, maxDepth := 1, 1
	for depth > 0 {
		c, err := s.readByte()
		if c == 0 && err == nil {
			return 0, s.errorAt(s.line, notUTF8)
		}
		switch c {
		case '{', '[':
			depth++
			maxDepth = max(maxDepth, depth)
		case '}', ']':
			depth--
		case '"':
			err = s.scanString()
		case '/':
			_, err = s.scanComment() // The parser reports a slash that starts no comment.
		}
		if errors.Is(err, io.EOF) {
			return 0, s.errorAt(firstLine, `the object that starts here is not closed; end it with "}"`)
		}
		if err != nil {
			return 0, err
		}
	}
	return maxDepth, nil
}

// scanString reads the rest of a string whose opening quote has been read.
func (s *scanner) scanString() error {
	line := s.line
	escaped := false
	for {
		c, err := s.readByte()
		if errors.Is(err, io.EOF) || c == '\n' {
			return s.errorAt(line, "a string is not closed on this line")
		}
		if err != nil {
			return err
		}
		if c == '"' && !escaped {
			return nil
		}
		escaped = c == '\\' && !escaped
	}
}

// scanComment is called after a slash. If the slash starts a comment, it reads
// the comment and replaces it with spaces in buf. Comments are not left to
// hujson, which refuses one that is not UTF-8 and reads on past a lone CR.
func (s *scanner) scanComment() (isComment bool, err error) {
	start := len(s.buf) - len("/")
	switch {
	case s.nextIs("/"):
		err = s.scanToAny("\r\n")
	case s.nextIs("*"):
		err = s.scanBlockComment()
	default:
		return false, nil
	}
	for i := start; i < len(s.buf); i++ {
		if !isSpace(s.buf[i]) {
			s.buf[i] = ' '
		}
	}
	return true, err
}

// scanBlockComment reads the rest of a comment whose opening slash has been read.
func (s *scanner) scanBlockComment() error {
	firstLine := s.line
	bodyStart := len(s.buf) + len("*")
	for len(s.buf) < bodyStart || !bytes.HasSuffix(s.buf[bodyStart:], []byte("*/")) {
		_, err := s.readByte()
		if errors.Is(err, io.EOF) {
			return s.errorAt(firstLine, `the comment that starts here is not closed; end it with "*/"`)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// scanToAny reads through the next byte that is in stops, or to the end of the input.
func (s *scanner) scanToAny(stops string) error {
	for {
		c, err := s.readByte()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if strings.IndexByte(stops, c) >= 0 {
			return nil
		}
	}
}

// readByte copies one byte to buf and returns it. After an error it returns 0.
func (s *scanner) readByte() (byte, error) {
	if len(s.buf) >= s.maxBuf {
		return 0, s.errorAt(s.line, fmt.Sprintf("a value is larger than %d MiB", s.maxBuf>>20))
	}
	c, err := s.in.ReadByte()
	if err != nil {
		return 0, err
	}
	s.buf = append(s.buf, c)
	if c == '\n' {
		s.line++
	}
	return c, nil
}

// nextIs reports whether text comes next in the input, without consuming it.
func (s *scanner) nextIs(text string) bool {
	next, _ := s.in.Peek(len(text)) // The next read returns the same error.
	return string(next) == text
}

func (s *scanner) errorAt(line int, message string) error {
	return &Error{Name: s.fileName, Line: line, Err: errors.New(message)}
}

func isSpace(c byte) bool {
	return c == ' ' || c == '\t' || c == '\r' || c == '\n'
}
