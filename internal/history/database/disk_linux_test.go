package database

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// A limit on the size of a process's files stands for a full disk. The test has a process of its
// own, because the limit would also stop the log that the go command keeps.
func TestAFullDiskLosesNothing(t *testing.T) {
	SkipUnlessLong(t, "fills a database")
	const ownProcess = "GRANTBOOK_FULL_DISK"
	if os.Getenv(ownProcess) == "" {
		t.Setenv(ownProcess, "1")
		out, err := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$").CombinedOutput()
		WantText(t, string(out), "--- PASS: "+t.Name())
		Check(t, err)
		return
	}
	var usual syscall.Rlimit
	Check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	lift := func() { Check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)) }
	defer lift()
	synctest.Test(t, func(t *testing.T) {
		s := start(t, usedFolder(t, 1))
		Check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
		for range 400 {
			s.Record(entry(strings.Repeat("a", 4000), "a"))
		}
		WantText(t, s.problem(t), "Cannot write", "space on its disk")
		lift()
		time.Sleep(2 * checkEvery)
		Same(t, "the problem", s.problem(t), "")
		Same(t, "the entries", len(subjects(t, s)), 401)
		Same(t, "the uses", Must(s.Uses(t.Context())).ByGrant["a"].Count, 401)
	})
}
