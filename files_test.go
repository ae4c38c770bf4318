package grantbook

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/grantbook/grantbook/internal/safe"
	. "github.com/grantbook/grantbook/internal/testutil"
)

const cleanRules = `[
  {"tool": "Read", "decision": "deny", "under": "/srv/café // x"},
  {"tool": "Bash", "decision": "ask", "command": "rm", "args-any": ["-f"]}
]
`

func TestFilesLoadAsPeopleSaveThem(t *testing.T) {
	want := []Rule{
		{Tool: "Read", Decision: Deny, Under: "/srv/café // x"},
		{Tool: "Bash", Decision: Ask, Command: "rm", ArgsAny: []string{"-f"}},
	}
	change := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanRules) }
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		return Must(unicode.UTF16(order, bom).NewEncoder().String(change("\n", "\r\n")))
	}
	for form, text := range map[string]string{
		"clean":                 cleanRules,
		"byte order mark":       "\ufeff" + cleanRules,
		"UTF-16":                utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16, big-endian":    utf16(unicode.BigEndian, unicode.UseBOM),
		"comments":              "// caf\xe9 {\n/* [ */" + change(`"Read",`, "\"Read\", // \"}\n", "]\n", "] // end"),
		"comments and lone CRs": "// rules\r" + change("\n", "\r", `"Read",`, "\"Read\", // x\r"),
		"trailing commas":       change(`"-f"]}`, `"-f",],},`),
		"letter case":           change("tool", "Tool", "deny", "DENY", "args-any", "argsAny"),
		"underscores":           change("args-any", "args_any"),
		"JSON Lines":            change("[\n", "", "},\n", "}\n\n", "\n]\n", ""),
		"files joined with cat": change("},\n", "}]\n\ufeff["),
	} {
		var got []Rule
		grants, err := ReadGrants(iotest.OneByteReader(strings.NewReader(text)))
		Check(t, err)
		for _, g := range grants {
			got = append(got, g.Rule)
		}
		Same(t, form+", as grants", got, want)
		Same(t, form+", as a policy", Must(ReadPolicy(strings.NewReader(text))).Rules, want)
	}
	for _, empty := range []string{"", "\ufeff\r\n", "[]", "// none"} {
		Same(t, "grants in "+empty, Must(ReadGrants(strings.NewReader(empty))), []Grant{})
	}
}

func TestAPolicyFileSetsEveryOption(t *testing.T) {
	got := Must(ReadPolicy(strings.NewReader(`{"Roots": {"fs_": "~/w"}, "home": "/h", "protected": ["/p"], "floor": false,
		"resolve_symlinks": false, "params": {"git_*": {"paths": ["repo"], "URLs": []}}, "rules": [{"tool": "*", "decision": "allow"}]}`)))
	Same(t, "options", got, &PolicyOptions{
		Roots: map[string]string{"fs_": "~/w"}, Home: "/h", Protected: []string{"/p"}, NoFloor: true, NoSymlinks: true,
		Params: map[string]Params{"git_*": {Paths: []string{"repo"}, URLs: []string{}}}, Rules: []Rule{allowAll},
	})
	example := Must(os.Open("examples/policy.jsonc"))
	defer func() { Check(t, example.Close()) }()
	Same(t, "the example's root", Must(ReadPolicy(example)).Roots[""], "~/project")
}

type namedReader struct{ io.Reader }

func (namedReader) Name() string { return "f.json" }

