package grantbook

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/rawjson"
	"github.com/grantbook/grantbook/internal/rule"
	"github.com/grantbook/grantbook/internal/textfile"
)

// decodeObject calls set for each member of an object, with the key as spelled
// in keys. It refuses an unknown or repeated key. With an error, it returns the
// offset of the value at fault.
func decodeObject(data []byte, keys []string, set func(key string, m rawjson.Item) *RuleError) (offset int, problem *RuleError) {
	var seen uint32
	err := rawjson.Members(data, func(m rawjson.Item) error {
		name, _ := rawjson.Bytes(m.Key)
		switch i := textfile.KeyIndex(keys, name); {
		case i < 0:
			problem = invalid(string(name), strings.Trim(string(m.Value), `"`), "has an unknown key; "+textfile.KeyHint(keys, string(name)))
		case seen&(1<<i) != 0:
			problem = invalid(keys[i], strings.Trim(string(m.Value), `"`), "repeats its key; give each key once")
		default:
			seen |= 1 << i
			problem = set(keys[i], m)
		}
		if problem != nil {
			offset = m.Offset
			return problem
		}
		return nil
	})
	if err != nil && problem == nil {
		text, isText := "", errors.Is(err, rawjson.ErrNotObject) && rawjson.Check(data) == nil
		if isText {
			text = strings.Trim(strings.TrimSpace(string(data)), `"`)
		}
		problem = invalid("", text, "is "+err.Error()+"; write an object with the keys "+strings.Join(keys[:2], ", ")+
			" and so on"+rule.ForeignHint(text))
	}
	return offset, problem
}

// offsetOf returns where the value of a key is in a valid object, or 0.
func offsetOf(data []byte, keys []string, key string) (offset int) {
	_, _ = decodeObject(data, keys, func(name string, m rawjson.Item) *RuleError { // it was decoded before
		if name == key {
			offset = m.Offset
		}
		return nil
	})
	return offset
}

func decodeString(key string, value []byte) (string, *RuleError) {
	text, ok := rawjson.String(value)
	switch {
	case ok:
		return text, nil
	case value[0] == '[':
		return "", invalid(key, string(value), "is a list; write one string, and a rule of its own for each")
	}
	return "", invalid(key, string(value), "is not a string; write it in double quotes")
}

// decodeOptional reads a string whose absence widens nothing, so null will do.
func decodeOptional(key string, value []byte) (string, *RuleError) {
	if rawjson.Absent(value) {
		return "", nil
	}
	return decodeString(key, value)
}

func decodeNarrower(key string, value []byte) (string, *RuleError) {
	if rawjson.Absent(value) || string(value) == `""` {
		return "", invalid(key, "", "is empty or null, which would widen the rule; give it a value, or leave the key out")
	}
	return decodeString(key, value)
}

func decodeStrings(key string, value []byte) ([]string, *RuleError) {
	words, ok := []string{}, true
	err := rawjson.Elements(value, func(e rawjson.Item) error {
		word, isText := rawjson.String(e.Value)
		words, ok = append(words, word), ok && isText
		return nil
	})
	if err != nil || !ok {
		return nil, invalid(key, strings.Trim(string(value), `"`), `is not a list of strings; write it like ["a", "b"]`)
	}
	return slices.Clip(words), nil
}

func decodeBool(key string, value []byte) (bool, *RuleError) {
	if text := string(value); text != "true" && text != "false" {
		return false, invalid(key, strings.Trim(text, `"`), "is not true or false; write one of these, without quotes")
	}
	return value[0] == 't', nil
}

func decodeTime(key string, value []byte) (time.Time, *RuleError) {
	text, ok := rawjson.String(value)
	if !ok {
		text = string(value)
	}
	// RFC 3339 allows lower case, and a space for the T.
	standard := strings.Replace(strings.ToUpper(text), " ", "T", 1)
	t, err := time.Parse(time.RFC3339, standard)
	if err != nil { // strftime's %z writes the zone without a colon
		t, err = time.Parse("2006-01-02T15:04:05Z0700", standard)
	}
	if err != nil {
		return t, invalid(key, text, `is not an RFC 3339 time with a zone; write it like "2030-01-31T18:00:00Z"`)
	}
	return t, nil
}
