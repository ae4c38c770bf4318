package install

import (
	"encoding/json"
	"slices"

	"github.com/tailscale/hujson"
)

// These methods make a document an editor.

// find returns the value below some keys, or nil.
func (d *document) find(keys []string) *hujson.Value {
	value := &d.root
	for _, key := range keys {
		list := members(value)
		// Of a repeated key, the agents take the last.
		value = nil
		for i := range list {
			if nameOf(list[i]) == key {
				value = &list[i].Value
			}
		}
		if value == nil {
			return nil
		}
	}
	return value
}

func (d *document) written(keys []string) string {
	if value := d.find(keys); value != nil {
		return hujson.Value{Value: value.Value}.String()
	}
	return ""
}

func (d *document) add(s Setting) (created [][]string, err error) {
	value, err := hujson.Parse([]byte(s.Value))
	if err != nil {
		return nil, err
	}
	parent, last := &d.root, len(s.Keys)-1
	for depth, key := range s.Keys {
		var empty hujson.ValueTrimmed = &hujson.Object{}
		if depth == last && !s.IsElement {
			break
		} else if depth == last {
			empty = &hujson.Array{}
		}
		if d.find(s.Keys[:depth+1]) == nil {
			created = append(created, s.Keys[:depth+1])
		}
		if parent, err = d.ensureMember(parent, key, empty, depth); err != nil {
			return nil, err
		}
	}
	switch old := d.find(s.Keys); {
	case s.IsElement:
		d.layout.appendElement(parent, value.Value, len(s.Keys))
	case old != nil:
		old.Value = value.Value
	default:
		d.layout.appendMember(parent, s.Keys[last], value.Value, last)
	}
	return created, nil
}

func (d *document) remove(s Setting) error {
	if !s.IsElement {
		d.removeAt(s.Keys)
		return nil
	}
	list, want := d.find(s.Keys), hujson.Literal(s.Value).String()
	// Only one goes, so that the same entry stays if the user has added it too.
	for i, element := range slices.Backward(elements(list)) {
		if textAt(&element, "") == want {
			removeElement(list, i)
			break
		}
	}
	return nil
}

func (d *document) removeAt(keys []string) {
	last := len(keys) - 1
	removeMember(d.find(keys[:last]), keys[last])
}

func (d *document) removeIfEmpty(keys []string) error {
	if value := d.find(keys); value != nil && closingExtra(value) != nil && isEmpty(value) {
		d.removeAt(keys)
	}
	return nil
}

func (d *document) values() (settings, error) {
	s := settings{path: d.path}
	err := json.Unmarshal(standard(&d.root), &s.values)
	return s, err
}
