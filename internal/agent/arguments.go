package agent

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/grantbook/grantbook/internal/jsonx"
)

// An object is the members of a JSON object, in order. It keeps repeated keys and
// leaves values undecoded, so that the policy judges what the agent sent.
type object []member

type member struct {
	name       string
	key, value []byte // JSON text
}

func newMember(name string, value []byte) member { return member{name, jsonString(name), value} }

func readObject(data []byte) (object, error) {
	var members object
	err := jsonx.Members(data, func(item jsonx.Item) error {
		name, _ := jsonx.String(item.Key) // A key is always a string.
		members = append(members, member{name, item.Key, item.Value})
		return nil
	})
	return members, err
}

// only returns the value of a key that may occur once, or nil.
func (o object) only(key string) ([]byte, error) {
	var value []byte
	for _, m := range o {
		if m.name != key {
			continue
		}
		if value != nil {
			return nil, fmt.Errorf("its %s occurs twice", key)
		}
		value = m.value
	}
	return value, nil
}

// text returns the string under a key. It is empty if the key is absent or null.
func (o object) text(key string) (string, error) {
	value, err := o.only(key)
	if err != nil || jsonx.Absent(value) {
		return "", err
	}
	text, isText := plainText(value)
	if !isText {
		return "", fmt.Errorf("its %s is not text", key)
	}
	return text, nil
}

// plainText decodes a JSON string that can be encoded again without loss.
func plainText(value []byte) (string, bool) {
	text, isString := jsonx.String(value)
	return text, isString && utf8.ValidString(text) && !strings.Contains(text, "\x00")
}

func jsonString(text string) []byte {
	encoded, _ := json.Marshal(text) // A string can always be encoded.
	return encoded
}

// arguments are the members of a call's tool_input.
type arguments object

func (a arguments) index(name string) int {
	return slices.IndexFunc(a, func(m member) bool { return m.name == name })
}

// text returns the string under a key, or "" if there is none.
func (a arguments) text(name string) string {
	i := a.index(name)
	if i < 0 {
		return ""
	}
	text, isText := plainText(a[i].value)
	if !isText {
		return ""
	}
	return text
}

// lacks reports whether a key is absent, null or the empty string.
func (a arguments) lacks(name string) bool {
	i := a.index(name)
	return i < 0 || jsonx.Absent(a[i].value) || string(a[i].value) == `""`
}

// with returns a copy in which a key has a string as its value.
func (a arguments) with(name, text string) arguments {
	changed := slices.Clone(a)
	i := a.index(name)
	if i < 0 {
		return append(changed, newMember(name, jsonString(text)))
	}
	changed[i].value = jsonString(text)
	return changed
}

// mapTexts returns a copy in which change has been applied to the strings, and the
// lists of strings, under each of the keys.
func (a arguments) mapTexts(names []string, change func(string) string) arguments {
	changed := slices.Clone(a)
	for i, m := range a {
		if slices.Contains(names, m.name) {
			changed[i].value = mapValue(m.value, change)
		}
	}
	return changed
}

func mapValue(value []byte, change func(string) string) []byte {
	if value[0] != '[' {
		return mapString(value, change)
	}
	list := []byte{'['}
	_ = jsonx.Elements(value, func(entry jsonx.Item) error { // The JSON was read before.
		if len(list) > 1 {
			list = append(list, ',')
		}
		list = append(list, mapString(entry.Value, change)...)
		return nil
	})
	return append(list, ']')
}

func mapString(value []byte, change func(string) string) []byte {
	text, isText := plainText(value)
	if !isText {
		return value
	}
	changed := change(text)
	if changed == text {
		return value
	}
	return jsonString(changed)
}

// marshal returns the arguments as a JSON object.
func (a arguments) marshal() []byte {
	data := []byte{'{'}
	for i, m := range a {
		if i > 0 {
			data = append(data, ',')
		}
		data = append(data, m.key...)
		data = append(data, ':')
		data = append(data, m.value...)
	}
	return append(data, '}')
}
