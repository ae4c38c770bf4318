// Package textfile reads JSON as people save it: with a byte order mark, in
// UTF-16, with comments or trailing commas, as one array or as JSON Lines.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/grantbook/grantbook/internal/rawjson"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/internal/spec"
)

// Error is a fault at a line of a file.
type Error struct {
	Name string // of the file, if known
	Line int
	Err  error
}

func (e *Error) Error() string {
	if e.Name == "" {
		return fmt.Sprintf("line %d: %v", e.Line, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", safe.Text(e.Name), e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Value is one JSON value of a file.
type Value struct {
	// JSON is standard JSON, with each token on its line in the file.
	JSON    []byte
	InArray bool // it is an element of the array that is the file
	TooDeep bool // it is nested too deep to be checked
	name    string
	line    int
}

// Fault returns err with the file and line of an offset in v.JSON.
func (v Value) Fault(offset int, err error) error {
	return &Error{Name: v.name, Line: v.line + bytes.Count(v.JSON[:offset], []byte("\n")), Err: err}
}

// Reader returns the values of a file one by one, as soon as each is complete.
type Reader struct {
	source   io.Reader
	in       *bufio.Reader
	name     string
	line     int
	maxValue int
	buf      []byte
	err      error // of the last read
	array    int   // the line of the open top-level array, or 0
	afterOne bool  // an element has been read, and its comma has not
}

// NewReader returns a Reader that refuses a value over maxValue bytes. The
// name, which may be empty, is for errors.
func NewReader(r io.Reader, name string, maxValue int) *Reader {
	return &Reader{source: r, name: name, line: 1, maxValue: maxValue}
}

// NameOf returns the name of r if it has one, as an *os.File does.
func NameOf(r io.Reader) string {
	if named, ok := r.(interface{ Name() string }); ok {
		return named.Name()
	}
	return ""
}

// decode finds the encoding by a byte order mark, or by the zero byte that
// ASCII has in UTF-16. UTF-8 passes untouched, so that bad bytes are seen.
func decode(r io.Reader) *bufio.Reader {
	in := bufio.NewReaderSize(r, 64<<10)
	head, err := in.Peek(2)
	var utf16 encoding.Encoding
	switch {
	case err != nil:
		return bufio.NewReader(io.MultiReader(bytes.NewReader(head), failed{err}))
	case string(head) == "\xff\xfe" || head[0] != 0 && head[1] == 0:
		utf16 = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case string(head) == "\xfe\xff" || head[0] == 0 && head[1] != 0:
		utf16 = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	default:
		return in
	}
	return bufio.NewReader(transform.NewReader(in, utf16.NewDecoder()))
}

// failed repeats an error that Peek has used up.
type failed struct{ err error }

func (f failed) Read([]byte) (int, error) { return 0, f.err }

// Next returns the next element of the file's array, or its next top-level
// value, and io.EOF at the end. The value is valid until the next call.
func (t *Reader) Next() (Value, error) {
	if t.in == nil {
		t.in = decode(t.source)
	}
	for {
		t.buf = t.buf[:0]
		c, ok := t.read()
		switch {
		case !ok && t.array != 0 && t.ended():
			return Value{}, t.fault(t.array, `the array that starts here is not closed; end it with "]"`)
		case !ok:
			return Value{}, t.err
		case c == ' ' || c == '\t' || c == '\r' || c == '\n':
		case c == 0xef && t.follows("\xbb\xbf"): // also in the middle, where files were joined
		case c == '/' && t.comment():
			if t.err != nil && !t.ended() {
				return Value{}, t.err
			}
		case c == '[' && t.array == 0:
			t.array, t.afterOne = t.line, false
		case c == ']' && t.array != 0:
			t.array = 0
		case c == ',' && t.afterOne:
			t.afterOne = false
		case t.array != 0 && t.afterOne:
			return Value{}, t.fault(t.line, "a comma is missing before this value")
		case c != '{':
			t.until("\n")
			return Value{}, t.notObject()
		default:
			t.afterOne = true
			return t.object()
		}
	}
}

func (t *Reader) notObject() error {
	line := t.line - bytes.Count(t.buf, []byte("\n"))
	text := strings.TrimSpace(string(t.buf))
	hint := "write a JSON object in braces"
	switch {
	case strings.HasPrefix(text, "#"):
		hint = `start a comment with "//"`
	case strings.HasPrefix(text, `"`):
		hint = `write an object such as {"tool": …}`
	}
	return t.fault(line, safe.Quote(safe.Clip(text))+" is not a JSON object; "+hint+spec.ForeignHint(strings.Trim(text, `",] `)))
}

// object reads up to the brace that closes the one just read.
func (t *Reader) object() (Value, error) {
	v := Value{InArray: t.array != 0, name: t.name, line: t.line}
	for depth := 1; depth > 0; {
		c, ok := t.read()
		switch {
		case !ok && t.ended():
			return v, t.fault(v.line, `the object that starts here is not closed; end it with "}"`)
		case !ok:
			return v, t.err
		case c == '"' && !t.text():
			if t.err == nil || t.ended() {
				return v, t.fault(v.line+bytes.Count(t.buf[:len(t.buf)-1], []byte("\n")), "a string is not closed on this line")
			}
		case c == '/':
			t.comment()
		case c == '{' || c == '[':
			depth++
			v.TooDeep = v.TooDeep || depth > rawjson.MaxDepth
		case c == '}' || c == ']':
			depth--
		}
	}
	if v.JSON = t.buf; v.TooDeep || rawjson.Check(v.JSON) == nil {
		return v, nil
	}
	standard, err := hujson.Standardize(v.JSON)
	if err != nil {
		return v, t.syntaxFault(v.line, err)
	}
	v.JSON = standard
	return v, nil
}

// syntaxFault moves an error of hujson, which counts from the value, to the
// line of the file.
func (t *Reader) syntaxFault(start int, err error) error {
	line, column := 1, 0
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column) // the value's first line will do otherwise
	if inner := errors.Unwrap(err); inner != nil {
		err = inner
	}
	hint := "put keys and text in straight double quotes, with commas between members"
	if strings.Contains(err.Error(), `\`) {
		hint = `double each backslash, or write "/"`
	}
	return t.fault(start+line-1, "not valid JSON ("+safe.Text(safe.Clip(err.Error()))+"); "+hint)
}

func (t *Reader) fault(line int, message string) error {
	return &Error{Name: t.name, Line: line, Err: errors.New(message)}
}

func (t *Reader) ended() bool { return errors.Is(t.err, io.EOF) }

// read moves one byte to the buffer.
func (t *Reader) read() (byte, bool) {
	if t.err == nil && len(t.buf) >= t.maxValue {
		t.err = t.fault(t.line, fmt.Sprintf("a value is larger than %d MiB", t.maxValue>>20))
	}
	if t.err != nil {
		return 0, false
	}
	c, err := t.in.ReadByte()
	if t.err = err; err != nil {
		return 0, false
	}
	if t.buf = append(t.buf, c); c == '\n' {
		t.line++
	}
	return c, true
}

// follows reads text if it comes next.
func (t *Reader) follows(text string) bool {
	next, err := t.in.Peek(len(text))
	if err != nil && !errors.Is(err, io.EOF) {
		t.err = err
	}
	if string(next) != text {
		return false
	}
	for range len(text) {
		t.read()
	}
	return true
}

// until reads to the end of the next end, and reports whether there was one.
func (t *Reader) until(end string) bool {
	for start := len(t.buf); !bytes.HasSuffix(t.buf[start:], []byte(end)); {
		if _, ok := t.read(); !ok {
			return false
		}
	}
	return true
}

// comment reads the comment that the slash just read starts, if it starts one.
func (t *Reader) comment() bool {
	line, start := t.line, len(t.buf)
	switch {
	case t.follows("/"):
		// A lone CR ends it too, or a file of such lines would be one comment.
		for c, ok := t.read(); ok && c != '\n'; c, ok = t.read() {
			if c == '\r' && !t.follows("\n") {
				t.buf[len(t.buf)-1] = '\n'
			}
			if c == '\r' {
				break
			}
		}
	case !t.follows("*"):
		return false
	case !t.until("*/") && t.ended():
		t.err = t.fault(line, `the comment that starts here is not closed; end it with "*/"`)
	}
	for i := start; i < len(t.buf); i++ {
		if t.buf[i] >= 0x80 { // a comment may be in any encoding
			t.buf[i] = ' '
		}
	}
	return true
}

// text reads the rest of a string, and reports whether it ends on its line.
func (t *Reader) text() bool {
	for {
		c, ok := t.read()
		switch c {
		case '\\':
			c, ok = t.read()
		case '"':
			return true
		}
		if !ok || c == '\n' {
			return false
		}
	}
}
