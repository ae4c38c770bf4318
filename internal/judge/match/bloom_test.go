package match

import (
	"strconv"
	"testing"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/rule"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// If the filter let these through, each "never" would judge every waiting call again.
func TestTheBloomFilterPassesOverACallThatADenyCannotMeet(t *testing.T) {
	rooted := map[string]paths.Path{"": new(paths.Frame).Read([]byte("/w/app"))}
	// The directories have many segments, so that no seed of the hash covers them by chance.
	for name, tc := range map[string]struct {
		roots            map[string]paths.Path
		under, arguments string
	}{
		"a relative path with no root": {nil, "./a/b/c/d", `{"path": "src/main.go"}`},
		"a relative path with a root":  {rooted, "./a/b/c/d", `{"path": "src/main.go"}`},
		"a shell line":                 {rooted, "/a/b/c/d", `{"command": "make -C src"}`},
	} {
		var c call.Call
		Check(t, call.NewScope(call.Setup{Roots: tc.roots}).Read(&c, "tool", []byte(tc.arguments), "", nil))
		deny, _ := Compile(rule.Grant{Rule: rule.Rule{Tool: "tool", Decision: rule.Deny, Under: tc.under}})
		bloom := BloomOf(&c)
		Same(t, name, deny.Needs().MetBy(&bloom), false)
	}
}

func TestTheBloomFilterPassesOverACallOfAnotherProjectOrValue(t *testing.T) {
	// One word may be covered by chance, so the test counts over many.
	for name, ruleFor := range map[string]func(string) rule.Rule{
		"project": func(word string) rule.Rule { return rule.Rule{Tool: "*", Decision: rule.Allow, Project: word} },
		"where": func(word string) rule.Rule {
			return rule.Rule{Tool: "*", Decision: rule.Allow, Where: map[string]string{"repo": word}}
		},
	} {
		var c call.Call
		Check(t, call.NewScope(call.Setup{Project: "app"}).Read(&c, "tool", []byte(`{"repo": "app"}`), "", nil))
		bloom, met := BloomOf(&c), 0
		for i := range 100 {
			allow, _ := Compile(rule.Grant{Rule: ruleFor(strconv.Itoa(i))})
			if allow.Needs().MetBy(&bloom) {
				met++
			}
		}
		if met > 10 {
			t.Errorf("%d of 100 rules with another %s pass the filter", met, name)
		}
	}
}
