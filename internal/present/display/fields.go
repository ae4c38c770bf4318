// Package display lays out the arguments of a call for a person to read. It
// escapes all that it returns, and [Fields] leaves no argument out.
package display

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/grantbook/grantbook/internal/safe"
)

// Field is one argument, or one file of a patch, or an edit's old and new text.
type Field struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	// Text is the value. For a change it is the patch's line that names the file, if any.
	Text   string `json:"text"`
	Change []Run  `json:"change,omitempty"`
	// Escaped says that invisible characters are shown as escapes, which could
	// otherwise be taken for backslashes that the call really has.
	Escaped bool `json:"escaped,omitempty"`
}

// Kind says how a field is drawn.
type Kind string

// The kinds of field.
const (
	Command Kind = "command" // a shell line
	Text    Kind = "text"    // any other string
	JSON    Kind = "json"    // a value that is not a string, or is an empty one
	Change  Kind = "change"  // the text of a file, which the page may fold
)

// Nested values get fields of their own up to these limits, and are shown as JSON
// beyond them.
const (
	maxDepth    = 4
	maxChildren = 50
)

// maxFields is how many fields a page can draw. A call with more is shown as one text.
const maxFields = 1000

// Fields returns all of a call's arguments, in the order in which they came.
func Fields(tool string, arguments []byte) []Field {
	l := layout{takesPatch: takesPatch(tool), fields: []Field{}}
	members, isObject := membersOf(arguments)
	text, isString := stringOf(arguments)
	switch trimmed := string(bytes.TrimSpace(arguments)); {
	case isObject:
		l.addObject("", members, 0, false)
	case isString:
		l.addString("arguments", text)
	case trimmed != "" && trimmed != "null":
		l.addString("arguments", string(arguments))
	}
	if len(l.fields) > maxFields {
		return []Field{textField("arguments", Text, string(arguments))}
	}
	return l.fields
}

// A layout is the fields of one call so far.
type layout struct {
	takesPatch bool
	fields     []Field
}

// addObject adds an object's members. inFile says that an enclosing object names
// a file, as that of MultiEdit does for its edits.
func (l *layout) addObject(prefix string, members []member, depth int, inFile bool) {
	inFile = inFile || namesFile(members)
	before, after, isEdit := findEdit(members)
	isEdit = isEdit && inFile
	for i, m := range members {
		name := prefix + safe.Word(m.key)
		text, isString := stringOf(m.value)
		switch {
		case isEdit && i == before:
			// This is shown with the new text.
		case isEdit && i == after:
			oldText, _ := stringOf(members[before].value)
			name = prefix + members[before].key + " → " + m.key
			l.fields = append(l.fields, changeField(name, "", diff(oldText, text)))
		case inFile && text != "" && contentKey.MatchString(m.key):
			l.fields = append(l.fields, changeField(name, "", diff("", text)))
		case isString && text != "":
			l.addString(name, text)
		default:
			l.addValue(name, m.value, depth+1, inFile)
		}
	}
}

// addValue adds a value that is not a member's text.
func (l *layout) addValue(name string, value []byte, depth int, inFile bool) {
	canNest := func(children int) bool { return depth <= maxDepth && children > 0 && children <= maxChildren }
	members, _ := membersOf(value)
	elements := elementsOf(value)
	switch {
	case canNest(len(members)):
		l.addObject(name+".", members, depth, inFile)
	case canNest(len(elements)) && elements[0][0] == '{':
		for i, element := range elements {
			l.addValue(fmt.Sprintf("%s[%d]", name, i), element, depth+1, inFile)
		}
	default:
		l.fields = append(l.fields, textField(name, JSON, compact(value)))
	}
}

func (l *layout) addString(name, text string) {
	switch {
	case l.takesPatch && isPatch(text):
		l.fields = append(l.fields, patchFields(name, text)...)
	case commandKey.MatchString(name):
		l.fields = append(l.fields, textField(name, Command, text))
	default:
		l.fields = append(l.fields, textField(name, Text, text))
	}
}

func textField(name string, kind Kind, text string) Field {
	counted := countBlanks(text)
	escaped := escapeBetween(counted, "\n")
	return Field{Name: name, Kind: kind, Text: escaped, Escaped: escaped != counted}
}

func compact(value []byte) string {
	var b bytes.Buffer
	if json.Compact(&b, value) != nil {
		return string(value)
	}
	return b.String()
}

func takesPatch(tool string) bool { return strings.HasSuffix(tool, "apply_patch") }
