package present

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// decide returns a call with the description that a policy gives it.
func decide(t *testing.T, tool, arguments string) (c grantbook.Call, about grantbook.Description) {
	book := Must(grantbook.New(nil))
	defer func() { Check(t, book.Close()) }()
	policy := Must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{
		Params: map[string]grantbook.Params{
			"job":  {Command: []string{"steps[].run"}},
			"save": {Like: "Write", Paths: []string{"files[].to"}},
			"fix":  {Like: "apply_patch"},
		},
		OnDecision: func(o grantbook.Outcome) { c, about = o.Call, o.About },
	}))
	Must(policy.Decide(t.Context(), grantbook.Call{Tool: tool, Arguments: []byte(arguments)}))
	return c, about
}

// render writes each field on one line, with "|" before each line of a change.
func render(fields []Field) (lines []string) {
	for _, f := range fields {
		line := fmt.Sprintf("%s (%s) %s", f.Name, f.Kind, f.Text)
		for _, run := range f.Change {
			for _, text := range run.Lines {
				line += "|" + run.Mark + text
			}
		}
		if f.Escaped {
			line += " (escaped)"
		}
		lines = append(lines, line)
	}
	return lines
}

const samplePatch = "*** Begin Patch\n*** Update File: a.go\n*** Move to: b.go\n@@ func f\n same\n-old\n+new\n" +
	"  *** Delete File: c.go\n*** Add File: d.go\n+hi\n*** End Patch\n"

var quotedPatch = string(Must(json.Marshal(samplePatch)))

func patchLines(name string) []string {
	return []string{
		name + " (change) Update File: a.go",
		name + " (change) Move to: b.go|@@@ func f| same|-old|+new",
		name + " (change) Delete File: c.go",
		name + " (change) Add File: d.go|+hi",
	}
}

var fieldCases = []struct {
	tool, arguments string
	want            []string
}{
	{"Bash", `{"command": "ls\n\tpwd", "timeout": 5, "description": "true", "x": ""}`,
		[]string{"command (command) ls\n\\tpwd (escaped)", "timeout (json) 5", "description (text) true", `x (json) ""`}},
	{"Bash", `{"command": "ls` + strings.Repeat(" ", 500) + `; rm a` + strings.Repeat(`\n`, 90) + `rm b"}`,
		[]string{"command (command) ls‹500 spaces›; rm a\n‹89 blank lines›\nrm b"}},
	{"shell", `{"command": ["bash", "-c", "ls"]}`, []string{`command (json) ["bash","-c","ls"]`}},
	{"Edit", `{"file_path": "a", "old_string": "1\n\t2\n3", "new_string": "1\ntwo\n3", "replace_all": true}`,
		[]string{"file_path (text) a", "old_string → new_string (change) | 1|-\t2|+two| 3", "replace_all (json) true"}},
	{"replace", `{"new_string": "a\n", "old_string": "a", "file_path": "a"}`,
		[]string{"old_string → new_string (change) | a|+", "file_path (text) a"}},
	{"MultiEdit", `{"file_path": "a", "edits": [{"old_string": "x\n", "new_string": ""}, {"old_string": "y", "new_string": "y\ny"}]}`,
		[]string{"file_path (text) a", "edits[0].old_string → new_string (change) |-x", "edits[1].old_string → new_string (change) | y|+y"}},
	{"Write", `{"file_path": "a", "content": "x\r\n\u202ey\n"}`, []string{"file_path (text) a", `content (change) |+x\r|+\u202ey (escaped)`}},
	{"write_file", `{"file_path": "a", "content": ""}`, []string{"file_path (text) a", `content (json) ""`}},
	{"Edit", `{"file_path": "a", "old_string": "x", "new_string": "y", "new_string": "z"}`,
		[]string{"file_path (text) a", "old_string → new_string (change) |-x|+y", "new_string (text) z"}},
	{"apply_patch", `{"command": ` + quotedPatch + `}`, patchLines("command")},
	{"apply_patch", quotedPatch, patchLines("arguments")},
	{"apply_patch", samplePatch, patchLines("arguments")},
	{"apply_patch", `{"input": "*** Begin Patch\n*** End Patch"}`, []string{"input (text) *** Begin Patch\n*** End Patch"}},
	{"fix", samplePatch, patchLines("arguments")},
	{"job", `{"steps": [{"run": "make"}], "command": "x"}`, []string{"steps[0].run (command) make", "command (text) x"}},
	{"save", `{"files": [{"to": "a", "content": "b"}]}`, []string{"files[0].to (text) a", "files[0].content (change) |+b"}},
	// Only a file's text may be folded, and neither of these is one.
	{"Bash", `{"command": ` + quotedPatch + `}`, []string{"command (command) " + samplePatch}},
	{"mcp__chat__post", `{"content": "hello"}`, []string{"content (text) hello"}},
	{"mcp__db__run", `{"a": {"b": [1], "c": {}}, "a.b c": null, "d": [{"e": 1}, "f"]}`,
		[]string{"a.b (json) [1]", "a.c (json) {}", `"a.b c" (json) null`, "d[0].e (json) 1", `d[1] (json) "f"`}},
	{"deep", `{"a":{"b":{"c":{"d":{"e":{"f":1}}}}}}`, []string{`a.b.c.d.e (json) {"f":1}`}},
	{"broken", "{\"a\": \xff", []string{`arguments (text) {"a": \xff (escaped)`}},
	{"none", ``, nil},
	{"none", `null`, nil},
}

