package display

import (
	"bytes"
	"encoding/json"
)

// A member is one key of an object, with its value as JSON.
type member struct {
	key   string
	value json.RawMessage
}

func startsWith(data []byte, first byte) bool {
	data = bytes.TrimSpace(data)
	return len(data) > 0 && data[0] == first
}

// membersOf returns an object's members in order. Unlike a map, it keeps both
// values of a repeated key.
func membersOf(data []byte) (members []member, isObject bool) {
	if !startsWith(data, '{') || !json.Valid(data) {
		return nil, false
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	if _, err := decoder.Token(); err != nil {
		return nil, false
	}
	for decoder.More() {
		token, err := decoder.Token()
		key, isKey := token.(string)
		m := member{key: key}
		if err != nil || !isKey || decoder.Decode(&m.value) != nil {
			return nil, false
		}
		members = append(members, m)
	}
	return members, true
}

// elementsOf returns an array's elements, and nil for any other value.
func elementsOf(data []byte) []json.RawMessage {
	var elements []json.RawMessage
	if !startsWith(data, '[') || json.Unmarshal(data, &elements) != nil {
		return nil
	}
	return elements
}

func stringOf(data []byte) (text string, isString bool) {
	if !startsWith(data, '"') || json.Unmarshal(data, &text) != nil {
		return "", false
	}
	return text, true
}
