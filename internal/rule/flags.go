package rule

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ParseArgs returns the words of a rule's --args flags. In each flag they are separated by
// white space, or written as a JSON array.
func ParseArgs(texts []string) (args []string, err error) {
	const example = `'["commit", "-m", "two words"]'`
	for _, text := range texts {
		words := strings.Fields(text)
		if strings.HasPrefix(strings.TrimSpace(text), "[") {
			words = nil
			if err := json.Unmarshal([]byte(text), &words); err != nil {
				return nil, errors.New("it is not a JSON array of strings; write one such as " + example)
			}
		} else if strings.ContainsAny(text, `"'`) {
			// The quotes would become part of the words, and a deny would never fire.
			return nil, errors.New("quotes do not group words here; write a JSON array such as " + example)
		}
		if len(words) == 0 {
			return nil, errors.New("it has no words")
		}
		if slices.Contains(words, "") {
			return nil, errors.New("one of its words is empty")
		}
		args = append(args, words...)
	}
	return args, nil
}

// ParseWhere returns the conditions of a rule's --where flags, each of which is KEY=VALUE.
func ParseWhere(texts []string) (map[string]string, error) {
	where := map[string]string{}
	for _, text := range texts {
		key, value, found := strings.Cut(text, "=")
		_, isRepeated := where[key]
		switch {
		case !found:
			return nil, errors.New(`it has no "="; write KEY=VALUE, such as repo=shop`)
		case key == "":
			return nil, errors.New("its key is empty; write KEY=VALUE, such as repo=shop")
		case value == "":
			return nil, errors.New("its value is empty; write KEY=VALUE, such as repo=shop")
		case isRepeated:
			return nil, fmt.Errorf("the key %q is given twice; add a rule of its own for each value", key)
		}
		where[key] = value
	}
	return where, nil
}
