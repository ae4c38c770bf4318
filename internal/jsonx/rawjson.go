// Package jsonx walks the members and elements of JSON text with jsontext,
// and leaves their values undecoded.
//
// It is used in place of encoding/json wherever a deny depends on the result,
// because it shows two things that encoding/json hides: a repeated key is seen
// each time, and a string that is not Unicode is not repaired.
package jsonx

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth is the deepest nesting of arrays and objects that is read.
const MaxDepth = 1000

// The ways in which JSON is refused. Each completes the sentence "it is …".
var (
	ErrSyntax    = errors.New("not valid JSON")
	ErrDepth     = fmt.Errorf("nested more than %d deep", MaxDepth)
	ErrNotObject = errors.New("not a JSON object")
	ErrNotArray  = errors.New("not a JSON array")
)

const whitespace = " \t\r\n"

// Item is a member of an object or an element of an array. Key and Value are
// JSON text, quotes included, and share memory with the input.
type Item struct {
	Key, Value []byte
	Offset     int // of Value in the input
}

// Members calls visit for each member of the object that is all of data. The
// syntax is known to be valid only once Members has returned nil.
func Members(data []byte, visit func(Item) error) error {
	if jsontext.Value(data).Kind() != '{' {
		return ErrNotObject
	}
	return walk(data, true, visit)
}

// Elements is Members for an array.
func Elements(data []byte, visit func(Item) error) error {
	if jsontext.Value(data).Kind() != '[' {
		return ErrNotArray
	}
	return walk(data, true, visit)
}

// Envelope is Members for an object that only carries other values. It passes
// on a value that is nested too deep, so that the value's own reader can refuse
// it. If the value is too deep even to find its end, it is the last one visited.
func Envelope(data []byte, visit func(Item) error) error {
	if jsontext.Value(data).Kind() != '{' {
		return ErrNotObject
	}
	return walk(data, false, visit)
}

// Check returns an error unless data is exactly one JSON value.
func Check(data []byte) error {
	switch {
	case isDeeperThan(data, MaxDepth):
		return ErrDepth
	case !jsontext.Value(data).IsValid(lenient...):
		return ErrSyntax
	}
	return nil
}

// Absent reports whether data is empty, blank or null.
func Absent(data []byte) bool {
	if len(data) > 0 && (data[0] == '{' || data[0] == '"') {
		return false
	}
	text := bytes.Trim(data, whitespace)
	return len(text) == 0 || string(text) == "null"
}

// Bytes decodes a value that has been walked, and reports whether it is a
// string. The result may share memory with value. Different decoders repair
// half a surrogate pair in different ways, so it becomes a byte that is not
// UTF-8, and one check by the caller finds all such text.
func Bytes(value []byte) ([]byte, bool) {
	if len(value) < 2 || value[0] != '"' {
		return nil, false
	}
	if bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1], true
	}
	text, err := jsontext.AppendUnquote(nil, value)
	if err != nil {
		text = bytes.ReplaceAll(text, []byte("\ufffd"), []byte{0xff})
	}
	return text, true
}

// String is like Bytes, but returns a string with memory of its own.
func String(value []byte) (string, bool) {
	text, ok := Bytes(value)
	return string(text), ok
}

// lenient lets repeated keys and bad text through, for the caller to judge.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// A decoder reads from memory. Every decision reads JSON, and reusing decoders
// saves it two large allocations.
type decoder struct {
	jsontext.Decoder
	input bytes.Buffer
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

func newDecoder(data []byte) *decoder {
	d := decoders.Get().(*decoder)
	d.input = *bytes.NewBuffer(data)
	d.Reset(&d.input, lenient...)
	return d
}

func (d *decoder) release() {
	d.input = bytes.Buffer{}
	decoders.Put(d)
}

// walk visits the items of the array or object that data starts with.
func walk(data []byte, limitDepth bool, visit func(Item) error) error {
	if limitDepth && isDeeperThan(data, MaxDepth) {
		return ErrDepth
	}
	d := newDecoder(data)
	defer d.release()
	opening, err := d.ReadToken()
	if err != nil {
		return ErrSyntax
	}
	isObject := opening.Kind() == '{'
	for kind := d.PeekKind(); kind != '}' && kind != ']'; kind = d.PeekKind() {
		var item Item
		if isObject {
			if item.Key, _, err = d.next(data); err != nil {
				return ErrSyntax
			}
		}
		start := d.InputOffset()
		if item.Value, item.Offset, err = d.next(data); err != nil {
			item.Value = bytes.TrimLeft(data[start:], whitespace+":")
			if limitDepth || !isDeeperThan(item.Value, MaxDepth) {
				return ErrSyntax
			}
			return visit(item)
		}
		if err := visit(item); err != nil {
			return err
		}
	}
	if _, err := d.ReadToken(); err != nil || len(bytes.TrimLeft(data[d.InputOffset():], whitespace)) > 0 {
		return ErrSyntax
	}
	return nil
}

// next reads a key or a value, and returns it as a part of data, with its offset.
func (d *decoder) next(data []byte) ([]byte, int, error) {
	value, err := d.ReadValue()
	if err != nil {
		return nil, 0, err
	}
	end := int(d.InputOffset())
	return data[end-len(value) : end], end - len(value), nil
}

// isDeeperThan reports whether data nests deeper than limit before it ends or
// stops being JSON.
func isDeeperThan(data []byte, limit int) bool {
	if len(data) <= limit || bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) <= limit {
		return false
	}
	d := newDecoder(data)
	defer d.release()
	for d.StackDepth() <= limit {
		if _, err := d.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

// Strings yields the strings at any depth of JSON that has been walked, apart from keys and
// those that wanted turns down by their JSON text.
func Strings(data []byte, wanted func(value []byte) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		d := newDecoder(data)
		defer d.release()
		for {
			if d.PeekKind() != '"' {
				if _, err := d.ReadToken(); err != nil {
					return
				}
				continue
			}
			value, err := d.ReadValue()
			if err != nil {
				return
			}
			// Within an object, the count of what has been read is odd after a key.
			if kind, count := d.StackIndex(d.StackDepth()); kind == '{' && count%2 == 1 || !wanted(value) {
				continue
			}
			if text, _ := String(value); !yield(text) {
				return
			}
		}
	}
}
