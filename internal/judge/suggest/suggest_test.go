package suggest_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/judge/suggest"
	"github.com/grantbook/grantbook/internal/rule"
	. "github.com/grantbook/grantbook/internal/testutil"
)

type rules = []rule.Rule

func absolute(text string) paths.Path { return new(paths.Frame).Read([]byte(text)) }

// suggestFor returns the rules for a call in which every action that needs an allow asks.
func suggestFor(t *testing.T, purpose suggest.Purpose, arguments string, onceOnly bool) rules {
	t.Helper()
	scope := call.NewScope(call.Setup{Roots: map[string]paths.Path{"": absolute("/w")}, Home: absolute("/home/u")})
	var c call.Call
	Check(t, scope.Read(&c, "copy", []byte(arguments), "", nil))
	var asking []*call.Action
	for i, a := range c.Actions {
		if !a.Optional {
			asking = append(asking, &c.Actions[i])
		}
	}
	var suggested rules
	for _, compiled := range suggest.For(purpose, &c, asking, onceOnly) {
		r := compiled.Spec.Rule
		r.Tool, r.Decision = "", "" // The tables show the narrowers.
		suggested = append(suggested, r)
	}
	return suggested
}

func command(line string) string {
	return string(Must(json.Marshal(map[string]string{"command": line})))
}

// prefix returns the rule for commands that begin with the words.
func prefix(words string) rule.Rule {
	program, args, hasArgs := strings.Cut(words, " ")
	if !hasArgs {
		return rule.Rule{Command: program}
	}
	return rule.Rule{Command: program, Args: strings.Fields(args)}
}

// exact returns the rule for just this command.
func exact(words string) rule.Rule {
	r := prefix(words)
	r.Exact = true
	return r
}

func TestAlwaysAllow(t *testing.T) {
	for arguments, want := range map[string]rules{
		`{}`:                                          {{Exact: true}},
		`{"path":"src/a.go"}`:                         {{Under: "/w/src"}},
		`{"path":"."}`:                                {{Under: "/w"}},
		`{"from":"a/b/c","to":"a/d/e"}`:               {{Under: "/w/a"}},
		`{"path":"~/notes"}`:                          {{Under: "/home/u/notes"}},
		`{"from":"/a/b","to":"/c/d"}`:                 nil,
		`{"path":"../a"}`:                             nil,
		`{"url":"https://Example.org/a"}`:             {{Host: "example.org"}},
		`{"url":"ftp://example.org/a"}`:               nil,
		`{"url":"https://example.org/a","to":"dl/a"}`: {{Under: "/w/dl", Host: "example.org"}},

		command("ls -l $dir"):             {prefix("ls")},
		command("git log -3 >out/log"):    {prefix("git log"), {Under: "/w/out"}},
		command("nice npm run lint -- a"): {prefix("npm run lint")},
		command("A=1 make test"):          {{Command: "make", Args: []string{"test"}, Env: []string{"A=1"}}},
		command("git config a b"):         {exact("git config a b")},
		command("git -C lib log"):         {prefix("git log")},
		command("./ls a"):                 {exact("./ls a")},
		command("python3 a.py"):           {exact("python3 a.py")},
		command("ls; rm $x"):              nil,
		command("ls | python3"):           nil,
		command("psql <<<'select 1'"):     nil,
	} {
		Same(t, arguments, suggestFor(t, suggest.Allow, arguments, false), want)
	}
}

func TestAlwaysDenyKeepsToWhatWasRefused(t *testing.T) {
	for arguments, want := range map[string]rules{
		`{"from":"a/b","to":"a/c"}`:         {{Under: "/w/a/b"}, {Under: "/w/a/c"}},
		`{"path":"~"}`:                      nil,
		command("ls; A=1 npm publish >out"): {prefix("npm publish")},
		command("cat a"):                    {prefix("cat")},
	} {
		Same(t, arguments, suggestFor(t, suggest.Deny, arguments, false), want)
	}
}

func TestWiderRules(t *testing.T) {
	for arguments, want := range map[string]rules{
		`{"path":"src/a.go"}`:   {{Under: "/w"}},
		`{"path":"/srv/a/b"}`:   {{Under: "/srv/a"}},
		command("git log"):      {prefix("git")},
		command("python3 a.py"): {exact("python3 a.py")},
	} {
		Same(t, arguments, suggestFor(t, suggest.Wider, arguments, false), want)
	}
}

func TestAOnceOnlyQuestionGetsTheWholeCommand(t *testing.T) {
	for arguments, want := range map[string]rules{
		command("git push -f"): {exact("git push -f")},
		command("cat a"):       {exact("cat a")},
		command("git push $x"): nil,
	} {
		Same(t, arguments, suggestFor(t, suggest.Allow, arguments, true), want)
	}
}
