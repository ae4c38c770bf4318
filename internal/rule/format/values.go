package format

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/jsonx"
	"github.com/grantbook/grantbook/internal/jsonx/textfile"
	"github.com/grantbook/grantbook/internal/rule"
)

// A member is one key of an object, spelled the standard way, with its value.
type member struct {
	key string
	jsonx.Item
}

// members is the keys of an object in the order written.
type members []member

// offsetOf returns where the value of a key starts, or 0 if the object lacks it.
func (list members) offsetOf(key string) int {
	for _, m := range list {
		if m.key == key {
			return m.Offset
		}
	}
	return 0
}

// readObject returns the members of an object, and refuses a key that is unknown
// or repeated. The last member that it returns is then the one at fault.
func readObject(data []byte, keys []string) (members, *rule.Problem) {
	list := make(members, 0, 8)
	err := jsonx.Members(data, func(item jsonx.Item) error {
		name, _ := jsonx.Bytes(item.Key)
		i := textfile.KeyIndex(keys, name)
		if i < 0 {
			list = append(list, member{string(name), item})
			return rule.Invalid(string(name), unquoted(item.Value), unknownKeyHint(keys, string(name)))
		}
		repeated := slices.ContainsFunc(list, func(m member) bool { return m.key == keys[i] })
		list = append(list, member{keys[i], item})
		if repeated {
			return rule.Invalid(keys[i], unquoted(item.Value), "repeats its key; give each key once")
		}
		return nil
	})
	if err == nil {
		return list, nil
	}
	if problem, ok := errors.AsType[*rule.Problem](err); ok {
		return list, problem
	}
	text := ""
	if errors.Is(err, jsonx.ErrNotObject) && jsonx.Check(data) == nil {
		text = strings.Trim(strings.TrimSpace(string(data)), `"`)
	}
	hint := "is " + err.Error() + "; write an object with the keys " + strings.Join(keys[:2], ", ") + " and so on"
	return nil, rule.Invalid("", text, hint+rule.ForeignHint(text))
}

// lastOffset returns where the value of the last member starts, or 0.
func (list members) lastOffset() int {
	if len(list) == 0 {
		return 0
	}
	return list[len(list)-1].Offset
}

// unquoted shows a value in an error message.
func unquoted(value []byte) string { return strings.Trim(string(value), `"`) }

func decodeString(key string, value []byte) (string, *rule.Problem) {
	text, ok := jsonx.String(value)
	switch {
	case ok:
		return text, nil
	case value[0] == '[':
		return "", rule.Invalid(key, string(value), "is a list; write one string, and a rule of its own for each")
	}
	return "", rule.Invalid(key, string(value), "is not a string; write it in double quotes")
}

func decodeStrings(key string, value []byte) ([]string, *rule.Problem) {
	notStrings := func() *rule.Problem {
		return rule.Invalid(key, unquoted(value), `is not a list of strings; write it like ["a", "b"]`)
	}
	words := []string{}
	err := jsonx.Elements(value, func(item jsonx.Item) error {
		word, ok := jsonx.String(item.Value)
		if !ok {
			return notStrings()
		}
		words = append(words, word)
		return nil
	})
	if err != nil {
		return nil, notStrings()
	}
	return slices.Clip(words), nil
}

// decodePairs reads an object whose values are text. A number or a boolean counts as its text.
func decodePairs(key string, value []byte) (map[string]string, *rule.Problem) {
	pairs := map[string]string{}
	err := jsonx.Members(value, func(item jsonx.Item) error {
		name, _ := jsonx.String(item.Key)
		text, isString := jsonx.String(item.Value)
		_, repeated := pairs[name]
		switch kind := item.Value[0]; {
		case repeated:
			return rule.Invalid(key, name, "is repeated; give each key once")
		case kind == '{':
			return rule.Invalid(key, name, `holds an object; join nested keys with dots, as in "metadata.namespace"`)
		case kind == '[':
			return rule.Invalid(key, name, "holds a list; write one value, and a rule of its own for each")
		case kind == 'n':
			return rule.Invalid(key, name, "is null, which would widen the rule; give it a value, or leave it out")
		case !isString:
			text = string(item.Value)
		}
		pairs[name] = text
		return nil
	})
	if problem, ok := errors.AsType[*rule.Problem](err); ok {
		return nil, problem
	}
	if err != nil || len(pairs) == 0 {
		return nil, rule.Invalid(key, unquoted(value), `is empty or not an object; write it like {"owner": "acme"}, or leave the key out`)
	}
	return pairs, nil
}

func decodeBool(key string, value []byte) (bool, *rule.Problem) {
	switch string(value) {
	case "true":
		return true, nil
	case "false":
		return false, nil
	}
	return false, rule.Invalid(key, unquoted(value), "is not true or false; write one of these, without quotes")
}

func decodeTime(key string, value []byte) (time.Time, *rule.Problem) {
	text, ok := jsonx.String(value)
	if !ok {
		text = string(value)
	}
	// RFC 3339 allows lower case, and a space in place of the T.
	standard := strings.Replace(strings.ToUpper(text), " ", "T", 1)
	// The second layout is for strftime's %z, which writes the zone without a colon.
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if t, err := time.Parse(layout, standard); err == nil {
			return t, nil
		}
	}
	return time.Time{}, rule.Invalid(key, text, `is not an RFC 3339 time with a zone; write it like "2030-01-31T18:00:00Z"`)
}

func unknownKeyHint(keys []string, key string) string {
	hint := "has an unknown key; " + textfile.KeyHint(keys, key)
	if key == "permissions" {
		hint += `, or convert Claude Code's settings with "grantbook import"`
	}
	return hint
}
