package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"golang.org/x/sync/errgroup"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/natstest"
)

const beTheCommand = "GRANTBOOK_TEST_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(beTheCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

// process returns the command as a real process.
func process(args ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), beTheCommand+"=1", "GORACE=atexit_sleep_ms=0"), os.Stderr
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

func TestHelpAndVersion(t *testing.T) {
	WantText(t, invoke(t, 0, "", "--help"), "fleet", "check", "add", "list", "revoke")
	WantText(t, invoke(t, 0, "", "add", "-h"), "--under DIR", "--for DURATION")
	WantText(t, invoke(t, 0, "", "--version"), "grantbook v")
}

func TestFleetCountsOneAndMany(t *testing.T) {
	calls := file(t, "calls", `{"tool": "a"}`)
	WantText(t, invoke(t, 0, "", "fleet", "--agents", "1", "--calls", calls), "1 agent made 1 call in")
	WantText(t, invoke(t, 0, "", "fleet", "--agents", "2", "--calls", calls), "2 agents made 2 calls in")
}

func TestBadUseIsStatus2AndCreatesNothing(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	book := filepath.Join(t.TempDir(), "book")
	typo := file(t, "typo.json", "[\n{\"tool\": \"a\", \"decision\": \"allow\", \"undr\": \"/a\"}]")
	add := func(args ...string) []string {
		return append([]string{"add", "--book", book, "--tool", "a", "--decision", "allow"}, args...)
	}
	for want, args := range map[string][]string{
		"name a command":                  {},
		`unknown command "lst"`:           {"lst"},
		"unknown flag":                    {"list", "--all"},
		"name the book":                   {"list"},
		"does not take":                   {"check", "a", "b"},
		"name the grants":                 {"revoke", "--book", book},
		"it is empty":                     add("--under", ""),
		"given twice":                     add("--under", "/a", "--under", "/"),
		"positive time":                   add("--for", "0s"),
		`has a "*"`:                       add("--under", "/a/*"),
		"either a grants file":            add(typo),
		`typo.json:2: rule 1: undr "/a"`:  {"add", typo, "--book", book},
		`typo.json:2: rule 1: undr "/a" `: {"check", "--policy", typo},
		"no-such-file":                    {"check", "--grants", "no-such-file"},
		"only one input":                  {"check", "--policy", "-"},
		"nats://HOST:PORT/NAME":           {"list", "--book", "nats://127.0.0.1"},
		"the book's name":                 {"list", "--book", natstest.Start(t, nil).ClientURL() + "/a.b"},
		"invalid port":                    {"serve", "--listen", "127.0.0.1:99999"},
		"give a number":                   {"fleet", "--agents", "0"},
		"write always, once":              {"fleet", "--human", "maybe"},
		"calls:2: ":                       {"fleet", "--calls", file(t, "calls", "{\"tool\":\"a\"}\nnope\n")},
	} {
		WantText(t, invoke(t, 2, "", args...), want)
	}
	if _, err := os.Stat(book); err == nil {
		t.Error("a book was created")
	}
}

func TestAddListRevoke(t *testing.T) {
	eachBook(t, func(t *testing.T, book string) {
		for _, args := range [][]string{{"list"}, {"check"}, {"revoke", "a"}} {
			WantText(t, invoke(t, 1, "", append(args, "--book", book)...), "grantbook add creates a book")
		}
		id := strings.TrimSpace(invoke(t, 0, "", "add", "--book", book, "--tool", "a", "--decision", "Allow", "--host", "a.org", "--for", "1h"))
		invoke(t, 0, `{"tool":"b","decision":"deny","note":"\u001b[2J","agent":"x","added":"2020-01-02T03:04:05Z"}`, "add", "--book", book, "-")
		WantText(t, invoke(t, 0, "", "list", "--book", book), id, "allow a on host a.org until ", `deny b  # \x1b[2J`)
		WantText(t, invoke(t, 1, "", "revoke", "--book", book, id, "nobody"), "nothing was revoked")
		invoke(t, 0, "", "revoke", id, "--book", book)

		listed := invoke(t, 0, "", "list", "--json", "--book", book)
		copyID := strings.TrimSpace(invoke(t, 0, listed, "add", "--book", book+"2", "-"))
		Same(t, "the copy", invoke(t, 0, "", "list", "--json", "--book", book+"2"),
			`[`+"\n"+`  {"id":"`+copyID+`","tool":"b","decision":"deny","note":"\u001b[2J","agent":"x","added":"2020-01-02T03:04:05Z"}`+"\n]\n")
	})
	grants := file(t, "grants.json", "[]")
	WantText(t, invoke(t, 1, "", "list", "--book", grants), "grantbook add --book book.jsonl "+grants)
}

