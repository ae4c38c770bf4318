package judge_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/judge/suggest"
	"github.com/grantbook/grantbook/internal/rule"
	"github.com/grantbook/grantbook/internal/rule/format"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/generate"
)

func withGrants(parsed *judge.ParsedCall, grants []rule.Rule, results []judge.ActionResult) judge.CallResult {
	return parsed.WithGrants(generate.Index(generate.Compile(grants...)), results)
}

func TestOrderNeverMattersAndADenyNeverAllowsMore(t *testing.T) {
	g := generate.New(2)
	for range Rounds(200) {
		settings, c, grants, rules := g.Settings(), g.Call(), g.Rules(10), g.Rules(3)
		strength := func() match.Strength {
			return withGrants(generate.Parse(t, settings, c, rules...), grants, nil).Strength
		}
		before := strength()
		for _, list := range [][]rule.Rule{grants, rules} {
			g.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		}
		if after := strength(); after != before {
			t.Fatalf("%s %s: shuffling %v and %v turned %d into %d", c.Tool, c.Arguments, rules, grants, before, after)
		}
		deny := g.Rule()
		deny.Decision, deny.Env = rule.Deny, nil
		list := []*[]rule.Rule{&grants, &rules}[g.IntN(2)]
		*list = append(*list, deny)
		if after := strength(); after < before || after > before && after < match.Danger {
			t.Fatalf("%s %s: adding %v turned %d into %d", c.Tool, c.Arguments, deny, before, after)
		}
	}
}

// checkSuggestions checks that what "always" and "always deny" remember is valid, survives
// JSON and settles the call. It reports whether there was a suggestion to check.
func checkSuggestions(t testing.TB, parsed *judge.ParsedCall, grants []rule.Rule, c generate.Call) (checked bool) {
	results := parsed.StaticResults()
	asked := withGrants(parsed, grants, results)
	if !asked.Asks() {
		return false
	}
	for purpose, want := range map[suggest.Purpose]match.Strength{suggest.Allow: match.Allow, suggest.Wider: match.Allow, suggest.Deny: match.Deny} {
		rules := parsed.Suggest(purpose, results)
		for _, r := range rules {
			back, problem := format.DecodeRule(Must(format.EncodeGrant(rule.Grant{Rule: r})))
			if problem != nil {
				t.Fatalf("%s %s: %v", c.Tool, c.Arguments, problem)
			}
			Same(t, "the suggestion after JSON", back.Spec.Rule, r)
		}
		if len(rules) == 0 || asked.Strength == match.Danger && want == match.Allow {
			continue
		}
		checked = true
		if withGrants(parsed, slices.Concat(grants, rules), nil).Strength != want {
			t.Fatalf("%s %s, in %v: %s does not settle it", c.Tool, c.Arguments, parsed.Frame.Root, Must(json.Marshal(rules)))
		}
	}
	return checked
}

func TestASuggestionValidatesSurvivesJSONAndSettlesItsCall(t *testing.T) {
	g, checkedInProject := generate.New(3), map[string]int{}
	for range Rounds(400) {
		settings, c := g.Settings(), g.Call()
		if checkSuggestions(t, generate.Parse(t, settings, c, g.Rules(2)...), g.Rules(2), c) {
			checkedInProject[settings.Project]++
		}
	}
	for _, project := range []string{"", "app"} {
		if checked := checkedInProject[project]; checked < Rounds(40) {
			t.Errorf("only %d calls in the project %q had a suggestion, so the generator tests too little", checked, project)
		}
	}
}

func TestAlwaysDenyStopsACommandWhenOnlyItsOptionWasAskedAbout(t *testing.T) {
	c := generate.Bash("git fetch --upload-pack=./a")
	parsed := generate.Parse(t, generate.Project, c, rule.Rule{Tool: "Bash", Decision: rule.Allow, Command: "git"})
	Same(t, "there is a suggestion", checkSuggestions(t, parsed, nil, c), true)
}
