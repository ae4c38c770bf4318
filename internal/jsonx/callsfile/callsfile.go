// Package callsfile reads recorded tool calls. It accepts the keys that the
// common agents and model APIs use for a tool and its arguments.
package callsfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/jsonx"
	"github.com/grantbook/grantbook/internal/jsonx/textfile"
	"github.com/grantbook/grantbook/internal/safe"
)

// maxCallSize leaves room for the largest arguments, escaped inside a string.
const maxCallSize = 128 << 20

var (
	toolKeys     = []string{"tool", "name", "tool-name"}
	argumentKeys = []string{"arguments", "input", "tool-input"}
	dirKeys      = []string{"dir"}
	wantKeys     = []string{"want"}
	// wrapperKeys hold an inner object that has the tool and its arguments.
	wrapperKeys = []string{"function"}
	// misplacedKeys suggest that the arguments were written in the wrong place.
	misplacedKeys = []string{"args", "params", "parameters", "command", "cmd", "path", "file-path", "url"}
)

// Line is one call of a file.
type Line struct {
	grantbook.Call
	Want Want // empty if the line has none

	value textfile.Value
}

// Check returns an error that names the line, if the verdict is not one that it wants.
func (l Line) Check(v grantbook.Verdict) error {
	if l.Want == "" || slices.Contains(meets[l.Want], outcomeOf(v)) {
		return nil
	}
	return l.value.Fault(0, fmt.Errorf("want %s, got %s: %s", l.Want, outcomeOf(v), v))
}

// Read yields each call as soon as it is complete, and ends at the first error.
func Read(r io.Reader, name string) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		values := textfile.NewReader(r, name, maxCallSize)
		for {
			line, err := readLine(values)
			if errors.Is(err, io.EOF) {
				return
			}
			wantsMore := yield(line, err)
			if !wantsMore || err != nil {
				return
			}
		}
	}
}

// ReadAll returns every call.
func ReadAll(r io.Reader) ([]grantbook.Call, error) {
	var calls []grantbook.Call
	for line, err := range Read(r, textfile.NameOf(r)) {
		if err != nil {
			return nil, err
		}
		calls = append(calls, line.Call)
	}
	return calls, nil
}

func readLine(values *textfile.Reader) (Line, error) {
	v, err := values.Next()
	if err != nil {
		return Line{}, err
	}
	var d decoder
	if err := d.decode(v.JSON); err != nil {
		return Line{}, v.Fault(0, err)
	}
	return Line{Call: d.call, Want: d.want, value: v}, nil
}

// A decoder builds one call from the members of an object.
type decoder struct {
	call         grantbook.Call
	want         Want
	hasArguments bool
	hasWrapper   bool   // A call may have only one wrapper.
	misplacedKey string // The last unknown key that may hold the arguments.
}

func (d *decoder) decode(object []byte) error {
	if err := jsonx.Envelope(object, d.decodeMember); err != nil {
		return fmt.Errorf("the call is %w", err)
	}
	if d.call.Tool == "" {
		return errors.New(`the call names no tool; write {"tool": "NAME", "arguments": {…}}`)
	}
	// Judging this call as if it had no arguments would give a misleading verdict.
	if !d.hasArguments && d.misplacedKey != "" {
		key := safe.Quote(safe.Clip(d.misplacedKey))
		return fmt.Errorf(`the call has %s but no "arguments"; put the tool's arguments under that key`, key)
	}
	return nil
}

// decodeMember ignores the keys that it does not know, such as an ID. Its errors
// complete the sentence "the call is …".
func (d *decoder) decodeMember(m jsonx.Item) error {
	key, _ := jsonx.Bytes(m.Key)
	isObject := m.Value[0] == '{'
	switch {
	case isOneOf(key, toolKeys):
		return d.setTool(m.Value)
	case isOneOf(key, argumentKeys):
		return d.setArguments(m.Value)
	case isOneOf(key, dirKeys):
		return d.setDir(m.Value)
	case isOneOf(key, wantKeys):
		return d.setWant(m.Value)
	case isOneOf(key, wrapperKeys) && isObject && !d.hasWrapper:
		d.hasWrapper = true
		return jsonx.Envelope(m.Value, d.decodeMember)
	}
	isMisspelled := textfile.Closest(argumentKeys, string(key)) != ""
	if isObject || isMisspelled || isOneOf(key, misplacedKeys) {
		d.misplacedKey = string(key)
	}
	return nil
}

func (d *decoder) setTool(value []byte) error {
	tool, isString := jsonx.String(value)
	if !isString {
		return errors.New("wrong: the tool's name must be a string")
	}
	if d.call.Tool != "" && d.call.Tool != tool {
		return errors.New("ambiguous: it names two tools; keep one")
	}
	d.call.Tool = tool
	return nil
}

func (d *decoder) setDir(value []byte) error {
	dir, isString := jsonx.String(value)
	if !isString && !jsonx.Absent(value) {
		return errors.New(`wrong: its "dir" must be a string`)
	}
	if d.call.Dir != "" {
		return errors.New(`ambiguous: it has "dir" twice; keep one`)
	}
	d.call.Dir = dir
	return nil
}

func (d *decoder) setWant(value []byte) error {
	if jsonx.Absent(value) {
		return nil
	}
	if d.want != "" {
		return errors.New(`ambiguous: it has "want" twice; keep one`)
	}
	text, _ := jsonx.String(value)
	if d.want = Want(strings.ToLower(text)); meets[d.want] == nil {
		return errors.New(`wrong: its "want" must be "allow", "ask", "once", "deny", "stop" or "open"`)
	}
	return nil
}

// setArguments accepts JSON, or a string that contains JSON.
func (d *decoder) setArguments(value []byte) error {
	if d.hasArguments {
		return errors.New("ambiguous: it has arguments twice; keep one")
	}
	if contents, isString := jsonx.Bytes(value); isString {
		value = contents
	}
	d.call.Arguments = bytes.Clone(value) // The reader reuses its buffer.
	d.hasArguments = true
	return nil
}

func isOneOf(key []byte, keys []string) bool {
	return textfile.KeyIndex(keys, key) >= 0
}
