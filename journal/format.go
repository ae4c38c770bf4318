package journal

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/rawjson"
)

// Format 1 is a header line, and then one line a record:
//
//	{"grantbook":"journal","format":1}
//	{"n":1,"sum":"0a1b2c3d","record":{…}}
//
// A record that is not one line of JSON is under "base64" instead. The sum is
// the CRC-32 (IEEE) of all records up to this one, so one line vouches for the
// whole file before it.
const header = `{"grantbook":"journal","format":1}`

const (
	inline  = `"record":`
	encoded = `"base64":`
)

var errDamaged = errors.New("does not match its number and checksum")

func appendPrefix(line []byte, number uint64, sum uint32) []byte {
	const digits = "0123456789abcdef"
	line = strconv.AppendUint(append(line, `{"n":`...), number, 10)
	line = append(line, `,"sum":"`...)
	for shift := 28; shift >= 0; shift -= 4 {
		line = append(line, digits[sum>>shift&0xf])
	}
	return append(line, `",`...)
}

func appendLine(line []byte, number uint64, previous uint32, record []byte) []byte {
	line = appendPrefix(line, number, crc32.Update(previous, crc32.IEEETable, record))
	if rawjson.Check(record) == nil && !bytes.ContainsAny(record, "\r\n") {
		line = append(append(line, inline...), record...)
	} else {
		line = append(base64.StdEncoding.AppendEncode(append(line, encoded+`"`...), record), '"')
	}
	return append(line, "}\n"...)
}

// parseLine returns the record of a line that has no line ending, and its sum.
func parseLine(line []byte, number uint64, previous uint32) (record []byte, sum uint32, err error) {
	var room [48]byte
	size := len(appendPrefix(room[:0], number, 0))
	if len(line) <= size || line[len(line)-1] != '}' {
		return nil, 0, errDamaged
	}
	body := line[size : len(line)-1 : len(line)-1]
	record, ok := bytes.CutPrefix(body, []byte(inline))
	if !ok {
		text, ok := bytes.CutPrefix(body, []byte(encoded))
		var decoded []byte
		if !ok || json.Unmarshal(text, &decoded) != nil {
			return nil, 0, errDamaged
		}
		record = decoded
	}
	sum = crc32.Update(previous, crc32.IEEETable, record)
	if !bytes.HasPrefix(line, appendPrefix(room[:0], number, sum)) {
		return nil, 0, errDamaged
	}
	return record, sum, nil
}

// notJournal explains a file that does not start with the header.
func notJournal(path string, content []byte) error {
	var other struct {
		Grantbook string
		Format    json.Number
	}
	first, _, _ := bytes.Cut(content, []byte("\n"))
	if json.Unmarshal(first, &other) == nil && other.Grantbook == "journal" {
		if other.Format == "1" {
			return errors.New("its header on line 1 is damaged; restore the file from a copy")
		}
		return fmt.Errorf("it has format version %s, and this release reads version 1; upgrade grantbook", other.Format)
	}
	if _, err := grantbook.ReadGrants(bytes.NewReader(content)); err == nil {
		return fmt.Errorf("it is a grants file, not a journal; import it with: grantbook add --book book.jsonl %s", path)
	}
	return errors.New("it is not a grantbook journal; name a journal, or a file that does not exist yet")
}
