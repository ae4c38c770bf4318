package judge_test

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/generate"
	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/safe"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// judgeAnything checks what must hold of every call, however strange. It returns
// nil for a call that is malformed.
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
	f.Fuzz(func(t *testing.T, line string) { judgeAnything(t, policy, generate.Bash(line)) })
}
