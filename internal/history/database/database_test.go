package database

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/home"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// A server is a Database with the problems that it has reported.
type server struct {
	*Database
	mu       sync.Mutex
	problems []string
}

func start(t testing.TB, folder home.Folder) *server {
	s := &server{}
	s.Database = Open(folder, func(problem string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.problems = append(s.problems, problem)
	})
	t.Cleanup(func() { _ = s.Close() }) // Some tests leave it unable to write.
	return s
}

// problem returns the present problem, once all that was recorded has been tried.
func (s *server) problem(t testing.TB) string {
	_, _ = s.Uses(t.Context()) // It may be unreadable.
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.problems) == 0 {
		return ""
	}
	return s.problems[len(s.problems)-1]
}

// newFolder has a name that needs escaping in a URI.
func newFolder(t testing.TB) home.Folder {
	folder := home.Folder(filepath.Join(t.TempDir(), "a b+c#d%20&é"))
	Check(t, folder.Create())
	return folder
}

func entry(subject string, grants ...string) history.Entry {
	return history.Entry{Time: time.Now(), Agent: "claude 1", Tool: "Bash", Subject: subject, Decision: history.Allow, Grants: grants}.Masked()
}

func subjects(t testing.TB, r history.Reader) []string {
	t.Helper()
	entries, err := r.Find(t.Context(), history.Filter{OldestFirst: true, Limit: 100_000})
	Check(t, err)
	var all []string
	for _, e := range entries {
		all = append(all, e.Subject)
	}
	return all
}

func fileNames(folder home.Folder) []string {
	var names []string
	for _, file := range Must(os.ReadDir(string(folder))) {
		names = append(names, file.Name())
	}
	return names
}

func TestItFindsWhatMemoryFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	rarely := func(from ...string) string { return pick("", "", pick(from...)) }
	decisions := []string{"allow", "deny", "ask", "no-opinion"}
	const count = 700
	now := time.Now()
	timeAt := func(i int) time.Time { return now.Add(time.Duration(i-count) * time.Minute) }

	s, memory := start(t, newFolder(t)), history.NewMemory(count)
	for i := range count {
		e := entry(pick("go test ./...", `echo "É" 100%`, "a\\b\nc_d", "ls <a>"), []string{pick("aa", "b"), pick("ab", "c")}[:random.IntN(3)]...)
		e.Agent = pick("claude 1", "claude 1 / Explore", "claude 12", "codex 1", "my build bot", "bot")
		e.Project, e.Decision, e.Key = pick("/a", "/a/b", ""), history.Decision(pick(decisions...)), rarely(fmt.Sprint(i/5))
		if e.Time = timeAt(i); random.IntN(100) == 0 {
			e.Time = timeAt(random.IntN(count)) // The clock was wrong.
		}
		s.Record(e.Masked())
		memory.Record(e.Masked())
	}
	found := 0
	for range Rounds(50) {
		f := history.Filter{
			Agent: rarely("claude", "claude 1", "claude 1 / Explore", "my build bot", "bot", "cl"), Project: rarely("/a", "/a/b"),
			Grant: rarely("a", "ab", "b", "%"), Decision: history.Decision(rarely(decisions...)),
			Search:      rarely("TEST go", `"go test"`, "é", `a\b`, "100%", "c_d", "<a>", "subject", `"É"`),
			OldestFirst: random.IntN(2) == 0, Limit: random.IntN(30),
		}
		switch at := random.IntN(count); random.IntN(6) {
		case 0:
			f.Since = timeAt(at)
		case 1:
			f.Until = timeAt(at)
		case 2:
			f.Before = int64(at)
		case 3:
			f.After = int64(at)
		}
		want := Must(memory.Find(t.Context(), f))
		Same(t, fmt.Sprintf("%+v", f), Must(s.Find(t.Context(), f)), want)
		found += len(want)
	}
	Same(t, "whether the filters found much", found > Rounds(125), true)
	Same(t, "the uses", Must(s.Uses(t.Context())).ByGrant, Must(memory.Uses(t.Context())).ByGrant)
	Same(t, "the problem", s.problem(t), "")
}

func TestTwoEventsOfACallAreOneEntry(t *testing.T) {
	s := start(t, newFolder(t))
	first, second := entry("first", "a"), entry("second", "a", "b")
	first.Key, second.Key = "call", "call"
	s.Record(first)
	s.Record(entry("other"))
	Same(t, "the entries", subjects(t, s), []string{"first", "other"})
	s.Record(second)
	Same(t, "the entries", subjects(t, s), []string{"other", "second"})
	Same(t, "the uses", Must(s.Uses(t.Context())).ByGrant, map[string]history.Use{"a": {Last: first.Time, Count: 1}, "b": {Last: second.Time, Count: 1}})
}

func TestARestartKeepsEverything(t *testing.T) {
	folder, shop := newFolder(t), Session{Project: "/shop", Root: "/shop-2"}
	s := start(t, folder)
	s.KeepSession("claude", "1", shop)
	got, _ := s.Session("claude", "1")
	Same(t, "the session at once", got, shop)
	s.Heard("claude")
	s.Record(entry("ls"))
	Check(t, s.Close())

	s = start(t, folder)
	s.KeepSession("claude", "1", Session{Project: "/other"})
	for range 2 {
		got, _ = s.Session("claude", "1")
		Same(t, "the session", got, shop)
		Same(t, "the entries", subjects(t, s), []string{"ls"})
	}
	unknown, err := s.Session("codex", "1")
	Check(t, err)
	found := unknown != Session{}
	Same(t, "whether another kind has that session", found, false)
	Same(t, "whether it was just heard", time.Since(Must(s.LastHeard(t.Context()))["claude"]) < time.Minute, true)
}

func TestATimeFromAClockThatWasWrongDoesNotStick(t *testing.T) {
	s := start(t, newFolder(t))
	s.enqueue(func(b *batch) { b.heard["claude"] = time.Now().AddDate(1, 0, 0) })
	Must(s.LastHeard(t.Context()))
	s.Heard("claude")
	Same(t, "whether it was heard in the future", Must(s.LastHeard(t.Context()))["claude"].After(time.Now()), false)
}

func TestItsFilesArePrivateAndAReaderMakesNone(t *testing.T) {
	folder := newFolder(t)
	reader := ReadOnly(folder)
	Same(t, "the entries", subjects(t, reader), nil)
	Same(t, "the problem", reader.Problem(t.Context()), "")
	Same(t, "the files", fileNames(folder), nil)

	s := start(t, folder)
	s.Record(entry("ls"))
	Same(t, "the problem", s.problem(t), "")
	Same(t, "the entries beside a server", subjects(t, reader), []string{"ls"})
	Same(t, "the files", fileNames(folder), []string{"history.db", "history.db-shm", "history.db-wal"})
	for _, name := range fileNames(folder) {
		if mode := Must(os.Stat(filepath.Join(string(folder), name))).Mode(); runtime.GOOS != "windows" {
			Same(t, name, mode, 0o600)
		}
	}

	Check(t, s.Close())
	Same(t, "the entries without a server", subjects(t, reader), []string{"ls"})
	Same(t, "the files", fileNames(folder), []string{"history.db"})
}
