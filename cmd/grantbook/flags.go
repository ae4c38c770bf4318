package main

import (
	"errors"
	"flag"
)

// parseFlags parses args and returns the operands. Unlike FlagSet.Parse, it also
// accepts flags after operands, and refuses a flag that is empty, or that is
// repeated without being [repeatable].
func parseFlags(flags *flag.FlagSet, args []string) ([]string, error) {
	flags.VisitAll(func(f *flag.Flag) { f.Value = &strictValue{Value: f.Value} })
	var operands []string
	for len(args) > 0 {
		// Parse stops at the first operand, or after "--".
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		rest := flags.Args()
		parsed := args[:len(args)-len(rest)]
		sawTerminator := len(parsed) > 0 && parsed[len(parsed)-1] == "--"
		if sawTerminator || len(rest) == 0 {
			return append(operands, rest...), nil
		}
		operands = append(operands, rest[0])
		args = rest[1:]
	}
	return operands, nil
}

// repeatable is a flag that may be given several times. It is called with each value.
type repeatable func(text string) error

func (set repeatable) Set(text string) error { return set(text) }

func (repeatable) String() string { return "" }

// strictValue refuses an empty or repeated flag. Otherwise a mistake such as
// --under "$UNSET" would silently turn a narrow rule into a blanket one.
type strictValue struct {
	flag.Value
	isSet bool
}

func (v *strictValue) Set(text string) error {
	if text == "" {
		return errors.New("it is empty")
	}
	_, mayRepeat := v.Value.(repeatable)
	if v.isSet && !mayRepeat {
		return errors.New("the flag is given twice")
	}
	v.isSet = true
	return v.Value.Set(text)
}

// IsBoolFlag tells package flag whether the wrapped flag may omit its value.
func (v *strictValue) IsBoolFlag() bool {
	boolFlag, ok := v.Value.(interface{ IsBoolFlag() bool })
	return ok && boolFlag.IsBoolFlag()
}
