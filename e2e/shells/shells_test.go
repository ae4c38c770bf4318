package shells

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
)

var (
	seed     = flag.Uint64("seed", 1, "chooses the lines")
	lines    = flag.Int("lines", 500, "how many lines to make for each shell")
	onlyLine = flag.String("line", "", "a line to run in place of those that are made up")
)

func TestShellsDoOnlyWhatTheReaderFinds(t *testing.T) {
	sandbox.Require(t)
	for i, name := range []string{"bash", "zsh", "sh"} {
		t.Run(name, func(t *testing.T) {
			if *onlyLine != "" {
				calls, isReadable := check(t, newFolder(t), name, *onlyLine)
				t.Logf("readable: %t, calls of stubs: %d", isReadable, calls)
				return
			}
			g := generator{rand.New(rand.NewPCG(*seed, uint64(i)))}
			f, readable, allCalls := newFolder(t), 0, 0
			for range *lines {
				if calls, isReadable := check(t, f, name, g.line()); isReadable {
					readable, allCalls = readable+1, allCalls+calls
				}
			}
			t.Logf("%d of %d lines were readable, and called stubs %d times", readable, *lines, allCalls)
			if readable < *lines/3 || allCalls < readable {
				t.Error("too little was compared")
			}
		})
	}
}

// check reads a line and, if it is readable, runs it and reports what the reader missed.
func check(t *testing.T, f *folder, shellName, text string) (calls int, isReadable bool) {
	frame := &paths.Frame{Root: absolute(project), Home: absolute(home)}
	line := shell.ReadLine(text, shell.Start{Frame: frame, Links: new(paths.Resolver), TempDir: tempDir, IsPOSIX: shellName == "sh"})
	if slices.ContainsFunc(line.Commands, func(c *shell.Command) bool { return c.Kind == shell.Unreadable || c.ScriptUnseen }) {
		return 0, false
	}
	did := f.run(t, shellName, text)
	if surprise := f.firstSurprise(line, did); surprise != "" {
		t.Errorf("%s -c %q: %s", shellName, text, surprise)
	}
	if len(did.written) > 0 {
		*f = *newFolder(t)
	}
	return len(did.calls), true
}

func absolute(text string) paths.Path { return new(paths.Frame).Read([]byte(text)) }

// firstSurprise describes something that a line did and that the reader did not find.
func (f *folder) firstSurprise(line *shell.Line, did trace) string {
	anyCommandCovers := func(path string, effect catalog.Effect) bool {
		return slices.ContainsFunc(line.Commands, func(c *shell.Command) bool { return covers(c, path, effect) })
	}
	for _, path := range did.written {
		if !anyCommandCovers(path, catalog.Edits) {
			return "wrote " + path
		}
	}
	for _, call := range did.calls {
		if _, isFile := f.fresh[call.input]; isFile && !anyCommandCovers(call.input, catalog.Reads) {
			return "read " + call.input
		}
		// For a redirect with no command, zsh runs cat.
		if surprise := surpriseIn(call, line, did.written); surprise != "" && !slices.Equal(call.words, []string{"cat"}) {
			return fmt.Sprintf("ran %q in %s, %s", call.words, call.dir, surprise)
		}
	}
	return ""
}

// surpriseIn says why none of a line's commands accounts for a call, or returns "".
func surpriseIn(call stubCall, line *shell.Line, written []string) string {
	surprise := "and no command has those words"
	for _, c := range line.Commands {
		if c.Kind != shell.Run || !wordsMatch(c.Words, call.words) {
			continue
		}
		switch missed := missedFiles(c, call, written); {
		case !slices.ContainsFunc(c.Dirs, func(dir paths.Path) bool { return isUnreadable(dir) || resolved(dir) == call.dir }):
			surprise = fmt.Sprint("which is not among ", c.Dirs)
		case len(missed) > 0:
			surprise = "and the reader missed " + strings.Join(missed, ", ")
		default:
			return ""
		}
	}
	return surprise
}
