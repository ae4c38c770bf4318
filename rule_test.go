package grantbook

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/grantbook/grantbook/internal/rule"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// fieldSamples has, for each field of Rule, a valid rule that sets it. A field
// that narrows also has a call on which the rule fires only without the field.
var fieldSamples = map[string]struct {
	rule     Rule
	ruledOut Call
}{
	"Tool":     {rule: allowAll},
	"Decision": {rule: allowAll},
	"Under":    {Rule{Tool: "*", Decision: Deny, Under: "/a"}, write("/b")},
	"Host":     {Rule{Tool: "*", Decision: Deny, Host: "a.org"}, callOf("fetch", "url", "https://b.org")},
	"Command":  {Rule{Tool: "*", Decision: Deny, Command: "a"}, bash("b")},
	"Args":     {Rule{Tool: "*", Decision: Deny, Command: "a", Args: []string{"b"}}, bash("a c")},
	"ArgsAny":  {Rule{Tool: "*", Decision: Deny, Command: "a", ArgsAny: []string{"b"}}, bash("a c")},
	"Exact":    {Rule{Tool: "*", Decision: Deny, Exact: true}, write("/a")},
	"Name":     {Rule{Tool: "*", Decision: Deny, Name: "*.pem"}, write("/a")},
	"Where":    {Rule{Tool: "*", Decision: Deny, Where: map[string]string{"repo": "a"}}, callOf("merge", "repo", "b")},
	"Does":     {Rule{Tool: "*", Decision: Deny, Does: Edits}, bash("ls")},
	"Project":  {Rule{Tool: "*", Decision: Deny, Project: "other"}, write("/a")},
	"Env":      {rule: Rule{Tool: "*", Decision: Allow, Command: "a", Env: []string{"A=1"}}},
	"Note":     {rule: Rule{Tool: "*", Decision: Deny, Note: "a"}},
	"Severity": {rule: Rule{Tool: "*", Decision: Ask, Severity: Danger}},
	"Expires":  {rule: Rule{Tool: "*", Decision: Deny, Expires: time.Date(2999, 1, 1, 0, 0, 0, 0, time.UTC)}},
}

// A field that is missed in one of these places could turn a narrow deny into a
// blanket one. A new field fails here until it has a sample and passes with it.
func TestEveryFieldOfARuleIsHandled(t *testing.T) {
	for field := range reflect.TypeFor[Rule]().Fields() {
		t.Run(field.Name, func(t *testing.T) {
			sample := fieldSamples[field.Name]
			with, without := sample.rule, sample.rule
			reflect.ValueOf(&without).Elem().FieldByName(field.Name).SetZero()
			if reflect.DeepEqual(with, without) {
				t.Fatal("add a rule that sets this field to fieldSamples")
			}
			checkCopied(t, with, field.Name)

			var decoded Rule
			Check(t, json.Unmarshal(Must(json.Marshal(with)), &decoded))
			Same(t, "after JSON", decoded, with)
			Same(t, "it is shown", with.String() != without.String(), field.Name != "Note")

			described := slices.IndexFunc(rule.Fields, func(f *rule.Field) bool {
				return f.IsSet(&rule.Grant{Rule: with.spec()}) && !f.IsSet(&rule.Grant{Rule: without.spec()})
			})
			if described < 0 {
				t.Fatal("rule.Fields lacks this field")
			}
			narrows := sample.ruledOut.Tool != ""
			Same(t, "it counts as a narrower", rule.Fields[described].Narrows, narrows)
			if narrows {
				checkNarrows(t, with, without, sample.ruledOut)
			}
		})
	}
}

// checkCopied makes sure that a field goes into a book and comes out, and that
// neither side shares its memory with the book.
func checkCopied(t *testing.T, r Rule, field string) {
	var given Rule
	Check(t, json.Unmarshal(Must(json.Marshal(r)), &given))
	b := testBook(t, given)
	listed := Must(b.List(t.Context()))[0].Rule
	Same(t, "listed", listed, r)
	for _, shared := range []Rule{given, listed} {
		if value := reflect.ValueOf(shared).FieldByName(field); value.Kind() == reflect.Slice || value.Kind() == reflect.Map {
			value.Clear()
		}
	}
	Same(t, "listed after the copies were changed", Must(b.List(t.Context()))[0].Rule, r)
}

func checkNarrows(t *testing.T, with, without Rule, ruledOut Call) {
	narrow := Must(NewPolicy(testBook(t), project(with)))
	wide := Must(NewPolicy(testBook(t), project(without)))
	Same(t, "with the field", Must(narrow.Evaluate(t.Context(), ruledOut)).Decision, Ask)
	Same(t, "without the field", Must(wide.Evaluate(t.Context(), ruledOut)).Decision, Deny)
	Same(t, "the rule forbids the whole tool", narrow.Forbids(ruledOut.Tool), false)
}
