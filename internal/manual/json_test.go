package manual

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"

	. "github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/home"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// The keys that tell what a piece of JSON is meant to be.
var (
	policyKey   = regexp.MustCompile(`"(rules|roots|params|protected)":`)
	ruleKey     = regexp.MustCompile(`"decision":`)
	settingsKey = regexp.MustCompile(`"(ask|notify)":`)
)

// checkSyntax accepts JSON Lines, and comments only in jsonc.
func checkSyntax(b block) error {
	if b.language == "jsonc" {
		_, err := hujson.Parse([]byte(b.code))
		return err
	}
	for values := json.NewDecoder(strings.NewReader(b.code)); ; {
		if err := values.Decode(&json.RawMessage{}); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// checkMeaning reads a policy, rules or settings as the command does.
func checkMeaning(t *testing.T, text string) (err error) {
	switch {
	case strings.HasPrefix(text, `{"grantbook":"journal"`): // Its records hold rules, but are none.
	case policyKey.MatchString(text):
		_, err = ReadPolicy(strings.NewReader(text))
	case ruleKey.MatchString(text):
		_, err = ReadGrants(strings.NewReader(text))
	case settingsKey.MatchString(text):
		folder := home.Folder(t.TempDir())
		Check(t, os.WriteFile(folder.ConfigFile(), []byte(text), 0o600))
		_, err = folder.Config()
	}
	return err
}

func TestTheManualsJSONParses(t *testing.T) {
	for _, p := range pages() {
		// The API's objects share keys with rules and policies.
		isAPI := path.Base(p.path) == "page-api.md"
		for _, b := range slices.Concat(p.blocksIn("json"), p.blocksIn("jsonc")) {
			err := checkSyntax(b)
			if err == nil && !isAPI {
				err = checkMeaning(t, b.code)
			}
			if err != nil {
				t.Errorf("%s:%d: %v", p.path, b.line, err)
			}
		}
		for _, span := range p.spans() {
			if isWhole := strings.HasPrefix(span, `{"tool"`) && !strings.Contains(span, "…"); isWhole && !isAPI {
				if err := checkMeaning(t, span); err != nil {
					t.Errorf("%s: %v in %s", p.path, err, span)
				}
			}
		}
	}
	WantFailure(t, checkMeaning(t, `{"tool": "*", "decision": "deny", "undre": "a"}`), "undre")
	WantFailure(t, checkMeaning(t, `{"ask": "often"}`), "ask")
}

func TestTheTenRulesDoWhatTheirCommentsSay(t *testing.T) {
	rules := Must(ReadPolicy(strings.NewReader(readPage("docs/rules.md").blocksIn("jsonc")[0].code))).Rules
	Same(t, "the rules", len(rules), 10)
	book := Must(New(&Options{Grants: []Grant{{Rule: Rule{Tool: "Bash", Decision: Allow, Command: "git"}}}}))
	t.Cleanup(func() { Check(t, book.Close()) })
	policy := Must(NewPolicy(book, &PolicyOptions{Roots: map[string]string{"": "/w/app"}, Home: "/home/u", Rules: rules}))

	callOf := func(tool, key, value string) Call {
		return Call{Tool: tool, Arguments: Must(json.Marshal(map[string]string{key: value}))}
	}
	bash := func(line string) Call { return callOf("Bash", "command", line) }
	for want, calls := range map[string][]Call{
		"allow": {
			bash("cat README.md && go test ./..."), callOf("read_file", "file_path", "vendor/a.go"), callOf("Edit", "file_path", "docs/a.md"),
			callOf("WebFetch", "url", "https://pkg.go.dev/fmt"), callOf("mcp__github__get_issue", "owner", "acme"), bash("git commit -m fix"),
		},
		"ask":  {callOf("Edit", "file_path", "a.go"), callOf("mcp__github__get_issue", "owner", "other"), bash("cat /etc/hosts")},
		"once": {bash("git push")},
		"deny": {bash("cat api/.env.local"), bash("ls ~/.ssh"), callOf("Edit", "file_path", "vendor/a.md"), bash("git commit -nm fix")},
	} {
		for _, c := range calls {
			v := Must(policy.Evaluate(t.Context(), c))
			got := string(v.Decision)
			if v.OnceOnly {
				got = "once"
			}
			Same(t, c.Tool+string(c.Arguments), got, want)
		}
	}
}
