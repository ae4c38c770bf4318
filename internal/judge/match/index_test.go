package match_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/rule"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/generate"
)

// entryChoices returns every way to choose one entry from each list that the rules read.
func entryChoices(c *call.Call, rules []*match.Rule) []map[string]int {
	lengths := map[string]int{}
	for _, r := range rules {
		for key := range r.Spec.Where {
			lengths[match.LookupKey(key)] = len(c.Values(match.LookupKey(key)).List)
		}
	}
	choices := []map[string]int{{}}
	for key, length := range lengths {
		if length < 2 {
			continue
		}
		var extended []map[string]int
		for _, choice := range choices {
			for entry := range length {
				choice[key] = entry
				extended = append(extended, maps.Clone(choice))
			}
		}
		choices = extended
	}
	return choices
}

// scan finds a strongest rule without the index. It also returns every rule that fires
// on the action, or on one choice of the entries of its lists.
func scan(c *call.Call, a *call.Action, rules []*match.Rule) (strongest *match.Rule, firing []*match.Rule) {
	for _, r := range rules {
		if !r.Fires(c, a) {
			continue
		}
		firing = append(firing, r)
		if strongest == nil || r.Strength > strongest.Strength {
			strongest = r
		}
	}
	if strongest != nil {
		return strongest, firing
	}
	// No rule fires by itself, but several allows may cover a list together.
	allCovered := true
	for _, entries := range entryChoices(c, rules) {
		before := len(firing)
		for _, r := range rules {
			if r.Strength == match.Allow && r.FiresOnEntries(c, a, entries) {
				firing = append(firing, r)
			}
		}
		allCovered = allCovered && len(firing) > before
	}
	if !allCovered {
		return nil, firing
	}
	return firing[0], firing
}

// checkIndex holds the index and the Bloom filter to a plain scan of the rules.
// It returns the rule that the index found for each action that met one.
func checkIndex(t *testing.T, index *match.Index, rules []*match.Rule, c generate.Call, parsed *judge.ParsedCall) (found []*match.Rule) {
	bloom := match.BloomOf(&parsed.Call)
	for i := range parsed.Actions {
		action := &parsed.Actions[i]
		want, firing := scan(parsed.Of(action), action, rules)
		for _, r := range firing {
			if !r.Needs().MetBy(&bloom) {
				t.Fatalf("%s %s, action %d, in %v: its Bloom filter hides %s", c.Tool, c.Arguments, i, parsed.Frame.Root, describe(r))
			}
		}
		got := index.Find(parsed.Of(action), action, time.Time{})
		if (got == nil) != (want == nil) || got != nil && got.Strength != want.Strength {
			t.Fatalf("%s %s, action %d, in %v: the index finds %s and a scan %s",
				c.Tool, c.Arguments, i, parsed.Frame.Root, describe(got), describe(want))
		}
		if got != nil {
			found = append(found, got)
		}
	}
	return found
}

func describe(r *match.Rule) string {
	if r == nil {
		return "nothing"
	}
	return string(Must(json.Marshal(r.Spec.Rule)))
}

func TestTheIndexAgreesWithAScan(t *testing.T) {
	g, foundWithKey := generate.New(1), map[string]int{}
	// Reading a call costs several times what a search does, so each call meets many indexes.
	calls, parsed := make([]generate.Call, Rounds(600)), make([]*judge.ParsedCall, Rounds(600))
	for i := range calls {
		calls[i] = g.Call()
		parsed[i] = generate.Parse(t, g.Settings(), calls[i])
	}
	for range Rounds(600) {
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
			i := g.IntN(len(calls))
			for _, r := range checkIndex(t, index, rules, calls[i], parsed[i]) {
				for _, field := range rule.Fields {
					if field.IsSet(&r.Spec) {
						foundWithKey[field.Key]++
					}
				}
			}
		}
	}
	for _, key := range []string{"under", "host", "command", "args", "name", "where", "does", "project"} {
		if foundWithKey[key] < Rounds(40) {
			t.Errorf("only %d actions met a rule with %q, so the generator tests too little", foundWithKey[key], key)
		}
	}
}

func TestAllowsCoverAListTogether(t *testing.T) {
	allow := func(owner, repo string) rule.Rule {
		return rule.Rule{Tool: "a", Decision: rule.Allow, Where: map[string]string{"owner": owner, "repo": repo}}
	}
	rules := generate.Compile(allow("x", "a"), allow("x", "b*"), allow("y", "a"))
	index := generate.Index(rules)
	for arguments, want := range map[string]bool{
		`{"owner": "x", "repo": ["a", "b", "bc"]}`:  true,
		`{"owner": ["x", "y"], "repo": "a"}`:        true,
		`{"owner": ["x", "y"], "repo": ["a", "b"]}`: false,
		`{"owner": "x", "repo": ["a", "c"]}`:        false,
		`{"owner": "x", "repo": ["a", null]}`:       false,
		`{"owner": "x", "repo": []}`:                false,
	} {
		c := generate.Call{Tool: "a", Arguments: []byte(arguments)}
		found := checkIndex(t, index, rules, c, generate.Parse(t, generate.Project, c))
		Same(t, arguments, len(found) > 0, want)
	}
}

// Folding joins a letter and its accent, so a folded name would not start with "cafe".
func TestAnAllowIsFoundByTheNameAsItIsWritten(t *testing.T) {
	rules, c := generate.Compile(rule.Rule{Tool: "*", Decision: rule.Allow, Name: "cafe*"}), generate.Write("/cafe\u0301")
	found := checkIndex(t, generate.Index(rules), rules, c, generate.Parse(t, generate.Project, c))
	Same(t, "the rules found", len(found), 1)
}

// FuzzIndex takes the rules and the settings from a seed, and the call from the fuzzer.
func FuzzIndex(f *testing.F) {
	g := generate.New(5)
	for seed := range uint64(50) {
		c := g.Call()
		f.Add(seed, c.Tool, c.Arguments)
	}
	f.Fuzz(func(t *testing.T, seed uint64, tool string, arguments []byte) {
		g, c := generate.New(seed), generate.Call{Tool: tool, Arguments: arguments}
		rules := generate.Compile(g.Rules(12)...)
		parsed, err := generate.TryParse(g.Settings(), c)
		// The index gives up on lists with very many choices of entries, and a scan does not.
		if err == nil && bytes.Count(arguments, []byte(",")) < 16 {
			checkIndex(t, generate.Index(rules), rules, c, parsed)
		}
	})
}

func TestTheIndexPassesOverAnExpiredRule(t *testing.T) {
	end := time.Unix(1000, 0)
	index := generate.Index(generate.Compile(
		rule.Rule{Tool: "a", Decision: rule.Deny, Expires: end},
		rule.Rule{Tool: "a", Decision: rule.Allow},
	))
	parsed := generate.Parse(t, generate.Project, generate.Call{Tool: "a"})
	Same(t, "just before", index.Find(&parsed.Call, &parsed.Actions[0], end.Add(-1)).Strength, match.Deny)
	Same(t, "at the time", index.Find(&parsed.Call, &parsed.Actions[0], end).Strength, match.Allow)
}

func TestAnAllowCannotRestOnTheTextOfACommand(t *testing.T) {
	_, problem := match.Compile(rule.Grant{Rule: rule.Rule{Tool: "*", Decision: rule.Allow, Where: map[string]string{match.CommandText: "ls *"}}})
	Same(t, "it is refused", problem != nil, true)
}
