package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook"
	m "github.com/grantbook/grantbook/bench/internal/measure"
)

// ratioOfBatches is ratio for what takes microseconds. The batches are short, so that a busy
// machine slows both sides alike.
func ratioOfBatches(b *testing.B, ours, baseline func()) {
	const batch = 500
	timeOfOne := func(run func()) func() time.Duration {
		return func() time.Duration {
			start := time.Now()
			for range batch {
				run()
			}
			return time.Since(start) / batch
		}
	}
	ratio(b, "x-baseline", timeOfOne(baseline), timeOfOne(ours))
}

func closedAfter(b *testing.B, book *grantbook.Book) *grantbook.Book {
	b.Cleanup(func() { m.Check(book.Close()) })
	return book
}

// BenchmarkRatioToARoundTrip is a decision among 10,000 grants, against a bare channel round trip.
func BenchmarkRatioToARoundTrip(b *testing.B) {
	const grants = 10_000
	echo, workload := m.NewEcho(), m.Workload(m.Paths)
	defer close(echo)
	book := closedAfter(b, m.Book(workload.Rules(grants)))
	ratioOfBatches(b, m.Decider(book, workload.Calls(grants, 1000)), echo.Caller())
}

// BenchmarkRatioToParsing is a decision on a shell line that was not seen before, against parsing it.
func BenchmarkRatioToParsing(b *testing.B) {
	const line = "cd pkg && go test ./... | head -5"
	book := closedAfter(b, m.Book(nil))
	m.Must(book.Add(b.Context(), m.Must(book.Decide(b.Context(), m.Bash(line))).Suggested...))
	calls := make([]grantbook.Call, 1000)
	for i := range calls {
		calls[i] = m.Bash(fmt.Sprint(line, " #", i))
	}
	parser, input := syntax.NewParser(), new(strings.Reader)
	ratioOfBatches(b, m.Decider(book, calls), func() {
		input.Reset(line)
		m.Must(parser.Parse(input, ""))
	})
}

// BenchmarkRatioToParsingOrdinaryLines is the same for a mix of lines in a project, so that
// tuning does not serve one line alone.
func BenchmarkRatioToParsingOrdinaryLines(b *testing.B) {
	lines := []string{
		"git status", "ls -la src", "cat README.md | head -20", "grep -rn 'TODO' src/ --include=*.go",
		"npm run build 2>&1 | tail -30", `git add -A && git commit -m "Fix the parser"`, "sed -n '10,40p' src/read.go",
		"python3 -m pytest tests/test_api.py -q", "mkdir -p out && cp a.txt out/", "find . -name '*.go' | wc -l",
	}
	options := grantbook.PolicyOptions{Roots: map[string]string{"": "/srv/app"}, NoSymlinks: true}
	book := closedAfter(b, m.Book(nil))
	policy := m.Must(grantbook.NewPolicy(book, &options))
	for _, line := range lines {
		m.Must(book.Add(b.Context(), m.Must(policy.Evaluate(b.Context(), m.Bash(line))).Suggested...))
	}
	calls := make([]grantbook.Call, 100*len(lines))
	for i := range calls {
		calls[i] = m.Bash(fmt.Sprint(lines[i%len(lines)], " #", i))
	}
	parser, input := syntax.NewParser(), new(strings.Reader)
	decided, parsed := 0, 0
	ratioOfBatches(b, func() {
		decided++
		if v := m.Must(policy.Decide(b.Context(), calls[decided%len(calls)])); !v.Allowed() {
			b.Fatal(v)
		}
	}, func() {
		parsed++
		input.Reset(lines[parsed%len(lines)])
		m.Must(parser.Parse(input, ""))
	})
}

// BenchmarkRatioWithLinks is a decision that follows links, against one that does not and
// one filepath.EvalSymlinks of its path.
func BenchmarkRatioWithLinks(b *testing.B) {
	home := m.Must(filepath.EvalSymlinks(b.TempDir()))
	root := filepath.Join(home, "app")
	file := filepath.Join(root, "src", "main.go")
	m.Check(os.MkdirAll(filepath.Dir(file), 0o700))
	m.Check(os.WriteFile(file, nil, 0o600))
	book := closedAfter(b, m.Book([]grantbook.Rule{{Tool: "write_file", Decision: grantbook.Allow, Under: "src"}}))
	call := m.Write(file)
	decider := func(noSymlinks bool) func() {
		options := grantbook.PolicyOptions{Roots: map[string]string{"": root}, Home: home, NoSymlinks: noSymlinks}
		policy := m.Must(grantbook.NewPolicy(book, &options))
		return func() {
			if v := m.Must(policy.Decide(b.Context(), call)); !v.Allowed() {
				b.Fatal(v)
			}
		}
	}
	withoutLinks := decider(true)
	ratioOfBatches(b, decider(false), func() {
		withoutLinks()
		m.Must(filepath.EvalSymlinks(file))
	})
}
