package jsonx

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"testing"
	"unicode/utf8"
)

// FuzzWalk holds the package to encoding/json: the same inputs are valid, and
// they have the same members with the same text.
func FuzzWalk(f *testing.F) {
	for _, seed := range []string{
		`{}`, ` {"a" : [1, -0.5e+3, true, null, {"b": false}], "a": "\u00e9\ud83d\ude00\n\/"} `, `{"\ud800":"\udc00\ud800x"}`,
		`{"a":01}`, `{"a":1.}`, `{"a":1e}`, `{"a":-}`, `{"a":"\u12"}`, `{"a":"\u+123"}`, `{"a":"\x"}`, `{"a":1,}`, `[1,]`, `{"a":tru}`,
		"{\"a\":\"\t\"}", "{\"a\":\"\xff\"}", "{}\x00", `{} {}`, `null`, ``,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		err := Check(data)
		if errors.Is(err, ErrDepth) {
			return
		}
		if json.Valid(data) != (err == nil) {
			t.Fatalf("Check says %v, and encoding/json the opposite", err)
		}
		var items []Item
		if Members(data, func(m Item) error { items = append(items, m); return nil }) != nil {
			if err == nil && bytes.TrimSpace(data)[0] == '{' {
				t.Fatal("Members refuses a valid object")
			}
			return
		}
		decoder := json.NewDecoder(bytes.NewReader(data))
		if _, err := decoder.Token(); err != nil {
			t.Fatal(err)
		}
		for _, m := range items {
			var value json.RawMessage
			if _, err := decoder.Token(); err != nil || decoder.Decode(&value) != nil || !slices.Equal(value, m.Value) {
				t.Fatalf("the value is %s, and for encoding/json %s", m.Value, value)
			}
			sameText(t, m.Key)
			sameText(t, m.Value)
		}
		if decoder.More() {
			t.Fatal("a member was missed")
		}
	})
}

func sameText(t *testing.T, value []byte) {
	got, isText := String(value)
	var want string
	if isText != (value[0] == '"') || isText && json.Unmarshal(value, &want) != nil {
		t.Fatalf("%s is a string to one reader alone", value)
	}
	// Where encoding/json repairs text, ours must be invalid in the same places.
	if string([]rune(got)) != want && (utf8.ValidString(got) || !bytes.ContainsRune([]byte(want), utf8.RuneError)) {
		t.Fatalf("%s is %q, and for encoding/json %q", value, got, want)
	}
}
