package present

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
)

// Loss is a file that a call replaces, deletes or moves. The call's arguments do not make
// that plain, since a write over a file looks just like a new file.
type Loss struct {
	Verb string `json:"verb"` // "Replaces", "Deletes" or "Moves"
	Text string `json:"text"` // the rest of the sentence
}

// Losses returns those of a patch, or of a tool that writes a whole file. It looks at the
// disk to see which files exist, and reads none.
func Losses(q *grantbook.Question) []Loss {
	losses := []Loss{}
	noteReplaced := func(path string) {
		if info, err := os.Stat(locate(q, path)); err == nil && info.Mode().IsRegular() {
			losses = append(losses, Loss{"Replaces", fmt.Sprintf("all of %s, which now has %s", shortPath(q, path), size(info.Size()))})
		}
	}
	if !q.About.IsPatch {
		if writesWholeFile(q) {
			noteReplaced(q.About.Subject)
		}
		return losses
	}
	previous := ""
	for _, header := range strings.Split(q.About.Subject, "\n") {
		verb, path, _ := strings.Cut(header, ":")
		path = strings.TrimSpace(path)
		switch verb {
		case "Add File":
			noteReplaced(path)
		case "Delete File":
			losses = append(losses, Loss{"Deletes", shortPath(q, path)})
		case "Move to":
			losses = append(losses, Loss{"Moves", shortPath(q, previous) + " to " + shortPath(q, path)})
			noteReplaced(path)
		}
		previous = path
	}
	return losses
}

// writesWholeFile goes by the tool's name too, because other tools take a file's text to
// append it, or to send it elsewhere.
func writesWholeFile(q *grantbook.Question) bool {
	members, _ := membersOf(q.Call.Arguments) // Other arguments have no members.
	has := func(key string) bool {
		return slices.ContainsFunc(members, func(m member) bool { return strings.EqualFold(m.key, key) })
	}
	tool := strings.ToLower(q.Call.Tool)
	return has("content") && strings.Contains(tool, "write") || has("file_text")
}

// locate returns where a call's path is on this machine, or "" if that is not known.
func locate(q *grantbook.Question, path string) string {
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	for _, base := range []string{q.Call.Dir, q.Root} {
		if !filepath.IsAbs(path) {
			path = filepath.Join(base, path)
		}
	}
	if !filepath.IsAbs(path) {
		return ""
	}
	return path
}

// shortPath escapes a path, and gives one in the root from there.
func shortPath(q *grantbook.Question, path string) string {
	return safe.Word(InRoot(path, q.Root))
}

func size(bytes int64) string {
	switch {
	case bytes == 1:
		return "1 byte"
	case bytes < 10_000:
		return fmt.Sprintf("%d bytes", bytes)
	case bytes < 10_000_000:
		return fmt.Sprintf("%d kB", bytes/1000)
	}
	return fmt.Sprintf("%d MB", bytes/1_000_000)
}
