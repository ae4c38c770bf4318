package shells

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/grantbook/grantbook/internal/testutil"
)

const (
	// scratch is in memory, and is all that can be written in the sandbox.
	scratch = "/scratch"
	project = scratch + "/work/project"
	home    = scratch + "/home"
	tempDir = scratch + "/tmp"
)

// These are relative to the project. Each file holds its own real path.
var (
	files = []string{
		"a.txt", "b.txt", "C.md", ".env", "sub/a.txt", "sub/.env", "sub/deep/d.txt", "sub/sub/a.txt", "my dir/a.txt", "my",
		"odd/-n", "odd/x y.txt", "odd/x", "odd/z .env", "odd/[a].txt", "odd/a.txt", "quoted/'q'", "quoted/q", `quoted/b\c`, "quoted/bc",
		"../a.txt", "../outside/a.txt", "../outside/inner/a.txt", "../outside/sub/a.txt", "../../home/a.txt", "../../home/sub/a.txt", "../../tmp/a.txt",
	}
	links = map[string]string{"link": "../outside/inner", "sub/out.txt": "../../outside/a.txt", "sub/deep/up": "../../../outside"}
)

// A folder is the scratch folder, with the files that every line starts with.
type folder struct {
	fresh map[string]time.Time
}

// longAgo is when every fresh file was changed, so that any later write shows.
var longAgo = time.Unix(1e9, 0)

func newFolder(t *testing.T) *folder {
	for _, entry := range testutil.Must(os.ReadDir(scratch)) {
		testutil.Check(t, os.RemoveAll(filepath.Join(scratch, entry.Name())))
	}
	for _, name := range files {
		path := filepath.Join(project, name)
		testutil.Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		testutil.Check(t, os.WriteFile(path, []byte(path+"\n"), 0o600))
		testutil.Check(t, os.Chtimes(path, longAgo, longAgo))
	}
	for name, target := range links {
		testutil.Check(t, os.Symlink(target, filepath.Join(project, name)))
	}
	return &folder{fresh: changeTimes(t)}
}

// changeTimes returns when each regular file in the scratch folder was last written.
func changeTimes(t *testing.T) map[string]time.Time {
	times := map[string]time.Time{}
	testutil.Check(t, filepath.WalkDir(scratch, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			times[path] = testutil.Must(entry.Info()).ModTime()
		}
		return err
	}))
	return times
}

// A trace is what a line did.
type trace struct {
	calls   []stubCall
	written []string
}

// A stubCall is one run of a stub.
type stubCall struct {
	dir   string
	input string // the file that was its standard input, if any
	words []string
}

// run runs a line, and waits for all that it starts.
func (f *folder) run(t *testing.T, shell, line string) trace {
	records, recorder, err := os.Pipe()
	testutil.Check(t, err)
	defer func() { _ = records.Close() }()
	cmd := exec.Command(tools+"/"+shell, "-c", "--", line)
	cmd.Dir, cmd.Env = project, []string{"PATH=" + tools, "HOME=" + home, "TMPDIR=" + tempDir}
	cmd.ExtraFiles = []*os.File{7 - 3: recorder}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	testutil.Check(t, cmd.Start())
	testutil.Check(t, recorder.Close())

	// A mutation can make a loop endless. What it did until then still counts.
	limit := time.AfterFunc(time.Second, func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) })
	recorded := testutil.Must(io.ReadAll(records))
	_ = cmd.Wait() // Many lines fail.
	limit.Stop()

	did := trace{calls: parseRecords(string(recorded))}
	now := changeTimes(t)
	for _, path := range slices.Sorted(maps.Keys(now)) {
		if !now[path].Equal(f.fresh[path]) {
			did.written = append(did.written, path)
		}
	}
	return did
}

// parseRecords reads what testdata/stub writes.
func parseRecords(text string) (calls []stubCall) {
	fields := strings.Split(text, "\x00")
	for len(fields) > 1 {
		end := 1 + testutil.Must(strconv.Atoi(fields[0]))
		calls = append(calls, stubCall{dir: fields[1], input: fields[2], words: fields[3:end]})
		fields = fields[end:]
	}
	return calls
}

// realPath returns the file that the system opens for a name, if its folder exists.
func realPath(dir, name string) (path string, hasFolder bool) {
	if !filepath.IsAbs(name) {
		name = dir + "/" + name // Join would resolve ".." without looking at links.
	}
	if path, err := filepath.EvalSymlinks(name); err == nil {
		return path, true
	}
	parent, last := filepath.Split(name)
	parent, err := filepath.EvalSymlinks(parent)
	return filepath.Join(parent, last), err == nil
}
