package database

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/home"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// usedFolder returns a folder with a session, and some entries that used the grant "a".
func usedFolder(t *testing.T, entries int) home.Folder {
	folder := newFolder(t)
	s := start(t, folder)
	s.KeepSession("claude", "1", Session{Project: "/shop"})
	s.problem(t)
	for range entries {
		s.Record(entry("before", "a"))
	}
	Check(t, s.Close())
	return folder
}

// otherProgram runs statements on a connection of its own, which it leaves open.
func otherProgram(t *testing.T, folder home.Folder, statements string) *sql.DB {
	db := Must(connect(folder.History(), "mode=rw", lockWait))
	t.Cleanup(func() { Check(t, db.Close()) })
	Must(db.Exec(statements))
	return db
}

func TestALockedDatabaseLosesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := usedFolder(t, 1)
		other := otherProgram(t, folder, "BEGIN IMMEDIATE")
		s := start(t, folder)
		s.problem(t)

		began := time.Now()
		s.Record(entry("meanwhile"))
		session, _ := s.Session("claude", "1")
		Same(t, "the project", session.Project, "/shop")
		Same(t, "how long that took", time.Since(began), 0)
		WantText(t, s.problem(t), "locked", "close the other program", folder.History())
		Same(t, "what can be read", subjects(t, s), []string{"before"})

		Must(other.Exec("ROLLBACK"))
		time.Sleep(2 * checkEvery)
		Same(t, "the entries", subjects(t, s), []string{"before", "meanwhile"})
		Same(t, "the problem", s.problem(t), "")
	})
}

func TestCloseSaysWhatItCouldNotWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := usedFolder(t, 1)
		otherProgram(t, folder, "BEGIN IMMEDIATE")
		s := start(t, folder)
		s.Record(entry("lost"))
		WantFailure(t, s.Close(), "locked")
	})
}

func TestAFullQueueStillCountsTheGrants(t *testing.T) {
	b := newBatch()
	b.addEntry(entry("dropped", "a"))
	for range maxQueued {
		b.addEntry(history.Entry{})
	}
	Same(t, "what is queued, dropped and counted", []int{len(b.entries), b.dropped, int(b.uses["a"].Count)}, []int{maxQueued, 1, 1})
}

func TestADamagedDatabaseIsSetAside(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"overwritten": func([]byte) []byte { return bytes.Repeat([]byte("text\n"), 1000) },
		"cut short":   func(data []byte) []byte { return data[:len(data)/2] },
		"zeroed":      func(data []byte) []byte { clear(data[4096:]); return data },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				folder := usedFolder(t, 100)
				damaged := damage(Must(os.ReadFile(folder.History())))
				Check(t, os.WriteFile(folder.History(), damaged, 0o600))
				WantText(t, ReadOnly(folder).Problem(t.Context()), "damaged", folder.History())
				_, err := ReadOnly(folder).Uses(t.Context())
				WantFailure(t, err, "damaged")

				s := start(t, folder)
				_, _ = s.Session("claude", "1") // It may fail, but must return.
				s.Record(entry("after"))
				Same(t, "the entries", subjects(t, s), []string{"after"})
				var aside []string
				for _, name := range fileNames(folder) {
					if strings.Contains(name, damagedSuffix) {
						aside = append(aside, filepath.Join(string(folder), name))
					}
				}
				Same(t, "how many files are aside", len(aside), 1)
				Same(t, "whether it is as it was", bytes.Equal(Must(os.ReadFile(aside[0])), damaged), true)
				WantText(t, s.problem(t), aside[0])
				Same(t, "what a command finds", ReadOnly(folder).Problem(t.Context()), s.problem(t))

				Check(t, os.Remove(aside[0]))
				time.Sleep(2 * checkEvery)
				Same(t, "the problem", s.problem(t), "")
			})
		})
	}
}

