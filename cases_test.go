package grantbook

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type caseCall struct {
	Tool      string
	Arguments json.RawMessage
	Want      string
}

func (c caseCall) call() Call {
	var text string
	if json.Unmarshal(c.Arguments, &text) == nil {
		return Call{c.Tool, []byte(text)}
	}
	return Call{c.Tool, c.Arguments}
}

func TestCases(t *testing.T) {
	files := must(filepath.Glob("testdata/cases/*.jsonl"))
	if len(files) == 0 {
		t.Fatal("there are no cases")
	}
	for _, file := range files {
		for line := range bytes.Lines(must(os.ReadFile(file))) {
			var s struct {
				Name   string
				Policy json.RawMessage
				Grants []Grant
				Always *caseCall
				Calls  []caseCall
				Loose  bool
			}
			check(t, json.Unmarshal(line, &s))
			t.Run(s.Name, func(t *testing.T) {
				b := newBook(t)
				must(b.Import(t.Context(), s.Grants...))
				p := must(NewPolicy(b, must(ReadPolicy(bytes.NewReader(s.Policy)))))
				if s.Always != nil {
					must(b.Add(t.Context(), must(p.Evaluate(t.Context(), s.Always.call())).Suggested...))
				}
				for _, c := range s.Calls {
					v := must(p.Evaluate(t.Context(), c.call()))
					v.OnceOnly = v.OnceOnly && !s.Loose
					same(t, c.Tool+" "+string(c.Arguments), outcome(v), c.Want)
				}
			})
		}
	}
}

func TestEverydayCommands(t *testing.T) {
	p := must(NewPolicy(newBook(t), project()))
	for line := range strings.Lines(string(must(os.ReadFile("testdata/everyday.tsv")))) {
		want := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		v := must(p.Evaluate(t.Context(), bash(want[0])))
		got := []string{want[0], outcome(v)}
		for _, rule := range v.Suggested {
			if !v.OnceOnly {
				got = append(got, strings.TrimPrefix(rule.String(), "allow Bash "))
			}
		}
		same(t, want[0], got, want)
	}
}
