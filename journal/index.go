package journal

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"sort"
	"time"
)

// checkpointSpacing is the least distance between two checkpoints. Every scan and
// every read starts at a checkpoint, so it trades their cost against memory.
const checkpointSpacing = 4 << 10

// pageBytes is about how much of the file one Read returns, so that opening a book
// does not hold its whole history in memory.
const pageBytes = 1 << 20

// An extent says how much of the file a scan can believe.
type extent int

const (
	wholeFile     extent = iota // The scan holds the lock.
	finishedLines               // A writer holds the lock, and may yet take back a line that has no newline.
)

var errReplaced = errors.New("it no longer holds the records that were read from it; it was replaced, edited or cut short")

// index is what one scan learned about the file. It never changes afterwards, so
// goroutines share it without a lock.
type index struct {
	// checkpoints holds the start of the first record, and then of one record for
	// every checkpointSpacing bytes.
	checkpoints []position
	// end is where the next record goes. Any bytes after it are a torn write.
	end position
	// needsNewline is set if the last complete line has no line ending.
	needsNewline bool
	// unfinished is set if the scan left out a record that a writer was still syncing.
	unfinished bool

	// info describes the file when it was last looked at. It is nil if the file
	// could not be found.
	info      fs.FileInfo
	scannedAt time.Time
	// failed is set if something has gone wrong since the scan. The next scan then
	// checks the whole file, and must find the same records again.
	failed bool
}

// afterFailure returns the index to use after a fault in the file that info describes.
func (idx *index) afterFailure(info fs.FileInfo) *index {
	next := *idx
	next.info, next.failed = info, true
	return &next
}

// looksUnchanged reports whether info shows the same file, size and time as
// idx.info, or whether both say that there is no file.
func (idx *index) looksUnchanged(info fs.FileInfo) bool {
	if idx.info == nil || info == nil {
		return idx.info == nil && info == nil
	}
	return os.SameFile(idx.info, info) && idx.info.Size() == info.Size() && idx.info.ModTime().Equal(info.ModTime())
}

// isCurrent reports whether info proves that the index still describes the file.
func (idx *index) isCurrent(info fs.FileInfo) bool {
	if idx.failed || idx.unfinished || info == nil || !idx.looksUnchanged(info) {
		return false
	}
	// A writer may replace a torn record with one of the same size within one
	// tick of the file system's clock. Until that tick is over, size and time do
	// not prove that the file is unchanged.
	const coarsestTick = 2 * time.Second
	return idx.end.offset == info.Size() || idx.scannedAt.Sub(info.ModTime()).Abs() > coarsestTick
}

// update returns the index of the file that info describes. If the file has only
// grown, the cost does not depend on what came before. Otherwise it checks the
// whole file.
func (idx *index) update(ctx context.Context, file io.ReaderAt, info fs.FileInfo, extent extent) (*index, error) {
	canResume := !idx.failed && len(idx.checkpoints) > 0 && os.SameFile(idx.info, info) &&
		(info.Size() > idx.info.Size() || idx.looksUnchanged(info))
	if canResume {
		next, err := idx.scan(ctx, file, info, extent, idx.checkpoints)
		if err == nil {
			return next, nil
		}
		// The lines may have moved. The full scan finds them, or names the real fault.
	}
	return idx.scan(ctx, file, info, extent, nil)
}

// scan indexes the file from the last of the checkpoints, or from its start if
// there are none. It fails unless the file still has the records that idx knows.
func (idx *index) scan(ctx context.Context, file io.ReaderAt, info fs.FileInfo, extent extent, checkpoints []position) (*index, error) {
	// Take the time first: it must not be later than any byte that is read.
	scannedAt := time.Now()
	var checkpoint position
	if len(checkpoints) > 0 {
		checkpoint = checkpoints[len(checkpoints)-1]
	}
	s := newScanner(file, checkpoint, info.Size())
	for ctx.Err() == nil {
		before := s.position
		_, err := s.next()
		isNew := before.offset >= idx.end.offset
		unfinished := err == nil && extent == finishedLines && isNew && s.needsNewline
		if unfinished {
			s.position, s.needsNewline = before, false
		}
		if unfinished || errors.Is(err, io.EOF) {
			if s.count < idx.end.count || s.offset == 0 && idx.end.offset > 0 {
				return nil, errReplaced
			}
			return &index{
				checkpoints: checkpoints, end: s.position, needsNewline: s.needsNewline, unfinished: unfinished,
				info: info, scannedAt: scannedAt,
			}, nil
		}
		if err != nil {
			return nil, err
		}
		if s.count == idx.end.count && s.sum != idx.end.sum {
			return nil, errReplaced
		}
		if s.count > before.count && (len(checkpoints) == 0 || before.offset-checkpoint.offset >= checkpointSpacing) {
			// This may write to the array behind idx.checkpoints, but only past its
			// length, and only one scan runs at a time.
			checkpoint = before
			checkpoints = append(checkpoints, checkpoint)
		}
	}
	return nil, ctx.Err()
}

// page returns the part of the file to read for the records after the numbered
// one, of which there must be some. A page stops at a checkpoint, because the
// checksum there proves that its records are the ones that were scanned.
func (idx *index) page(after uint64) (start, stop position) {
	points := idx.checkpoints
	next := sort.Search(len(points), func(i int) bool { return points[i].count > after })
	start = points[next-1]
	for _, point := range points[next:] {
		if point.offset-start.offset >= pageBytes {
			return start, point
		}
	}
	return start, idx.end
}

// readRecords returns the records between start and stop that come after the
// numbered one. It needs no lock, because no writer touches complete records.
func readRecords(ctx context.Context, file io.ReaderAt, start, stop position, after uint64) ([][]byte, error) {
	records := make([][]byte, 0, stop.count-after)
	s := newScanner(file, start, stop.offset)
	for s.count < stop.count {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		before := s.count
		record, err := s.next()
		if errors.Is(err, io.EOF) {
			return nil, errReplaced
		}
		if err != nil {
			return nil, err
		}
		if s.count > max(before, after) {
			records = append(records, bytes.Clone(record))
		}
	}
	if s.sum != stop.sum {
		return nil, errReplaced
	}
	return records, nil
}

// encode returns the text to write at idx.end for one more record.
func (idx *index) encode(record []byte) []byte {
	var text []byte
	if idx.needsNewline {
		text = []byte("\n")
	}
	return appendLine(text, idx.end.count+1, idx.end.sum, record)
}
