package install

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// A layout is how a file is indented, so that what is added to it looks like the rest.
type layout struct {
	indent  string
	newline string
}

func layoutOf(text []byte, root *hujson.Value) layout {
	l := layout{newline: "\n"}
	if bytes.Contains(text, []byte("\r\n")) {
		l.newline = "\r\n"
	}
	if list := members(root); len(list) > 0 {
		before := list[0].Name.BeforeExtra
		lastLine := before[bytes.LastIndexByte(before, '\n')+1:]
		if lastLine.IsStandard() {
			l.indent = string(lastLine)
		}
	}
	l.indent = cmp.Or(l.indent, "  ")
	return l
}

// lineAt returns a line ending, and the indentation of a value at some depth below the root.
func (l layout) lineAt(depth int) hujson.Extra {
	return hujson.Extra(l.newline + strings.Repeat(l.indent, depth))
}

// format returns a group, a handler or a string as a tree that is indented for a depth.
func (l layout) format(value any, depth int) hujson.ValueTrimmed {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // The line has ">&2", and people read it.
	encoder.SetIndent(strings.Repeat(l.indent, depth), l.indent)
	// Strings and numbers can always be encoded, and the result can be parsed.
	_ = encoder.Encode(value)
	tree, _ := hujson.Parse([]byte(strings.ReplaceAll(text.String(), "\n", l.newline)))
	return tree.Value
}

// appendElement adds a value to an array that is at some depth below the root.
func (l layout) appendElement(v *hujson.Value, value hujson.ValueTrimmed, depth int) {
	before, after := l.makeRoom(v, depth)
	array := v.Value.(*hujson.Array)
	array.Elements = append(array.Elements, hujson.Value{BeforeExtra: before, Value: value, AfterExtra: after})
}

// appendMember adds a key to an object that is at some depth below the root, and returns its value.
func (l layout) appendMember(v *hujson.Value, key string, value hujson.ValueTrimmed, depth int) *hujson.Value {
	before, after := l.makeRoom(v, depth)
	object := v.Value.(*hujson.Object)
	object.Members = append(object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: before, Value: hujson.String(key)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: value, AfterExtra: after},
	})
	return lastValue(v)
}

// makeRoom prepares the end of an array or an object for one more value, and returns the
// extras to put around it. Comments at the end stay with the value that they followed.
func (l layout) makeRoom(v *hujson.Value, depth int) (before, after hujson.Extra) {
	closing := closingExtra(v)
	comments := bytes.TrimRight(*closing, " \t\r\n")
	before = slices.Concat(hujson.Extra(comments), l.lineAt(depth+1))
	*closing = (*closing)[len(comments):]
	if isEmpty(v) && !bytes.Contains(*closing, []byte("\n")) {
		*closing = l.lineAt(depth)
	}
	if endsInComma(v) {
		after = hujson.Extra{}
	}
	return before, after
}
