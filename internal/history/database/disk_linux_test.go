package database

import (
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// A limit on the size of this process's files stands for a full disk.
func TestAFullDiskLosesNothing(t *testing.T) {
	SkipUnlessLong(t, "fills a database")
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
