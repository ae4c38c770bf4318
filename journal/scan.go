package journal

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
)

// bufferSize is how much of the file a scanner holds. Only a line that is longer,
// and that starts and ends like one of ours, gets memory of its own.
const bufferSize = 64 << 10

var (
	errBadHeader = errors.New("it does not start with the header")
	errBadShape  = errors.New("the line cannot be one of a journal")
)

// position is a point between two lines of the file, with all that a scanner
// needs to start there.
type position struct {
	offset int64
	count  uint64 // This many records come before the offset.
	sum    uint32 // It is the checksum of those records.
}

// scanner reads the records of a file in order, and checks each one.
type scanner struct {
	file   io.ReaderAt
	size   int64
	reader *bufio.Reader

	// position is just after the last complete line.
	position
	// needsNewline is set if that line has no line ending.
	needsNewline bool
}

// newScanner returns a scanner for the bytes from start up to the offset size.
func newScanner(file io.ReaderAt, start position, size int64) *scanner {
	length := max(size-start.offset, 0)
	// The extra byte lets a short section end in EOF, and not in a full buffer.
	reader := bufio.NewReaderSize(io.NewSectionReader(file, start.offset, length), int(min(length+1, bufferSize)))
	return &scanner{file: file, size: size, reader: reader, position: start}
}

// next reads one line. If the line is a record, it increases s.count and returns
// the record, which is valid until the next call. It returns io.EOF at the end of
// the file, and also at a torn write.
func (s *scanner) next() ([]byte, error) {
	raw, err := s.readLine()
	if errors.Is(err, errBadShape) {
		return nil, s.badLineError()
	}
	if err != nil {
		return nil, err
	}
	line, hasNewline := bytes.TrimRight(raw, "\r\n"), bytes.HasSuffix(raw, []byte("\n"))
	if len(raw) == 0 && s.offset > 0 {
		return nil, io.EOF
	}
	record, after, ok := s.parse(line)
	if !ok {
		if !hasNewline && s.isTorn(raw) {
			return nil, io.EOF
		}
		return nil, s.badLineError()
	}
	s.position = after
	s.offset += int64(len(raw))
	s.needsNewline = !hasNewline
	return record, nil
}

// parse checks a line without its line ending, which may be the header, a record
// or blank. It returns s.position with the count and checksum after that line.
func (s *scanner) parse(line []byte) (record []byte, after position, ok bool) {
	if s.offset == 0 {
		return nil, s.position, string(bytes.TrimPrefix(line, []byte("\ufeff"))) == header
	}
	if len(line) == 0 {
		return nil, s.position, true
	}
	record, sum, err := parseLine(line, s.count+1, s.sum)
	return record, position{offset: s.offset, count: s.count + 1, sum: sum}, err == nil
}

// isTorn reports whether text could be what an interrupted write left of the
// next line.
func (s *scanner) isTorn(text []byte) bool {
	switch {
	case s.offset > 0:
		return isTorn(text, s.count+1, s.sum)
	case len(text) == 0:
		// The header is synced before any record is written. A longer file of
		// nothing but NUL bytes has therefore lost its content, or never was a journal.
		return s.size <= int64(len(header+"\n"))
	}
	return strings.HasPrefix(header, string(text))
}

func (s *scanner) badLineError() error {
	if s.offset == 0 {
		return errBadHeader
	}
	number := s.count + 1
	return fmt.Errorf("it is damaged: line %d (record %d) %w; restore the file from a copy", number+1, number, errBadLine)
}

// readLine returns the next line with its newline. If the file ends first, it
// returns the rest without any NUL bytes at its end: after a crash, a file can
// have its new size but not all of its new bytes.
func (s *scanner) readLine() ([]byte, error) {
	line, err := s.reader.ReadSlice('\n')
	switch {
	case errors.Is(err, bufio.ErrBufferFull):
		return s.readLongLine(line)
	case errors.Is(err, io.EOF):
		return bytes.TrimRight(line, "\x00"), nil
	}
	return line, err
}

// readLongLine is readLine for a line that starts with a full buffer. It finds the
// end of the line before it allocates, and gives up at the first sign of junk.
func (s *scanner) readLongLine(chunk []byte) ([]byte, error) {
	start := bytes.TrimRight(chunk, "\r\x00")
	if _, _, ok := s.parse(start); !ok && !s.isTorn(start) {
		return nil, errBadShape
	}
	var length int64
	sawNUL := false
	for err := bufio.ErrBufferFull; ; chunk, err = s.reader.ReadSlice('\n') {
		more := errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !more && !errors.Is(err, io.EOF) {
			return nil, err
		}
		text := bytes.TrimRight(chunk, "\x00")
		if bytes.IndexByte(text, 0) >= 0 || sawNUL && len(text) > 0 {
			return nil, errBadShape
		}
		length += int64(len(text))
		sawNUL = sawNUL || len(text) < len(chunk)
		// NUL bytes must run to the end of the file, and belong to a single write.
		if length > maxLineSize || sawNUL && s.size-s.offset > maxLineSize {
			return nil, errBadShape
		}
		if !more {
			break
		}
	}
	line := make([]byte, length)
	_, err := s.file.ReadAt(line, s.offset)
	if errors.Is(err, io.EOF) {
		return nil, errReplaced
	}
	return line, err
}
