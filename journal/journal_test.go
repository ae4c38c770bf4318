package journal

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/journaltest"
)

func tempPath(t testing.TB) string { return filepath.Join(t.TempDir(), "book.jsonl") }

func TestConformance(t *testing.T) {
	journaltest.Run(t, func(t *testing.T) func() journaltest.Journal {
		path := tempPath(t)
		return func() journaltest.Journal { return Must(Open(path, nil)) }
	})
}

// newJournal returns a new journal with the records, and its content.
func newJournal(t testing.TB, records ...string) (*File, []byte) {
	f := Must(Open(tempPath(t), nil))
	for _, record := range records {
		Check(t, f.Append(t.Context(), []byte(record)))
	}
	return f, Must(os.ReadFile(f.path))
}

// fileWith returns the path of a new file with the content.
func fileWith(t testing.TB, content []byte) string {
	path := tempPath(t)
	Check(t, os.WriteFile(path, content, 0o600))
	return path
}

// readAll returns every record, with spaces between them.
func readAll(t testing.TB, f *File) string {
	return string(bytes.Join(Must(f.Read(t.Context(), 0)), []byte(" ")))
}

func TestFormat1Opens(t *testing.T) {
	sample := Must(os.ReadFile("../testdata/format1/journal.jsonl"))
	want := Must(grantbook.ReadGrants(bytes.NewReader(Must(os.ReadFile("../testdata/format1/grants.json")))))
	book := journaltest.OpenBook(t, Must(Open(fileWith(t, sample), nil)))
	Same(t, "the grants", Must(book.List(t.Context())), want)
	Same(t, "their number", len(want), 4)
}

func TestANewJournalIsPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a", "b", "book.jsonl")
	_, err := Open(path, &Options{MustExist: true})
	WantErr(t, err, fs.ErrNotExist)
	Check(t, Must(Open(path, nil)).Append(t.Context(), []byte("1")))
	if mode := Must(os.Stat(path)).Mode().Perm(); runtime.GOOS != "windows" && mode != 0o600 {
		t.Errorf("the mode is %v", mode)
	}
}

func TestAWriteTornAtAnyByteIsIgnoredAndMended(t *testing.T) {
	_, whole := newJournal(t, `"a"`, `"b"`)
	first := bytes.Index(whole, []byte(`"a"}`)) + len(`"a"}`)
	for size := range len(whole) {
		var want []string
		if size >= first {
			want = append(want, `"a"`)
		}
		if size == len(whole)-1 { // a record that lacks only its line ending is whole
			want = append(want, `"b"`)
		}
		f := Must(Open(fileWith(t, whole[:size]), nil))
		Same(t, "before mending", readAll(t, f), strings.Join(want, " "))
		Check(t, f.Append(t.Context(), []byte(`"c"`)))
		_, clean := newJournal(t, append(want, `"c"`)...)
		Same(t, "after mending", string(Must(os.ReadFile(f.path))), string(clean))
	}
}

func TestAFileThatIsNoSoundJournalIsRefusedAndLeftAlone(t *testing.T) {
	_, whole := newJournal(t, `"a"`, `"b"`, `"c"`)
	lines := strings.SplitAfter(string(whole), "\n")
	for content, want := range map[string]string{
		strings.Replace(string(whole), `"b"}`, `"x"}`, 1):             "line 3 (record 2)",
		strings.Replace(string(whole), `"c"}`, `"x"}`, 1):             "line 4 (record 3)",
		lines[0] + lines[1] + lines[3]:                                "damaged",
		string(whole) + lines[3]:                                      "damaged",
		lines[0] + lines[1][:20] + "\n" + lines[2]:                    "damaged",
		strings.Replace(string(whole), `"format":1`, `"format":2`, 1): "format version 2",
		lines[1]:                               "not a grantbook journal",
		"hello":                                "not a grantbook journal",
		`[{"tool": "a", "decision": "allow"}]`: "grantbook add --book book.jsonl ",
		"[]\n":                                 "grantbook add",
	} {
		path := fileWith(t, []byte(content))
		_, err := Open(path, nil)
		WantFailure(t, err, path, want)
		Same(t, "the file", string(Must(os.ReadFile(path))), content)
	}
	_, err := Open(t.TempDir(), nil)
	WantFailure(t, err, "not a regular file")
	crlf := Must(Open(fileWith(t, bytes.ReplaceAll(whole, []byte("\n"), []byte("\r\n"))), nil))
	Check(t, crlf.Append(t.Context(), []byte(`"d"`)))
	Same(t, "with CRLF", readAll(t, crlf), `"a" "b" "c" "d"`)
}

