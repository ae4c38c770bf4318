package paths

import (
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestIsFileURI(t *testing.T) {
	for text, want := range map[string]bool{
		"file:///a": true, " FILE:a": true, "file": false, "files:///a": false, "https://a.org/file:": false,
	} {
		Same(t, text, IsFileURI(text), want)
	}
}

func TestFromFileURI(t *testing.T) {
	const disputed = "\x00"
	for uri, want := range map[string]string{
		"file:///etc/passwd":    "/etc/passwd",
		"FILE:/a":               "/a",
		"file://localhost/a":    "/a",
		"file:///a%20b/%2Eenv":  "/a b/.env",
		"file:///a/%2e%2e/b":    "/a/../b",
		"file:///C:/a":          "C:/a",
		"file://server/a":       "/a" + disputed,
		"file:notes.txt":        "notes.txt" + disputed,
		"file:///a?b":           "/a" + disputed,
		"file:///a#b":           "/a" + disputed,
		"file:///a%zz":          "///a%zz" + disputed,
		"file:///a\t/../secret": "///a\t/../secret" + disputed,
	} {
		Same(t, uri, FromFileURI(uri), want)
	}
}
