//go:build unix

package hooks_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/hooks"
	"github.com/grantbook/grantbook/internal/agent"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/servertest"
)

// originalEnv is for the go command, whose caches are in the real home.
var originalEnv = os.Environ()

// TestMain gives the tests a fresh home, and a PATH with the built command. The "claude"
// there is this program, which then makes one recorded call for the example.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "claude" {
		self := &exec.Cmd{Args: os.Args}
		if reply := runHook(hookLine("claude", self), strings.NewReader(recorded("claude")[0])); !strings.Contains(reply, `"allow"`) {
			log.Fatal(reply)
		}
		return
	}
	dir := Must(filepath.EvalSymlinks(Must(os.MkdirTemp("", "hooks"))))
	defer func() { _ = os.RemoveAll(dir) }()
	err := errors.Join(BuildCommand(dir), os.Symlink(Must(os.Executable()), dir+"/claude"),
		os.Setenv("PATH", dir+":"+os.Getenv("PATH")), os.Setenv("HOME", dir+"/home"), os.Unsetenv("XDG_CACHE_HOME"),
		os.Setenv("GORACE", "atexit_sleep_ms=0")) // Otherwise the "claude" would sleep for a second at its end.
	for _, program := range agent.Programs() {
		for _, name := range append([]string{program.Install.FolderVariable}, program.Guard.HooklessVariables...) {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

// recorded returns payloads that a real agent sent. The first is for a touch in /lab/proj.
func recorded(kind string) []string {
	return slices.Collect(strings.Lines(string(Must(os.ReadFile("../internal/agent/testdata/" + kind + ".jsonl")))))
}

var commandSetting = regexp.MustCompile(`command(?:": ?|=)("(?:[^"\\]|\\.)*")`)

// hookLine returns the line that an attached agent would find in its arguments or its settings.
func hookLine(kind string, cmd *exec.Cmd) (line string) {
	settings := cmd.Args[len(cmd.Args)-1]
	if kind == "gemini" {
		home := strings.TrimPrefix(cmd.Env[0], "GEMINI_CLI_HOME=")
		settings = string(Must(os.ReadFile(home + "/.gemini/settings.json")))
	}
	return Must(strconv.Unquote(commandSetting.FindStringSubmatch(settings)[1]))
}

// runHook runs a hook as an agent does, and returns all that it prints.
func runHook(line string, payload io.Reader) string {
	cmd := exec.Command("sh", "-c", line)
	cmd.Stdin = payload
	output, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Sprint(err, ": ", string(output))
	}
	return string(output)
}

// A fixture is a supervisor that has started to answer.
type fixture struct {
	*testing.T
	dir    string
	book   *grantbook.Book
	server *hooks.Server
}

func start(t *testing.T, policy *grantbook.PolicyOptions, opts *hooks.Options) *fixture {
	f := &fixture{T: t, dir: RealTempDir(t) + "/it's $HOME", book: Must(grantbook.New(nil))}
	t.Cleanup(func() { Check(t, f.book.Close()) })
	f.listen()
	Check(t, f.server.Start(f.book, policy, opts))
	return f
}

func (f *fixture) listen() {
	server := Must(hooks.Listen(f.Context(), f.dir))
	f.Cleanup(func() { Check(f, server.Close()) })
	f.server = server
}

// An attached agent sends payloads to its hook.
type attached struct{ kind, line string }

func (f *fixture) attach(kind, name string) attached {
	cmd := exec.Command(kind)
	cmd.Env = []string{"GEMINI_CLI_HOME=" + f.TempDir()}
	Check(f, f.server.Attach(cmd, hooks.Agent{Kind: kind, Name: name}))
	return attached{kind, hookLine(kind, cmd)}
}

// send runs the hook on another goroutine, and sends what it prints.
func (a attached) send(payload io.Reader) <-chan string {
	printed := make(chan string, 1)
	go func() { printed <- runHook(a.line, payload) }()
	return printed
}

func (a attached) run(line string) <-chan string {
	return a.send(servertest.ShellCall(a.kind, "/lab/proj", line))
}

// questions returns the inbox once it holds so many calls.
func (f *fixture) questions(count int) (questions []grantbook.Question) {
	f.Helper()
	Eventually(f, fmt.Sprint(count, " questions"), func() bool {
		questions = Must(f.book.Pending(f.Context()))
		return len(questions) == count
	})
	return questions
}

func (f *fixture) answer(q grantbook.Question, action grantbook.Action) {
	Check(f, f.book.Answer(f.Context(), q.ID, grantbook.Answer{Action: action}))
}

func bash(line string) grantbook.Call {
	return grantbook.Call{Tool: "Bash", Arguments: Must(json.Marshal(map[string]string{"command": line}))}
}
