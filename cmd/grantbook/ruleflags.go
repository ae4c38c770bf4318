package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/grantbook/grantbook"
)

// declareRuleFlags declares the flags that fill in a rule. They only parse their
// text. Whether the rule makes sense is for Rule.Validate to say.
func declareRuleFlags(flags *flag.FlagSet, rule *grantbook.Rule) {
	flags.StringVar(&rule.Tool, "tool", "", "the rule's tool: a `NAME`, or a prefix and *")
	flags.Func("decision", "its `DECISION`: allow, deny or ask", func(text string) error {
		rule.Decision = grantbook.Decision(strings.ToLower(text))
		return nil
	})
	flags.StringVar(&rule.Under, "under", "", "only paths in this `DIR`")
	flags.StringVar(&rule.Name, "name", "", "only files whose name matches this `PATTERN`, such as '*.pem'")
	flags.StringVar(&rule.Host, "host", "", "only URLs on this `HOST`")
	flags.StringVar(&rule.Command, "command", "", "only this `PROGRAM`")
	flags.Var(repeatable(func(text string) error { return addArgs(rule, text) }),
		"args", "only if the program's arguments begin with these `WORDS`; may be repeated")
	flags.Var(repeatable(func(text string) error { return addWhere(rule, text) }),
		"where", "only if an argument has this value, as `KEY=VALUE`; may be repeated")
	flags.Func("does", "an `EFFECT`: read, edit or run; an allow also covers less, a deny or an ask more", func(text string) error {
		rule.Does = grantbook.Effect(strings.ToLower(text))
		return nil
	})
	flags.StringVar(&rule.Project, "project", "", "only for the project with this `NAME`; for real agents, the path of the main checkout")
	flags.StringVar(&rule.Note, "note", "", "`TEXT` that is shown with the rule, to the human and the model")
}

// addArgs adds the words of one --args, which are separated by white space or
// written as a JSON array.
func addArgs(rule *grantbook.Rule, text string) error {
	const example = `'["commit", "-m", "two words"]'`
	words := strings.Fields(text)
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		words = nil
		if err := json.Unmarshal([]byte(text), &words); err != nil {
			return errors.New("it is not a JSON array of strings; write one such as " + example)
		}
	} else if strings.ContainsAny(text, `"'`) {
		// The quotes would become part of the words, and a deny would never fire.
		return errors.New("quotes do not group words here; write a JSON array such as " + example)
	}
	if len(words) == 0 {
		return errors.New("it has no words")
	}
	if slices.Contains(words, "") {
		return errors.New("one of its words is empty")
	}
	rule.Args = append(rule.Args, words...)
	return nil
}

// addWhere adds the condition of one --where.
func addWhere(rule *grantbook.Rule, text string) error {
	key, value, found := strings.Cut(text, "=")
	_, isRepeated := rule.Where[key]
	switch {
	case !found:
		return errors.New(`it has no "="; write KEY=VALUE, such as repo=shop`)
	case key == "":
		return errors.New("its key is empty; write KEY=VALUE, such as repo=shop")
	case value == "":
		return errors.New("its value is empty; write KEY=VALUE, such as repo=shop")
	case isRepeated:
		return fmt.Errorf("the key %q is given twice; add a rule of its own for each value", key)
	}
	if rule.Where == nil {
		rule.Where = map[string]string{}
	}
	rule.Where[key] = value
	return nil
}
