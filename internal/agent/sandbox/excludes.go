package sandbox

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/gate/checkout"
	"github.com/grantbook/grantbook/internal/jsonx/textfile"
	"github.com/grantbook/grantbook/internal/safe/atomicfile"
)

// A sandbox puts an empty placeholder at a read-only path that is missing. "git add -A" fails on
// that or commits it, and fails on a hidden file. So both are listed in the repository's
// info/exclude, which all its worktrees share.

// excludes returns the lines that a repository needs.
func (s Sandbox) excludes(p *plan, r repository) (lines []string) {
	entries := slices.Clone(p.entries)
	for name := range strings.FieldsSeq(programs[s.Kind].locks) {
		entries = append(entries, entry{access: readOnly, path: name})
	}
	for _, w := range r.Worktrees {
		for _, e := range entries {
			below, isInside := e.in(w.Root)
			isInGitDir := (entry{path: r.GitDir}).covers(e.path)
			if isInside && !isInGitDir && (e.access == hidden || !isThere(filepath.Join(w.Root, below.path))) {
				lines = append(lines, "/"+below.pattern())
			}
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func (r repository) excludeFile() string { return filepath.Join(r.GitDir, "info", "exclude") }

// readExcludes returns the user's text, and our lines for an agent.
func (r repository) readExcludes(kind agent.Kind) (before string, lines []string, after string, err error) {
	const maxSize = 16 << 20
	data, err := textfile.ReadRegular(r.excludeFile(), maxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil, "", nil
	}
	first, last := markers(kind)
	before, rest, _ := strings.Cut(string(data), first)
	ours, after, isClosed := strings.Cut(rest, last)
	if !isClosed {
		return string(data), nil, "", err
	}
	lines = strings.FieldsFunc(ours, func(r rune) bool { return r == '\n' || r == '\r' })
	return before, lines, strings.TrimPrefix(strings.TrimPrefix(after, "\r"), "\n"), err
}

func markers(kind agent.Kind) (first, last string) {
	return "# grantbook: hidden or put here by the sandbox of " + string(kind), "# grantbook: end of the lines for " + string(kind)
}

// setExcludes replaces our lines for an agent.
func (r repository) setExcludes(kind agent.Kind, lines []string) error {
	before, old, after, err := r.readExcludes(kind)
	if err != nil || slices.Equal(old, lines) {
		return err
	}
	// The file is written outside the sandbox, and a script inside could have left a link there.
	if checkout.RealPath(r.excludeFile()) != r.excludeFile() {
		return errors.New(r.excludeFile() + " is behind a symbolic link, so it was not changed; make it a plain file")
	}
	if len(lines) > 0 {
		if before != "" && !strings.HasSuffix(before, "\n") {
			before += "\n"
		}
		first, last := markers(kind)
		before += first + "\n" + strings.Join(lines, "\n") + "\n" + last + "\n"
	}
	return atomicfile.Replace(r.excludeFile(), []byte(before+after))
}
