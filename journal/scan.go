package journal

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

var errReplaced = errors.New("it no longer holds the records that were read from it; it was replaced, edited or cut short")

// index locates the complete records of a file, as the last scan found them.
type index struct {
	lines        []lineSpan  // The header comes first, and then each record.
	end          int64       // The next record goes here. Any bytes after it are a torn write.
	needsNewline bool        // The last line is complete, but has no line ending.
	info         fs.FileInfo // It is nil after a failed scan or a write.
	scannedAt    time.Time
	scanFailed   bool // The next scan must start from the first byte.
}

// lineSpan locates a line, without its line ending.
type lineSpan struct {
	start, end int64
	sum        uint32
}

func (idx *index) count() uint64 { return uint64(max(len(idx.lines)-1, 0)) }

// isCurrent reports whether the file is as the last scan left it.
func (idx *index) isCurrent(info fs.FileInfo) bool {
	if idx.info == nil || !os.SameFile(idx.info, info) || idx.info.Size() != info.Size() || !idx.info.ModTime().Equal(info.ModTime()) {
		return false
	}
	// A writer may replace a torn record with one of the same size within one
	// tick of the file system's clock. Until that tick is over, size and time do
	// not prove that the file is unchanged.
	const coarsestTick = 2 * time.Second
	return idx.end == info.Size() || idx.scannedAt.Sub(info.ModTime()).Abs() > coarsestTick
}

// scan checks what has been appended, at a cost that does not depend on what
// came before. A file that has changed without growing is checked in full.
func (idx *index) scan(file *os.File) error {
	info, err := file.Stat()
	if err != nil || idx.isCurrent(info) {
		return err
	}
	next := *idx
	replaced := idx.info != nil && !os.SameFile(idx.info, info)
	edited := idx.info != nil && info.Size() <= idx.info.Size() && idx.end == idx.info.Size()
	if idx.scanFailed || replaced || edited {
		next = index{}
	}
	idx.info, idx.scanFailed = nil, true
	if err := next.extend(file, info.Size()); err != nil {
		return err
	}
	if last := len(idx.lines) - 1; last >= 0 && (len(next.lines) <= last || next.lines[last].sum != idx.lines[last].sum) {
		return errReplaced
	}
	next.info, next.scannedAt, next.scanFailed = info, time.Now(), false
	*idx = next
	return nil
}

// extend indexes the lines after the last known one.
func (idx *index) extend(file *os.File, size int64) error {
	var offset int64
	if n := idx.count(); n == 0 {
		idx.lines = nil
	} else {
		last := idx.lines[n]
		prefix := appendLinePrefix(nil, n, last.sum)
		if size < last.end {
			return errReplaced
		}
		found, err := readAt(file, last.start, last.start+int64(len(prefix)))
		if err != nil {
			return err
		}
		if !bytes.Equal(found, prefix) {
			return errReplaced
		}
		offset = last.end
	}
	data, err := readAt(file, offset, size)
	if err != nil {
		return err
	}
	idx.end, idx.needsNewline = offset, offset > 0
	for raw := range bytes.Lines(data) {
		line, ended := bytes.TrimRight(raw, "\r\n"), raw[len(raw)-1] == '\n'
		span := lineSpan{start: idx.end, end: idx.end + int64(len(line))}
		switch count := idx.count(); {
		case len(idx.lines) == 0 && string(bytes.TrimPrefix(line, []byte("\ufeff"))) == header:
			idx.lines = append(idx.lines, span)
		case len(idx.lines) == 0 && !ended && bytes.HasPrefix([]byte(header), line):
			return nil
		case len(idx.lines) == 0:
			return explainBadHeader(file.Name(), data)
		case len(line) > 0:
			_, span.sum, err = parseLine(line, count+1, idx.lines[count].sum)
			if err != nil && !ended {
				return nil // The last write was torn.
			}
			if err != nil {
				return damaged(count+1, err)
			}
			idx.lines = append(idx.lines, span)
		}
		idx.end, idx.needsNewline = idx.end+int64(len(raw)), !ended
	}
	return nil
}

func damaged(number uint64, err error) error {
	return fmt.Errorf("it is damaged: line %d (record %d) %w; restore the file from a copy", number+1, number, err)
}

// records reads the known records after the numbered one.
func (idx *index) records(file *os.File, after uint64) ([][]byte, error) {
	from := idx.lines[after+1].start
	data, err := readAt(file, from, idx.lines[idx.count()].end)
	if err != nil {
		return nil, err
	}
	records := make([][]byte, 0, idx.count()-after)
	for n := after + 1; n <= idx.count(); n++ {
		span := idx.lines[n]
		record, sum, err := parseLine(data[span.start-from:span.end-from], n, idx.lines[n-1].sum)
		if err != nil || sum != span.sum {
			return nil, damaged(n, errBadLine)
		}
		records = append(records, record)
	}
	return records, nil
}

// encode returns the text to write at the end for one more record.
func (idx *index) encode(record []byte) []byte {
	if len(idx.lines) == 0 {
		return appendLine([]byte(header+"\n"), 1, 0, record)
	}
	var text []byte
	if idx.needsNewline {
		text = []byte("\n")
	}
	return appendLine(text, idx.count()+1, idx.lines[idx.count()].sum, record)
}

func readAt(file *os.File, from, to int64) ([]byte, error) {
	data := make([]byte, to-from)
	_, err := file.ReadAt(data, from)
	return data, err
}