func TestEightWritersLeave160Grants(t *testing.T) {
	eachBook(t, func(t *testing.T, book string) {
		var writers errgroup.Group
		for w := range 8 {
			writers.Go(func() (err error) {
				for i := 0; i < 20 && err == nil; i++ {
					err = process("add", "--book", book, "--decision", "allow", "--tool", fmt.Sprint("t", w, "-", i)).Run()
				}
				return err
			})
		}
		Check(t, writers.Wait())
		Same(t, "grants", strings.Count(invoke(t, 0, "", "list", "--book", book), "allow t"), 160)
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

func TestCheck(t *testing.T) {
	policy := file(t, "policy.json", `[{"tool":"Bash","decision":"allow","command":"ls"}]`)
	t.Chdir(filepath.Dir(policy))
	calls := `{"tool":"Bash","arguments":{"command":"ls && git log -3"}}
{"tool":"Write","arguments":{"file_path":"policy.json"}}`
	Same(t, "the explanation", invoke(t, 0, calls, "check", "--policy", policy), `ASK Bash
  allow     the command "ls": the rule "allow Bash running ls"
  ask       the command "git log -3": no rule or grant covers it
  "always" would keep: allow Bash running git log
DENY Write
  deny      the path "./policy.json": the danger floor (agents may not touch a protected path)
            leave it alone, and the directories above it in place
`)
	WantText(t, invoke(t, 2, calls+"\n{oops}\n", "check", "--json"), "standard input:3: not valid JSON",
		`{"decision":"ask","source":"default","rule":null,"suggested":[{"tool":"Write","decision":"allow","under":"."}],"once_only":false,"message":`)
}

func TestFleet(t *testing.T) {
	WantText(t, invoke(t, 0, "", "fleet", "--agents", "50"), "550 allowed, 50 denied", "4 with one shared book, 200 with a private book each", "#")
	WantText(t, invoke(t, 0, "", "fleet", "--agents", "50", "--worktrees"), "550 allowed, 50 denied", "4 with one shared book, 200 with")
	write := file(t, "write", `{"tool":"Write","arguments":{"file_path":"cart/total.go"}}`)
	for policy, want := range map[string]string{`{"project":"shop"}`: "prompts  1 with", `{}`: "prompts  20 with"} {
		WantText(t, invoke(t, 0, policy, "fleet", "--agents=20", "--worktrees", "--calls", write, "--policy", "-"), want)
	}
	calls := file(t, "calls", `{"tool":"w","arguments":{"path":"/a/b/c"}}`)
	book := filepath.Join(t.TempDir(), "book")
	for _, prompts := range []int{1, 0} {
		var report struct {
			Agents, Calls, Allowed, Denied, Prompts int
			Unblock, Fanout                         map[string]json.RawMessage
		}
		Check(t, json.Unmarshal([]byte(invoke(t, 0, "a\n", "fleet", "--agents=20", "--json", "--human=terminal", "--calls", calls, "--book", book)), &report))
		Same(t, "the counts", []int{report.Agents, report.Calls, report.Allowed, report.Denied, report.Prompts}, []int{20, 20, 20, 0, prompts})
		for _, key := range []string{"p50_ns", "p99_ns", "max_ns"} {
			Same(t, key+" is there", report.Unblock[key] != nil && report.Fanout[key] != nil, true)
		}
	}
}

func TestAPasswordWorksAndIsNeverShown(t *testing.T) {
	const password = `hunter,2"x`
	host := natstest.Start(t, func(o *server.Options) { o.Username, o.Password = "me", password }).Addr().String()
	for _, spelling := range []string{"hunter,2%22x", "hunter%2C2%22x"} {
		invoke(t, 0, "[]", "add", "--book", "nats://me:"+spelling+"@"+host+"/book", "-")
	}
	for _, wrong := range []string{"hunter,3", `hunter"3`, "hunter/3@x"} {
		book := "nats://me:" + wrong + "@" + host + "/book"
		for _, args := range [][]string{
			{book}, {"list", book}, {"list", "--book", book}, {"list", "--book", "a", "--book=" + book},
			{"list", "--json=" + book}, {"check", book}, {"fleet", "--agents", book},
		} {
			var screen strings.Builder
			status := run(t.Context(), args, console{strings.NewReader(""), &screen, &screen})
			if status == 0 || strings.Contains(screen.String(), "hunter") {
				t.Errorf("%q: status %d: %s", args, status, &screen)
			}
		}
	}
}

func TestAddTakesDaysAndLeavesOutWhatHasExpired(t *testing.T) {
	book := filepath.Join(t.TempDir(), "book")
	invoke(t, 0, "", "add", "--book", book, "--tool", "a", "--decision", "allow", "--for", "2d")
	listed := Must(grantbook.ReadGrants(strings.NewReader(invoke(t, 0, "", "list", "--json", "--book", book))))
	Same(t, "it lasts", listed[0].Expires.Sub(listed[0].Added).Round(time.Hour), 48*time.Hour)
	Same(t, "the IDs", invoke(t, 0, `{"tool":"a","decision":"deny","expires":"2001-01-01T00:00:00Z"}`, "add", "--book", book, "-"), "")
}
