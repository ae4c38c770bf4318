// Package textfile reads JSON as people save it: in UTF-8, or in UTF-16 with a byte
// order mark, with comments or trailing commas, as one array or as JSON Lines.
//
// The input may be a pipe that delivers one call at a time, so a [Reader] splits
// it into objects as it arrives. It must find where an object ends by itself,
// because jsontext knows no comments and hujson needs one whole value. It leaves
// the rest of the syntax to those two.
package textfile

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/grantbook/grantbook/internal/safe"
)

// Error is an error at a line of a file.
type Error struct {
	Name string // The file's name, or "" if it is not known.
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

// Value is one JSON object of a file.
type Value struct {
	// JSON is the object as standard JSON. Comments and trailing commas are
	// replaced by spaces, so each token stays on its line.
	JSON []byte
	// InArray is true if the object is an element of a top-level array.
	InArray bool
	// TooDeep is true if the object is nested too deep to parse. Its syntax has
	// then not been checked.
	TooDeep bool

	fileName  string
	firstLine int
}

// Fault wraps err with the file's name and the line of an offset in v.JSON.
func (v Value) Fault(offset int, err error) error {
	line := v.firstLine + bytes.Count(v.JSON[:offset], []byte("\n"))
	return &Error{Name: v.fileName, Line: line, Err: err}
}

// NameOf returns the name of r if it has one, as an *os.File does.
func NameOf(r io.Reader) string {
	if named, ok := r.(interface{ Name() string }); ok {
		return named.Name()
	}
	return ""
}

// Decode returns a whole file as hujson needs it: in UTF-8, without a byte order mark, and
// with each line, the last one too, ending in a newline.
func Decode(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // Bad UTF-16 is replaced, and is no error.
	return []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)) + "\n")
}

// IsBlank reports whether a file has nothing but white space and comments.
func IsBlank(data []byte) bool { return hujson.Extra(Decode(data)).IsValid() }
