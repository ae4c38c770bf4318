package match

import "github.com/grantbook/grantbook/internal/call"

// A call that has a key twice is malformed if a rule reads that key, since the rule and the
// tool may each take another of its values.

// keysRead counts the rules of an index that read each key, by their tool pattern.
type keysRead map[Pattern]map[string]int

// count adds a rule's keys, or with a negative change takes them out again.
func (k *keysRead) count(r *Rule, change int) {
	for _, cond := range r.where {
		if *k == nil {
			*k = keysRead{}
		}
		keys := (*k)[r.tool]
		if keys == nil {
			keys = map[string]int{}
			(*k)[r.tool] = keys
		}
		keys[cond.key] += change
		if keys[cond.key] == 0 {
			delete(keys, cond.key)
		}
		if len(keys) == 0 {
			delete(*k, r.tool)
		}
	}
}

// CheckRepeatedKeys returns why a call is malformed, if it has a key twice that a rule
// for its tool reads.
func (x *Index) CheckRepeatedKeys(c *call.Call) error {
	if len(x.keysRead) == 0 {
		return nil
	}
	if err := x.checkRepeatedKeysOf(c); err != nil {
		return err
	}
	for i := range c.Actions {
		if inner := c.Actions[i].Inner; inner != nil && (i == 0 || c.Actions[i-1].Inner != inner) {
			if err := x.checkRepeatedKeysOf(inner); err != nil {
				return err
			}
		}
	}
	return nil
}

func (x *Index) checkRepeatedKeysOf(c *call.Call) error {
	if !c.MayRepeatKeys() {
		return nil
	}
	patterns := []Pattern{{Text: c.Tool}}
	for length := range min(len(c.Tool), maxString) + 1 {
		patterns = append(patterns, Pattern{Text: c.Tool[:length], Prefix: true})
	}
	for _, pattern := range patterns {
		for key := range x.keysRead[pattern] {
			if c.Values(key).Repeated {
				return call.Malformed(call.RepeatedKeyError(key))
			}
		}
	}
	return nil
}
