package textfile

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"golang.org/x/text/encoding/unicode"

	"github.com/grantbook/grantbook/internal/jsonx"
	"github.com/grantbook/grantbook/internal/safe"
	. "github.com/grantbook/grantbook/internal/testutil"
)

const testLimit = 1 << 20

// readAll returns the objects in a file, with their white space removed.
func readAll(in io.Reader) ([]string, error) {
	removeSpace := strings.NewReplacer(" ", "", "\r", "", "\n", "")
	reader := NewReader(in, "f", testLimit)
	var objects []string
	for {
		v, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		if err != nil {
			return objects, err
		}
		objects = append(objects, removeSpace.Replace(string(v.JSON)))
	}
}

func utf16(text string, order unicode.Endianness, mark unicode.BOMPolicy) string {
	return Must(unicode.UTF16(order, mark).NewEncoder().String(text))
}

const (
	first  = `{"a":"é//}\"\\"}`
	second = `{"b":[{}]}`
	array  = "[" + first + ",\r\n" + second + "]"
)

// forms are ways to save the objects first and second.
var forms = map[string]string{
	"an array":                 array,
	"JSON Lines":               first + "\n\n" + second,
	"commas with no array":     first + ",\n" + second + ",\n",
	"trailing commas":          "[" + first + `,{"b":[{},],},]`,
	"UTF-8 with a mark":        "\ufeff" + array,
	"UTF-16LE with a mark":     utf16(array, unicode.LittleEndian, unicode.UseBOM),
	"UTF-16BE with a mark":     utf16(array, unicode.BigEndian, unicode.UseBOM),
	"joined with cat":          "\ufeff[" + first + "]\n\ufeff[" + second + "]",
	"comments":                 "/*/ { */" + first + "{/**/\"b\": // \"}\n[{}] /* ] **/} // end",
	"comments in Latin-1":      "// caf\xe9\n" + first + "{/* \xe9 */\"b\":[{}], // \xe9\n}",
	"a NUL in a comment":       "// \x00\n" + first + "{/* \x00 */\"b\":[{}]}",
	"comments and lone CRs":    "// x\r" + first + "\r{ // x\r\"b\":[{}],\r}",
	"a comment ends in U+2028": first + "{ // x\u2028\n\"b\":[{}],}",
}

func TestEveryFormGivesTheSameObjects(t *testing.T) {
	for name, text := range forms {
		t.Run(name, func(t *testing.T) {
			got, err := readAll(iotest.OneByteReader(strings.NewReader(text)))
			Check(t, err)
			Same(t, "objects", got, []string{first, second})
		})
	}
}

func TestEmptyFiles(t *testing.T) {
	for _, text := range []string{"", "\n", "\ufeff", "\xff\xfe", "[]", "//", "/**/"} {
		Same(t, "objects in "+text, len(Must(readAll(strings.NewReader(text)))), 0)
	}
}

func TestInvalidUTF8IsNotRepaired(t *testing.T) {
	const object = "{\"a\":\"\xe9\"}"
	for _, mark := range []string{"", "\ufeff"} {
		Same(t, "objects", Must(readAll(strings.NewReader(mark+object))), []string{object})
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"\n[{}\n", "f:2: the array that starts here is not closed"},
		{"{}\n{\n// }", "f:2: the object that starts here is not closed"},
		{"{\n\"a\n\"}", "f:2: a string is not closed"},
		{"{\n\"a\\", "f:2: a string is not closed"},
		{"\n/*/\n", "f:2: the comment that starts here is not closed"},
		{"{\n/*\n}", "f:2: the comment that starts here is not closed"},
		{"[{}\n{}]", "f:2: a comma is missing"},
		{"\n/ x\n", `f:2: "/ x" is not a JSON object`},
		{"# x\n", `f:1: "# x" is not a JSON object; start a comment with "//"`},
		{utf16(array, unicode.LittleEndian, unicode.IgnoreBOM), "f:1: this is not UTF-8 text; save it as"},
		{utf16(array, unicode.BigEndian, unicode.IgnoreBOM), "f:1: this is not UTF-8 text"},
		{utf16(first, unicode.LittleEndian, unicode.IgnoreBOM), "f:1: this is not UTF-8 text"},
		{utf16("// x\n{}", unicode.LittleEndian, unicode.IgnoreBOM), "f:1: this is not UTF-8 text"},
		{"x", `f:1: "x" is not a JSON object`},
		{"\n{/*\n*/\"a\":[1,],\n'b':2}", "f:4: not valid JSON (invalid character"},
		{`{"a":"C:\work"}`, "double each backslash"},
		{"\n{" + strings.Repeat(" ", testLimit), "f:2: a value is larger than 1 MiB"},
	} {
		_, err := readAll(strings.NewReader(test.text))
		WantFailure(t, err, test.want)
	}
}

func TestFaultNamesTheLineOfAnOffset(t *testing.T) {
	v := Must(NewReader(strings.NewReader("[\n{/*\n*/\"a\":[1,],\n\"b\":2}]"), "", testLimit).Next())
	Same(t, "InArray", v.InArray, true)

	cause := errors.New("wrong")
	err := v.Fault(strings.Index(string(v.JSON), `"b"`), cause)
	WantErr(t, err, cause)
	Same(t, "the error", err.Error(), "line 4: wrong")
}

func TestDeepNestingIsMarked(t *testing.T) {
	for arrays, want := range map[int]bool{jsonx.MaxDepth - 1: false, jsonx.MaxDepth: true} {
		text := `{"a":` + strings.Repeat("[", arrays) + strings.Repeat("]", arrays) + "}"
		v := Must(NewReader(strings.NewReader(text), "", testLimit).Next())
		Same(t, "TooDeep", v.TooDeep, want)
	}
}

func TestAFailedReadIsNotTheEndOfTheFile(t *testing.T) {
	failure := errors.New("the disk failed")
	for _, prefix := range []string{"", "{", "{} ", "[{}", `{"a`, `{"a":/`, "// x", "/* x"} {
		_, err := readAll(io.MultiReader(strings.NewReader(prefix), iotest.ErrReader(failure)))
		WantErr(t, err, failure)
	}
}

// If Next waited for input beyond the line, synctest would report a deadlock.
func TestNextDoesNotWaitForTheNextLine(t *testing.T) {
	for _, line := range []string{"{}\n", "[{},\n", "{\"a\":1,} // x\n", utf16("{}\n", unicode.LittleEndian, unicode.UseBOM)} {
		synctest.Test(t, func(t *testing.T) {
			in, out := io.Pipe()
			go func() { Must(io.WriteString(out, line)) }()
			_, err := NewReader(in, "", testLimit).Next()
			Check(t, err)
		})
	}
}

func FuzzReader(f *testing.F) {
	for _, text := range forms {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		reader := NewReader(strings.NewReader(text), "f", testLimit)
		for {
			v, err := reader.Next()
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				WantText(t, err.Error(), "f:")
				Same(t, "the escaped error", safe.Text(err.Error()), err.Error())
				return
			}
			if !v.TooDeep {
				Check(t, jsonx.Check(v.JSON))
			}
		}
	})
}
