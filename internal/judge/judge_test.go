package judge_test

import (
	"testing"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/rule"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/generate"
)

func TestThePrecedenceOfTheFloorStaticRulesAndGrants(t *testing.T) {
	blanket := func(decision rule.Decision, severity rule.Severity) []rule.Rule {
		return []rule.Rule{{Tool: "*", Decision: decision, Severity: severity}}
	}
	allow, deny, ask, danger := blanket(rule.Allow, ""), blanket(rule.Deny, ""), blanket(rule.Ask, ""), blanket(rule.Ask, rule.Danger)
	type result struct {
		Strength match.Strength
		Origin   judge.Origin
	}
	for name, tc := range map[string]struct {
		line          string
		rules, grants []rule.Rule
		want          result
	}{
		"nothing fires":                         {"make", nil, nil, result{match.Ask, judge.FromNothing}},
		"a static allow beats a deny grant":     {"make", allow, deny, result{match.Allow, judge.FromRule}},
		"a static deny beats an allow grant":    {"make", deny, allow, result{match.Deny, judge.FromRule}},
		"a grant settles a plain ask":           {"make", ask, allow, result{match.Allow, judge.FromGrant}},
		"no allow grant settles a danger ask":   {"make", danger, allow, result{match.Danger, judge.FromRule}},
		"a deny grant settles a danger ask":     {"make", danger, deny, result{match.Deny, judge.FromGrant}},
		"an ask grant is once-only":             {"make", nil, ask, result{match.Danger, judge.FromGrant}},
		"the floor asks over a static allow":    {"sudo make", allow, allow, result{match.Danger, judge.FromFloor}},
		"a static deny beats the floor's ask":   {"sudo make", deny, nil, result{match.Deny, judge.FromRule}},
		"the floor's deny is reported of equal": {"make; rm -rf /", deny, nil, result{match.Deny, judge.FromFloor}},
	} {
		got := withGrants(generate.Parse(t, generate.Project, generate.Bash(tc.line), tc.rules...), tc.grants, nil)
		Same(t, name, result{got.Strength, got.Origin}, tc.want)
	}
}

func TestABadSettingIsNamed(t *testing.T) {
	for want, settings := range map[string]rule.Settings{
		`home "u" is not absolute`:     {Home: "u"},
		`roots "fs_*" has a "*"`:       {Roots: map[string]string{"fs_*": "/w"}},
		`roots "/a/../b" cannot be`:    {Roots: map[string]string{"": "/a/../b"}},
		`params "a b" is not a name`:   {Params: map[string]rule.Params{"a b": {}}},
		`protected has an empty path;`: {Protected: []string{""}},
	} {
		_, problem := judge.New(settings, nil, nil)
		if problem == nil {
			t.Fatalf("%+v was accepted", settings)
		}
		WantText(t, problem.Sentence(), want)
	}
}
