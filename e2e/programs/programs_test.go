package programs

import (
	"flag"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
)

var (
	seed  = flag.Uint64("seed", 1, "chooses the lines")
	lines = flag.Int("lines", 30, "how many lines to run for each program")
)

// otherMakes are programs that stand in for one of the catalog's on some machines: macOS has
// the original awk, Alpine has BusyBox, and Claude Code brings its own grep and find.
var otherMakes = map[string][]string{
	"awk": {"original-awk", "busybox awk"}, "sed": {"busybox sed"}, "grep": {"ugrep"}, "find": {"bfs"},
}

// helpers are what a program starts to do its own work. No argument chooses them.
var helpers = map[string]string{
	"egrep": "grep", "fgrep": "grep", "zcat": "gzip", "locale": "gzip", "file": "gzip", "fdfind": "ls", "xargs": "echo",
	"npm": "node", "batcat": "less", "ag": "sh git", "yq": "jq",
	// Some subcommands are scripts, and --help shows a manual.
	"git": "git-bisect git-submodule basename envsubst gettext sed uname man col groff grotty locale nroff preconv tbl troff",
}

// slowToStart take half a second under strace, so they run a tenth of the lines.
var slowToStart = regexp.MustCompile(`^(npm|git submodule)`)

// ownState are the files in the project that a program keeps up to date as it reads.
var ownState = map[string]string{"git": ".git/index"}

func TestProgramsDoOnlyWhatTheFactsSay(t *testing.T) {
	sandbox.Require(t)
	for program := range strings.FieldsSeq(os.Getenv(requiredVariable)) {
		if !isInstalled(program) {
			t.Errorf("%s is not installed", program)
		}
	}
	entries := catalog.Entries()
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		entry := entries[key]
		if entry.Effect == catalog.Runs || entry.Service {
			continue
		}
		parents := strings.Fields(key)
		for name := range strings.FieldsSeq(entry.Names) {
			words := append(slices.Clone(parents[:len(parents)-1]), name)
			for _, program := range append([]string{words[0]}, otherMakes[words[0]]...) {
				command := append(strings.Fields(program), words[1:]...)
				if isInstalled(command[0]) {
					t.Run(strings.Join(command, " "), subject{entry, words, command}.test)
				}
			}
		}
	}
}

// A subject is a program or a subcommand that is said only to read or edit.
type subject struct {
	entry   *catalog.Program
	words   []string // name it in the catalog
	command []string // start it
}

func (s subject) test(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	name := fnv.New64()
	name.Write([]byte(t.Name()))
	g := generator{Rand: rand.New(rand.NewPCG(*seed, name.Sum64())), entry: s.entry, options: s.options(f)}
	wanted := *lines
	if s.entry.Language != catalog.NoLanguage {
		wanted *= 10 // A script has many more forms than options have.
	} else if slowToStart.MatchString(strings.Join(s.words, " ")) {
		wanted = max(1, wanted/10)
	}
	seen := map[string]bool{}
	succeeded := 0
	for tries := 0; len(seen) < wanted && tries < 100*wanted; tries++ {
		args := g.args()
		facts := factsOf(slices.Concat(s.words, args))
		if !isOnlyAboutFiles(facts) || seen[facts.String()] {
			continue
		}
		seen[facts.String()] = true
		// With this, GNU's programs read options only before the first operand, as BSD's do.
		var variables []string
		if s.entry.Order == catalog.EitherOrder && g.IntN(3) == 0 {
			variables = []string{"POSIXLY_CORRECT=1"}
		}
		did := f.run(t, slices.Concat(s.command, args), variables)
		for _, surprise := range s.surprises(f, facts, did) {
			t.Errorf("%s %q %s", variables, slices.Concat(s.command, args), surprise)
		}
		if did.succeeded {
			succeeded++
		}
		if did.changedFolder {
			f = newFolder(t)
		}
	}
	t.Logf("ran %d lines, of which %d succeeded", len(seen), succeeded)
}

var optionInHelp = regexp.MustCompile(`\B--?[A-Za-z][\w-]*`)

// options returns the entry's options. If it takes any other, they include those in the program's help.
func (s subject) options(f *folder) []string {
	options := s.entry.OptionNames()
	if s.entry.AnyOption {
		help := exec.Command(s.command[0], append(slices.Clone(s.command[1:]), "--help")...)
		help.Dir, help.Env = f.home, f.environment()
		text, _ := help.CombinedOutput() // Some programs print their help as an error.
		options = append(options, optionInHelp.FindAllString(string(text), -1)...)
	}
	return options
}

func factsOf(texts []string) *argv.Command {
	var words []argv.Word
	for _, text := range texts {
		words = append(words, argv.Literal(text))
	}
	return argv.Read(words, argv.Input{})
}

// isOnlyAboutFiles reports whether a command is said to start nothing and to read no service.
func isOnlyAboutFiles(facts *argv.Command) bool {
	startsSomething := slices.ContainsFunc(facts.Steps, func(step argv.Step) bool { return step.Write == nil })
	return facts.Effect != catalog.Runs && !facts.ReadsService && !startsSomething
}

// surprises returns what a command did that its facts do not say.
func (s subject) surprises(f *folder, facts *argv.Command, did trace) (found []string) {
	dir := f.project
	for _, chdir := range facts.Chdirs {
		dir = filepath.Join(dir, chdir.Text)
	}
	files := slices.Clone(facts.Files)
	for _, step := range facts.Steps {
		files = append(files, *step.Write)
	}
	if state := ownState[s.words[0]]; state != "" {
		files = append(files, argv.File{Word: argv.Literal(filepath.Join(f.project, state)), Effect: catalog.Edits})
	}
	isNamed := func(path string, effect catalog.Effect) bool {
		_, existed := f.fresh[path]
		return slices.ContainsFunc(files, func(file argv.File) bool {
			named := file.Text
			if !filepath.IsAbs(named) {
				named = filepath.Join(dir, named)
			}
			isNewParent := !existed && isWithin(named, path)
			return file.Effect >= effect && (isWithin(path, named) || isNewParent)
		})
	}
	for _, path := range did.written {
		if !isNamed(path, catalog.Edits) {
			found = append(found, "wrote "+strings.TrimPrefix(path, f.top))
		}
	}
	for _, path := range did.read {
		// Many programs look for their settings in the project.
		if !isWithin(path, f.project) && !isNamed(path, catalog.Reads) {
			found = append(found, "read "+strings.TrimPrefix(path, f.top))
		}
	}
	for _, program := range did.started {
		if program != s.command[0] && !catalog.Has(helpers[s.command[0]], program) {
			found = append(found, "started "+program)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func isWithin(path, dir string) bool { return path == dir || strings.HasPrefix(path, dir+"/") }
