package paths

import (
	"path"
	"testing"
)

// joinings returns every text that is made of up to count of the pieces.
func joinings(count int, pieces ...string) []string {
	texts := []string{""}
	if count > 0 {
		for _, rest := range joinings(count-1, pieces...) {
			for _, piece := range pieces {
				texts = append(texts, piece+rest)
			}
		}
	}
	return texts
}

func TestTheFastPathReadsAsTheOthersDo(t *testing.T) {
	accented := &Frame{Root: new(Frame).Read([]byte("/W/Café"))}
	for _, text := range joinings(4, "a", "B", ".", "/", " ", "~", ":", "$HOME", `\`, "é") {
		for _, f := range []*Frame{posix, windows, accented, {Root: Unrooted}, {}} {
			if p, isPlain := f.readPlain(text); isPlain && (p != f.readSegments(text) || p != f.guessSegments(text)) {
				t.Errorf("%q in %v: got %#v, want %#v and %#v", text, f.Root, p, f.readSegments(text), f.guessSegments(text))
			}
		}
	}
}

func TestMatchesIsPathMatch(t *testing.T) {
	names := joinings(2, "a", "é", "*", "]", `\`)
	for _, pattern := range joinings(3, "a", "é", "*", "?", "[", "]", `\`) {
		for _, name := range names {
			if want, _ := path.Match(pattern, name); matches(pattern, name) != want {
				t.Errorf("%q on %q: want %t", pattern, name, want)
			}
		}
	}
}
