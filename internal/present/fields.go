package present

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/jsonx"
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
	Change  Kind = "change"  // the text of a file, which may be folded
)

// Nested values get fields of their own up to these limits, and are shown as JSON
// beyond them.
const (
	maxDepth    = 4
	maxChildren = 50
)

// maxFields is how many fields a page can draw. A call with more is shown as one text.
const maxFields = 1000

// The usual names of a file's text. They count only in a call that names a file.
var (
	oldTextKey = regexp.MustCompile(`(?i)^old_?(str|string|text)$`)
	newTextKey = regexp.MustCompile(`(?i)^new_?(str|string|text)$`)
	contentKey = regexp.MustCompile(`(?i)^(content|contents|file_?text|new_source)$`)
)

// Fields returns all of a call's arguments, in the order in which they came.
func Fields(c grantbook.Call, about grantbook.Description) []Field {
	l := layout{about: about, fields: []Field{}}
	members, err := membersOf(c.Arguments)
	trimmed := bytes.TrimSpace(c.Arguments)
	text, isString := jsonx.String(trimmed)
	switch {
	case err == nil:
		l.addObject("", members, 0, false)
	case isString && jsonx.Check(trimmed) == nil:
		l.addString("arguments", text)
	case !jsonx.Absent(trimmed):
		l.addString("arguments", string(c.Arguments))
	}
	if len(l.fields) > maxFields {
		return []Field{textField("arguments", Text, string(c.Arguments))}
	}
	return l.fields
}

// A member is one key of an object, with its value.
type member struct {
	key      string
	value    []byte // as JSON
	text     string
	isString bool
}

func membersOf(object []byte) ([]member, error) {
	var members []member
	err := jsonx.Members(object, func(item jsonx.Item) error {
		m := member{value: item.Value}
		m.key, _ = jsonx.String(item.Key)
		m.text, m.isString = jsonx.String(item.Value)
		members = append(members, m)
		return nil
	})
	return members, err
}

// A layout is the fields of one call so far.
type layout struct {
	about  grantbook.Description
	fields []Field
}

// listIndex matches the part of a field's name that a Description's keys lack.
var listIndex = regexp.MustCompile(`\[\d*\]`)

// isAmong reports whether a field's name is one of a Description's keys.
func isAmong(keys []string, name string) bool {
	name = listIndex.ReplaceAllString(name, "")
	return slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, name) })
}

// addObject adds an object's members. inFile says that an enclosing object names
// a file, as that of MultiEdit does for its edits.
func (l *layout) addObject(prefix string, members []member, depth int, inFile bool) {
	findText := func(test func(key string) bool) int {
		return slices.IndexFunc(members, func(m member) bool { return m.isString && test(m.key) })
	}
	// Beside a command, a path is where that runs, and any text may be a script.
	namesFile := len(l.about.CommandKeys) == 0 && findText(func(key string) bool { return isAmong(l.about.PathKeys, prefix+key) }) >= 0
	inFile = inFile || namesFile
	before, after := findText(oldTextKey.MatchString), findText(newTextKey.MatchString)
	isEdit := inFile && before >= 0 && after >= 0
	for i, m := range members {
		name := prefix + safe.Word(m.key)
		switch {
		case isEdit && i == before:
			// This is shown with the new text.
		case isEdit && i == after:
			name = prefix + members[before].key + " → " + m.key
			l.fields = append(l.fields, changeField(name, "", diff(members[before].text, m.text)))
		case inFile && m.text != "" && contentKey.MatchString(m.key):
			l.fields = append(l.fields, changeField(name, "", diff("", m.text)))
		case m.text != "":
			l.addString(name, m.text)
		default:
			l.addValue(name, m.value, depth+1, inFile)
		}
	}
}

// addValue adds a value that is not a member's text.
func (l *layout) addValue(name string, value []byte, depth int, inFile bool) {
	canNest := func(children int) bool { return depth <= maxDepth && children > 0 && children <= maxChildren }
	// The JSON was read before, so these two fail only for a value of another kind.
	members, _ := membersOf(value)
	var elements [][]byte
	_ = jsonx.Elements(value, func(element jsonx.Item) error {
		elements = append(elements, element.Value)
		return nil
	})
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
	case l.about.IsPatch && isPatch(text):
		l.fields = append(l.fields, patchFields(name, text)...)
	case isAmong(l.about.CommandKeys, name):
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
