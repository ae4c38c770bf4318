package install

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/grantbook/grantbook/internal/jsonx"
	"github.com/grantbook/grantbook/internal/jsonx/textfile"
)

const (
	maxFileSize   = 16 << 20
	byteOrderMark = "\ufeff"
)

// A document is a settings file as a syntax tree, which keeps its comments and white space.
type document struct {
	path             string
	text             []byte // what root was parsed from
	hasByteOrderMark bool
	root             hujson.Value
	layout           layout
}

// readDocument reads a settings file. One that is missing or empty is an empty object.
func readDocument(path string) (*document, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return parseDocument(path, data)
}

func parseDocument(path string, data []byte) (*document, error) {
	d := &document{path: path}
	d.text, d.hasByteOrderMark = bytes.CutPrefix(data, []byte(byteOrderMark))
	if bytes.IndexByte(d.text, 0) >= 0 {
		return nil, d.faultAt(0, "this is not UTF-8 text, which the agent needs; save it as UTF-8")
	}
	// Package textfile explains a mistake better than hujson, and guards it against deep nesting.
	file := textfile.NewReader(bytes.NewReader(d.text), path, maxFileSize)
	object, err := file.Next()
	switch {
	case textfile.IsBlank(d.text):
		d.text = withEmptyObject(d.text)
	case object.InArray, errors.Is(err, io.EOF):
		return nil, d.faultAt(0, "this is a list, but settings are an object in braces")
	case err != nil:
		return nil, &FormatError{err}
	case object.TooDeep:
		return nil, d.faultAt(0, "the settings are "+jsonx.ErrDepth.Error())
	}
	// hujson needs a line ending after a last comment.
	d.root, err = hujson.Parse(slices.Concat(d.text, []byte("\n")))
	if err != nil {
		return nil, &FormatError{fmt.Errorf("%s is not one JSON object: %w", path, err)}
	}
	d.root.AfterExtra = d.root.AfterExtra[:len(d.root.AfterExtra)-1]
	d.layout = layoutOf(d.text, &d.root)
	return d, nil
}

// withEmptyObject completes a file that has at most comments.
func withEmptyObject(text []byte) []byte {
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		return slices.Concat(text, []byte("\n{}\n"))
	}
	return slices.Concat(text, []byte("{}\n"))
}

func (d *document) bytes() []byte {
	if d.hasByteOrderMark {
		return append([]byte(byteOrderMark), d.root.Pack()...)
	}
	return d.root.Pack()
}

// faultAt returns an error about the line that holds an offset of the text.
func (d *document) faultAt(offset int, message string) error {
	line := 1 + bytes.Count(d.text[:offset], []byte("\n"))
	return &FormatError{&textfile.Error{Name: d.path, Line: line, Err: errors.New(message)}}
}

// member returns an object's value for a key, which must be of the same kind as like. It
// returns nil if the key is absent or null.
func (d *document) member(object *hujson.Value, key string, like hujson.ValueTrimmed) (*hujson.Value, error) {
	var found *hujson.Value
	list := members(object)
	for i := range list {
		if nameOf(list[i]) != key {
			continue
		}
		if found != nil {
			return nil, d.faultAt(list[i].Name.StartOffset, fmt.Sprintf("%q occurs twice; merge the two", key))
		}
		found = &list[i].Value
	}
	switch {
	case found == nil || found.Value.Kind() == 'n':
		return nil, nil
	case found.Value.Kind() == like.Kind():
		return found, nil
	case like.Kind() == '{':
		return nil, d.faultAt(found.StartOffset, fmt.Sprintf("%q should be an object in braces", key))
	default:
		return nil, d.faultAt(found.StartOffset, fmt.Sprintf("%q should be a list in square brackets", key))
	}
}

// ensureMember is like member, but gives an absent key the empty value. depth says how
// many levels the object is below the root.
func (d *document) ensureMember(object *hujson.Value, key string, empty hujson.ValueTrimmed, depth int) (*hujson.Value, error) {
	found, err := d.member(object, key, empty)
	if found != nil || err != nil {
		return found, err
	}
	if null := object.Find("/" + key); null != nil {
		null.Value = empty
		return null, nil
	}
	return d.layout.appendMember(object, key, empty, depth), nil
}
