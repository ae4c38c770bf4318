package grantbook

import (
	"errors"
	"testing"

	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/rule"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestFromAnAnswerToAVerdict(t *testing.T) {
	asked := Verdict{Decision: Ask, Source: SourceDefault, Tool: "write", Part: "the path"}
	byGrant := func(d Decision, id string) Verdict {
		return Verdict{Decision: d, Source: SourceGrant, Tool: "write", GrantID: id, Rule: new(under(d, "/a"))}
	}
	refused := func(why string) Verdict {
		return Verdict{Decision: Deny, Source: SourceDefault, Tool: "write", Part: "the path", Message: why}
	}
	allowedByHuman := Verdict{Decision: Allow, Source: SourceAnswer, Tool: "write"}
	deniedByHuman := Verdict{Decision: Deny, Source: SourceAnswer, Tool: "write", Part: "the path", Message: "use /b"}
	yes, no, always := Answer{Action: AllowOnce}, Answer{Action: DenyOnce, Message: "use /b"}, Answer{Action: AlwaysAllow}
	kept := []*match.Rule{{Spec: rule.Grant{ID: "kept"}}}
	errSilent, errDisk := errors.New("no answer"), errors.New("the disk failed")

	for name, tc := range map[string]struct {
		outcome answerOutcome
		want    Verdict
		wantErr error
	}{
		"yes": {answerOutcome{answer: yes, byBook: asked}, allowedByHuman, nil},
		"no":  {answerOutcome{answer: no, byBook: asked}, deniedByHuman, nil},
		"always names its grant": {
			answerOutcome{answer: always, grants: kept, byBook: byGrant(Allow, "kept")},
			Verdict{Decision: Allow, Source: SourceAnswer, Tool: "write", GrantID: "kept", Rule: new(under(Allow, "/a"))}, nil,
		},
		"always does not name another's grant": {answerOutcome{answer: always, grants: kept, byBook: byGrant(Allow, "other")}, allowedByHuman, nil},
		"always that was not saved":            {answerOutcome{answer: always, failure: errDisk, byBook: asked}, refused("the disk failed"), nil},
		"no answer":                            {answerOutcome{noAnswer: errSilent, byBook: asked}, refused("no answer"), nil},
		"no answer to a withdrawn question":    {answerOutcome{noAnswer: errSilent, withdrawn: true, byBook: byGrant(Allow, "other")}, byGrant(Allow, "other"), nil},
		"the book's deny beats yes":            {answerOutcome{answer: yes, withdrawn: true, byBook: byGrant(Deny, "other")}, byGrant(Deny, "other"), nil},
		"no beats the book's allow":            {answerOutcome{answer: no, withdrawn: true, byBook: byGrant(Allow, "other")}, deniedByHuman, nil},
		"yes needs a book that can be read":    {answerOutcome{answer: yes, bookErr: errDisk}, Verdict{}, errDisk},
		"no does not":                          {answerOutcome{answer: no, bookErr: errDisk}, deniedByHuman, nil},
	} {
		tc.outcome.asked = asked
		got, err := tc.outcome.verdict()
		Same(t, name, got, tc.want)
		WantErr(t, err, tc.wantErr)
	}
}