func TestAnErrorNamesTheFileAndLine(t *testing.T) {
	const ok = `{"tool": "a", "decision": "allow"}`
	for text, want := range map[string]string{
		"[\n" + ok + ",\n{\"tool\": \"a\", /* x\n*/ \"decision\": \"allow\",\n\"under\": \"/a/../b\"}]": `f.json:5: rule 2: under "/a/../b"`,
		"{\"rules\": [\n" + ok + ",\n\n{\"tool\": \"a\"}]}":                                             "f.json:4: rule 2: decision is missing",
		"{\"rules\": [\n\"Bash(git push:*)\"]}":                                                         `f.json:2: rule 1: "Bash(git push:*)" is not a JSON object`,
		"[\n\"Bash(git push:*)\",\n]":                                                                   `write "tool": "Bash", "command": "git", "args": ["push"]`,
		ok + "\n{\"tool\": \"a\",\n" + ok:                                                               "f.json:2: the object that starts here is not closed",
		"\n[" + ok:                                                                                      "f.json:2: the array that starts here is not closed",
		"[" + ok + "\n" + ok + "]":                                                                      "f.json:2: a comma is missing",
		"/* a\n" + ok:                                                                                   "f.json:1: the comment that starts here is not closed",
		"[{\n\"tool\": \"a\n\"}]":                                                                       "f.json:2: a string is not closed",
		"[{\n\n'tool': 'a'}]":                                                                           "f.json:3: not valid JSON",
		`[{"tool": "a", "under": "C:\work"}]`:                                                           "double each backslash",
		"[{\"tool\":\"a\",\"decision\":\"deny\",\"under\":\"caf\xe9\"}]":                                "save the file as UTF-8",
		"# rules\n[]":                                                                                   `start a comment with "//"`,
		"null":                                                                                          "is not a JSON object",
		"{\n\"permissions\": {}}":                                                                       `f.json:2: permissions "{}" has an unknown key; write "rules"`,
		"{\n\"roots\": {\"\": \"src\"}}":                                                                `f.json:2: roots "src" is not absolute`,
		`{"roots": {"fs_*": "/w"}}`:                                                                     `has a "*"`,
		`{"roots": {"": "/a", "": "/b"}}`:                                                               "is repeated",
		`{"rules": null}`:                                                                               "not a JSON array",
		`{"floor": "false"}`:                                                                            "not true or false",
		`{"protected": ["/a/*"]}`:                                                                       `protected "/a/*"`,
		`{"params": {"a": {"path": []}}}`:                                                               `write "paths"`,
		"{\"rules\": []}\n" + ok:                                                                        "f.json:2: something follows",
		`[{"tool": ` + strings.Repeat("[", 5000) + strings.Repeat("]", 5000) + "}]": "nested more than 1000 deep",
	} {
		_, err := ReadPolicy(namedReader{strings.NewReader(text)})
		if err == nil {
			t.Errorf("%.60q was accepted", text)
			continue
		}
		WantFailure(t, err, want)
	}

	_, err := ReadGrants(strings.NewReader(ok + "\n" + `{"tool": "a", "decision": "alow"}`))
	var bad *RuleError
	if !errors.As(err, &bad) {
		t.Fatalf("error is %v, want a RuleError", err)
	}
	Same(t, "the error", []any{bad.Index, bad.Field, bad.Value}, []any{1, "decision", "alow"})

	for _, prefix := range []string{"", ok, ok + "/"} {
		_, err = ReadGrants(io.MultiReader(strings.NewReader(prefix), iotest.ErrReader(io.ErrUnexpectedEOF)))
		if err == nil {
			t.Errorf("a failed read after %q passed for the end of the file", prefix)
		}
	}
}

func FuzzRuleFile(f *testing.F) {
	f.Add([]byte(cleanRules))
	f.Add([]byte("\xff\xfe[\x00]\x00"))
	f.Add([]byte(`/**/{"tool":"a*","decision":"ASK","host":"*.a.org","expires":"2030-01-01T00:00:00+01:00","id":"a",} // x`))
	f.Add([]byte(`{"roots":{"":"~/a"},"params":{"a":{"paths":[]}},"protected":["a"],"floor":true,"rules":[{"tool":"a","decision":"deny"}]}`))
	f.Fuzz(func(t *testing.T, file []byte) {
		if opts, err := ReadPolicy(bytes.NewReader(file)); err == nil {
			Must(newBook().compileOptions(opts))
		} else if text := err.Error(); safe.Text(text) != text || !strings.HasPrefix(text, "line ") {
			t.Fatalf("the error is not escaped, or has no line: %q", text)
		}
		if grants, err := ReadGrants(bytes.NewReader(file)); err == nil {
			Same(t, "the grants, saved and read", Must(ReadGrants(bytes.NewReader(Must(json.Marshal(grants))))), grants)
		}
	})
}
