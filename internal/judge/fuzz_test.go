package judge_test

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/rule"
	"github.com/grantbook/grantbook/internal/safe"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/generate"
)

// judgeAnything checks what must hold of every call, however strange. It returns
// the call as a policy with no project reads it, or nil if it is malformed.
func judgeAnything(t *testing.T, policy *grantbook.Policy, c generate.Call) *judge.ParsedCall {
	verdict := Must(policy.Evaluate(t.Context(), grantbook.Call{Tool: c.Tool, Arguments: c.Arguments}))
	if text := verdict.String(); safe.Text(text) != text {
		t.Fatalf("the verdict is not escaped: %q", text)
	}
	settings := generate.Project
	settings.Protected = []string{"/srv/book"}
	parsed, err := generate.TryParse(settings, c)
	if err != nil {
		return nil
	}
	if result, _ := parsed.StaticResult(); !result.Asks() && result.Origin != judge.FromFloor {
		t.Fatal("it was decided with no rule")
	}
	checkSuggestions(t, parsed, nil, c)
	settings.Project = "app"
	checkSuggestions(t, generate.Parse(t, settings, c), nil, c)
	return parsed
}

func emptyPolicy(f *testing.F) *grantbook.Policy {
	book := Must(grantbook.New(nil))
	f.Cleanup(func() { Check(f, book.Close()) })
	return Must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{Roots: generate.Project.Roots, Home: generate.Project.Home}))
}

func FuzzArguments(f *testing.F) {
	g, policy := generate.New(5), emptyPolicy(f)
	for range 50 {
		f.Add(g.Call().Arguments)
	}
	f.Fuzz(func(t *testing.T, arguments []byte) {
		parsed := judgeAnything(t, policy, generate.Call{Tool: "a", Arguments: arguments})
		// Whatever a Go server would take for the path, we must have judged.
		var server struct{ Path *string }
		if parsed == nil || json.Unmarshal(arguments, &server) != nil || server.Path == nil {
			return
		}
		want := parsed.Frame.Read([]byte(*server.Path))
		for _, a := range parsed.Actions {
			for _, p := range a.Paths {
				if p == want || p.Folded == "" && !utf8.ValidString(p.Clean) {
					return
				}
			}
			if a.Shell != nil {
				return
			}
		}
		t.Fatalf("encoding/json reads the path %q, which was not judged", *server.Path)
	})
}

func FuzzShellLine(f *testing.F) {
	g, policy := generate.New(6), emptyPolicy(f)
	for range 30 {
		f.Add(g.Line())
	}
	f.Add("f() { a=(${x:-`b`} $((1+2))); cat <<E\n$y\nE\n}; [[ -v a ]] && declare -x b=1; case a in b) time c;; esac # \\\nd")
	f.Add("find . -exec env -u A xargs -I{} sh -ec 'trap a EXIT; read -a b; cd ~' ';' | git clean -e a; printf -v a; sed -i a {b,c}")
	for _, withoutProgram := range []string{"A=b", "export PATH=$PATH:/x", "[[ -f a ]]", "> a", "", "# a", "f() { a; }", "(( 1 ))"} {
		f.Add(withoutProgram)
	}
	f.Fuzz(func(t *testing.T, line string) { judgeAnything(t, policy, generate.Bash(line)) })
}

// FuzzToolCall reaches the keys of known tools, nested keys and pinned values.
func FuzzToolCall(f *testing.F) {
	g := generate.New(8)
	for seed := range uint64(60) {
		c := g.Call()
		f.Add(seed, c.Tool, c.Arguments)
	}
	f.Fuzz(func(t *testing.T, seed uint64, tool string, arguments []byte) {
		c := generate.Call{Tool: tool, Arguments: arguments}
		if parsed, err := generate.TryParse(generate.New(seed).Settings(), c); err == nil {
			checkSuggestions(t, parsed, nil, c)
		}
	})
}

func FuzzPatch(f *testing.F) {
	g, policy := generate.New(9), emptyPolicy(f)
	for range 20 {
		f.Add(g.Patch())
	}
	deny := rule.Rule{Tool: "*", Decision: rule.Deny, Name: ".env"}
	f.Fuzz(func(t *testing.T, text string) {
		patchCall := func(text string) generate.Call {
			return generate.Call{Tool: "apply_patch", Arguments: Must(json.Marshal(map[string]string{"input": text}))}
		}
		judgeAnything(t, policy, patchCall(text))
		// Nothing that comes before a header may hide its file from a deny.
		parsed, err := generate.TryParse(generate.Project, patchCall(text+"\n*** Add File: a/.env\n"), deny)
		if err != nil {
			return
		}
		result, _ := parsed.StaticResult()
		Same(t, "the verdict", result.Strength, match.Deny)
	})
}
