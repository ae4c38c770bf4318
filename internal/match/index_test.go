package match_test

import (
	"slices"
	"testing"
	"time"

	"github.com/grantbook/grantbook/internal/generate"
	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/match"
	"github.com/grantbook/grantbook/internal/spec"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// checkIndex holds the index and the Bloom filter to a plain scan of the rules.
// It returns how many actions met a rule.
func checkIndex(t *testing.T, index *match.Index, rules []*match.Rule, c generate.Call, parsed *judge.ParsedCall) (fired int) {
	bloom := match.BloomOf(&parsed.Call)
	for i := range parsed.Actions {
		action := &parsed.Actions[i]
		var want *match.Rule
		for _, r := range rules {
			if !r.Fires(&parsed.Call, action) {
				continue
			}
			if !r.Needs().MetBy(&bloom) {
				t.Fatalf("%s %s: its Bloom filter hides %v", c.Tool, c.Arguments, r.Spec)
			}
			if want == nil || r.Strength > want.Strength {
				want = r
			}
		}
		got := index.Find(&parsed.Call, action, time.Time{})
		if (got == nil) != (want == nil) || got != nil && got.Strength != want.Strength {
			t.Fatalf("%s %s, action %d: the index finds %s and a scan %s", c.Tool, c.Arguments, i, describe(got), describe(want))
		}
		if got != nil {
			fired++
		}
	}
	return fired
}

func describe(r *match.Rule) string {
	if r == nil {
		return "nothing"
	}
	return r.Spec.String()
}

func TestTheIndexAgreesWithAScan(t *testing.T) {
	g, fired := generate.New(1), 0
	for range 1500 {
		rules := generate.Compile(g.Rules(3 << g.IntN(4))...)
		index := generate.Index(rules)
		// Removing some rules must leave the rest whole.
		rules = slices.DeleteFunc(rules, func(r *match.Rule) bool {
			remove := g.IntN(4) == 0
			if remove {
				index.Remove(r)
			}
			return remove
		})
		for range 12 {
			c := g.Call()
			fired += checkIndex(t, index, rules, c, generate.Parse(t, g.Settings(), c))
		}
	}
	if fired < 5000 {
		t.Errorf("only %d actions met a rule, so the generator tests too little", fired)
	}
}

func FuzzIndex(f *testing.F) {
	g := generate.New(5)
	for range 50 {
		f.Add(g.Call().Arguments)
	}
	rules := generate.Compile(
		spec.Rule{Tool: "a", Decision: spec.Allow, Command: "git", Args: []string{"log"}},
		spec.Rule{Tool: "a", Decision: spec.Ask, Command: "npm", Args: []string{"run", "a"}},
		spec.Rule{Tool: "*", Decision: spec.Deny, Under: "a/K"},
		spec.Rule{Tool: "*", Decision: spec.Allow, Under: "D:/É"},
		spec.Rule{Tool: "*", Decision: spec.Allow, Under: "~/é"},
		spec.Rule{Tool: "*", Decision: spec.Allow, Host: "*.a.org"},
	)
	index := generate.Index(rules)
	f.Fuzz(func(t *testing.T, arguments []byte) {
		c := generate.Call{Tool: "a", Arguments: arguments}
		if parsed, err := generate.TryParse(generate.Project, c); err == nil {
			checkIndex(t, index, rules, c, parsed)
		}
	})
}

func TestTheIndexPassesOverAnExpiredRule(t *testing.T) {
	end := time.Unix(1000, 0)
	index := generate.Index(generate.Compile(
		spec.Rule{Tool: "a", Decision: spec.Deny, Expires: end},
		spec.Rule{Tool: "a", Decision: spec.Allow},
	))
	parsed := generate.Parse(t, generate.Project, generate.Call{Tool: "a"})
	Same(t, "just before", index.Find(&parsed.Call, &parsed.Actions[0], end.Add(-1)).Strength, match.Deny)
	Same(t, "at the time", index.Find(&parsed.Call, &parsed.Actions[0], end).Strength, match.Allow)
}
