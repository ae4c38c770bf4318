package grantbook

import (
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/rawjson"
	"github.com/grantbook/grantbook/internal/safe"
)

// MarshalJSON writes the keys that are set, as a policy file has them.
func (r Rule) MarshalJSON() ([]byte, error) { return Grant{Rule: r}.MarshalJSON() }

// MarshalJSON writes one flat object, as a grants file has it.
func (g Grant) MarshalJSON() ([]byte, error) {
	return safe.Marshal(struct {
		ID       string    `json:"id,omitempty"`
		Tool     string    `json:"tool"`
		Decision Decision  `json:"decision"`
		Under    string    `json:"under,omitempty"`
		Host     string    `json:"host,omitempty"`
		Command  string    `json:"command,omitempty"`
		Args     []string  `json:"args,omitempty"`
		ArgsAny  []string  `json:"args-any,omitempty"`
		Env      []string  `json:"env,omitempty"`
		Exact    bool      `json:"exact,omitempty"`
		Note     string    `json:"note,omitempty"`
		Severity Severity  `json:"severity,omitempty"`
		Expires  time.Time `json:"expires,omitzero"`
		Agent    string    `json:"agent,omitempty"`
		Added    time.Time `json:"added,omitzero"`
	}{
		g.ID, g.Tool, g.Decision, g.Under, g.Host, g.Command, g.Args, g.ArgsAny, g.Env,
		g.Exact, g.Note, g.Severity, g.Expires.UTC(), g.Agent, g.Added.UTC(),
	})
}

// UnmarshalJSON is strict, so that a typo never widens a rule. An unknown or
// repeated key, an empty narrower or an invalid rule is a [*RuleError], and
// leaves r as it was.
func (r *Rule) UnmarshalJSON(data []byte) error {
	e, _, err := decodeEntry(data, ruleKeys)
	if err != nil {
		return err
	}
	*r = e.grant.Rule
	return nil
}

// UnmarshalJSON is as strict as [Rule.UnmarshalJSON].
func (g *Grant) UnmarshalJSON(data []byte) error {
	e, _, err := decodeEntry(data, grantKeys)
	if err != nil {
		return err
	}
	*g = e.grant
	return nil
}

var (
	ruleKeys  = strings.Fields("tool decision under host command args args-any env exact note severity expires")
	grantKeys = append(slices.Clip(ruleKeys), "id", "agent", "added")
)

// decodeEntry reads and validates one rule or grant. With an error, it returns
// the offset of the value at fault.
func decodeEntry(data []byte, keys []string) (*entry, int, *RuleError) {
	var g Grant
	emptyArgs := false
	offset, err := decodeObject(data, keys, func(key string, m rawjson.Item) *RuleError {
		problem := g.set(key, m.Value)
		emptyArgs = emptyArgs || key == "args" && len(g.Args) == 0
		return problem
	})
	if err != nil {
		return nil, offset, err
	}
	e, err := newEntry(g)
	if err == nil && emptyArgs && !g.Exact {
		err = invalid("args", "[]", `is empty; leave it out for any arguments, or add "exact": true for none`)
	}
	if err != nil {
		return nil, offsetOf(data, keys, err.Field), err
	}
	return e, 0, nil
}

func (g *Grant) set(key string, value []byte) (err *RuleError) {
	var word string
	switch key {
	case "tool":
		g.Tool, err = decodeString(key, value)
	case "decision":
		word, err = decodeString(key, value)
		g.Decision = Decision(strings.ToLower(word))
	case "under":
		g.Under, err = decodeNarrower(key, value)
	case "host":
		g.Host, err = decodeNarrower(key, value)
	case "command":
		g.Command, err = decodeNarrower(key, value)
	case "args":
		g.Args, err = decodeStrings(key, value)
	case "args-any":
		if g.ArgsAny, err = decodeStrings(key, value); err == nil && len(g.ArgsAny) == 0 {
			err = invalid(key, "[]", "is empty; list the words, or leave the key out")
		}
	case "env":
		g.Env, err = decodeStrings(key, value)
	case "exact":
		g.Exact, err = decodeBool(key, value)
	case "severity":
		word, err = decodeOptional(key, value)
		g.Severity = Severity(strings.ToLower(word))
	case "expires":
		if g.Expires, err = decodeTime(key, value); err == nil && g.Expires.IsZero() {
			err = invalid(key, strings.Trim(string(value), `"`), "is the zero time; leave the key out for a rule that never expires")
		}
	case "note":
		g.Note, err = decodeOptional(key, value)
	case "id":
		g.ID, err = decodeOptional(key, value)
	case "agent":
		g.Agent, err = decodeOptional(key, value)
	case "added":
		if !rawjson.Absent(value) {
			g.Added, err = decodeTime(key, value)
		}
	}
	return err
}
