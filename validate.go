package grantbook

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/rule"
	"github.com/grantbook/grantbook/internal/state"
)

// Everything that enters a book or a policy is validated in this file, on the
// caller's goroutine and before anything changes. Each function below sends every
// rule through match.Compile, which checks it and returns a copy that is ready
// for matching. The actor sees only such copies, so a list with one bad rule adds
// none, and a caller can never change a rule that the book holds.

// RuleError says what is wrong with a rule or a grant.
type RuleError struct {
	Index int    // in the list, from 0; the message counts from 1
	Field string // the key, as in JSON
	Value string // what it held, if anything
	Hint  string // what is wrong, and what to write instead
}

// Error returns one line of escaped text.
func (e *RuleError) Error() string { return (*rule.Problem)(e).Error() }

func ruleError(problem *rule.Problem) error { return (*RuleError)(problem) }

// ruleErrorAt is ruleError for the rule at an index of a list.
func ruleErrorAt(index int, problem *rule.Problem) error {
	problem.Index = index
	return ruleError(problem)
}

// Validate returns a [*RuleError] if the rule could not be kept. Static rules,
// grants, answers and files all pass through this one check.
func (r Rule) Validate() error {
	_, err := compileRules([]Rule{r})
	return err
}

// compileRules validates static rules.
func compileRules(rules []Rule) ([]*match.Rule, error) {
	return compile(len(rules), func(i int) rule.Grant { return rule.Grant{Rule: rules[i].spec()} })
}

// compileChildRules validates the static rules of a child, which may only narrow.
func compileChildRules(rules []Rule) ([]*match.Rule, error) {
	compiled, err := compileRules(rules)
	if i := slices.IndexFunc(compiled, func(r *match.Rule) bool { return r.Strength == match.Allow }); i >= 0 {
		const hint = `would widen a child, which can only narrow; write "deny" or "ask", or put the rule in Only`
		return nil, ruleErrorAt(i, rule.Invalid("decision", string(Allow), hint))
	}
	return compiled, err
}

// compileOnly validates the Only of a child. It returns nil only for nil.
func compileOnly(rules []Rule) ([]*match.Rule, error) {
	if rules == nil {
		return nil, nil
	}
	compiled, err := compileRules(rules)
	if i := slices.IndexFunc(compiled, func(r *match.Rule) bool { return r.Strength != match.Allow }); i >= 0 {
		const hint = `has no place in Only, which lists what the child may do; write "allow", or put the rule in Rules`
		return nil, ruleErrorAt(i, rule.Invalid("decision", string(rules[i].Decision), hint))
	}
	return compiled, err
}

// compileSeeds validates the grants that a book starts with. They keep their IDs.
func compileSeeds(grants []Grant) ([]*match.Rule, error) {
	if len(grants) > state.MaxGrants {
		return nil, state.ErrTooManyGrants
	}
	compiled, err := compile(len(grants), func(i int) rule.Grant {
		g := grants[i].spec()
		if g.ID == "" {
			g.ID = newID()
		}
		return g
	})
	if err != nil {
		return nil, err
	}
	ids := rule.IDSet{}
	for i, grant := range compiled {
		if problem := ids.Add(grant.Spec.ID); problem != nil {
			return nil, ruleErrorAt(i, problem)
		}
	}
	return compiled, nil
}

// compileAdded validates grants that are added now. Each gets a new ID, so that
// a revoked ID never returns. Those that have already expired are left out.
func compileAdded(grants []Grant, now time.Time) ([]*match.Rule, error) {
	if len(grants) > state.MaxGrants {
		return nil, state.ErrTooManyGrants
	}
	compiled, err := compile(len(grants), func(i int) rule.Grant {
		g := grants[i].spec()
		g.ID = newID()
		if g.Added.IsZero() {
			g.Added = now.UTC()
		}
		return g
	})
	return slices.DeleteFunc(compiled, func(grant *match.Rule) bool { return grant.Expired(now) }), err
}

// compile validates a list of count grants, or returns the error of the first bad one.
func compile(count int, grantAt func(i int) rule.Grant) ([]*match.Rule, error) {
	compiled := make([]*match.Rule, count)
	for i := range compiled {
		grant, problem := match.Compile(grantAt(i))
		if problem != nil {
			return nil, ruleErrorAt(i, problem)
		}
		compiled[i] = grant
	}
	return compiled, nil
}

// compileOptions validates a policy's static rules and settings.
func (b *Book) compileOptions(opts *PolicyOptions) (*judge.Static, error) {
	rules, err := compileRules(opts.Rules)
	if err != nil {
		return nil, err
	}
	settings := opts.settings()
	settings.Protected = slices.Concat(settings.Protected, b.ownFiles())
	static, problem := judge.New(settings, rules, &b.restrictedDirs)
	if problem != nil {
		return nil, errors.New(problem.Sentence())
	}
	return static, nil
}

// newID returns 60 random bits as text.
func newID() string { return strings.ToLower(rand.Text()[:12]) }
