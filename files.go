package grantbook

import (
	"errors"
	"io"

	"github.com/grantbook/grantbook/internal/jsonx/textfile"
	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/rule"
	"github.com/grantbook/grantbook/internal/rule/format"
	"github.com/grantbook/grantbook/internal/state"
)

// ReadGrants reads a grants file: an array of rules, which may also carry id,
// agent, by and added. It takes the file as people save it: with a byte order
// mark, in UTF-16, with comments or trailing commas, or as JSON Lines. An empty
// file is an empty list.
//
// An error names the line, and the file if r has a Name method. For a bad rule
// it wraps a [*RuleError].
func ReadGrants(r io.Reader) ([]Grant, error) {
	grants := []Grant{}
	err := format.ReadGrants(r, func(read *rule.Grant) error {
		if len(grants) == state.MaxGrants {
			return state.ErrTooManyGrants
		}
		var g Grant
		g.copyFrom(read)
		grants = append(grants, g)
		return nil
	})
	if err != nil {
		return nil, withRuleError(err)
	}
	return grants, nil
}

// ReadPolicy reads a policy file: an array of rules, or an object with rules,
// roots, project, home, protected, params, floor and resolve-symlinks. It takes the same
// forms and gives the same errors as [ReadGrants].
func ReadPolicy(r io.Reader) (*PolicyOptions, error) {
	file, err := format.ReadPolicy(r, func(settings rule.Settings) *rule.Problem {
		_, problem := judge.New(settings, nil)
		return problem
	})
	if err != nil {
		return nil, withRuleError(err)
	}
	opts := optionsFrom(file.Settings)
	opts.Rules = copyRules(file.Rules)
	return opts, nil
}

// withRuleError makes an error about a bad rule in a file wrap the public type.
func withRuleError(err error) error {
	if atLine, ok := errors.AsType[*textfile.Error](err); ok {
		if problem, ok := errors.AsType[*rule.Problem](atLine.Err); ok {
			atLine.Err = ruleError(problem)
		}
	}
	return err
}
