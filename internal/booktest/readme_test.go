package booktest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// firstBlock returns the first block of code in a language on a page of the manual.
func firstBlock(page, language string) string {
	text := strings.ReplaceAll(string(Must(os.ReadFile("../../"+page))), "\r\n", "\n")
	_, rest, _ := strings.Cut(text, "```"+language+"\n")
	block, _, _ := strings.Cut(rest, "```")
	return block
}

func TestTheTenRulesDoWhatTheirCommentsSay(t *testing.T) {
	opts := project(Must(ReadPolicy(strings.NewReader(firstBlock("docs/rules.md", "jsonc")))).Rules...)
	Same(t, "the rules", len(opts.Rules), 10)
	policy := Must(NewPolicy(newBook(t, running(Allow, "git")), opts))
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
			Same(t, c.Tool+string(c.Arguments), outcome(Must(policy.Evaluate(t.Context(), c))), want)
		}
	}
}

func TestTheREADMEsProgramRuns(t *testing.T) {
	program := firstBlock("README.md", "go")
	file := filepath.Join(t.TempDir(), "main.go")
	Check(t, os.WriteFile(file, []byte(program), 0o600))

	var screen strings.Builder
	cmd := exec.Command("go", "run", file)
	cmd.Stdin, cmd.Stderr = strings.NewReader("a\n"), &screen
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, &screen)
	}
	Same(t, "the output", string(out), "agent-1: Bash is allowed by the human\n"+
		`agent-2: Bash is allowed by the grant "allow go test in this project (shop)"`+"\n")
}
