package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// toUTF8 returns the text of r as UTF-8. Once the returned reader has failed,
// it returns the same error from every read.
func toUTF8(r io.Reader) (io.Reader, error) {
	in := bufio.NewReaderSize(r, 64<<10)
	head, err := in.Peek(2)
	if errors.Is(err, io.EOF) {
		return bytes.NewReader(head), nil
	}
	if err != nil {
		return nil, err
	}
	fallback := guessEncoding(head[0], head[1])
	return transform.NewReader(in, unicode.BOMOverride(fallback.NewDecoder())), nil
}

// guessEncoding chooses the encoding of a file that has no byte order mark. JSON
// starts with an ASCII character, and in UTF-16 one of its two bytes is zero.
func guessEncoding(first, second byte) encoding.Encoding {
	switch {
	case first != 0 && second == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case first == 0 && second != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	default:
		// A UTF-8 decoder would replace invalid bytes, which callers must see.
		return encoding.Nop
	}
}
