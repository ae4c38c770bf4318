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

// known is an index of the whole records in a file.
type known struct {
	marks   []mark      // the header's, and then each record's
	tail    int64       // where the next record goes; anything from there on is torn
	unended bool        // the last line is whole, but lacks its line ending
	info    fs.FileInfo // as of the last scan; nil after a fault or a write
	scanned time.Time
	faulty  bool // the last scan failed, so the next one starts over
}

// A mark is where a line is, without its ending.
type mark struct {
	start, end int64
	sum        uint32
}

func (k *known) count() uint64 { return uint64(max(len(k.marks)-1, 0)) }

// current reports whether the file is as the last scan left it.
func (k *known) current(info fs.FileInfo) bool {
	if k.info == nil || !os.SameFile(k.info, info) || k.info.Size() != info.Size() || !k.info.ModTime().Equal(info.ModTime()) {
		return false
	}
	// A torn record may be mended by one of the same size within one tick of
	// the file system's clock, so a fresh tear is looked at again.
	const coarsestTick = 2 * time.Second
	return k.tail == info.Size() || k.scanned.Sub(info.ModTime()).Abs() > coarsestTick
}

// scan checks what has been appended, at a cost that does not depend on what
// came before. A file that has changed without growing is checked in full.
func (k *known) scan(file *os.File) error {
	info, err := file.Stat()
	if err != nil || k.current(info) {
		return err
	}
	next := *k
	if k.faulty || k.info != nil && (!os.SameFile(k.info, info) || info.Size() <= k.info.Size() && k.tail == k.info.Size()) {
		next = known{}
	}
	k.info, k.faulty = nil, true
	if err := next.extend(file, info.Size()); err != nil {
		return err
	}
	if last := len(k.marks) - 1; last >= 0 && (len(next.marks) <= last || next.marks[last].sum != k.marks[last].sum) {
		return errReplaced
	}
	next.info, next.scanned, next.faulty = info, time.Now(), false
	*k = next
	return nil
}

// extend indexes the lines after the last known one.
func (k *known) extend(file *os.File, size int64) error {
	var offset int64
	if n := k.count(); n == 0 {
		k.marks = nil
	} else {
		last := k.marks[n]
		prefix := appendPrefix(nil, n, last.sum)
		if size < last.end {
			return errReplaced
		}
		if found, err := readAt(file, last.start, last.start+int64(len(prefix))); err != nil {
			return err
		} else if !bytes.Equal(found, prefix) {
			return errReplaced
		}
		offset = last.end
	}
	data, err := readAt(file, offset, size)
	if err != nil {
		return err
	}
	k.tail, k.unended = offset, offset > 0
	for raw := range bytes.Lines(data) {
		line, ended := bytes.TrimRight(raw, "\r\n"), raw[len(raw)-1] == '\n'
		m := mark{start: k.tail, end: k.tail + int64(len(line))}
		switch count := k.count(); {
		case len(k.marks) == 0 && string(bytes.TrimPrefix(line, []byte("\ufeff"))) == header:
			k.marks = append(k.marks, m)
		case len(k.marks) == 0 && !ended && bytes.HasPrefix([]byte(header), line):
			return nil
		case len(k.marks) == 0:
			return notJournal(file.Name(), data)
		case len(line) > 0:
			if _, m.sum, err = parseLine(line, count+1, k.marks[count].sum); err != nil && !ended {
				return nil // torn
			} else if err != nil {
				return damaged(count+1, err)
			}
			k.marks = append(k.marks, m)
		}
		k.tail, k.unended = k.tail+int64(len(raw)), !ended
	}
	return nil
}

func damaged(number uint64, err error) error {
	return fmt.Errorf("it is damaged: line %d (record %d) %w; restore the file from a copy", number+1, number, err)
}

// records reads the known records after the numbered one.
func (k *known) records(file *os.File, after uint64) ([][]byte, error) {
	from := k.marks[after+1].start
	data, err := readAt(file, from, k.marks[k.count()].end)
	if err != nil {
		return nil, err
	}
	records := make([][]byte, 0, k.count()-after)
	for n := after + 1; n <= k.count(); n++ {
		m := k.marks[n]
		record, sum, err := parseLine(data[m.start-from:m.end-from], n, k.marks[n-1].sum)
		if err != nil || sum != m.sum {
			return nil, damaged(n, errDamaged)
		}
		records = append(records, record)
	}
	return records, nil
}

// encode returns the text to write at the tail for one more record.
func (k *known) encode(record []byte) []byte {
	if len(k.marks) == 0 {
		return appendLine([]byte(header+"\n"), 1, 0, record)
	}
	var text []byte
	if k.unended {
		text = []byte("\n")
	}
	return appendLine(text, k.count()+1, k.marks[k.count()].sum, record)
}

func readAt(file *os.File, from, to int64) ([]byte, error) {
	data := make([]byte, to-from)
	_, err := file.ReadAt(data, from)
	return data, err
}
