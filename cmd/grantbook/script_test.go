package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/rogpeppe/go-internal/testscript"

	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/natstest"
)

// TestMain puts this program on the PATH as "grantbook".
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"grantbook": command}) }

// command is main. A server in the background does not inherit exitsAtOnce, so it ends by the
// system call, which skips the sleep.
func command() {
	if os.Getenv("GORACE") == "" {
		syscall.Exit(run(context.Background(), os.Args[1:], console{os.Stdin, os.Stdout, os.Stderr}))
	}
	main()
}

// exitsAtOnce keeps a program that was built with -race from sleeping for a second at its end.
const exitsAtOnce = "GORACE=atexit_sleep_ms=0"

// TestScripts runs the built command. The scripts about books run with $BOOK as a file, and
// again as a NATS URL.
func TestScripts(t *testing.T) {
	bin := t.TempDir()
	Check(t, BuildCommand(bin))
	eachBook(t, func(t *testing.T, book string) { runScripts(t, bin, "testdata/books", book) })
	runScripts(t, bin, "testdata/script", "")
}

// runScripts stops the servers on ~/.grantbook and $WORK/agents. It gives each script an empty $HOME,
// the folder of examples as $EXAMPLES, and these commands:
//
//	status N ARGS...      runs grantbook, which must exit with status N
//	keep NAME             sets $NAME to the last standard output
//	nats [USER PASSWORD]  starts a NATS server on loopback, whose HOST:PORT is then $NATS
func runScripts(t *testing.T, bin, dir, book string) {
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Vars = append(env.Vars, "HOME="+home, "USERPROFILE="+home, "EXAMPLES="+Must(filepath.Abs("../../examples")))
			env.Setenv("PATH", bin+string(filepath.ListSeparator)+env.Getenv("PATH"))
			env.Setenv("BOOK", book+"-"+filepath.Base(env.WorkDir))
			env.Defer(func() {
				stopServer(filepath.Join(home, ".grantbook"))
				stopServer(filepath.Join(env.WorkDir, "agents"))
			})
			return os.MkdirAll(home, 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": wantStatus,
			"keep":   keepOutput,
			"nats": func(ts *testscript.TestScript, _ bool, user []string) {
				s := natstest.Start(t, func(o *server.Options) {
					if len(user) == 2 {
						o.Username, o.Password = user[0], user[1]
					}
				})
				ts.Setenv("NATS", s.Addr().String())
			},
		},
	})
}

// stopServer ends any server that a hook has started on a folder.
func stopServer(dir string) {
	run(context.Background(), []string{"stop", "--dir", dir}, console{nil, io.Discard, io.Discard})
}

func wantStatus(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec("grantbook", args[1:]...)
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		status = failed.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the status is %d, want %s", status, args[0])
	}
}

func keepOutput(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}
