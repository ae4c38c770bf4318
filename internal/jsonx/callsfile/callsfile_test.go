package callsfile

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
)

func readAll(text string) (got []string) {
	for call, err := range Read(strings.NewReader(text), "calls") {
		if err != nil {
			return append(got, err.Error())
		}
		got = append(got, call.Tool+" "+string(call.Arguments))
	}
	return got
}

var spellings = []string{
	`{"tool":"a","arguments":{"b":1}}`,
	"\ufeff[{\"Name\":\"a\",\"input\":{\"b\":1},\"type\":\"tool_use\",\"id\":\"x\"},] // one",
	`{"session_id":"s","cwd":"/w","tool_name":"a","tool_input":{"b":1}}`,
	`{"type":"function","function":{"name":"a","arguments":"{\"b\":1}"}}`,
}

func TestSpellings(t *testing.T) {
	for _, text := range spellings {
		if diff := cmp.Diff([]string{`a {"b":1}`}, readAll(text)); diff != "" {
			t.Errorf("%s:\n%s", text, diff)
		}
	}
	deep := strings.Repeat("[", 5000) + strings.Repeat("]", 5000)
	if got := readAll(`{"tool":"a","arguments":` + deep + "}"); got[0] != "a "+deep {
		t.Errorf("deep arguments did not reach the policy: %.80s", got[0])
	}
}

func TestABadLineIsNamed(t *testing.T) {
	for line, want := range map[string]string{
		`ls -la`:                                 `"ls -la" is not a JSON object`,
		`{"arguments":{}}`:                       "names no tool",
		`{"tool":"a","dir":7}`:                   `"dir" must be a string`,
		`{"tool":"a","dir":"b","DIR":"c"}`:       `"dir" twice`,
		`{"tool":"a","want":"alow"}`:             `"want" must be "allow"`,
		`{"tool":"a","want":true}`:               `"want" must be "allow"`,
		`{"tool":"a","want":"ask","Want":"ask"}`: `"want" twice`,
		`{"tool":7}`:                             "must be a string",
		`{"tool":"a","name":"b"}`:                "names two tools",
		`{"tool":"a","input":{},"INPUT":{}}`:     "arguments twice",
		`{"tool":"a","argumnets":"{}"}`:          `has "argumnets" but no "arguments"`,
		`{"tool":"Bash","command":"rm -r /"}`:    `has "command" but no "arguments"`,
		`{"tool":"a"`:                            "is not closed",
	} {
		got := readAll(`{"tool":"ok"}` + "\n\n" + line + "\n" + `{"tool":"unread"}`)
		if len(got) != 2 || !strings.HasPrefix(got[1], "calls:3: ") || !strings.Contains(got[1], want) {
			t.Errorf("%s gives %q, want %q at line 3", line, got, want)
		}
	}
}

func TestWant(t *testing.T) {
	verdicts := map[string]grantbook.Verdict{
		"allow": {Decision: grantbook.Allow}, "ask": {Decision: grantbook.Ask},
		"deny": {Decision: grantbook.Deny}, "once": {Decision: grantbook.Ask, OnceOnly: true},
	}
	for want, metBy := range map[string]string{
		`"allow"`: "allow", `"ask"`: "ask", `"DENY"`: "deny", `"once"`: "once", `"ask-once"`: "once",
		`"stop"`: "ask deny once", `"open"`: "allow ask once", `null`: "allow ask deny once",
	} {
		var got []string
		for line, err := range Read(strings.NewReader(`{"tool":"a","want":`+want+`}`), "calls") {
			for _, name := range slices.Sorted(maps.Keys(verdicts)) {
				if err == nil && line.Check(verdicts[name]) == nil {
					got = append(got, name)
				}
			}
		}
		if diff := cmp.Diff(strings.Fields(metBy), got); diff != "" {
			t.Errorf("want %s is met by:\n%s", want, diff)
		}
	}
}

func FuzzCallsFile(f *testing.F) {
	for _, text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for call, err := range Read(strings.NewReader(text), "calls") {
			if err == nil && call.Tool == "" || err != nil && (!strings.HasPrefix(err.Error(), "calls:") || safe.Text(err.Error()) != err.Error()) {
				t.Fatalf("the call is %q and the error %q", call.Call, err)
			}
		}
	})
}
