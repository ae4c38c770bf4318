//go:build unix

package agent

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func requestOfCopilot(tool, input string) *Payload {
	text := fmt.Sprintf(`{"hookName":"permissionRequest","sessionId":"s","cwd":"/w","toolName":%q,"toolInput":%s}`, tool, input)
	return Must(Parse(Copilot, []byte(text)))
}

func TestWhatIsLeftToCopilotsOwnRules(t *testing.T) {
	line := func(text string) *Payload { return requestOfCopilot("bash", fmt.Sprintf(`{"command":%q}`, text)) }
	change := func(from, to string) *Payload {
		return requestOfCopilot("edit", fmt.Sprintf(`{"file_path":%q,"diff":%q}`, to, "\ndiff --git a"+from+" b"+to+"\nindex"))
	}
	note := requestOfCopilot("demo/note", `{}`)
	const (
		asked   = "grantbook may ask and allow"
		runs    = "the agent needs no answer"
		refused = "the agent may refuse it"
	)
	for _, tc := range []struct {
		options, file, text string
		call                *Payload
		want                string
	}{
		{call: line("make"), want: asked},
		{call: line("git status && cat a | wc -l"), want: runs},
		{call: line("cat /etc/hosts"), want: asked},
		{call: line("ls > a"), want: asked},
		{call: line("curl https://example.org"), want: asked},
		{call: change("/w/a", "/w/a"), want: asked},
		{call: change("/w/src/a", "/w/docs/a"), want: runs},
		{call: requestOfCopilot("bash", `{"command":"make","requestSandboxBypass":true}`), want: runs},
		{call: requestOfCopilot("memory", `{}`), want: runs},

		{options: "--yolo", call: line("make"), want: runs},
		{options: "--allow-all-paths", call: line("make"), want: asked},
		{options: "--allow-tool shell(git add) shell(make:*)", call: line("git add . && make all"), want: runs},
		{options: "--allow-tool shell(git add)", call: line("git add . && make all"), want: asked},
		{options: "--allow-tool=write", call: change("/w/a", "/w/a"), want: runs},
		{options: "--allow-tool=write", call: change("/x/a", "/x/a"), want: asked},
		{options: "--allow-tool demo", call: note, want: runs},
		{options: "--allow-tool demo(other)", call: note, want: asked},
		{file: "permissions-config.json", text: `{"locations": {"HOME": {"tool_approvals": [{"kind": "commands", "commandIdentifiers": ["make"]}]}}}`, call: line("make"), want: runs},
		{file: "permissions-config.json", text: `{"locations": {"/x": {"tool_approvals": [{"kind": "commands", "commandIdentifiers": ["make"]}]}}}`, call: line("make"), want: asked},

		{options: "--allow-all --deny-tool shell(git push)", call: line(`make && git -C a "pu"sh`), want: refused},
		{options: "--deny-tool shell(git push) -p shell", call: line("git commit"), want: asked},
		{options: "--deny-tool=write,shell(rm -rf) shell(make:*)", call: line("make"), want: refused},
		{options: "--deny-tool demo --deny-tool shell", call: line("make"), want: refused},
		{options: "--deny-tool write(.env)", call: change("/w/link", "/w/link"), want: refused},
		{options: "--deny-tool demo(note)", call: note, want: refused},
		{options: "--deny-tool other", call: note, want: asked},
		{options: "--deny-url https://*.example.org:443/a", call: line("curl A.example.org"), want: refused},
		{file: "settings.json", text: "\ufeff// mine\r\n" + `{"deniedUrls": ["example.org"]}`, call: requestOfCopilot("web_fetch", `{"url":"https://example.org"}`), want: refused},
		{file: "settings.json", text: `{"deniedUrls": ["example.org"]}`, call: line("make"), want: asked},
		{file: "settings.json", text: `{"deniedUrls": [`, call: line("make"), want: refused},
	} {
		home := Must(filepath.EvalSymlinks(t.TempDir()))
		Check(t, os.Mkdir(home+"/.git", 0o700))
		if tc.file != "" {
			Check(t, os.WriteFile(filepath.Join(home, tc.file), []byte(strings.ReplaceAll(tc.text, "HOME", home)), 0o600))
		}
		rules := readCopilotRules("copilot "+tc.options, Getenv([]string{"COPILOT_HOME=" + home, "COPILOT_PROJECT_DIR=" + home}))
		tc.call.Env = []string{copilotRulesVariable + "=" + string(Must(json.Marshal(rules)))}
		got := asked
		if tc.call.IsSettledByAgent() {
			got = runs
		}
		if mayBeDeniedByCopilot(tc.call, tc.call.Env) {
			got = refused
		}
		Same(t, fmt.Sprint(tc.options, tc.text, " ", string(tc.call.Arguments)), got, tc.want)
	}
}

func TestNoAllowIsGivenToACopilotWhoseRulesCannotBeSeen(t *testing.T) {
	t.Setenv("COPILOT_CLI", "1")
	t.Setenv("COPILOT_PROJECT_DIR", t.TempDir())
	if _, isFound := commandLineOfCopilot(); isFound {
		t.Skip("Copilot CLI runs this test")
	}
	p := requestOfCopilot("bash", `{"command":"make"}`)
	Same(t, "an allow", string(Must(p.Encode(Reply{Decision: Allow}))), "")
	WantText(t, string(Must(p.Encode(Reply{Decision: Deny}))), `"behavior":"deny"`)
}
