package paths

import (
	"net/url"
	"strings"
)

// IsFileURI reports whether text has the scheme "file".
func IsFileURI(text string) bool {
	scheme, _, found := strings.Cut(strings.TrimSpace(text), ":")
	return found && strings.EqualFold(scheme, "file")
}

// FromFileURI returns the path in a file URI. If readers may disagree on it, the
// result ends in NUL. Read refuses that, and Guess stops there.
func FromFileURI(text string) string {
	u, err := url.Parse(text)
	if err != nil {
		_, rest, _ := strings.Cut(text, ":")
		return rest + "\x00"
	}
	path := u.Path
	if u.Opaque != "" { // as in file:notes.txt
		path = u.Opaque
	}
	if startsWithDrive(strings.TrimPrefix(path, "/")) {
		path = strings.TrimPrefix(path, "/")
	}
	if u.Opaque != "" || u.Host != "" && u.Host != "localhost" || strings.ContainsAny(text, "?#\t\n") {
		return path + "\x00"
	}
	return path
}
