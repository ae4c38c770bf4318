package format_test

import (
	"strings"
	"testing"
	"time"

	"github.com/grantbook/grantbook/internal/rule"
	"github.com/grantbook/grantbook/internal/rule/format"
	"github.com/grantbook/grantbook/internal/state"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/generate"
)

var noon = time.Date(2030, 1, 2, 12, 0, 0, 0, time.UTC)

func specsOf(r format.Record) (grants []rule.Grant) {
	for _, grant := range r.Add {
		grants = append(grants, grant.Spec)
	}
	return grants
}

func TestARecordIsWrittenBackAsItWasRead(t *testing.T) {
	for _, text := range []string{
		`{"v":2,"at":"2030-01-02T12:00:00Z","by":"dev","add":[{"id":"a","tool":"b","decision":"deny","under":"/c","agent":"d"}]}`,
		`{"v":2,"at":"2030-01-02T12:00:00Z","by":"dev","revoke":["a","b"]}`,
	} {
		Same(t, "the record", string(Must(format.EncodeRecord(Must(format.DecodeRecord([]byte(text))), noon, "dev"))), text)
	}
}

func TestABadRecordSaysWhy(t *testing.T) {
	for text, want := range map[string]string{
		`{"v":9,"grant":[]}`:       "has version 9",
		`{"revoke":["a"]}`:         "no valid version",
		`{"v":"1","revoke":["a"]}`: "no valid version",
		`{"v":1}`:                  "either add or revoke",
		`{"v":1,"revoke":"a"}`:     "not a list of strings",
		`{"v":1,"add":{}}`:         "not a JSON array",
		`{"v":1,"add":[{"tool":"a","decision":"allow"}]}`:  "id is missing",
		`{"v":1,"revoke":["a"],"revoke":["b"]}`:            "repeats its key",
		`{"v":1,"add":[{"id":"a","tool":"a","undr":"b"}]}`: "unknown key",
		`{"v":1,"revoke":["a"]`:                            "not valid JSON",
	} {
		_, err := format.DecodeRecord([]byte(text))
		WantFailure(t, err, want)
	}
}

func TestAProblemWithTheSettingsGetsTheLineOfItsKey(t *testing.T) {
	_, err := format.ReadPolicy(strings.NewReader("{\n\"floor\": false,\n\"home\": \"x\"}"), func(s rule.Settings) *rule.Problem {
		Same(t, "the settings", s, rule.Settings{Home: "x", NoFloor: true})
		return rule.Invalid("home", s.Home, "will not do")
	})
	WantFailure(t, err, `line 3: home "x" will not do`)
}

func FuzzRecord(f *testing.F) {
	g := generate.New(7)
	for range 20 {
		f.Add(Must(format.EncodeRecord(format.Record{Add: generate.Compile(g.Rule(), g.Rule())}, noon, "")))
	}
	f.Add(Must(format.EncodeRecord(format.Record{Revoke: []string{"a"}}, noon, "")))
	f.Fuzz(func(t *testing.T, data []byte) {
		record, err := format.DecodeRecord(data)
		if err != nil {
			return
		}
		back := Must(format.DecodeRecord(Must(format.EncodeRecord(record, noon, ""))))
		Same(t, "added", specsOf(back), specsOf(record))
		Same(t, "revoked", len(back.Revoke), len(record.Revoke))
		state.New().Replay(state.Reading{Changes: []state.Change{state.Change(record), state.Change(back)}, AsOf: noon}, noon)
	})
}
