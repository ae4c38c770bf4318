package grantbook

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestATypoIsRefusedWithAHint(t *testing.T) {
	for members, want := range map[string]string{
		`"undr":"/a"`:                                   `undr "/a" has an unknown key; write "under"`,
		`"path":"/a"`:                                   `write "under"`,
		`"colour":1`:                                    "the keys are tool, decision",
		`"permissions":{}`:                              "grantbook import",
		`"id":"x"`:                                      "unknown key",
		`"under":"/a","UNDER":"/"`:                      "repeats its key",
		`"under":""`:                                    "would widen the rule",
		`"host":null`:                                   "would widen the rule",
		`"under":["/a"]`:                                "a rule of its own for each",
		`"under":"/a/../b"`:                             `under "/a/../b" has a ".." segment; write the directory that it means`,
		`"under":"/w/**"`:                               "write the directory alone",
		`"under":"$HOME/a"`:                             `"~" for home`,
		`"under":" /a"`:                                 "space",
		`"under":"a\\b"`:                                "forward slashes",
		`"under":"~bob"`:                                "~name",
		`"under":"/a\ud800"`:                            "not UTF-8",
		`"under":"/a\u0000"`:                            "NUL",
		`"host":"https://example.org"`:                  `write "example.org"`,
		`"host":"example.org:443"`:                      `write "example.org"`,
		`"host":"*"`:                                    "is not a host",
		`"host":"*.192.0.2.7"`:                          "is not a host",
		`"host":"0x7f.1"`:                               "is not a host",
		`"command":"git push"`:                          `write "command": "git", "args": ["push"]`,
		`"command":"git:*"`:                             `write "command": "git"`,
		`"command":"git;rm"`:                            "is not a program",
		`"command":"./bin/*"`:                           "is not one program",
		`"args":["push"]`:                               `add "command"`,
		`"command":"git","args":"push"`:                 "not a list of strings",
		`"command":"git","args":[]`:                     "is empty",
		`"command":"git","args":null`:                   "not a list of strings",
		`"command":"git","args-any":[]`:                 "is empty",
		`"command":"git","env":["A"]`:                   "NAME=value",
		`"under":"/a","exact":true`:                     "means nothing",
		`"exact":"yes"`:                                 "not true or false",
		`"severity":"high"`:                             `write "danger"`,
		`"expires":"2030-01-01"`:                        "RFC 3339",
		`"expires":null`:                                "RFC 3339",
		`"expires":"0001-01-01T00:00:00Z"`:              "zero time",
		`"note":"` + strings.Repeat("a", 4<<10+1) + `"`: "longer than 4 KiB",
	} {
		r := Rule{Tool: "kept"}
		err := json.Unmarshal([]byte(`{"tool":"a","decision":"allow",`+members+`}`), &r)
		if !errors.As(err, new(*RuleError)) {
			t.Errorf("%.60s: error is %v, want a RuleError", members, err)
			continue
		}
		WantFailure(t, err, want)
		Same(t, "the rule after an error", r, Rule{Tool: "kept"})
	}
}

func TestOneValidatorServesEveryWayIn(t *testing.T) {
	for want, r := range map[string]Rule{
		"tool is missing":                        {Decision: Allow},
		"decision is missing":                    {Tool: "a"},
		`"Allow" is not known`:                   {Tool: "a", Decision: "Allow"},
		`write "tool": "Bash", "command": "git"`: {Tool: "Bash(git:*)", Decision: Allow},
		`"host": "example.org"`:                  {Tool: "WebFetch(domain:example.org)", Decision: Allow},
		`"under": "./src"`:                       {Tool: "Edit(./src/**)", Decision: Allow},
		`one "*" at its end`:                     {Tool: "a*b", Decision: Allow},
		"only for an allow":                      {Tool: "a", Decision: Deny, Command: "b", Env: []string{"A=1"}},
		"out of range":                           {Tool: "a", Decision: Deny, Expires: time.Unix(1<<40, 0)},
		`"\x1b[2J"`:                              {Tool: "\x1b[2J", Decision: Deny},
	} {
		_, add := testBook(t).Add(t.Context(), r)
		_, seed := New(&Options{Grants: []Grant{{Rule: r}}})
		_, static := NewPolicy(testBook(t), project(r))
		for _, err := range []error{r.Validate(), add, seed, static} {
			if !errors.As(err, new(*RuleError)) {
				t.Fatalf("%v: error is %v, want a RuleError", r, err)
			}
			WantFailure(t, err, "rule 1: ", want)
		}
	}
}

