package journal

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"regexp"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// unfinishedBase64 matches a base64 string that stops before its closing quote.
var unfinishedBase64 = regexp.MustCompile(`^("[A-Za-z0-9+/]*={0,2})?$`)

// isTorn reports whether text could be the start of the line that Append writes
// for the numbered record, and not all of it. Only such text may be ignored and
// overwritten at the end of a file. Anything else there was put there by
// something other than Append, and may be a deny that somebody edited.
func isTorn(text []byte, number uint64, previousSum uint32) bool {
	const sumDigits, afterSum = 8, `",`
	prefix := appendLinePrefix(nil, number, 0)
	sumEnd := len(prefix) - len(afterSum)
	sumStart := sumEnd - sumDigits
	for i, c := range text[:min(len(text), len(prefix))] {
		if i >= sumStart && i < sumEnd {
			if (c < '0' || c > '9') && (c < 'a' || c > 'f') {
				return false
			}
		} else if c != prefix[i] {
			return false
		}
	}
	if len(text) <= len(prefix) {
		return true
	}

	body := text[len(prefix):]
	if value, ok := bytes.CutPrefix(body, []byte(recordKey)); ok {
		sum, _ := strconv.ParseUint(string(text[sumStart:sumEnd]), 16, 32) // The digits were checked above.
		return isTornJSON(value, previousSum, uint32(sum))
	}
	if value, ok := bytes.CutPrefix(body, []byte(base64Key)); ok {
		if unfinishedBase64.Match(value) {
			return true
		}
		// The string is closed, so the line may lack nothing but its last brace.
		_, _, err := parseLine(append(bytes.Clone(text), '}'), number, previousSum)
		return err == nil
	}
	return bytes.HasPrefix([]byte(recordKey), body) || bytes.HasPrefix([]byte(base64Key), body)
}

// isTornJSON reports whether text could be the start, or all, of a JSON record
// that takes the checksum from previousSum to sum.
func isTornJSON(text []byte, previousSum, sum uint32) bool {
	if bytes.IndexByte(text, '\r') >= 0 {
		return false
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	value, err := decoder.ReadValue()
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return !lostClosingQuote(text, previousSum, sum)
	}
	if err != nil {
		return false
	}
	rest := text[decoder.InputOffset():]
	if len(bytes.Trim(rest, " \t")) > 0 {
		return false // The line has its closing brace, or something else follows the record.
	}
	if value.Kind() == '0' && len(rest) == 0 {
		return true // A number may have had more digits.
	}
	// The record is complete, so its checksum must be right.
	const maxMissingBlanks = 8
	return matchesAfterBlanks(crc32.Update(previousSum, crc32.IEEETable, text), sum, maxMissingBlanks)
}

// matchesAfterBlanks reports whether up to limit further spaces and tabs turn the
// checksum got into want. Blanks after a JSON value are part of its record.
func matchesAfterBlanks(got, want uint32, limit int) bool {
	if got == want || limit == 0 {
		return got == want
	}
	return matchesAfterBlanks(crc32.Update(got, crc32.IEEETable, []byte(" ")), want, limit-1) ||
		matchesAfterBlanks(crc32.Update(got, crc32.IEEETable, []byte("\t")), want, limit-1)
}

// lostClosingQuote reports whether text is the rest of a complete line in which
// the last quote was deleted, overwritten or escaped. The closing brackets then read
// as part of an unfinished string, so only the checksum tells this from a torn write.
func lostClosingQuote(text []byte, previousSum, sum uint32) bool {
	record, ok := bytes.CutSuffix(text, []byte("}"))
	if !ok {
		return false
	}
	const maxBrackets = 16
	bracketsStart := len(bytes.TrimRight(record, "]}"))
	// The string itself may end in brackets, so try the quote before each one.
	for i := max(bracketsStart, len(record)-maxBrackets); i <= len(record); i++ {
		// Up to two bytes stand where the quote should: none, a typo, or \".
		for stray := range min(i, 2) + 1 {
			repaired := crc32.Update(previousSum, crc32.IEEETable, record[:i-stray])
			repaired = crc32.Update(repaired, crc32.IEEETable, []byte(`"`))
			if crc32.Update(repaired, crc32.IEEETable, record[i:]) == sum {
				return true
			}
		}
	}
	return false
}
