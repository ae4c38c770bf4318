package database

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/safe"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// The tests here run on synctest's clock, by which the samples never grow too old to keep.

func sampleFolder(t *testing.T, sample string) home.Folder {
	folder := newFolder(t)
	Check(t, os.CopyFS(string(folder), os.DirFS(sample)))
	return folder
}

func wantTheSample(t *testing.T, r anyReader) {
	t.Helper()
	Same(t, "the entries", subjects(t, r), []string{
		"go test ./...", `curl -H "Authorization: ***" https://example.com`, "go test ./cart",
		"cat > a <<EOF\n…\nEOF", "API_KEY=*** make deploy", "curl https://example.com/***…", "go test ./café",
	})
	uses := Must(r.Uses(t.Context()))
	Same(t, "the grants that were used", len(uses.ByGrant), 2)
	last := Must(time.Parse(time.RFC3339, "2026-12-29T17:02:04.533Z"))
	Same(t, "the use of go test", uses.ByGrant["em63yzxnruko"], history.Use{Last: last, Count: 3})
	Same(t, "when Claude Code was heard", Must(r.LastHeard(t.Context()))["claude"], last)
}

// anyReader is a Reader or a Database.
type anyReader interface {
	history.Reader
	LastHeard(context.Context) (map[string]time.Time, error)
}

func TestTheOldLogIsImportedOnceWithoutItsSecrets(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := sampleFolder(t, "testdata/jsonl")
		wantTheSample(t, ReadOnly(folder))
		Same(t, "the files", fileNames(folder), []string{"book.jsonl", "decisions.jsonl", "decisions.jsonl.1"})
		for range 2 {
			s := start(t, folder)
			wantTheSample(t, s)
			Same(t, "the problem", s.problem(t), "")
			Check(t, s.Close())
			Same(t, "the files", fileNames(folder), []string{"book.jsonl", "history.db"})
		}
		Same(t, "whether the file has a secret", bytes.Contains(Must(os.ReadFile(folder.History())), []byte("zq7xv9")), false)
	})
}

func TestWhatIsImportedIsKeptForTheFullTimeHoweverOldItIs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2027, time.December, 1, 0, 0, 0, 0, time.UTC)))
		folder := sampleFolder(t, "testdata/jsonl")
		entriesAfter := func(wait time.Duration) int {
			time.Sleep(wait)
			s := start(t, folder)
			defer func() { Check(t, s.Close()) }()
			time.Sleep(time.Second)
			return len(subjects(t, s))
		}
		Same(t, "the entries after the import", entriesAfter(0), 7)
		Same(t, "the entries that are almost too old", entriesAfter(maxAge-time.Minute), 7)
		Same(t, "the entries after that", entriesAfter(time.Hour), 0)
	})
}

func TestAnImportThatWasKilled(t *testing.T) {
	older, newer := Must(os.ReadFile("testdata/jsonl/decisions.jsonl.1")), Must(os.ReadFile("testdata/jsonl/decisions.jsonl"))
	firstLine := older[:bytes.IndexByte(older, '\n')+1]
	for name, c := range map[string]struct{ imported, older, newer []byte }{
		"before the older file was removed": {older, older, newer},
		"before the newer file was read":    {older, nil, newer},
		"before the last file was removed":  {slices.Concat(older, newer), nil, slices.Concat(older, newer)},
		"and the last release went on":      {firstLine, older, newer},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				folder := newFolder(t)
				db := Must(openToWrite(t.Context(), folder.History()))
				Check(t, transact(t.Context(), db, nil, oldLog{data: c.imported}.importInto))
				// This one is in the middle of its transaction.
				tx := Must(db.Begin())
				Check(t, oldLog{data: newer}.importInto(tx))
				killed := sampleFolder(t, string(folder))
				Check(t, errors.Join(tx.Rollback(), db.Close()))

				Check(t, os.WriteFile(killed.Log()+".1", c.older, 0o600))
				Check(t, os.WriteFile(killed.Log(), c.newer, 0o600))
				wantTheSample(t, ReadOnly(killed))
				wantTheSample(t, start(t, killed))
				Same(t, "whether a log is left", home.Exists(killed.Log()) || home.Exists(killed.Log()+".1"), false)
			})
		})
	}
}

func TestATornLineCostsNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := sampleFolder(t, "testdata/jsonl")
		const torn = `{"time":"2026-12-29T17:02:00.349Z","agent":"cla`
		for _, path := range []string{folder.Log(), folder.Log() + ".1"} {
			lines := strings.Replace(string(Must(os.ReadFile(path))), "\n", "\r\n\x00\x00\n{}\n"+torn, 1)
			Check(t, os.WriteFile(path, []byte("\ufeff"+lines+torn), 0o600))
		}
		wantTheSample(t, ReadOnly(folder))
		wantTheSample(t, start(t, folder))
	})
}

func TestTheSamplesOpenWhole(t *testing.T) {
	for sample, log := range map[string]string{"testdata/format1": "log.jsonl", "../../../testdata/format2/folder": "decisions.jsonl"} {
		synctest.Test(t, func(t *testing.T) {
			s := start(t, sampleFolder(t, sample))
			var got []byte
			for _, e := range Must(s.Find(t.Context(), history.Filter{OldestFirst: true})) {
				if log == "decisions.jsonl" {
					e.Number = 0
				}
				got = append(append(got, Must(safe.Marshal(e))...), '\n')
			}
			Same(t, sample, string(got), string(Must(os.ReadFile(filepath.Join(sample, log)))))
			s.Record(entry("ls"))
			Same(t, "the problem", s.problem(t), "")
		})
	}
}
