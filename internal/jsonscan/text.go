package jsonscan

import (
	"bytes"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// Bytes decodes a value that the scanner has passed, and reports whether it
// is a string. The result may share memory with value. Half a surrogate pair
// becomes a byte that is not UTF-8, so one check finds all text that different
// decoders would repair in different ways.
func Bytes(value []byte) ([]byte, bool) {
	if len(value) < 2 || value[0] != '"' {
		return nil, false
	}
	s := value[1 : len(value)-1]
	if bytes.IndexByte(s, '\\') < 0 {
		return s, true
	}
	out := make([]byte, 0, len(s))
	for len(s) > 0 {
		switch {
		case s[0] != '\\':
			out, s = append(out, s[0]), s[1:]
		case s[1] != 'u':
			out, s = append(out, escapes[s[1]]), s[2:]
		default:
			r := codeUnit(s)
			s = s[6:]
			if pair := utf16.DecodeRune(r, codeUnit(s)); pair != utf8.RuneError {
				r, s = pair, s[6:]
			}
			if utf16.IsSurrogate(r) {
				out = append(out, 0xff)
			} else {
				out = utf8.AppendRune(out, r)
			}
		}
	}
	return out, true
}

// String is Bytes as a string of its own.
func String(value []byte) (string, bool) {
	text, ok := Bytes(value)
	return string(text), ok
}

// codeUnit returns the \uXXXX that s starts with, or -1.
func codeUnit(s []byte) rune {
	if len(s) < 6 || s[0] != '\\' || s[1] != 'u' {
		return -1
	}
	n, err := strconv.ParseUint(string(s[2:6]), 16, 16)
	if err != nil {
		return -1
	}
	return rune(n)
}
