package claudeimport

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// entries reads rules that are written as "allow Bash(ls *)".
func entries(rules ...string) []Entry {
	list := make([]Entry, len(rules))
	for i, rule := range rules {
		decision, text, _ := strings.Cut(rule, " ")
		list[i] = Entry{Decision: grantbook.Decision(decision), Text: text}
	}
	return list
}

// A judge decides calls by imported grants alone, in the project /work/shop.
type judge struct {
	t      *testing.T
	policy *grantbook.Policy
}

// newJudge leaves out the floor, so that only a grant can deny.
func newJudge(t *testing.T, grants []grantbook.Grant) judge {
	return newJudgeWith(t, grants, &grantbook.PolicyOptions{NoFloor: true})
}

func newJudgeWith(t *testing.T, grants []grantbook.Grant, opts *grantbook.PolicyOptions) judge {
	book := Must(grantbook.New(nil))
	t.Cleanup(func() { Check(t, book.Close()) })
	_, err := book.Import(t.Context(), grants...)
	Check(t, err)
	opts.Project, opts.Roots, opts.Home = "/work/shop", map[string]string{"": "/work/shop"}, "/home/u"
	return judge{t, Must(grantbook.NewPolicy(book, opts))}
}

// mainKeys lets a test write a call as its tool and one value.
var mainKeys = map[string]string{
	"Bash": "command", "Monitor": "command", "PowerShell": "command", "run_shell_command": "command", "ssh_exec": "command",
	"Read": "file_path", "Edit": "file_path", "Write": "file_path", "read_file": "file_path", "write_file": "file_path",
	"Grep": "path", "NotebookEdit": "notebook_path", "apply_patch": "command",
	"WebFetch": "url", "web_fetch": "prompt", "Agent": "subagent_type", "Skill": "skill",
}

// decide judges a call such as "Bash ls -l" or `Agent {"model": "opus"}`.
func (j judge) decide(call string) grantbook.Verdict {
	tool, arguments, _ := strings.Cut(call, " ")
	if arguments != "" && !strings.HasPrefix(arguments, `{"`) {
		arguments = string(Must(json.Marshal(map[string]string{mainKeys[tool]: arguments})))
	}
	return Must(j.policy.Evaluate(j.t.Context(), grantbook.Call{Tool: tool, Arguments: []byte(arguments)}))
}

func patchOf(path string) string {
	return "apply_patch *** Begin Patch\n*** Add File: " + path + "\n+a\n*** End Patch"
}
