package call

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/grantbook/grantbook/internal/jsonx"
)

// A rule's "where" can name any key, and a grant may be made after the call was read.
// So those values are looked up when a rule first asks, and then remembered.

// Values is what a call has under one key.
type Values struct {
	// List has one value, or one for each entry of a list. It is empty if the call lacks the key.
	List []Value
	// Repeated says that the key, or one that leads to it, occurs twice.
	Repeated bool
}

// Value is a string, a number or a boolean, as text. Anything else is unreadable.
type Value struct {
	Text     string
	Readable bool
}

type valueCache struct {
	mu        sync.Mutex
	arguments []byte
	// members are those of the arguments, if Read has kept them all. That saves a second
	// pass over the JSON.
	members    []jsonx.Item
	hasMembers bool
	// Rules usually read one key of a call, so the first is kept without a map.
	firstKey string
	first    Values
	byKey    map[string]Values
	found    []argument // only memory, for the next call that is read into this one
}

// maxKeptMembers bounds the members that a call keeps.
const maxKeptMembers = 16

func (v *valueCache) keep(member jsonx.Item) {
	if len(v.members) == maxKeptMembers {
		v.hasMembers = false
		return
	}
	v.members = append(v.members, member)
}

// Detach gives the call a copy of its arguments, so that it can outlive the caller's.
func (c *Call) Detach() {
	c.values.arguments = bytes.Clone(c.values.arguments)
	c.values.members, c.values.found, c.values.hasMembers = nil, nil, false
}

// Arguments returns the call's arguments, which must not be changed.
func (c *Call) Arguments() []byte { return c.values.arguments }

// MayRepeatKeys reports whether any key of the call may occur twice. It is a quick check
// that spares the usual call a look at every key that some rule reads.
func (c *Call) MayRepeatKeys() bool {
	v := &c.values
	if !v.hasMembers {
		return true
	}
	for i, member := range v.members {
		sameKey := func(other jsonx.Item) bool { return bytes.EqualFold(other.Key, member.Key) }
		isNested := member.Value[0] == '{' || member.Value[0] == '['
		isOdd := slices.ContainsFunc(member.Key, func(c byte) bool { return c == '\\' || c >= utf8.RuneSelf })
		if isNested || isOdd || slices.ContainsFunc(v.members[:i], sameKey) {
			return true
		}
	}
	return false
}

// EachValue calls visit with each value of the call that a rule could name in full. It
// reports false if it left some out, because they are nested or in a batch, or if a key
// occurs twice.
func (c *Call) EachValue(visit func(string)) (isComplete bool) {
	const longestInRule = 6 * 4096 // A rule's longest string, with every byte escaped.
	isComplete = true
	seen := map[string]bool{}
	err := jsonx.Members(c.values.arguments, func(member jsonx.Item) error {
		name, _ := jsonx.String(member.Key)
		isComplete = isComplete && !seen[FoldKey(name)]
		seen[FoldKey(name)] = true
		switch value := member.Value; {
		case value[0] == '{' || value[0] == '[':
			isComplete = false
		case len(value) > longestInRule:
		case value[0] == '"':
			text, _ := jsonx.String(value)
			visit(text)
		default:
			visit(string(value))
		}
		return nil
	})
	return isComplete && err == nil
}

// Values returns what the call has under a dotted key, which must be in the form of FoldKey.
func (c *Call) Values(key string) Values {
	v := &c.values
	v.mu.Lock()
	defer v.mu.Unlock()
	if key == v.firstKey {
		return v.first
	}
	if found, ok := v.byKey[key]; ok {
		return found
	}
	var found Values
	if v.hasMembers {
		found.addMember(key, func(visit func(jsonx.Item) error) error {
			for _, member := range v.members {
				_ = visit(member) // It never fails.
			}
			return nil
		})
	} else if bytes.HasPrefix(bytes.TrimSpace(v.arguments), []byte("{")) {
		found.addFromObject(key, v.arguments)
	}
	if v.firstKey == "" {
		v.firstKey, v.first = key, found
		return found
	}
	if v.byKey == nil {
		v.byKey = map[string]Values{}
	}
	v.byKey[key] = found
	return found
}

func (v *Values) addFromObject(key string, object []byte) {
	v.addMember(key, func(visit func(jsonx.Item) error) error { return jsonx.Members(object, visit) })
}

// addMember adds what is under a key among some members.
func (v *Values) addMember(key string, eachMember func(visit func(jsonx.Item) error) error) {
	found := false
	first, rest, isNested := strings.Cut(key, ".")
	// The call was read before, so its JSON is valid.
	_ = eachMember(func(member jsonx.Item) error {
		name, _ := jsonx.Bytes(member.Key)
		if string(name) != first && (isFolded(name) || FoldKey(string(name)) != first) {
			return nil
		}
		v.Repeated = v.Repeated || found
		found = true
		if member.Value[0] == '[' {
			v.addEntries(rest, isNested, member.Value)
		} else if !jsonx.Absent(member.Value) {
			v.add(rest, isNested, member.Value)
		}
		return nil
	})
}

func (v *Values) addEntries(rest string, isNested bool, list []byte) {
	err := jsonx.Elements(list, func(entry jsonx.Item) error {
		before := len(v.List)
		v.add(rest, isNested, entry.Value)
		if len(v.List) == before {
			v.List = append(v.List, Value{}) // This entry lacks the key.
		}
		if len(v.List) > maxActions {
			return errTooManyActions
		}
		return nil
	})
	if errors.Is(err, errTooManyActions) {
		v.List = []Value{{}}
	}
}

// add adds a value, or what is under the rest of a nested key in it.
func (v *Values) add(rest string, isNested bool, value []byte) {
	text, isString := jsonx.String(value)
	switch {
	case isNested && value[0] == '{':
		v.addFromObject(rest, value)
	case isNested || value[0] == '{' || value[0] == '[' || value[0] == 'n':
		v.List = append(v.List, Value{})
	case isString:
		v.List = append(v.List, Value{text, utf8.ValidString(text) && !strings.Contains(text, "\x00")})
	default:
		v.List = append(v.List, Value{string(value), true})
	}
}
