package booktest

import (
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// codeBlocks returns the blocks of code in a language on a page of the manual.
func codeBlocks(page, language string) (blocks []string) {
	text := strings.ReplaceAll(string(Must(os.ReadFile("../../"+page))), "\r\n", "\n")
	for _, rest := range strings.Split(text, "```"+language+"\n")[1:] {
		block, _, _ := strings.Cut(rest, "```")
		blocks = append(blocks, block)
	}
	return blocks
}

// goCommand builds with the race detector if this test was built with it, so that
// it finds the packages already compiled.
func goCommand(verb string, args ...string) *exec.Cmd {
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	return exec.Command("go", slices.Concat([]string{verb, fmt.Sprint("-race=", race)}, args)...)
}

func TestTheTenRulesDoWhatTheirCommentsSay(t *testing.T) {
	opts := project(Must(ReadPolicy(strings.NewReader(codeBlocks("docs/rules.md", "jsonc")[0]))).Rules...)
	Same(t, "the rules", len(opts.Rules), 10)
	policy := Must(NewPolicy(newBook(t, running(Allow, "git")), opts))
	for want, calls := range map[string][]Call{
		"allow": {
			bash("cat README.md && go test ./..."), callOf("read_file", "file_path", "vendor/a.go"), callOf("Edit", "file_path", "docs/a.md"),
			callOf("WebFetch", "url", "https://pkg.go.dev/fmt"), callOf("mcp__github__get_issue", "owner", "acme"), bash("git commit -m fix"),
		},
		"ask":  {callOf("Edit", "file_path", "a.go"), callOf("mcp__github__get_issue", "owner", "other"), bash("cat /etc/hosts")},
		"once": {bash("git push")},
		"deny": {bash("cat api/.env.local"), bash("ls ~/.ssh"), callOf("Edit", "file_path", "vendor/a.md"), bash("git commit -nm fix")},
	} {
		for _, c := range calls {
			Same(t, c.Tool+string(c.Arguments), outcome(Must(policy.Evaluate(t.Context(), c))), want)
		}
	}
}

func TestTheREADMEsProgramRuns(t *testing.T) {
	t.Parallel()
	program := codeBlocks("README.md", "go")[0]
	file := filepath.Join(t.TempDir(), "main.go")
	Check(t, os.WriteFile(file, []byte(program), 0o600))

	var screen strings.Builder
	cmd := goCommand("run", file)
	cmd.Stdin, cmd.Stderr = strings.NewReader("a\n"), &screen
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, &screen)
	}
	Same(t, "the output", string(out), "agent-1: Bash is allowed by the human\n"+
		`agent-2: Bash is allowed by the grant "allow go test in this project (shop)"`+"\n")
}

// fragmentScope declares what the manual's fragments of Go take for granted.
const fragmentScope = `package manual

import (
	"context"
	"fmt"
	"net/http"
	"os/exec"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/nats-io/nats.go"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/hooks"
	"github.com/grantbook/grantbook/journal/natsjournal"
	"github.com/grantbook/grantbook/mcpguard"
	"github.com/grantbook/grantbook/web"
)

var (
	ctx           context.Context
	book          *grantbook.Book
	policy, lead  *grantbook.Policy
	call          grantbook.Call
	question      grantbook.Question
	shown         grantbook.Verdict
	show          func([]grantbook.Group)
	client        *mcp.Client
	mux           *http.ServeMux
	url, worktree string
)

func _() error {
%s
	return nil
}
`

// entryScope holds an entry of the catalog, whose type is the first argument.
const entryScope = `package manual

import . "github.com/grantbook/grantbook/internal/call/catalog"

var _ = []%s{
%s}
`

func TestTheManualsGoCompiles(t *testing.T) {
	t.Parallel()
	checked := 0
	typeErrors := newTypeChecker()
	for _, page := range append(Must(fs.Glob(os.DirFS("../.."), "docs/*.md")), "README.md") {
		for _, block := range codeBlocks(page, "go") {
			var errs []error
			switch {
			case strings.HasPrefix(block, "package "):
				errs = typeErrors(block)
			case strings.HasPrefix(block, "{"):
				if typeErrors(fmt.Sprintf(entryScope, "Tool", block)) != nil {
					errs = typeErrors(fmt.Sprintf(entryScope, "Program", block))
				}
			default:
				errs = typeErrors(fmt.Sprintf(fragmentScope, block))
			}
			if errs != nil {
				t.Errorf("%s: %v in:\n%s", page, errs, block)
			}
			checked++
		}
	}
	Same(t, "blocks were found", checked > 0, true)
	Same(t, "a wrong fragment is noticed", len(typeErrors(fmt.Sprintf(fragmentScope, "book.NoSuchMethod()"))), 1)
}

// newTypeChecker returns a function that lists the errors in a file of Go. It overlooks
// unused variables and imports, which a fragment may have.
func newTypeChecker() func(source string) []error {
	files := token.NewFileSet()
	packages := importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) {
		compiled, err := goCommand("list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(compiled)))
	})
	return func(source string) (errs []error) {
		file, err := parser.ParseFile(files, "block.go", source, 0)
		if err != nil {
			return []error{err}
		}
		config := types.Config{Importer: packages, Error: func(err error) {
			if typeErr, _ := errors.AsType[types.Error](err); !typeErr.Soft {
				errs = append(errs, err)
			}
		}}
		_, _ = config.Check("manual", files, []*ast.File{file}, nil) // Error has heard of every error.
		return errs
	}
}
