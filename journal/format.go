package journal

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strconv"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/jsonx"
)

// Format 1 is a header line, and then one line a record:
//
//	{"grantbook":"journal","format":1}
//	{"n":1,"sum":"0a1b2c3d","record":{…}}
//
// A record that is not one line of JSON is under "base64" instead. The sum is
// the CRC-32 (IEEE) of all records up to this one, so a line's checksum also
// depends on every record before it.
const header = `{"grantbook":"journal","format":1}`

const (
	recordKey = `"record":`
	base64Key = `"base64":`
)

// maxLineSize bounds a line, and with it how much of a file that is no journal can
// pass for the start of a record. It is four times the largest grants file.
const maxLineSize = 1 << 30

var errBadLine = errors.New("does not match its number and checksum")

// appendLinePrefix appends the start of a line, up to the key of its record.
func appendLinePrefix(line []byte, number uint64, sum uint32) []byte {
	var digits [4]byte
	binary.BigEndian.PutUint32(digits[:], sum)
	line = strconv.AppendUint(append(line, `{"n":`...), number, 10)
	line = hex.AppendEncode(append(line, `,"sum":"`...), digits[:])
	return append(line, `",`...)
}

// appendLine appends the whole line of a record, with its newline.
func appendLine(line []byte, number uint64, previousSum uint32, record []byte) []byte {
	line = appendLinePrefix(line, number, crc32.Update(previousSum, crc32.IEEETable, record))
	if jsonx.Check(record) == nil && !bytes.ContainsAny(record, "\r\n") {
		line = append(append(line, recordKey...), record...)
	} else {
		line = append(line, base64Key+`"`...)
		line = base64.StdEncoding.AppendEncode(line, record)
		line = append(line, '"')
	}
	return append(line, "}\n"...)
}

// parseLine checks a line, given without its line ending, and returns its record
// and checksum. The record may share memory with the line.
func parseLine(line []byte, number uint64, previousSum uint32) (record []byte, sum uint32, err error) {
	var scratch [48]byte
	size := len(appendLinePrefix(scratch[:0], number, 0))
	if len(line) <= size || line[len(line)-1] != '}' {
		return nil, 0, errBadLine
	}
	body := line[size : len(line)-1 : len(line)-1]
	record, ok := bytes.CutPrefix(body, []byte(recordKey))
	if !ok {
		text, ok := bytes.CutPrefix(body, []byte(base64Key))
		if !ok {
			return nil, 0, errBadLine
		}
		var decoded []byte
		if err := json.Unmarshal(text, &decoded); err != nil {
			return nil, 0, errBadLine
		}
		record = decoded
	}
	sum = crc32.Update(previousSum, crc32.IEEETable, record)
	if !bytes.HasPrefix(line, appendLinePrefix(scratch[:0], number, sum)) {
		return nil, 0, errBadLine
	}
	return record, sum, nil
}

// explainBadHeader returns the error for a file that does not start with the header.
func explainBadHeader(path string, file io.ReaderAt) error {
	const limit = 1 << 20 // The file could be anything, so read only its start.
	content, err := io.ReadAll(io.NewSectionReader(file, 0, limit))
	if err != nil {
		return err
	}
	var other struct {
		Grantbook string
		Format    json.Number
	}
	first, _, _ := bytes.Cut(content, []byte("\n"))
	err = json.Unmarshal(first, &other)
	if err == nil && other.Grantbook == "journal" {
		if other.Format == "1" {
			return errors.New("its header on line 1 is damaged; restore the file from a copy")
		}
		return fmt.Errorf("it has format version %s, and this release reads version 1; upgrade grantbook", other.Format)
	}
	if len(content) == limit {
		return fmt.Errorf("it is not a grantbook journal; if it is a grants file, import it with: grantbook add --book book.jsonl %s", path)
	}
	if _, err := grantbook.ReadGrants(bytes.NewReader(content)); err == nil {
		return fmt.Errorf("it is a grants file, not a journal; import it with: grantbook add --book book.jsonl %s", path)
	}
	return errors.New("it is not a grantbook journal; name a journal, or a file that does not exist yet")
}
