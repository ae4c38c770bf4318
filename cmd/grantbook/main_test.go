package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/natstest"
)

// Most tests of the command are the scripts in testdata. Those in Go talk to a command
// while it runs, or compute what they compare.

// process returns the command as a real process.
func process(args ...string) *exec.Cmd {
	cmd := exec.Command("grantbook", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), exitsAtOnce), os.Stderr
	return cmd
}

// invoke runs the command in this process, and returns its output and errors.
func invoke(t *testing.T, status int, input string, args ...string) string {
	t.Helper()
	var out, errs strings.Builder
	if got := run(t.Context(), args, console{strings.NewReader(input), &out, &errs}); got != status {
		t.Fatalf("%q: status %d, want %d: %s", args, got, status, &errs)
	}
	if status == 0 {
		return out.String()
	}
	return out.String() + errs.String()
}

func file(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	Check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func eachBook(t *testing.T, test func(t *testing.T, book string)) {
	t.Run("file", func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "book")) })
	t.Run("nats", func(t *testing.T) { test(t, natstest.Start(t, nil).ClientURL()+"/book") })
}

func TestEightWritersLoseNoGrant(t *testing.T) {
	t.Parallel()
	each := Rounds(2) // Every add reads the whole book, so the time grows with the square of this.
	eachBook(t, func(t *testing.T, book string) {
		var writers errgroup.Group
		for w := range 8 {
			writers.Go(func() error {
				for i := range each {
					var screen strings.Builder
					args := []string{"add", "--book", book, "--decision", "allow", "--tool", fmt.Sprint("t", w, "-", i)}
					if run(t.Context(), args, console{nil, &screen, &screen}) != 0 {
						return fmt.Errorf("%q: %s", args, &screen)
					}
				}
				return nil
			})
		}
		Check(t, writers.Wait())
		Same(t, "grants", strings.Count(invoke(t, 0, "", "list", "--book", book), "allow t"), 8*each)
	})
}

func TestARunningCheckSeesOtherProcesses(t *testing.T) {
	eachBook(t, func(t *testing.T, book string) {
		invoke(t, 0, "[]", "add", "--book", book, "-")
		cmd := process("check", "--json", "--book", book, "--grants", file(t, "g.json", `[{"tool":"b","decision":"allow"}]`))
		in, out := Must(cmd.StdinPipe()), bufio.NewReader(Must(cmd.StdoutPipe()))
		Check(t, cmd.Start())
		want := func(tool, decision string) {
			t.Helper()
			Must(io.WriteString(in, `{"tool":"`+tool+`"}`+"\n"))
			WantText(t, Must(out.ReadString('\n')), `{"decision":"`+decision+`"`)
		}
		want("a", "ask")
		id := strings.TrimSpace(invoke(t, 0, "", "add", "--book", book, "--tool", "a", "--decision", "allow"))
		want("a", "allow")
		invoke(t, 0, "", "revoke", "--book", book, id)
		want("a", "ask")
		want("b", "allow")
		Check(t, in.Close())
		Check(t, cmd.Wait())
		Same(t, "the book", invoke(t, 0, "", "list", "--json", "--book", book), "[]\n")
	})
}

func TestAddTakesDays(t *testing.T) {
	book := filepath.Join(t.TempDir(), "book")
	invoke(t, 0, "", "add", "--book", book, "--tool", "a", "--decision", "allow", "--for", "2d")
	listed := Must(grantbook.ReadGrants(strings.NewReader(invoke(t, 0, "", "list", "--json", "--book", book))))
	Same(t, "it lasts", listed[0].Expires.Sub(listed[0].Added).Round(time.Hour), 48*time.Hour)
}
