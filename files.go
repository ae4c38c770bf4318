package grantbook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/grantbook/grantbook/internal/rawjson"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/internal/textfile"
)

const maxFile = 256 << 20

var errFileTooLarge = errors.New("the file is larger than 256 MiB")

// ReadGrants reads a grants file: an array of rules, which may also carry id,
// agent and added. It takes the file as people save it: with a byte order
// mark, in UTF-16, with comments or trailing commas, or as JSON Lines. An empty
// file is an empty list.
//
// An error names the line, and the file if r has a Name method. For a bad rule
// it wraps a [*RuleError].
func ReadGrants(r io.Reader) ([]Grant, error) {
	grants, ids := []Grant{}, idSet{}
	err := eachValue(r, func(v textfile.Value) error {
		if len(grants) == maxGrants {
			return v.Fault(0, errTooManyGrants)
		}
		e, offset, problem := decodeEntry(v.JSON, grantKeys)
		if problem == nil {
			problem = ids.add(e.grant.ID, 0)
		}
		if problem != nil {
			problem.Index = len(grants)
			return v.Fault(offset, problem)
		}
		grants = append(grants, e.grant)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return grants, nil
}

// ReadPolicy reads a policy file: an array of rules, or an object with rules,
// roots, home, protected, params, floor and resolve-symlinks. It takes the same
// forms and gives the same errors as [ReadGrants].
func ReadPolicy(r io.Reader) (*PolicyOptions, error) {
	opts, values, isObject := &PolicyOptions{}, 0, false
	err := eachValue(r, func(v textfile.Value) error {
		if values++; isObject {
			return v.Fault(0, errors.New(`something follows the policy's object; put every rule in its "rules"`))
		}
		if isObject = values == 1 && !v.InArray && !looksLikeRule(v.JSON); isObject {
			return policyFile{opts, v}.decode()
		}
		return policyFile{opts, v}.rule(rawjson.Item{Value: v.JSON})
	})
	if err != nil {
		return nil, err
	}
	return opts, nil
}

func eachValue(r io.Reader, visit func(textfile.Value) error) error {
	name := textfile.NameOf(r)
	data, err := readLimited(r)
	if errors.Is(err, errFileTooLarge) && name != "" {
		return fmt.Errorf("%s: %w", safe.Text(name), err)
	}
	for values := textfile.NewReader(bytes.NewReader(data), name, 2*maxFile); err == nil; {
		var v textfile.Value
		if v, err = values.Next(); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			err = visit(v)
		}
	}
	return err
}

// readLimited reads a file whole, so that one too large is refused before any
// work is spent on it.
func readLimited(r io.Reader) ([]byte, error) {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > maxFile {
			return nil, errFileTooLarge
		}
	}
	data, err := io.ReadAll(io.LimitReader(r, maxFile+1))
	if len(data) > maxFile {
		return nil, errFileTooLarge
	}
	return data, err
}

// looksLikeRule tells the first line of JSON Lines from a policy's object.
func looksLikeRule(object []byte) (is bool) {
	_ = rawjson.Members(object, func(m rawjson.Item) error { // either decoder reports a fault
		name, _ := rawjson.Bytes(m.Key)
		is = is || textfile.KeyIndex([]string{"tool", "decision"}, name) >= 0
		return nil
	})
	return is
}

var (
	policyKeys = strings.Fields("rules roots home protected params floor resolve-symlinks")
	paramsKeys = strings.Fields("paths urls command args")
)

// policyFile decodes one value of a policy file into opts. The offsets of the
// items that its methods take count from the start of that value.
type policyFile struct {
	opts *PolicyOptions
	textfile.Value
}

func (f policyFile) decode() error {
	var members []rawjson.Item
	var keys []string
	offset, problem := decodeObject(f.JSON, policyKeys, func(key string, m rawjson.Item) *RuleError {
		members, keys = append(members, m), append(keys, key)
		return nil
	})
	if problem != nil {
		return f.fault(offset, problem)
	}
	for i, m := range members {
		if err := f.set(keys[i], m); err != nil {
			return err
		}
	}
	// Roots may start with "~", so they are checked once home is known.
	if _, problem := f.opts.surroundings(); problem != nil {
		return f.fault(offsetOf(f.JSON, policyKeys, problem.Field), problem)
	}
	return nil
}

func (f policyFile) fault(offset int, problem *RuleError) error {
	if problem == nil {
		return nil
	}
	return f.Fault(offset, errors.New(problem.sentence()))
}

func (f policyFile) set(key string, m rawjson.Item) error {
	var problem *RuleError
	switch opts := f.opts; key {
	case "rules":
		return f.each(key, m, rawjson.Elements, f.rule)
	case "roots":
		opts.Roots = map[string]string{}
		return decodeMap(f, key, m, opts.Roots, func(value []byte) (string, *RuleError) { return decodeString(key, value) })
	case "params":
		opts.Params = map[string]Params{}
		return decodeMap(f, key, m, opts.Params, decodeParams)
	case "home":
		opts.Home, problem = decodeString(key, m.Value)
	case "protected":
		opts.Protected, problem = decodeStrings(key, m.Value)
	case "resolve-symlinks":
		opts.ResolveSymlinks, problem = decodeBool(key, m.Value)
	case "floor":
		var floor bool
		floor, problem = decodeBool(key, m.Value)
		opts.NoFloor = !floor
	}
	return f.fault(m.Offset, problem)
}

// each visits the items of a list or an object.
func (f policyFile) each(key string, m rawjson.Item, scan func([]byte, func(rawjson.Item) error) error, visit func(rawjson.Item) error) error {
	err := scan(m.Value, func(item rawjson.Item) error {
		item.Offset += m.Offset
		return visit(item)
	})
	if errors.Is(err, rawjson.ErrNotArray) || errors.Is(err, rawjson.ErrNotObject) {
		return f.fault(m.Offset, invalid(key, string(m.Value), "is "+err.Error()+"; write one, or leave the key out"))
	}
	return err
}

func (f policyFile) rule(item rawjson.Item) error {
	e, offset, problem := decodeEntry(item.Value, ruleKeys)
	if problem != nil {
		problem.Index = len(f.opts.Rules)
		return f.Fault(item.Offset+offset, problem)
	}
	f.opts.Rules = append(f.opts.Rules, e.grant.Rule)
	return nil
}

func decodeMap[V string | Params](f policyFile, key string, m rawjson.Item, into map[string]V, decode func([]byte) (V, *RuleError)) error {
	return f.each(key, m, rawjson.Members, func(item rawjson.Item) error {
		name, _ := rawjson.String(item.Key)
		if _, repeated := into[name]; repeated {
			return f.fault(item.Offset, invalid(key, name, "is repeated; give each key once"))
		}
		var problem *RuleError
		into[name], problem = decode(item.Value)
		return f.fault(item.Offset, problem)
	})
}

func decodeParams(value []byte) (Params, *RuleError) {
	var p Params
	lists := map[string]*[]string{"paths": &p.Paths, "urls": &p.URLs, "command": &p.Command, "args": &p.Args}
	_, problem := decodeObject(value, paramsKeys, func(key string, m rawjson.Item) (problem *RuleError) {
		*lists[key], problem = decodeStrings(key, m.Value)
		return problem
	})
	return p, problem
}
