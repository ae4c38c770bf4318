package journal

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unsafe"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// rewrite changes a file in place, and gives it a time that no earlier write had.
func rewrite(t *testing.T, path string, content []byte) {
	t.Helper()
	Check(t, os.WriteFile(path, content, 0o600))
	Check(t, os.Chtimes(path, time.Time{}, time.Now().Add(time.Second)))
}

// endlessFile starts with some text, and then repeats one byte. It counts what is read.
type endlessFile struct {
	start     string
	filler    byte
	bytesRead int64
}

func (f *endlessFile) ReadAt(p []byte, offset int64) (int, error) {
	p[0] = f.filler
	for filled := 1; filled < len(p); filled *= 2 {
		copy(p[filled:], p[:filled])
	}
	if offset < int64(len(f.start)) {
		copy(p, f.start[offset:])
	}
	f.bytesRead += int64(len(p))
	return len(p), nil
}

func TestAHugeFileThatIsNoJournalIsNotReadWhole(t *testing.T) {
	SkipUnlessLong(t, "writes a large file")
	const size, little = 6 << 30, 4 * bufferSize
	const recordStart = header + "\n" + `{"n":1,"sum":"00000000","record":"`
	for name, tc := range map[string]struct {
		file  endlessFile
		limit int64
	}{
		"NUL bytes":                      {endlessFile{}, little},
		"text with no newline":           {endlessFile{filler: 'a'}, little},
		"newlines":                       {endlessFile{filler: '\n'}, little},
		"part of a header and NUL bytes": {endlessFile{start: header[:9]}, little},
		"a header and text":              {endlessFile{start: header + "\n", filler: 'a'}, little},
		"a header and NUL bytes":         {endlessFile{start: header + "\n"}, little},
		"part of a record and NUL bytes": {endlessFile{start: recordStart}, little},
		"a record that never ends":       {endlessFile{start: recordStart, filler: 'a'}, maxLineSize + little},
	} {
		s := newScanner(&tc.file, position{}, size)
		var err error
		for err == nil {
			_, err = s.next()
		}
		if errors.Is(err, io.EOF) || tc.file.bytesRead > tc.limit {
			t.Errorf("%s: the scan read %d bytes and ended with %v", name, tc.file.bytesRead, err)
		}
	}

	junk := &endlessFile{filler: 'a'}
	WantFailure(t, explainBadHeader("junk", junk), "not a grantbook journal")
	Same(t, "the explanation reads at most 1 MiB", junk.bytesRead <= 1<<20, true)
}

func numberedRecords(count int) []string {
	records := make([]string, count)
	for i := range records {
		records[i] = `"` + strconv.Itoa(i) + strings.Repeat("a", 100) + `"`
	}
	return records
}

func TestTheIndexIsSparse(t *testing.T) {
	const count = 20_000
	idx := Must(Open(fileWith(t, encodeJournal(numberedRecords(count)...)), nil)).index.Load()
	if size := cap(idx.checkpoints) * int(unsafe.Sizeof(position{})); size > 2*count {
		t.Errorf("the index of %d records takes %d bytes", count, size)
	}
}

func TestReadStartsAtAnyRecord(t *testing.T) {
	records := numberedRecords(200)
	withBlankLines := bytes.ReplaceAll(encodeJournal(records...), []byte("\n"), []byte("\r\n\n"))
	f := Must(Open(fileWith(t, withBlankLines), nil))
	for after := range records {
		got := bytes.Join(Must(f.Read(t.Context(), uint64(after))), nil)
		Same(t, "after record "+strconv.Itoa(after), string(got), strings.Join(records[after:], ""))
	}
}

func TestAPageIsNeverFromAnotherJournal(t *testing.T) {
	SkipUnlessLong(t, "writes large journals")
	records := numberedRecords(20_000)
	f := Must(Open(fileWith(t, encodeJournal(records...)), nil))
	// The other journal is sound, and has the same size and time.
	modified := Must(os.Stat(f.path)).ModTime()
	Check(t, os.WriteFile(f.path, encodeJournal(slices.Concat(records[1:2], records[1:])...), 0o600))
	Check(t, os.Chtimes(f.path, time.Time{}, modified))

	ctx := t.Context()
	_, err := f.Read(ctx, 0)
	WantErr(t, err, errReplaced)
	_, err = f.Read(ctx, uint64(len(records)))
	WantErr(t, err, errReplaced)
}
