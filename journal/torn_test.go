package journal

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// encodeJournal returns the file that appending the records would give.
func encodeJournal(records ...string) []byte {
	content, end := []byte(header+"\n"), position{}
	for _, record := range records {
		line := appendLine(nil, end.count+1, end.sum, []byte(record))
		_, sum, _ := parseLine(line[:len(line)-1], end.count+1, end.sum)
		content, end = append(content, line...), position{count: end.count + 1, sum: sum}
	}
	return content
}

func TestEveryKindOfRecordMayBeTornAnywhere(t *testing.T) {
	path := tempPath(t)
	file := Must(os.Create(path))
	defer closeQuietly(file)
	before := len(encodeJournal("1"))
	for _, record := range []string{
		`{"v":1,"add":[{"a":"é\u00e9\ud83d\ude00\ud83d \" \\ }]}}","a":[true,false,null,-1.5e+10]}]}`,
		`{"cmd":"echo }}"}`, "\"\xff\"", `-12.50E3`, " 7 \t", "{} \t ", "null", "", "a", "ab", "two\nlines",
	} {
		whole := encodeJournal("1", record)
		for size := before; size < len(whole); size++ {
			for _, nuls := range Sample([]int{len(whole) - size, bufferSize + 1, 0}, 2) {
				Must(file.WriteAt(whole[:size], 0))
				Check(t, file.Truncate(int64(size)))
				Check(t, file.Truncate(int64(size+nuls)))
				f, err := Open(path, nil)
				if err != nil {
					t.Fatalf("%q and %d NUL bytes: %v", whole[before:size], nuls, err)
				}
				want := "1"
				if size == len(whole)-1 { // A record that lacks only its newline is complete.
					want += " " + record
				}
				Same(t, "the records", readAll(t, f), want)
			}
		}
	}
}

func TestACrashThatLeavesNULBytesIsMended(t *testing.T) {
	long := `"` + strings.Repeat("a", 3*bufferSize) + `"`
	whole := encodeJournal("1", long)
	for name, tc := range map[string]struct {
		kept, nuls int
		want       []string
	}{
		"in place of the header":  {0, len(header) + 1, nil},
		"in the header":           {9, 100, nil},
		"in place of a record":    {len(encodeJournal("1")), len(long), []string{"1"}},
		"in a long record":        {2 * bufferSize, bufferSize, []string{"1"}},
		"in place of the newline": {len(whole) - 1, 1, []string{"1", long}},
	} {
		f := Must(Open(fileWith(t, slices.Concat(whole[:tc.kept], make([]byte, tc.nuls))), nil))
		Check(t, f.Append(t.Context(), []byte("2")))
		Same(t, name, bytes.Equal(Must(os.ReadFile(f.path)), encodeJournal(append(tc.want, "2")...)), true)
	}
}

func TestAnEditedLastLineWithoutItsNewlineIsDamage(t *testing.T) {
	const deny = `{"add":[{"decision":"deny","tool":"sh"}]}`
	replace := func(from, to string) func(string) string {
		return func(line string) string { return strings.Replace(line, from, to, 1) }
	}
	add := func(text string) func(string) string {
		return func(line string) string { return line + text }
	}
	for name, tc := range map[string]struct {
		record string
		edit   func(line string) string
	}{
		"a changed value":               {deny, replace(`"sh"`, `"zh"`)},
		"a longer value":                {deny, replace(`"sh"`, `"bash"`)},
		"a shorter value":               {deny, replace(`"sh"`, `"s"`)},
		"a change and no last brace":    {deny, replace(`"sh"}]}}`, `"zh"}]}`)},
		"a change and a CR":             {deny, replace(`"sh"}]}}`, "\"zh\"}]}}\r")},
		"a change and NUL bytes":        {deny, replace(`"sh"}]}}`, "\"zh\"}]}}\x00\x00")},
		"a CR in an unfinished line":    {deny, replace(`}]}}`, "\r")},
		"another number":                {deny, replace(`"n":2`, `"n":3`)},
		"another checksum":              {deny, replace(`"sum":"`, `"sum":"0`)},
		"other spacing":                 {deny, replace(`"n":2`, `"n": 2`)},
		"another key":                   {deny, replace(`"record"`, `"rekord"`)},
		"an indent":                     {deny, replace(`{`, ` {`)},
		"a comment sign":                {deny, replace(`{`, `#{`)},
		"a lost bracket":                {deny, replace(`]`, ``)},
		"a lost quote":                  {deny, replace(`"deny"`, `"deny`)},
		"a lost last quote":             {deny, replace(`"sh"`, `"sh`)},
		"an escaped last quote":         {deny, replace(`"sh"`, `"sh\"`)},
		"an unclosed object":            {deny, replace(`"add"`, `"x":{"add"`)},
		"NUL bytes inside":              {deny, replace(`deny`, "\x00\x00\x00\x00")},
		"a space after it":              {deny, add(" ")},
		"a comma after it":              {deny, add(",")},
		"a record on the same line":     {deny, add(`{"n":3,"sum":"`)},
		"a rule on a new line":          {deny, add("\n" + `{"tool":"rm","decision":"deny"}`)},
		"a copy of the line":            {deny, func(line string) string { return line + "\n" + line }},
		"a changed number":              {"12", replace(`:12}`, `:13}`)},
		"changed base64":                {"abc", replace("YWJj", "YWJk")},
		"changed base64, no last brace": {"abc", replace(`YWJj"}`, `YWJk"`)},
		"base64 without its quote":      {"abc", replace(`YWJj"`, `YWJj`)},
		"a long line":                   {`"` + strings.Repeat("a", 2*bufferSize) + `z"`, replace("z", "y")},
	} {
		t.Run(name, func(t *testing.T) {
			whole, start := encodeJournal("1", tc.record), len(encodeJournal("1"))
			running := Must(Open(fileWith(t, whole), nil))
			edited := string(whole[:start]) + tc.edit(string(whole[start:len(whole)-1]))
			rewrite(t, running.path, []byte(edited))

			_, err := Open(running.path, nil)
			WantFailure(t, err, "damaged")
			_, err = running.Read(t.Context(), 2)
			WantFailure(t, err, "damaged")
			WantFailure(t, running.Append(t.Context(), []byte("3")), "damaged")
			Same(t, "the file", string(Must(os.ReadFile(running.path))), edited)
		})
	}
}

// Two edits are exceptions, because they leave exactly what a torn write can leave:
// deleting a brace at the very end, and turning the last letter into a backslash,
// which both changes the record and escapes its last quote.
func TestNoEditOfOneByteMakesTheLastRecordVanish(t *testing.T) {
	whole := encodeJournal(`{"v":1,"add":[{"id":"a","decision":"deny"}]}`)
	whole = whole[:len(whole)-1]
	check := func(edited []byte) {
		if bytes.HasPrefix(whole, edited) || bytes.HasSuffix(edited, []byte(`den\"}]}}`)) {
			return
		}
		s := newScanner(bytes.NewReader(edited), position{offset: int64(len(header) + 1)}, int64(len(edited)))
		_, err := s.next()
		if s.count == 0 && (err == nil || !strings.Contains(err.Error(), "damaged")) {
			t.Errorf("%q gives %v", edited[len(header)+1:], err)
		}
	}
	for i := len(header) + 1; i < len(whole); i++ {
		check(slices.Concat(whole[:i], whole[i+1:]))
		for c := byte(' '); c <= '~'; c++ {
			check(slices.Concat(whole[:i], []byte{c}, whole[i:]))
			check(slices.Concat(whole[:i], []byte{c}, whole[i+1:]))
		}
	}
}
