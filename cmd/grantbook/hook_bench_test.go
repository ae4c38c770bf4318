//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/servertest"
)

// BenchmarkHook runs the real program as a hook on a granted call, and in turn with that
// as "grantbook --version". It reports their median times, and the ratio of the two.
func BenchmarkHook(b *testing.B) {
	program := filepath.Join(b.TempDir(), "grantbook")
	Must(exec.Command("go", "build", "-o", program, ".").Output())
	top := RealTempDir(b)
	Repository(b, top+"/shop", top+"/worktree")

	for _, grants := range []int{10, 100_000} {
		b.Run(fmt.Sprint(grants, "-grants"), func(b *testing.B) {
			environment := append(os.Environ(), "HOME="+b.TempDir())
			command := func(in io.Reader, args ...string) *exec.Cmd {
				cmd := exec.Command(program, args...)
				cmd.Env, cmd.Stdin = environment, in
				return cmd
			}
			Check(b, command(strings.NewReader(benchmarkGrants(grants, top+"/shop")), "add", "-").Run())
			startServer(b, command(nil))

			var hookTimes, versionTimes []time.Duration
			for b.Loop() {
				payload := servertest.ShellCall("claude", top+"/worktree", "go test ./...")
				hookTimes = append(hookTimes, timeOf(b, command(payload, "hook", "claude"), `"allow"`))
				versionTimes = append(versionTimes, timeOf(b, command(nil, "--version"), "grantbook v"))
			}
			hook, version := medianOf(hookTimes), medianOf(versionTimes)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(hook.Seconds()*1000, "hook-ms")
			b.ReportMetric(version.Seconds()*1000, "version-ms")
			b.ReportMetric(hook.Seconds()/version.Seconds(), "hook/version")
		})
	}
}

// benchmarkGrants returns a grants file whose last grant allows "go test" in a project.
func benchmarkGrants(count int, project string) string {
	const format = `{"tool":"*","decision":"allow","does":"run","command":%q,"args":["test"],"under":".","project":%q}` + "\n"
	var text strings.Builder
	for i := range count - 1 {
		fmt.Fprintf(&text, format, fmt.Sprint("program", i), project)
	}
	fmt.Fprintf(&text, format, "go", project)
	return text.String()
}

func timeOf(b *testing.B, cmd *exec.Cmd, wantPrinted string) time.Duration {
	start := time.Now()
	printed := Must(cmd.Output())
	elapsed := time.Since(start)
	WantText(b, string(printed), wantPrinted)
	return elapsed
}

func medianOf(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}