func TestAGrantIsOneFlatObject(t *testing.T) {
	const text = `{"id":"x1","tool":"Bash","decision":"allow","under":"/a","host":"a.org","command":"git","args":["a&&b"],` +
		`"args-any":["-n"],"env":["A=1"],"exact":true,"note":"\u202e","severity":"danger","expires":"2030-01-02T03:04:05Z",` +
		`"agent":"a-1","added":"2020-01-02T03:04:05.5Z"}`
	var g Grant
	Check(t, json.Unmarshal([]byte(text), &g))
	Same(t, "JSON", string(Must(g.MarshalJSON())), text)
	Same(t, "text", g.String(), "allow Bash running exactly git a&&b with any of -n accepting A=1 on the host a.org in /a (danger) until 2030-01-02T03:04:05Z")
}

func TestTheSpellingsOfATime(t *testing.T) {
	for _, text := range []string{"2030-01-02T03:04:05Z", "2030-01-02 08:34:05+05:30", "2030-01-02t03:04:05.0z", "2030-01-01T22:04:05-0500"} {
		var r Rule
		Check(t, json.Unmarshal([]byte(`{"tool":"a","decision":"ask","expires":"`+text+`"}`), &r))
		Same(t, text, r.Expires, time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC))
	}
}

func TestSeedGrantsKeepTheirIDs(t *testing.T) {
	b := Must(New(&Options{Grants: []Grant{{Rule: allowAll, ID: "mine"}, {Rule: allowAll}}}))
	defer func() { Check(t, b.Close()) }()
	if grants := Must(b.List(t.Context())); grants[0].ID != "mine" || grants[1].ID == "" {
		t.Errorf("the IDs are %q and %q", grants[0].ID, grants[1].ID)
	}
	_, err := New(&Options{Grants: []Grant{{Rule: allowAll, ID: "a"}, {Rule: allowAll, ID: "a"}}})
	WantFailure(t, err, `rule 2: id "a" belongs to an earlier grant`)
}

func TestARuleThatHasExpiredMakesNoGrant(t *testing.T) {
	for _, b := range []*Book{testBook(t), openBook(t, NewMemoryJournal())} {
		added := Must(b.Add(t.Context(), Rule{Tool: "a", Decision: Allow, Expires: time.Unix(1, 0)}, under(Allow, "/a")))
		Same(t, "added", dirsOf(added), []string{"/a"})
		Same(t, "listed", idsOf(Must(b.List(t.Context()))), idsOf(added))
	}
}

func idsOf(grants []Grant) (ids []string) {
	for _, g := range grants {
		ids = append(ids, g.ID)
	}
	return ids
}

func TestATimeThatCannotBeSavedIsRefused(t *testing.T) {
	for _, added := range []time.Time{time.Unix(1<<40, 0), time.Unix(-1<<40, 0), time.Date(9999, 12, 31, 23, 0, 0, 0, time.FixedZone("", -7200))} {
		_, imported := testBook(t).Import(t.Context(), Grant{Rule: allowAll, Added: added})
		_, seeded := New(&Options{Grants: []Grant{{Rule: allowAll, Added: added}}})
		WantFailure(t, imported, "rule 1: added", "out of range")
		WantFailure(t, seeded, "rule 1: added", "out of range")
	}
}