func TestAJournalThatChangesUnderItsReaderIsNeverAnEmptyBook(t *testing.T) {
	_, longer := newJournal(t, `"x"`, `"b"`, `"c"`)
	for name, change := range map[string]func(path string, whole []byte) error{
		"removed":     func(path string, _ []byte) error { return os.Remove(path) },
		"emptied":     func(path string, _ []byte) error { return os.Truncate(path, 0) },
		"cut short":   func(path string, whole []byte) error { return os.Truncate(path, int64(len(whole)-5)) },
		"overwritten": func(path string, _ []byte) error { return os.WriteFile(path, longer, 0o600) },
		"replaced":    func(path string, _ []byte) error { return os.Rename(fileWith(t, longer), path) },
		"edited": func(path string, whole []byte) error {
			err := os.WriteFile(path, bytes.Replace(whole, []byte(`"a"}`), []byte(`"x"}`), 1), 0o600)
			return errors.Join(err, os.Chtimes(path, time.Time{}, time.Now().Add(time.Second)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, whole := newJournal(t, `"a"`, `"b"`)
			readAll(t, f)
			Check(t, change(f.path, whole))
			Check(t, f.Wait(t.Context(), 2))
			for range 2 {
				_, err := f.Read(t.Context(), 2)
				WantFailure(t, err, f.path)
				WantFailure(t, f.Append(t.Context(), []byte("1")), f.path)
			}
			Check(t, os.WriteFile(f.path, whole, 0o600))
			Same(t, "once restored", readAll(t, f), `"a" "b"`)
		})
	}
}

func TestAppendWaitsForTheLock(t *testing.T) {
	f, whole := newJournal(t, "1")
	lock := newLock(f.path)
	Check(t, lock.Lock())
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	WantErr(t, f.Append(ctx, []byte("2")), context.DeadlineExceeded)
	Check(t, lock.Close())
	Same(t, "the file", Must(os.ReadFile(f.path)), whole)
}

// failingDisk holds room bytes, and fails as told.
type failingDisk struct {
	data                 []byte
	room                 int
	syncErr, truncateErr error
}

func (d *failingDisk) WriteAt(p []byte, at int64) (int, error) {
	n := min(len(p), d.room-int(at))
	d.data = append(d.data[:at], p[:n]...)
	if n < len(p) {
		return n, syscall.ENOSPC
	}
	return n, nil
}

func (d *failingDisk) Truncate(size int64) error {
	if d.truncateErr == nil {
		d.data = d.data[:size]
	}
	return d.truncateErr
}

func (d *failingDisk) Sync() (err error) {
	err, d.syncErr = d.syncErr, nil
	return err
}

func TestAFailedWriteIsTakenBack(t *testing.T) {
	full := &fs.PathError{Op: "sync", Path: "book", Err: syscall.ENOSPC}
	for name, tc := range map[string]struct {
		disk    failingDisk
		left    string
		unknown bool
	}{
		"a full disk":             {failingDisk{room: 6}, "old\n", false},
		"full, and stuck":         {failingDisk{room: 6, truncateErr: syscall.EIO}, "old\nre", false},
		"a failed sync":           {failingDisk{room: 99, syncErr: full}, "old\n", false},
		"unsynced, and stuck":     {failingDisk{room: 99, syncErr: full, truncateErr: syscall.EIO}, "old\nrecord", true},
		"no room for the newline": {failingDisk{room: 10}, "old\n", false},
	} {
		tc.disk.data = []byte("old\n")
		err := (&File{path: "book"}).wrapError(commit(&tc.disk, 4, 4, []byte("record\n")))
		WantErr(t, err, syscall.ENOSPC)
		Same(t, name+": unknown", errors.Is(err, grantbook.ErrUnknownOutcome), tc.unknown)
		Same(t, name+": left", string(tc.disk.data), tc.left)
	}
}

func FuzzJournal(f *testing.F) {
	_, whole := newJournal(f, `{"a":1}`, "b\n")
	f.Add(whole)
	f.Add(whole[:len(whole)-9])
	path := tempPath(f)
	f.Fuzz(func(t *testing.T, content []byte) {
		Check(t, os.WriteFile(path, content, 0o600))
		j, err := Open(path, nil)
		if err != nil {
			return
		}
		before := Must(j.Read(t.Context(), 0))
		// What Append would write, without the cost of a sync.
		idx := j.index.Load()
		kept := content[:idx.end.offset]
		if len(kept) == 0 {
			kept = []byte(header + "\n")
		}
		Check(t, os.WriteFile(path, slices.Concat(kept, idx.encode([]byte("1"))), 0o600))
		Same(t, "after one more", Must(Must(Open(path, nil)).Read(t.Context(), 0)), append(before, []byte("1")))
	})
}
