package generate

import (
	"encoding/json"
	"testing"

	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/rule"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// Project is the settings with the root /w/app and the home /home/u.
var Project = rule.Settings{Roots: map[string]string{"": "/w/app"}, Home: "/home/u", NoSymlinks: true}

// TryParse reads a call as a policy with the settings and static rules would.
func TryParse(settings rule.Settings, c Call, rules ...rule.Rule) (*judge.ParsedCall, error) {
	static, problem := judge.New(settings, Compile(rules...), nil)
	if problem != nil {
		panic(problem)
	}
	parsed := &judge.ParsedCall{}
	return parsed, static.Parse(parsed, c.Tool, c.Arguments, "")
}

// Parse is TryParse for a call that must not be malformed.
func Parse(t testing.TB, settings rule.Settings, c Call, rules ...rule.Rule) *judge.ParsedCall {
	t.Helper()
	parsed, err := TryParse(settings, c, rules...)
	if err != nil {
		t.Fatalf("%s %s: %v", c.Tool, c.Arguments, err)
	}
	return parsed
}

// Index returns an index of the rules.
func Index(rules []*match.Rule) *match.Index {
	index := &match.Index{}
	for _, r := range rules {
		index.Add(r)
	}
	return index
}

// Bash returns the call of a shell line.
func Bash(line string) Call {
	return Call{"Bash", Must(json.Marshal(map[string]string{"command": line}))}
}

// Write returns the call that writes a file.
func Write(path string) Call {
	return Call{"write", Must(json.Marshal(map[string]string{"path": path}))}
}
