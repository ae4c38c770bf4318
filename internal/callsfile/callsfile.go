// Package callsfile reads recorded tool calls, as transcripts spell them.
package callsfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/rawjson"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/internal/textfile"
)

// maxCall leaves room for the largest arguments, escaped inside a string.
const maxCall = 128 << 20

var (
	toolKeys     = []string{"tool", "name", "tool-name"}
	argumentKeys = []string{"arguments", "input", "tool-input"}
	wrapperKeys  = []string{"function"}
	// strayKeys hold arguments in the wrong place.
	strayKeys = strings.Fields("args params parameters command cmd path file-path url")
)

// Read yields each call as soon as it is complete, and ends at the first error.
func Read(r io.Reader, name string) iter.Seq2[grantbook.Call, error] {
	return func(yield func(grantbook.Call, error) bool) {
		values := textfile.NewReader(r, name, maxCall)
		for {
			v, err := values.Next()
			if errors.Is(err, io.EOF) {
				return
			}
			var d decoder
			if err == nil {
				if err = d.decode(v.JSON); err != nil {
					err = v.Fault(0, err)
				}
			}
			if !yield(d.call, err) || err != nil {
				return
			}
		}
	}
}

type decoder struct {
	call                  grantbook.Call
	hasArguments, wrapped bool
	stray                 string // a key that may have been meant for the arguments
}

func (d *decoder) decode(object []byte) error {
	switch err := rawjson.Envelope(object, d.member); {
	case err != nil:
		return fmt.Errorf("the call is %w", err)
	case d.call.Tool == "":
		return errors.New(`the call names no tool; write {"tool": "NAME", "arguments": {…}}`)
	case !d.hasArguments && d.stray != "":
		return fmt.Errorf(`the call has %s but no "arguments"; put the tool's arguments under that key`, safe.Quote(safe.Clip(d.stray)))
	}
	return nil
}

// member passes over the keys that it does not know, such as an ID.
func (d *decoder) member(m rawjson.Item) error {
	key, _ := rawjson.Bytes(m.Key)
	text, isText := rawjson.Bytes(m.Value)
	switch {
	case textfile.KeyIndex(toolKeys, key) >= 0:
		if !isText {
			return errors.New("wrong: the tool's name must be a string")
		}
		if d.call.Tool != "" && d.call.Tool != string(text) {
			return errors.New("ambiguous: it names two tools; keep one")
		}
		d.call.Tool = string(text)
	case textfile.KeyIndex(argumentKeys, key) >= 0:
		if d.hasArguments {
			return errors.New("ambiguous: it has arguments twice; keep one")
		}
		if !isText {
			text = m.Value
		}
		d.call.Arguments, d.hasArguments = bytes.Clone(text), true
	case textfile.KeyIndex(wrapperKeys, key) >= 0 && m.Value[0] == '{' && !d.wrapped:
		d.wrapped = true
		return rawjson.Envelope(m.Value, d.member)
	case m.Value[0] == '{' || textfile.KeyIndex(strayKeys, key) >= 0 || textfile.Closest(argumentKeys, string(key)) != "":
		d.stray = string(key)
	}
	return nil
}
