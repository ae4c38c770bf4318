package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/jsonx/callsfile"
	"github.com/grantbook/grantbook/internal/jsonx/textfile"
)

const maxCallSize = 128 << 20

// A caller says who made a call, and where.
type caller struct {
	Agent   string `json:"agent"`
	Project string `json:"project"`
	Cwd     string `json:"cwd"`
}

// eachCall visits the calls of a file in order. An error names the line of its call.
func eachCall(r io.Reader, name string, visit func(caller, grantbook.Call) error) error {
	values := textfile.NewReader(r, name, maxCallSize)
	for {
		value, err := values.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		who, call, err := decodeCall(value.JSON)
		if err == nil {
			err = visit(who, call)
		}
		if err != nil {
			return value.Fault(0, err)
		}
	}
}

func decodeCall(object []byte) (who caller, call grantbook.Call, err error) {
	// Package callsfile knows how agents spell a call, but passes over who made it.
	for call, err = range callsfile.Read(bytes.NewReader(object), "") {
		if atLine, ok := errors.AsType[*textfile.Error](err); ok {
			err = atLine.Err // Its line counts from the start of the object, not of the file.
		}
	}
	if err != nil {
		return who, call, err
	}
	err = json.Unmarshal(object, &who)
	if wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("the call's %q is not a string; put it in quotes", wrongType.Field)
	}
	return who, call, err
}