func TestFields(t *testing.T) {
	for _, c := range fieldCases {
		Same(t, c.tool+" "+c.arguments, render(Fields(decide(t, c.tool, c.arguments))), c.want)
	}
}

func TestACallWithVeryManyArgumentsIsOneField(t *testing.T) {
	arguments := "{" + strings.Repeat(`"a":1,`, maxFields) + `"last":2}`
	Same(t, "fields", render(Fields(decide(t, "tool", arguments))), []string{"arguments (text) " + arguments})
}

func FuzzEverythingShownIsEscaped(f *testing.F) {
	for _, c := range fieldCases {
		f.Add(c.tool, c.arguments)
	}
	f.Fuzz(func(t *testing.T, tool, arguments string) {
		c, about := decide(t, tool, arguments)
		shown := append(render(Fields(c, about)), Lines(about.Subject))
		shown = append(shown, SandboxRequests(about)...)
		text := strings.NewReplacer("\n", "", "\t", "").Replace(strings.Join(shown, ""))
		Same(t, "the text", text, safe.Text(text))
	})
}

func FuzzADiffHoldsBothTexts(f *testing.F) {
	f.Add("a\nb\na", "a")
	f.Add("a\n", "")
	f.Add("", "a\nb")
	f.Fuzz(func(t *testing.T, oldText, newText string) {
		side := func(mark string) string {
			var lines []string
			for _, run := range diff(oldText, newText) {
				if run.Mark == mark || run.Mark == " " {
					lines = append(lines, run.Lines...)
				}
			}
			if len(lines) > 0 && endsLine(oldText) && endsLine(newText) {
				lines = append(lines, "")
			}
			return strings.Join(lines, "\n")
		}
		Same(t, "both texts", []string{side("-"), side("+")}, []string{oldText, newText})
	})
}

func TestSandboxRequests(t *testing.T) {
	for _, c := range []struct {
		tool, arguments string
		want            []string
	}{
		{"Bash", `{"SANDBOX_PERMISSIONS": "require_escalated"}`, []string{`sandbox_permissions: "require_escalated"`}},
		{"Bash", `{"dangerouslyDisableSandbox": false, "allowed_domains": ["go.dev"]}`, []string{`allowed_domains: ["go.dev"]`}},
		{"batch", `{"tool_calls": [{"tool": "bash", "parameters": {"sandbox_permissions": ["net"]}}]}`, []string{`sandbox_permissions: ["net"]`}},
		{"request_permissions", `{"permissions": {"network": true}}`, []string{`permissions: {"network": true}`}},
		{"WebSearch", `{"allowed_domains": ["go.dev"]}`, []string{}},
	} {
		_, about := decide(t, c.tool, c.arguments)
		Same(t, c.arguments, SandboxRequests(about), c.want)
	}
}

func TestSubject(t *testing.T) {
	for _, c := range []struct{ tool, arguments, want string }{
		{"Bash", `{"description": "list", "command": "ls"}`, "ls"},
		{"Write", `{"content": "text", "file_path": "a"}`, "a"},
		{"WebFetch", `{"prompt": "p", "url": "https://example.org"}`, "https://example.org"},
		{"apply_patch", samplePatch, "Update File: a.go\nMove to: b.go\nDelete File: c.go\nAdd File: d.go"},
		{"job", `{"steps": [{"run": "make"}, {"run": ["go", "test"]}]}`, "make\ngo test"},
		{"Grep", `{"pattern": "TODO", "path": "src"}`, "TODO\nsrc"},
		{"web_fetch", `{"prompt": "Sum up https://example.org/a for me"}`, "https://example.org/a"},
		{"batch", `{"tool_calls": [{"tool": "bash", "parameters": {"command": "ls"}}]}`, "ls"},
	} {
		_, about := decide(t, c.tool, c.arguments)
		Same(t, c.tool, Lines(about.Subject), c.want)
	}
}
