package booktest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestTheREADMEsProgramRuns(t *testing.T) {
	readme := strings.ReplaceAll(string(Must(os.ReadFile("../../README.md"))), "\r\n", "\n")
	_, rest, _ := strings.Cut(readme, "```go\n")
	program, _, _ := strings.Cut(rest, "```")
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
