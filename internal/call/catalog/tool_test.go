package catalog

import "testing"

func TestANameIsPartedAtPunctuationAndAtAChangeOfCase(t *testing.T) {
	for name, want := range map[string]bool{
		"file": true, "FILE": true, "readFile": true, "XMLFile": true, "getAFile": true, "read_file": true, "file2": true,
		"mcp__fs__File-Size": true, "écrireFile": true,
		"": false, "_": false, "profile": false, "files": false, "XMLFILE": false, "fiLe": false, "éfile": false,
	} {
		if got := NameHasWord(name, "file folder"); got != want {
			t.Errorf("%q: got %t, want %t", name, got, want)
		}
	}
}
