// Package format reads and writes what users store: rules and grants in JSON,
// grants files, policy files and journal records.
//
// Reading is strict. An unknown or repeated key, or a narrower that is empty, is
// refused, so that a typo never widens a rule.
package format

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/jsonx"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/rule"
	"github.com/grantbook/grantbook/internal/safe"
)

var (
	grantKeys = keysOf(func(*rule.Field) bool { return true })
	ruleKeys  = keysOf(func(f *rule.Field) bool { return !f.GrantOnly })
)

func keysOf(include func(*rule.Field) bool) []string {
	var keys []string
	for _, f := range rule.Fields {
		if include(f) {
			keys = append(keys, f.Key)
		}
	}
	return keys
}

// EncodeGrant writes a grant or a rule as one flat object, with the keys that are set.
func EncodeGrant(g rule.Grant) ([]byte, error) { return safe.Marshal(inUTC(g)) }

func inUTC(g rule.Grant) rule.Grant {
	g.Expires = g.Expires.UTC()
	g.Added = g.Added.UTC()
	return g
}

// DecodeRule reads and validates a rule.
func DecodeRule(data []byte) (*match.Rule, *rule.Problem) {
	r, _, problem := decode(data, ruleKeys)
	return r, problem
}

// DecodeGrant reads and validates a grant.
func DecodeGrant(data []byte) (*match.Rule, *rule.Problem) {
	r, _, problem := decode(data, grantKeys)
	return r, problem
}

// decode reads and validates an object with the given keys. With a problem, it
// returns the offset of the value at fault.
func decode(data []byte, keys []string) (r *match.Rule, offset int, problem *rule.Problem) {
	list, problem := readObject(data, keys)
	if problem != nil {
		return nil, list.lastOffset(), problem
	}
	var g rule.Grant
	for _, m := range list {
		field := rule.Fields[slices.Index(grantKeys, m.key)]
		if problem := decodeField(&g, field, m.Value); problem != nil {
			return nil, m.Offset, problem
		}
	}
	g.Decision = lower(g.Decision)
	g.Severity = lower(g.Severity)
	g.Does = lower(g.Does)
	r, problem = match.Compile(g)
	if problem == nil {
		problem = checkEmptyLists(&g)
	}
	if problem != nil {
		return nil, list.offsetOf(problem.Field), problem
	}
	return r, 0, nil
}

func lower[T ~string](word T) T { return T(strings.ToLower(string(word))) }

func decodeField(g *rule.Grant, f *rule.Field, value []byte) (problem *rule.Problem) {
	isNull := jsonx.Absent(value)
	switch {
	case f.Words != nil:
		*f.Words(g), problem = decodeStrings(f.Key, value)
	case f.Pairs != nil:
		*f.Pairs(g), problem = decodePairs(f.Key, value)
	case f.Flag != nil:
		*f.Flag(g), problem = decodeBool(f.Key, value)
	case f.Narrows && (isNull || string(value) == `""`):
		problem = rule.Invalid(f.Key, "", "is empty or null, which would widen the rule; give it a value, or leave the key out")
	case isNull && f.Key != "expires":
		// Null counts as an absent key, except where that would make the rule last for ever.
	case f.Text != nil:
		*f.Text(g), problem = decodeString(f.Key, value)
	default:
		*f.Time(g), problem = decodeTime(f.Key, value)
		if problem == nil && f.Key == "expires" && g.Expires.IsZero() {
			problem = rule.Invalid(f.Key, unquoted(value), "is the zero time; leave the key out for a rule that never expires")
		}
	}
	return problem
}

// checkEmptyLists refuses a list that was written as [], where that would widen
// the rule. In Go an empty list is the same as none, so Compile cannot tell.
func checkEmptyLists(g *rule.Grant) *rule.Problem {
	switch {
	case g.ArgsAny != nil && len(g.ArgsAny) == 0:
		return rule.Invalid("args-any", "[]", "is empty; list the words, or leave the key out")
	case g.Args != nil && len(g.Args) == 0 && !g.Exact:
		return rule.Invalid("args", "[]", `is empty; leave it out for any arguments, or add "exact": true for none`)
	}
	return nil
}
