package call_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/rule"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func absolute(text string) paths.Path { return new(paths.Frame).Read([]byte(text)) }

var scope = call.NewScope(call.Setup{
	Roots: map[string]paths.Path{"": absolute("/w"), "docs_": absolute("/docs")},
	Home:  absolute("/home/u"),
	Params: map[string]rule.Params{
		"git_*":     {Paths: []string{"repo"}},
		"git_clock": {Paths: []string{}, URLs: []string{}, Command: []string{}},
	},
})

func read(t *testing.T, s *call.Scope, tool, arguments string) *call.Call {
	t.Helper()
	c := new(call.Call)
	Check(t, s.Read(c, tool, []byte(arguments), "", nil))
	return c
}

// describe shows each action of a call, and marks those that need no allow.
func describe(c *call.Call) []string {
	var actions []string
	for _, a := range c.Actions {
		text := a.Describe()
		if a.Optional {
			text += " (optional)"
		}
		actions = append(actions, text)
	}
	return actions
}

func TestActionsOfACall(t *testing.T) {
	for _, tc := range []struct {
		tool, arguments string
		want            []string
	}{
		{"clock", `null`, []string{""}},
		{"clock", `{"zone":"UTC","nested":{"path":"a"}}`, []string{""}},
		{"read", `{"PATH":"~/a"}`, []string{`the path "/home/u/a"`}},
		{"docs_read", `{"path":"a"}`, []string{`the path "/docs/a"`}},
		{"git_log", `{"repo":"a","path":"b"}`, []string{`the path "/w/a"`}},
		{"git_clock", `{"repo":"a","command":"b"}`, []string{""}},
		{"save", `{"url":"https://example.org/","to":"a"}`, []string{`the path "/w/a" and the URL "https://example.org/"`}},
		{"copy", `{"paths":["a","b"],"to":"c"}`, []string{`the path "/w/a" and the path "/w/c"`, `the path "/w/b" and the path "/w/c"`}},
		{"memory", `{"command":"view","path":"a"}`, []string{`the path "/w/a"`}},
		{"sh", `{"command":"a >out","cwd":"sub"}`, []string{`the command "a"`, `the redirect to "/w/sub/out"`}},
		{"sh", `{"command":"nice a"}`, []string{`the command "nice a" (optional)`, `the command "a"`}},
		{"sh", `{"command":"export A=1"}`, []string{"a line that runs no program"}},
		{"sh", `{"command":["a","b; c",5]}`, []string{`the command "a 'b; c' 5"`}},
		{"sh", `{"cmd":"a","args":["b"]}`, []string{`the command "a b"`}},
		{"sh", `{"cmd":"a;b","args":[]}`, []string{`the command "'a;b'"`, `the command "a" (optional)`, `the command "b" (optional)`}},
		{"PowerShell", `{"command":"a; b"}`, []string{`the command "a; b"`}},
	} {
		Same(t, tc.tool+" "+tc.arguments, describe(read(t, scope, tc.tool, tc.arguments)), tc.want)
	}
}

func TestPathArguments(t *testing.T) {
	moved := absolute("/w/a")
	moved.Moved = true
	for arguments, want := range map[string][]paths.Path{
		`{"source":"a","destination":"b"}`: {moved, absolute("/w/b")},
		`{"path":"../a"}`:                  {paths.Bad("../a", paths.DotDot)},
		`{"path":7}`:                       {paths.Bad("7", paths.NotText)},
	} {
		Same(t, arguments, read(t, scope, "move", arguments).Actions[0].Paths, want)
	}
}

func TestKindsThatAToolTakes(t *testing.T) {
	const all = call.Paths | call.URLs | call.Commands
	for tool, want := range map[string]call.Kinds{"any": all, "memory": call.Paths | call.URLs, "git_clock": 0} {
		Same(t, tool, read(t, scope, tool, `{}`).Takes&all, want)
	}
}

func TestMalformedCalls(t *testing.T) {
	for _, tc := range []struct{ tool, arguments, want string }{
		{"", `{}`, "names no tool"},
		{"read", `["a"]`, "not a JSON object"},
		{"read", `{"path":"a"`, "not valid JSON"},
		{"read", `{"path":"a","Path":"b"}`, `the key "path" occurs twice`},
	} {
		WantFailure(t, scope.Read(new(call.Call), tc.tool, []byte(tc.arguments), "", nil), tc.want)
	}
}

func TestASymlinkIsJudgedBothWays(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("creating a symbolic link needs a privilege")
	}
	root := Must(filepath.EvalSymlinks(t.TempDir()))
	symlink := filepath.Join(root, "symlink")
	Check(t, os.Symlink("first", symlink))
	resolving := call.NewScope(call.Setup{Roots: map[string]paths.Path{"": absolute(root)}, ResolveSymlinks: true})
	const arguments = `{"path":"symlink/new"}`

	before := read(t, resolving, "write", arguments)
	Same(t, "actions", describe(before), []string{`the path "` + root + `/symlink/new"`, `the path "` + root + `/first/new"`})
	Same(t, "same while the link stays", before.Same(read(t, resolving, "write", arguments)), true)

	Check(t, os.Remove(symlink))
	Check(t, os.Symlink("second", symlink))
	Same(t, "same once the link has changed", before.Same(read(t, resolving, "write", arguments)), false)
}
