package booktest

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

type caseCall struct {
	Tool      string
	Arguments json.RawMessage
	Want      string
}

func (c caseCall) call() Call {
	var text string
	if json.Unmarshal(c.Arguments, &text) == nil {
		return Call{Tool: c.Tool, Arguments: []byte(text)}
	}
	return Call{Tool: c.Tool, Arguments: c.Arguments}
}

func TestCases(t *testing.T) {
	t.Parallel()
	files := Must(filepath.Glob("../../testdata/cases/*.jsonl"))
	if len(files) == 0 {
		t.Fatal("there are no cases")
	}
	for _, file := range files {
		for line := range bytes.Lines(Must(os.ReadFile(file))) {
			var s struct {
				Name   string
				Policy json.RawMessage
				Grants []Grant
				Always *caseCall
				// AlwaysPolicy is that of the agent that is answered, if it is another one.
				AlwaysPolicy json.RawMessage `json:"always_policy"`
				Calls        []caseCall
				Loose        bool
			}
			Check(t, json.Unmarshal(line, &s))
			t.Run(s.Name, func(t *testing.T) {
				b := newBook(t)
				Must(b.Import(t.Context(), s.Grants...))
				p := Must(NewPolicy(b, Must(ReadPolicy(bytes.NewReader(s.Policy)))))
				answered := p
				if s.AlwaysPolicy != nil {
					answered = Must(NewPolicy(b, Must(ReadPolicy(bytes.NewReader(s.AlwaysPolicy)))))
				}
				if s.Always != nil {
					Must(b.Add(t.Context(), Must(answered.Evaluate(t.Context(), s.Always.call())).Suggested...))
				}
				for _, c := range s.Calls {
					v := Must(p.Evaluate(t.Context(), c.call()))
					v.OnceOnly = v.OnceOnly && !s.Loose
					got := outcome(v)
					if c.Want == "stop" && !v.Allowed() || c.Want == "open" && v.Decision != Deny {
						got = c.Want
					}
					Same(t, c.Tool+" "+string(c.Arguments), got, c.Want)
				}
			})
		}
	}
}

func TestEverydayCommands(t *testing.T) {
	p := Must(NewPolicy(newBook(t), project()))
	for line := range strings.Lines(string(Must(os.ReadFile("../../testdata/everyday.tsv")))) {
		want := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		v := Must(p.Evaluate(t.Context(), bash(want[0])))
		got := []string{want[0], outcome(v)}
		for _, rule := range v.Suggested {
			if !v.OnceOnly {
				got = append(got, strings.TrimPrefix(strings.TrimPrefix(rule.String(), "allow "), "Bash "))
			}
		}
		Same(t, want[0], got, want)
	}
}
