package format

import (
	"errors"
	"io"

	"github.com/grantbook/grantbook/internal/jsonx"
	"github.com/grantbook/grantbook/internal/jsonx/textfile"
	"github.com/grantbook/grantbook/internal/rule"
)

var (
	policyKeys = []string{"rules", "roots", "home", "protected", "params", "floor", "resolve-symlinks", "project"}
	paramsKeys = []string{"paths", "urls", "command", "args", "like", "pin", "does"}
)

// Policy is the content of a policy file.
type Policy struct {
	Rules []rule.Rule
	rule.Settings
}

// ReadPolicy reads a policy file: a list of rules, or one object with rules and
// settings. It validates the settings with checkSettings, so that the error can
// name the line. Errors are as for [ReadGrants].
func ReadPolicy(r io.Reader, checkSettings func(rule.Settings) *rule.Problem) (*Policy, error) {
	policy := &Policy{}
	isFirst, hadObject := true, false
	err := eachValue(r, func(v textfile.Value) error {
		if hadObject {
			return v.Fault(0, errors.New(`something follows the policy's object; put every rule in its "rules"`))
		}
		hadObject = isFirst && !v.InArray && !looksLikeRule(v.JSON)
		isFirst = false
		d := policyDecoder{policy, v}
		if hadObject {
			return d.decodeObject(checkSettings)
		}
		return d.addRule(jsonx.Item{Value: v.JSON})
	})
	if err != nil {
		return nil, err
	}
	return policy, nil
}

// looksLikeRule tells the first line of JSON Lines from a policy's object.
func looksLikeRule(object []byte) bool {
	found := false
	// If the object is not valid, decoding it in either way will say so.
	_ = jsonx.Members(object, func(m jsonx.Item) error {
		name, _ := jsonx.Bytes(m.Key)
		if textfile.KeyIndex([]string{"tool", "decision"}, name) >= 0 {
			found = true
		}
		return nil
	})
	return found
}

// policyDecoder decodes one value of a policy file. The offsets of the items that
// its methods take count from the start of that value.
type policyDecoder struct {
	policy *Policy
	value  textfile.Value
}

func (d policyDecoder) decodeObject(checkSettings func(rule.Settings) *rule.Problem) error {
	list, problem := readObject(d.value.JSON, policyKeys)
	if problem != nil {
		return d.settingError(list.lastOffset(), problem)
	}
	for _, m := range list {
		if err := d.decodeMember(m); err != nil {
			return err
		}
	}
	// A root may start with "~", so the settings can be checked only together.
	if problem := checkSettings(d.policy.Settings); problem != nil {
		return d.settingError(list.offsetOf(problem.Field), problem)
	}
	return nil
}

// settingError gives a problem its line. It returns nil for no problem.
func (d policyDecoder) settingError(offset int, problem *rule.Problem) error {
	if problem == nil {
		return nil
	}
	return d.value.Fault(offset, errors.New(problem.Sentence()))
}

func (d policyDecoder) decodeMember(m member) (err error) {
	p := d.policy
	var problem *rule.Problem
	switch m.key {
	case "rules":
		return d.eachItem(m, jsonx.Elements, d.addRule)
	case "roots":
		p.Roots, err = decodeMap(d, m, func(value []byte) (string, *rule.Problem) { return decodeString(m.key, value) })
		return err
	case "params":
		p.Params, err = decodeMap(d, m, decodeParams)
		return err
	case "home":
		p.Home, problem = decodeString(m.key, m.Value)
	case "project":
		p.Project, problem = decodeString(m.key, m.Value)
	case "protected":
		p.Protected, problem = decodeStrings(m.key, m.Value)
	case "resolve-symlinks":
		var follows bool
		follows, problem = decodeBool(m.key, m.Value)
		p.NoSymlinks = !follows
	case "floor":
		var hasFloor bool
		hasFloor, problem = decodeBool(m.key, m.Value)
		p.NoFloor = !hasFloor
	}
	return d.settingError(m.Offset, problem)
}

// A walker is jsonx.Elements or jsonx.Members.
type walker func([]byte, func(jsonx.Item) error) error

// eachItem visits the items of a member that is a list or an object.
func (d policyDecoder) eachItem(m member, walk walker, visit func(jsonx.Item) error) error {
	err := walk(m.Value, func(item jsonx.Item) error {
		item.Offset += m.Offset
		return visit(item)
	})
	if errors.Is(err, jsonx.ErrNotArray) || errors.Is(err, jsonx.ErrNotObject) {
		return d.settingError(m.Offset, rule.Invalid(m.key, string(m.Value), "is "+err.Error()+"; write one, or leave the key out"))
	}
	return err
}

func (d policyDecoder) addRule(item jsonx.Item) error {
	r, offset, problem := decode(item.Value, ruleKeys)
	if problem != nil {
		problem.Index = len(d.policy.Rules)
		return d.value.Fault(item.Offset+offset, problem)
	}
	d.policy.Rules = append(d.policy.Rules, r.Spec.Rule)
	return nil
}

// decodeMap decodes a member that is an object with keys of the user's choice.
func decodeMap[V string | rule.Params](d policyDecoder, m member, decodeValue func([]byte) (V, *rule.Problem)) (map[string]V, error) {
	result := map[string]V{}
	err := d.eachItem(m, jsonx.Members, func(item jsonx.Item) error {
		name, _ := jsonx.String(item.Key)
		if _, repeated := result[name]; repeated {
			return d.settingError(item.Offset, rule.Invalid(m.key, name, "is repeated; give each key once"))
		}
		value, problem := decodeValue(item.Value)
		result[name] = value
		return d.settingError(item.Offset, problem)
	})
	return result, err
}

func decodeParams(value []byte) (rule.Params, *rule.Problem) {
	var p rule.Params
	lists := map[string]*[]string{"paths": &p.Paths, "urls": &p.URLs, "command": &p.Command, "args": &p.Args, "pin": &p.Pin}
	list, problem := readObject(value, paramsKeys)
	for i := 0; i < len(list) && problem == nil; i++ {
		switch m := list[i]; m.key {
		case "like":
			p.Like, problem = decodeString(m.key, m.Value)
		case "does":
			p.Does, problem = decodeEffect(m)
		default:
			*lists[m.key], problem = decodeStrings(m.key, m.Value)
		}
	}
	return p, problem
}

func decodeEffect(m member) (rule.Effect, *rule.Problem) {
	text, problem := decodeString(m.key, m.Value)
	return lower(rule.Effect(text)), problem
}
