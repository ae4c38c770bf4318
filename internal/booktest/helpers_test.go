package booktest

import (
	"encoding/json"
	"testing"

	. "github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func callOf(tool, key, value string) Call {
	return Call{Tool: tool, Arguments: Must(json.Marshal(map[string]string{key: value}))}
}

func write(path string) Call { return callOf("write", "path", path) }
func bash(line string) Call  { return callOf("Bash", "command", line) }

var allowAll = Rule{Tool: "*", Decision: Allow}

func under(d Decision, dir string) Rule { return Rule{Tool: "write", Decision: d, Under: dir} }

func running(d Decision, program string, args ...string) Rule {
	return Rule{Tool: "Bash", Decision: d, Command: program, Args: args}
}

// project returns options with the root /w/app and the home /home/u.
func project(rules ...Rule) *PolicyOptions {
	return &PolicyOptions{Roots: map[string]string{"": "/w/app"}, Home: "/home/u", Rules: rules}
}

func newBook(t testing.TB, rules ...Rule) *Book {
	b := closedWithTest(t, Must(New(nil)))
	Must(b.Add(t.Context(), rules...))
	return b
}

func openBook(t testing.TB, j Journal) *Book { return closedWithTest(t, Must(Open(t.Context(), j))) }

func closedWithTest(t testing.TB, b *Book) *Book {
	t.Cleanup(func() { Check(t, b.Close()) })
	return b
}

// outcome names a verdict as the cases do.
func outcome(v Verdict) string {
	if v.OnceOnly {
		return "once"
	}
	return string(v.Decision)
}