func TestDamageInTheEntriesCostsNoUseAndNoSession(t *testing.T) {
	folder := usedFolder(t, 900)
	data := Must(os.ReadFile(folder.History()))
	const pageSize = 4096
	middle := len(data) / 2
	middle += bytes.Index(data[middle:], []byte(`"before"`))
	clear(data[middle/pageSize*pageSize:][:pageSize])
	Check(t, os.WriteFile(folder.History(), data, 0o600))

	s := start(t, folder)
	_, err := s.Find(t.Context(), history.Filter{Limit: 900})
	WantFailure(t, err, "damaged")
	WantText(t, s.problem(t), "a new one was started")
	Same(t, "the uses", Must(s.Uses(t.Context())).ByGrant["a"].Count, 900)
	session, _ := s.Session("claude", "1")
	Same(t, "the project", session.Project, "/shop")
}

func TestARemovedDatabaseStartsAgain(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be removed")
	}
	synctest.Test(t, func(t *testing.T) {
		folder := usedFolder(t, 1)
		s := start(t, folder)
		s.Record(entry("before too"))
		s.problem(t)
		time.Sleep(2 * time.Second)
		Check(t, os.Remove(folder.History()))
		s.Record(entry("after"))
		Same(t, "the entries", subjects(t, s), []string{"after"})
		WantText(t, s.problem(t), "was removed")
		Same(t, "whether uses count from now", time.Since(Must(s.Uses(t.Context())).Since) < time.Second, true)
		time.Sleep(noticeLasts + checkEvery)
		Same(t, "the problem", s.problem(t), "")
	})
}

func TestALaterReleasesDatabaseIsLeftAlone(t *testing.T) {
	folder := usedFolder(t, 1)
	Check(t, otherProgram(t, folder, "PRAGMA user_version = 2").Close())
	Check(t, os.WriteFile(folder.Log(), nil, 0o600))
	before, files := Must(os.ReadFile(folder.History())), fileNames(folder)

	s := start(t, folder)
	s.Record(entry("ls"))
	WantText(t, s.problem(t), "later release", "upgrade")
	WantText(t, ReadOnly(folder).Problem(t.Context()), "later release")
	WantFailure(t, s.Close(), "later release")
	Same(t, "whether it is as it was", bytes.Equal(Must(os.ReadFile(folder.History())), before), true)
	Same(t, "the files", fileNames(folder), files)
}

func TestOldEntriesGoAndTheirGrantsUseStays(t *testing.T) {
	SkipUnlessLong(t, "writes thousands of entries")
	synctest.Test(t, func(t *testing.T) {
		const count = maxStep + blockSize
		folder := usedFolder(t, count)
		size := Must(os.Stat(folder.History())).Size()
		time.Sleep(maxAge - time.Minute)
		s := start(t, folder)
		s.Record(entry("after", "b"))
		Same(t, "the entries that are almost too old", len(subjects(t, s)), count+1)
		Check(t, s.Close())

		time.Sleep(time.Hour)
		s = start(t, folder)
		time.Sleep(time.Second)
		Same(t, "the entries", subjects(t, s), []string{"after"})
		Same(t, "the uses", Must(s.Uses(t.Context())).ByGrant["a"].Count, count)
		session, _ := s.Session("claude", "1")
		found := session != Session{}
		Same(t, "whether the session is kept", found, false)
		Check(t, s.Close())
		Same(t, "whether the file has shrunk", Must(os.Stat(folder.History())).Size() < size/2, true)

		time.Sleep(maxUseAge)
		s = start(t, folder)
		time.Sleep(time.Second)
		uses := Must(s.Uses(t.Context()))
		Same(t, "the uses", len(uses.ByGrant), 0)
		Same(t, "for how long uses are known", time.Since(uses.Since).Round(time.Hour), maxUseAge)
	})
}

func TestTheOldestGoWhenThereAreTooMany(t *testing.T) {
	SkipUnlessLong(t, "writes thousands of entries")
	synctest.Test(t, func(t *testing.T) {
		folder := newFolder(t)
		d := open(&writer{folder: folder, onProblem: func(problem string) { t.Error(problem) }, maxEntries: 2})
		for i := range maxStep + 10 {
			d.Record(entry(fmt.Sprint(i), "a"))
		}
		time.Sleep(time.Second)
		Same(t, "the entries", subjects(t, d), []string{"1008", "1009"})
		Check(t, d.Close())
		var left int
		Check(t, otherProgram(t, folder, "").QueryRow(`SELECT count(*) FROM entry_grants`).Scan(&left))
		Same(t, "the rows for their grants", left, 2)
	})
}
