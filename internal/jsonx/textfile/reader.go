package textfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/grantbook/grantbook/internal/jsonx"
	"github.com/grantbook/grantbook/internal/rule"
	"github.com/grantbook/grantbook/internal/safe"
)

const byteOrderMark = "\ufeff"

// Reader returns the objects of a file one by one, as soon as each is complete.
type Reader struct {
	scanner

	inArray    bool // A top-level array has started and not yet ended.
	arrayLine  int  // The line on which that array started.
	afterValue bool // An object has been read, and no comma has followed it yet.
}

// NewReader returns a Reader that refuses a value over maxValue bytes. The
// name appears in errors, and may be empty.
func NewReader(r io.Reader, name string, maxValue int) *Reader {
	// Text with no byte order mark passes unchanged, since callers must see bytes that are not UTF-8.
	text := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	return &Reader{scanner: scanner{in: bufio.NewReader(text), fileName: name, line: 1, maxBuf: maxValue}}
}

// Next returns the next element of the file's array, or its next top-level
// value, and io.EOF at the end. The value is valid until the next call.
func (r *Reader) Next() (Value, error) {
	for {
		c, err := r.nextToken()
		if errors.Is(err, io.EOF) && r.inArray {
			return Value{}, r.errorAt(r.arrayLine, `the array that starts here is not closed; end it with "]"`)
		}
		if err != nil {
			return Value{}, err
		}
		switch {
		case c == '[' && !r.inArray:
			r.inArray = true
			r.arrayLine = r.line
			r.afterValue = false
		case c == ']' && r.inArray:
			r.inArray = false
		case c == ',' && r.afterValue:
			r.afterValue = false
		case r.inArray && r.afterValue:
			return Value{}, r.errorAt(r.line, "a comma is missing before this value")
		case c == '{':
			r.afterValue = true
			return r.readObject()
		default:
			return Value{}, r.notAnObject()
		}
	}
}

// nextToken skips white space, comments and byte order marks, and returns the
// first byte after them. That byte is then all that buf holds.
func (r *Reader) nextToken() (byte, error) {
	for {
		r.buf = r.buf[:0]
		c, err := r.readByte()
		if err != nil {
			return 0, err
		}
		switch {
		case isSpace(c):
			continue
		case c == byteOrderMark[0] && r.nextIs(byteOrderMark[1:]):
			// Files that were joined with cat have marks in the middle.
			_, _ = r.in.Discard(len(byteOrderMark[1:])) // These bytes are buffered, so this cannot fail.
		case c == '/':
			isComment, err := r.scanComment()
			if err != nil || !isComment {
				return c, err
			}
		default:
			return c, nil
		}
	}
}

// readObject reads the rest of an object whose opening brace has been read.
func (r *Reader) readObject() (Value, error) {
	v := Value{InArray: r.inArray, fileName: r.fileName, firstLine: r.line}
	depth, err := r.scanObject()
	if err != nil {
		return Value{}, err
	}
	v.JSON = r.buf

	// hujson recurses without a limit, so deep nesting would overflow the stack.
	if depth > jsonx.MaxDepth {
		v.TooDeep = true
		return v, nil
	}
	// Most objects are standard JSON already, and need no syntax tree.
	if jsonx.Check(v.JSON) == nil {
		return v, nil
	}
	v.JSON, err = hujson.Standardize(v.JSON)
	if err != nil {
		return Value{}, r.syntaxError(v.firstLine, err)
	}
	return v, nil
}

// syntaxError explains an error that hujson found in the object that starts on
// firstLine.
func (r *Reader) syntaxError(firstLine int, err error) error {
	// hujson gives the position only in the text of its error. If that text ever
	// changes, we report the object's first line.
	lineInObject := 1
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &lineInObject)

	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	hint := "put keys and text in straight double quotes, with commas between members"
	if strings.Contains(err.Error(), `\`) {
		hint = `double each backslash, or write "/"`
	}
	message := fmt.Sprintf("not valid JSON (%s); %s", safe.Text(safe.Clip(err.Error())), hint)
	return r.errorAt(firstLine+lineInObject-1, message)
}

// notAnObject explains that the byte just read cannot start an object. It reads
// the rest of the line in order to quote it.
func (r *Reader) notAnObject() error {
	line := r.line
	_ = r.scanToAny("\n") // After an error, quote the part that was read.
	text := strings.TrimSpace(string(r.buf))

	hint := "write a JSON object in braces"
	switch {
	case strings.Contains(text, "\x00"):
		return r.errorAt(line, notUTF8)
	case strings.HasPrefix(text, "#"):
		hint = `start a comment with "//"`
	case strings.HasPrefix(text, `"`):
		hint = `write an object such as {"tool": …}`
	}
	hint += rule.ForeignHint(strings.Trim(text, `",] `))
	return r.errorAt(line, safe.Quote(safe.Clip(text))+" is not a JSON object; "+hint)
}
