package present

import (
	"testing"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestReason(t *testing.T) {
	rule := &grantbook.Rule{Tool: "sql", Decision: grantbook.Ask, Note: "it is\x1b live"}
	for want, v := range map[string]grantbook.Verdict{
		`the rule "deny any use of /a" may apply to "$f"`:         {Source: grantbook.SourceRule, Part: `"$f"`, Rule: &grantbook.Rule{Tool: "*", Decision: grantbook.Deny, Under: "/a"}},
		"no rule or grant covers this call":                       {},
		"no rule or grant covers the path (give it in full)":      {Part: "the path", Hint: "give it in full"},
		`the grant "ask sql" asks: it is\x1b live`:                {Source: grantbook.SourceGrant, Rule: rule},
		`the danger floor asks about the command: it is\x1b live`: {Source: grantbook.SourceFloor, Rule: rule, Part: "the command", Hint: "do not"},
	} {
		Same(t, "the reason", Reason(v), want)
	}
}

func TestInEveryProject(t *testing.T) {
	inShop, anywhere := []grantbook.Rule{{Tool: "a", Project: "shop"}}, []grantbook.Rule{{Tool: "a"}}
	Same(t, "rules of a project", InEveryProject(inShop), anywhere)
	Same(t, "the original", inShop[0].Project, "shop")
	Same(t, "rules of none", InEveryProject(anywhere), nil)
}
