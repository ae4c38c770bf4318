// Package jsonscan reads JSON in one validating pass, without allocating.
//
// It accepts what encoding/json accepts, up to MaxDepth, and differs from it
// on purpose in two ways: a repeated key is seen each time, and a string that
// is not Unicode is reported instead of being repaired.
package jsonscan

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
)

// MaxDepth is the deepest nesting of arrays and objects that is read.
const MaxDepth = 1000

// The ways in which JSON is refused.
var (
	ErrSyntax    = errors.New("not valid JSON")
	ErrDepth     = fmt.Errorf("nested more than %d deep", MaxDepth)
	ErrNotObject = errors.New("not a JSON object")
	ErrNotArray  = errors.New("not a JSON array")
)

// Item is a member of an object or an element of an array. Key and Value are
// JSON text, quotes included, and share memory with the input.
type Item struct {
	Key, Value []byte
	Offset     int // of Value in the input
}

// Members calls visit for each member of the object that is all of data.
// The syntax is known to be valid only once Members has returned nil.
func Members(data []byte, visit func(Item) error) error {
	return whole(data, '{', 1, ErrNotObject, visit)
}

// Envelope is Members for an object that only carries other values. It reads
// far deeper than MaxDepth, so that their own reader is the one to refuse them.
func Envelope(data []byte, visit func(Item) error) error {
	return whole(data, '{', -200*MaxDepth, ErrNotObject, visit)
}

// Elements is Members for an array.
func Elements(data []byte, visit func(Item) error) error {
	return whole(data, '[', 1, ErrNotArray, visit)
}

// Check reports whether data is exactly one JSON value.
func Check(data []byte) error {
	i, err := value(data, space(data, 0), 0)
	return end(data, i, err)
}

// Absent reports whether data is empty, blank or null.
func Absent(data []byte) bool {
	i := space(data, 0)
	return i == len(data) || hasWord(data, i, "null") && space(data, i+4) == len(data)
}

func whole(data []byte, open byte, depth int, wrongType error, visit func(Item) error) error {
	i := space(data, 0)
	if at(data, i) != open {
		return wrongType
	}
	i, err := container(data, i, depth, visit)
	return end(data, i, err)
}

func end(data []byte, i int, err error) error {
	if err == nil && space(data, i) != len(data) {
		return ErrSyntax
	}
	return err
}

// The functions below take the index at which a thing starts and return the
// index after it.

func container(data []byte, i, depth int, visit func(Item) error) (int, error) {
	if depth > MaxDepth {
		return i, ErrDepth
	}
	object, closer := data[i] == '{', byte(']')
	if object {
		closer = '}'
	}
	if i = space(data, i+1); at(data, i) == closer {
		return i + 1, nil
	}
	for {
		var key []byte
		if object {
			next, err := text(data, i)
			if err != nil {
				return i, err
			}
			key = data[i:next]
			if i = space(data, next); at(data, i) != ':' {
				return i, ErrSyntax
			}
			i = space(data, i+1)
		}
		next, err := value(data, i, depth)
		if err == nil && visit != nil {
			err = visit(Item{Key: key, Value: data[i:next], Offset: i})
		}
		if err != nil {
			return i, err
		}
		switch i = space(data, next); at(data, i) {
		case ',':
			i = space(data, i+1)
		case closer:
			return i + 1, nil
		default:
			return i, ErrSyntax
		}
	}
}

func value(data []byte, i, depth int) (int, error) {
	switch c := at(data, i); {
	case c == '"':
		return text(data, i)
	case c == '{' || c == '[':
		return container(data, i, depth+1, nil)
	case hasWord(data, i, "true") || hasWord(data, i, "null"):
		return i + 4, nil
	case hasWord(data, i, "false"):
		return i + 5, nil
	}
	return number(data, i)
}

// ordinary skips the bytes that stand for themselves in a string, eight at a
// time where it can. Subtracting n from a byte below n sets its top bit, and a
// borrow can only disturb the bytes after the first that is found.
func ordinary(data []byte, i int) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(data); i += 8 {
		w := binary.LittleEndian.Uint64(data[i:])
		if found := ((w - ones*' ') | (w ^ ones*'"' - ones) | (w ^ ones*'\\' - ones)) &^ w & tops; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(data) && data[i] >= ' ' && data[i] != '"' && data[i] != '\\' {
		i++
	}
	return i
}

func text(data []byte, i int) (int, error) {
	if at(data, i) != '"' {
		return i, ErrSyntax
	}
	for i++; ; {
		i = ordinary(data, i)
		switch c := at(data, i); {
		case c == '"':
			return i + 1, nil
		case c == '\\' && escapes[at(data, i+1)] != 0:
			i += 2
		case codeUnit(data[i:]) >= 0:
			i += len(`\u0000`)
		default:
			return i, ErrSyntax
		}
	}
}

func number(data []byte, i int) (int, error) {
	if at(data, i) == '-' {
		i++
	}
	next := digits(data, i)
	if next == i || data[i] == '0' && next > i+1 {
		return i, ErrSyntax
	}
	if i = next; at(data, i) == '.' {
		if i = digits(data, i+1); i == next+1 {
			return i, ErrSyntax
		}
	}
	if at(data, i)|0x20 != 'e' {
		return i, nil
	}
	if i++; at(data, i) == '+' || at(data, i) == '-' {
		i++
	}
	if next = digits(data, i); next == i {
		return i, ErrSyntax
	}
	return next, nil
}

func digits(data []byte, i int) int {
	for at(data, i)-'0' < 10 {
		i++
	}
	return i
}

func space(data []byte, i int) int {
	for i < len(data) && data[i] <= ' ' && (data[i] == ' ' || data[i] == '\n' || data[i] == '\t' || data[i] == '\r') {
		i++
	}
	return i
}

func hasWord(data []byte, i int, word string) bool {
	return len(data)-i >= len(word) && string(data[i:i+len(word)]) == word
}

// at returns NUL past the end, which is valid nowhere in JSON.
func at(data []byte, i int) byte {
	if i < len(data) {
		return data[i]
	}
	return 0
}
