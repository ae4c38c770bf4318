package agent

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/grantbook/grantbook/internal/jsonx"
)

// An object is the members of a JSON object, in order and with any repeated keys.
type object []jsonx.Item

func readObject(data []byte) (object, error) {
	var members object
	err := jsonx.Members(data, func(member jsonx.Item) error {
		members = append(members, member)
		return nil
	})
	return members, err
}

func hasName(member jsonx.Item, name string) bool {
	key, _ := jsonx.Bytes(member.Key) // A key is always a string.
	return string(key) == name
}

// only returns the value of a key that may occur once, or nil.
func (o object) only(key string) (value []byte, err error) {
	for _, member := range o {
		if !hasName(member, key) {
			continue
		}
		if value != nil {
			return nil, fmt.Errorf("its %s occurs twice", key)
		}
		value = member.Value
	}
	return value, nil
}

// text returns the string under a key. It is empty if the key is absent or null.
func (o object) text(key string) (string, error) {
	value, err := o.only(key)
	if err != nil || jsonx.Absent(value) {
		return "", err
	}
	text, isString := jsonx.String(value)
	if !isString || !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return "", fmt.Errorf("its %s is not text", key)
	}
	return text, nil
}

// with returns the object with a member in place of any that has its key.
func (o object) with(member jsonx.Item) object {
	name, _ := jsonx.String(member.Key)
	return append(slices.DeleteFunc(slices.Clone(o), func(m jsonx.Item) bool { return hasName(m, name) }), member)
}

func textMember(name, text string) jsonx.Item {
	key, _ := json.Marshal(name) // A string can always be encoded.
	value, _ := json.Marshal(text)
	return jsonx.Item{Key: key, Value: value}
}

// A textKey says where the string under a key belongs.
type textKey struct {
	key   string
	value *string
}

func (o object) readTexts(keys []textKey) (err error) {
	for _, k := range keys {
		if *k.value, err = o.text(k.key); err != nil {
			return err
		}
	}
	return nil
}
