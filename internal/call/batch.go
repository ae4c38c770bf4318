package call

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/grantbook/grantbook/internal/jsonx"
)

// addBatch adds the actions of the calls that a batch holds.
func (r *reader) addBatch() error {
	for _, a := range r.found {
		if a.kinds&callsKind == 0 {
			continue
		}
		if r.inBatch {
			return errors.New("it is a batch inside a batch; send its calls in the outer one")
		}
		err := jsonx.Elements(a.value, func(entry jsonx.Item) error { return r.addInnerCall(entry.Value) })
		if errors.Is(err, jsonx.ErrNotArray) {
			return fmt.Errorf("its %s is not a list of calls", a.name)
		}
		return err
	}
	return nil
}

// innerCallKeys are the keys of one call in a batch.
var innerCallKeys = &key{children: map[string]*key{
	"tool":       {name: "tool", kinds: verbKind},
	"parameters": {name: "parameters", kinds: argsKind},
}}

func readInnerCall(object []byte) (tool string, arguments []byte, err error) {
	var collected collector
	err = collected.object(innerCallKeys, object, false, nil)
	for _, a := range collected.found {
		if a.kinds == verbKind {
			tool, _ = jsonx.String(a.value)
		} else {
			arguments = bytes.Clone(a.value)
		}
	}
	return tool, arguments, err
}

func (r *reader) addInnerCall(object []byte) error {
	tool, arguments, err := readInnerCall(object)
	if err != nil {
		return Malformed(err)
	}
	inner := &Call{}
	innerReader := reader{scope: r.scope, call: inner, aliases: r.aliases, inBatch: true}
	if err := innerReader.read(tool, arguments, r.call.Dir); err != nil {
		return fmt.Errorf("one of its calls is malformed: %w", err)
	}
	for _, action := range inner.Actions {
		action.Inner = inner
		r.call.Actions = append(r.call.Actions, action)
	}
	if len(r.call.Actions) > maxActions {
		return errTooManyActions
	}
	return nil
}
