package judge

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/rule"
	"github.com/grantbook/grantbook/internal/safe"
)

// ChildSettings mirrors the public ChildOptions, which documents the fields.
type ChildSettings struct {
	Roots       map[string]string
	Project     string
	Env         []string
	Rules, Only []*match.Rule
}

// Child returns a child that judges as s does, until it is given rules of its own.
func (s *Static) Child() *Static {
	return &Static{family: s.family, parent: s, scope: s.scope, protected: s.protected}
}

// NewChild validates a child's roots and project, and takes ownership of its rules.
// None of its Rules may allow, and all of its Only must.
func (s *Static) NewChild(settings ChildSettings) (*Static, *rule.Problem) {
	child := s.Child()
	if settings.Roots != nil {
		roots, problem := parseRoots(settings.Roots, s.family.home)
		if problem != nil {
			return nil, problem
		}
		child.scope = child.scope.WithRoots(roots, s.family.home)
		child.protected = slices.Concat(s.protected, s.protectedInRoots())
	}
	if settings.Env != nil {
		child.scope = child.scope.WithEnvironment(s.family.environmentOf(settings.Env))
	}
	if problem := checkProject(settings.Project); problem != nil {
		return nil, problem
	}
	child.scope = child.scope.WithProject(cmp.Or(settings.Project, s.Project()))
	child.rules.Store(NewRuleSet(settings.Rules))
	if settings.Only != nil {
		child.only = newLimit(settings.Only)
	}
	return child, nil
}

// IsChild reports whether s came from Child or NewChild.
func (s *Static) IsChild() bool { return s.parent != nil }

// protectedInRoots returns the relative protected paths as absolute ones, so that they
// stay protected from a child that has other roots.
func (s *Static) protectedInRoots() []paths.Dir {
	var dirs []paths.Dir
	for _, dir := range s.protected {
		for _, root := range s.scope.Roots() {
			if dir.Anchor == paths.AtRoot {
				dirs = append(dirs, dir.From(root))
			}
		}
	}
	return dirs
}

// A limit is a child's Only: an action that none of its allows covers is denied.
type limit struct {
	allows *RuleSet
	// refusal is the rule that a verdict names for such an action.
	refusal *match.Rule
}

func newLimit(allows []*match.Rule) *limit {
	refusal := rule.Rule{Tool: "*", Decision: rule.Deny, Note: describeLimit(allows)}
	return &limit{
		allows:  cmp.Or(NewRuleSet(allows), &RuleSet{}),
		refusal: &match.Rule{Spec: rule.Grant{Rule: refusal}, Strength: match.Deny},
	}
}

// describeLimit tells the model what it may still do.
func describeLimit(allows []*match.Rule) string {
	const maxShown = 5
	if len(allows) == 0 {
		return "this agent may make no calls"
	}
	var shown []string
	for _, r := range allows[:min(len(allows), maxShown)] {
		shown = append(shown, safe.Clip(strings.TrimPrefix(r.Spec.Masked().String(), rule.Allow+" ")))
	}
	if len(allows) > maxShown {
		shown = append(shown, "more")
	}
	return "this agent is limited to " + strings.Join(shown, ", and ")
}

// mayCover reports whether one of the allows may fire on a call of a tool.
func (l *limit) mayCover(tool call.Profile, now time.Time) bool {
	return slices.ContainsFunc(l.allows.list, func(r *match.Rule) bool { return r.MayAllow(tool) && !r.Expired(now) })
}
