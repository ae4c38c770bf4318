package grantbook

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/grantbook/grantbook/internal/safe"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// judgeAnything checks what must hold of every call, however strange.
func judgeAnything(t *testing.T, grants *state, c Call) {
	opts := project()
	opts.Protected = []string{"/srv/book"}
	q := &inquiry{}
	if Must(newTerms(opts)).examine(q, &c) != nil {
		return
	}
	if !rulingOf(q.static).asks() && rulingOf(q.static).origin != fromFloor {
		t.Fatal("it was decided with no rule")
	}
	if text := q.report(q.static).String(); safe.Text(text) != text {
		t.Fatalf("the verdict is not escaped: %q", text)
	}
	checkSuggestions(t, q, nil, c)
	for i := range q.call.Actions {
		got := -1
		if it := grants.index.Find(&q.call, &q.call.Actions[i], time.Time{}); it != nil {
			got = int(it.Strength)
		}
		Same(t, "the index against a scan", got, scan(grants.list(), &q.call, &q.call.Actions[i]))
	}
}

func fuzzGrants() *state {
	return stateOf([]Rule{
		running(Allow, "git", "log"), running(Ask, "npm", "run", "a"), {Tool: "*", Decision: Deny, Under: "a/K"},
		{Tool: "*", Decision: Allow, Under: "D:/É"}, {Tool: "*", Decision: Allow, Under: "~/é"}, {Tool: "*", Decision: Allow, Host: "*.a.org"},
	})
}

func FuzzArguments(f *testing.F) {
	g, grants := newGenerator(5), fuzzGrants()
	for range 50 {
		f.Add([]byte(g.call().Arguments))
	}
	f.Fuzz(func(t *testing.T, arguments []byte) {
		judgeAnything(t, grants, Call{"a", arguments})
		// Whatever a Go server would take for the path, we must have judged.
		var server struct{ Path *string }
		q := &inquiry{}
		if Must(newTerms(project())).examine(q, &Call{"a", arguments}) != nil || json.Unmarshal(arguments, &server) != nil || server.Path == nil {
			return
		}
		want := q.call.Frame.Read([]byte(*server.Path))
		for _, a := range q.call.Actions {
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
	g, grants := newGenerator(6), fuzzGrants()
	for range 30 {
		f.Add(g.line())
	}
	f.Add("f() { a=(${x:-`b`} $((1+2))); cat <<E\n$y\nE\n}; [[ -v a ]] && declare -x b=1; case a in b) time c;; esac # \\\nd")
	f.Add("find . -exec env -u A xargs -I{} sh -ec 'trap a EXIT; read -a b; cd ~' ';' | git clean -e a; printf -v a; sed -i a {b,c}")
	f.Fuzz(func(t *testing.T, line string) { judgeAnything(t, grants, bash(line)) })
}

func FuzzRuleFile(f *testing.F) {
	f.Add([]byte(cleanRules))
	f.Add([]byte("\xff\xfe[\x00]\x00"))
	f.Add([]byte(`/**/{"tool":"a*","decision":"ASK","host":"*.a.org","expires":"2030-01-01T00:00:00+01:00","id":"a",} // x`))
	f.Add([]byte(`{"roots":{"":"~/a"},"params":{"a":{"paths":[]}},"protected":["a"],"floor":true,"rules":[{"tool":"a","decision":"deny"}]}`))
	f.Fuzz(func(t *testing.T, file []byte) {
		if opts, err := ReadPolicy(bytes.NewReader(file)); err == nil {
			Must(newTerms(opts))
		} else if text := err.Error(); safe.Text(text) != text || !strings.HasPrefix(text, "line ") {
			t.Fatalf("the error is not escaped, or has no line: %q", text)
		}
		if grants, err := ReadGrants(bytes.NewReader(file)); err == nil {
			Same(t, "the grants, saved and read", Must(ReadGrants(bytes.NewReader(Must(json.Marshal(grants))))), grants)
		}
	})
}

func FuzzRecord(f *testing.F) {
	f.Add(Must(encodeRecord(edit{add: entriesOf(newGenerator(7).rules(6))})))
	f.Add(Must(encodeRecord(edit{revoke: []string{"a"}})))
	f.Fuzz(func(t *testing.T, record []byte) {
		e, err := decodeRecord(record)
		if err != nil {
			return
		}
		back := Must(decodeRecord(Must(encodeRecord(e))))
		Same(t, "added", grantsOf(back.add), grantsOf(e.add))
		Same(t, "revoked", len(back.revoke), len(e.revoke))
		newState().replay([]edit{e, back}, nil, time.Unix(0, 0))
	})
}
