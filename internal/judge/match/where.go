package match

import (
	"maps"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/wildcard"
	"github.com/grantbook/grantbook/internal/rule"
)

// A condition is one key of a rule's "where", with the value that it must have.
type condition struct {
	key   string           // dotted, and in the form of call.FoldKey
	value wildcard.Pattern // folded, for a restriction
}

// CommandText is the one key of a "where" that is no argument. It stands for the text of
// one command in a shell line, where the key "command" has the whole line.
const CommandText = "command-text"

// maxConditions bounds the keys of one "where", and the depth of each.
const maxConditions = 32

func (r *Rule) compileWhere() *rule.Problem {
	if len(r.Spec.Where) == 0 {
		return nil
	}
	if len(r.Spec.Where) > maxConditions {
		return rule.Invalid("where", "", "has more than 32 keys; name only those that matter")
	}
	for _, key := range slices.Sorted(maps.Keys(r.Spec.Where)) {
		if problem := CheckArgumentKey("where", key); problem != nil {
			return problem
		}
		cond := condition{key: LookupKey(key), value: wildcard.Parse(r.Spec.Where[key])}
		if cond.key == LookupKey(CommandText) {
			if r.Strength == Allow {
				return rule.Invalid("where", key, `is only for a deny or an ask; write "command" and "args"`)
			}
			r.text = cond.value
			continue
		}
		if r.Strength != Allow {
			cond.value = wildcard.Parse(paths.Fold(r.Spec.Where[key]))
		}
		if slices.ContainsFunc(r.where, func(other condition) bool { return other.key == cond.key }) {
			return rule.Invalid("where", key, "is repeated, since keys are read in any letter case; give each key once")
		}
		r.where = append(r.where, cond)
	}
	return nil
}

// CheckArgumentKey validates the key of an argument, which the given field holds.
func CheckArgumentKey(field, key string) *rule.Problem {
	steps := strings.Split(LookupKey(key), ".")
	isOdd := func(step string) bool {
		return step == "" || strings.TrimSpace(step) != step || strings.ContainsAny(step, "*[]")
	}
	if len(steps) > maxConditions || slices.ContainsFunc(steps, isOdd) {
		return rule.Invalid(field, key, `is not the key of an argument; write its name, with dots if it is nested, as in "metadata.namespace"`)
	}
	return nil
}

// LookupKey returns a key as call.Call.Values takes it. Lists need no marks there.
func LookupKey(key string) string { return call.FoldKey(strings.ReplaceAll(key, "[]", "")) }

// Each entry of a list is an action, so two allows can cover a list together. The keys
// that rules read are not known when a call is read, so Index.Find splits the list
// itself, and judges the action once for each choice of an entry.

// choices says, for some keys, which one entry of the list is being judged.
type choices []choice

type choice struct {
	key   string
	entry int
}

// values returns the values under a key that count.
func (chosen choices) values(c *call.Call, key string) []call.Value {
	list := c.Values(key).List
	for _, choice := range chosen {
		if choice.key == key {
			return list[choice.entry : choice.entry+1]
		}
	}
	return list
}

func (r *Rule) allowsValues(c *call.Call, chosen choices) bool {
	for _, cond := range r.where {
		values := chosen.values(c, cond.key)
		if len(values) == 0 || slices.ContainsFunc(values, func(v call.Value) bool { return !v.Readable || !cond.value.Matches(v.Text) }) {
			return false
		}
	}
	return true
}

func (r *Rule) meetsWhere(c *call.Call, a *call.Action) certainty {
	result := yes
	for _, cond := range r.where {
		result = min(result, r.meetsCondition(c, a, cond))
	}
	return result
}

func (r *Rule) meetsCondition(c *call.Call, a *call.Action, cond condition) certainty {
	values := c.Values(cond.key).List
	result := no
	if len(values) == 0 {
		result = certaintyIfAbsent(c, a, call.Others, r.forEveryTool())
	}
	for _, value := range values {
		if !value.Readable {
			result = unchecked
		} else if cond.value.Matches(paths.Fold(value.Text)) {
			return yes
		}
	}
	return result
}
