package booktest

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/rule/format"
	"github.com/grantbook/grantbook/internal/state"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func nested(depth int) Call {
	return Call{Tool: "a", Arguments: []byte(`{"a":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}")}
}

func pathList(n int) Call {
	return Call{Tool: "a", Arguments: []byte(`{"paths":[` + strings.Repeat(`"a",`, n-1) + `"a"]}`)}
}

func sized(n int) Call {
	return Call{Tool: "a", Arguments: []byte(`{"a":"` + strings.Repeat("a", n-8) + `"}`)}
}

func subshells(depth int) Call {
	return bash(strings.Repeat("( ", depth) + "ls" + strings.Repeat(" )", depth))
}

func TestEachLimitOfACall(t *testing.T) {
	SkipUnlessLong(t, "reads many megabytes")
	t.Parallel()
	p := Must(NewPolicy(newBook(t), project(allowAll)))
	for reason, tc := range map[string]struct {
		within, past Call
		want         string
	}{
		"larger than 16 MiB":           {sized(16 << 20), sized(16<<20 + 1), "deny"},
		"nested more than 1000 deep":   {nested(1000), nested(1001), "deny"},
		"more than 10,000 commands":    {bash(strings.Repeat("a&&", 9999) + "a"), bash(strings.Repeat("a;", 10001)), "deny"},
		"redirects or paths":           {pathList(10000), pathList(10001), "deny"},
		"longer than 256 KiB":          {bash(strings.Repeat("a", 256<<10)), bash(strings.Repeat("a", 256<<10+1)), "once"},
		"nested more than 64 deep":     {subshells(64), subshells(65), "once"},
		"it is nested more than 64":    {bash(strings.Repeat("env ", 64) + "ls"), bash(strings.Repeat("env ", 5000) + "ls"), "once"},
		"because it is nested more":    {subshells(1), bash(strings.Repeat("$(", 128<<10)), "once"},
		"longer than 1 MiB together":   {bash("eval eval " + strings.Repeat("a", 200<<10)), bash(strings.Repeat("eval ", 50<<10)), "once"},
		"too many or too long working": {bash(cds(3000, "") + "ls"), bash(cds(3000, "cat a && ") + "ls"), "once"},
	} {
		Same(t, "within "+reason, outcome(Must(p.Evaluate(t.Context(), tc.within))), "allow")
		v := Must(p.Evaluate(t.Context(), tc.past))
		Same(t, reason, outcome(v), tc.want)
		WantText(t, v.String(), reason)
		if len(v.String()) > 1000 {
			t.Errorf("%s: the refusal has %d bytes", reason, len(v.String()))
		}
	}
}

func cds(n int, between string) string {
	var line strings.Builder
	for i := range n {
		fmt.Fprintf(&line, "cd d%d && %s", i, between)
	}
	return line.String()
}

func TestALineWithThousandsOfCdsHidesNothing(t *testing.T) {
	SkipUnlessLong(t, "reads long lines")
	t.Parallel()
	lines{"deny": {cds(3000, "") + "cd ~ && cat .ssh/id"}, "once": {cds(3000, "cat a && ") + "cd ~ && cat .ssh/id"}}.
		judge(t, project(allowAll, Rule{Tool: "*", Decision: Deny, Under: "~/.ssh"}))
}

func TestTheLimitsOfFilesAndBooks(t *testing.T) {
	file := Must(os.Create(filepath.Join(t.TempDir(), "big.json")))
	defer func() { Check(t, file.Close()) }()
	Check(t, file.Truncate(format.MaxFileSize+1))
	_, err := ReadGrants(file)
	WantFailure(t, err, "big.json", "larger than 256 MiB")
	_, err = ReadPolicy(file)
	WantFailure(t, err, "larger than 256 MiB")

	_, err = New(&Options{Grants: make([]Grant, state.MaxGrants+1)})
	WantErr(t, err, state.ErrTooManyGrants)
}

// largeCalls make a call ten times larger for a scale ten times larger.
var largeCalls = map[string]func(scale int) Call{
	"segments":         func(n int) Call { return write(strings.Repeat("/a", 10_000*n)) },
	"Unicode segments": func(n int) Call { return write(strings.Repeat("/É", 2000*n)) },
	"Windows segments": func(n int) Call { return write("D:" + strings.Repeat(`\A`, 10_000*n)) },
	"dot-dots":         func(n int) Call { return write(strings.Repeat("a/", 5000*n) + strings.Repeat("../", 5000*n)) },
	"two long paths": func(n int) Call {
		return Call{Tool: "a", Arguments: fmt.Appendf(nil, `{"from":"%s","to":"%s"}`, strings.Repeat("/a", 5000*n), strings.Repeat("/b", 5000*n))}
	},
	"listed paths": func(n int) Call { return pathList(200 * n) },
	"labels":       func(n int) Call { return callOf("a", "url", "https://"+strings.Repeat("a.", 10_000*n)+"org") },
	"cds":          func(n int) Call { return bash(cds(80*n, "") + "ls") },
	"commands":     func(n int) Call { return bash(strings.Repeat("git log | ", 180*n) + "ls") },
	"words":        func(n int) Call { return bash("git" + strings.Repeat(" -a", 1600*n)) },
	"operands":     func(n int) Call { return bash("rm -r" + strings.Repeat(" a", 1600*n)) },
}

func largeCallPolicy(t testing.TB) *Policy {
	opts := project(running(Deny, "npm", "publish"), Rule{Tool: "*", Decision: Deny, Under: "/srv/keys", Host: "a.org"})
	opts.Protected = []string{"/srv/book"}
	return Must(NewPolicy(newBook(t, under(Allow, "/b"), running(Allow, "ls")), opts))
}

// Time is for BenchmarkLargeCalls to show.
func TestMemoryGrowsInStepWithTheCall(t *testing.T) {
	SkipUnlessLong(t, "reads many megabytes")
	p := largeCallPolicy(t)
	allocated := func(c Call) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		Must(p.Evaluate(t.Context(), c))
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	for name, large := range largeCalls {
		if small, big := allocated(large(1)), allocated(large(10)); big > 20*small {
			t.Errorf("%s: ten times the input takes %d bytes against %d", name, big, small)
		}
	}
}

func BenchmarkLargeCalls(b *testing.B) {
	p := largeCallPolicy(b)
	for name, large := range largeCalls {
		for _, scale := range []int{5, 50} {
			c := large(scale)
			b.Run(fmt.Sprintf("%s/x%d", name, scale), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					Must(p.Evaluate(b.Context(), c))
				}
			})
		}
	}
}

func heapInUse() int64 {
	runtime.GC()
	runtime.GC() // The first collection only retires what pools hold.
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestAGrantDoesNotKeepItsCallInMemory(t *testing.T) {
	const size = 50 << 10
	calls := min(Rounds(10), 50)
	padding := strings.Repeat("a", size)
	for kind, call := range map[string]func(i int) Call{
		"host":    func(i int) Call { return callOf("fetch", "url", fmt.Sprintf("https://h%d.org/%s", i, padding)) },
		"path":    func(i int) Call { return write(fmt.Sprintf("/d%d/%s", i, padding)) },
		"command": func(i int) Call { return bash(fmt.Sprintf("npm run task%d %s", i, padding)) },
	} {
		b := newBook(t)
		before := heapInUse()
		for i := range calls {
			Must(b.Add(t.Context(), Must(b.Decide(t.Context(), call(i))).Suggested...))
		}
		if grown := heapInUse() - before; int(grown) > calls*size/4 {
			t.Errorf("%d %s grants hold %d bytes", calls, kind, grown)
		}
		Same(t, kind+" grants", len(Must(b.List(t.Context()))), calls)
	}
}
