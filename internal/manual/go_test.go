package manual

import (
	"errors"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestTheREADMEsProgramRuns(t *testing.T) {
	SkipUnlessLong(t, "builds a program")
	t.Parallel()
	program := readPage("README.md").blocksIn("go")[0].code
	file := filepath.Join(t.TempDir(), "main.go")
	Check(t, os.WriteFile(file, []byte(program), 0o600))

	var screen strings.Builder
	cmd := exec.Command("go", "run", file)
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
	"os"
	"os/exec"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/nats-io/nats.go"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/hooks"
	"github.com/grantbook/grantbook/journal"
	"github.com/grantbook/grantbook/journal/natsjournal"
	"github.com/grantbook/grantbook/mcpguard"
	"github.com/grantbook/grantbook/terminal"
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
	typeErrors := newTypeChecker(t)
	for _, p := range pages() {
		for _, b := range p.blocksIn("go") {
			var errs []error
			switch {
			case strings.HasPrefix(b.code, "package "):
				errs = typeErrors(b.code)
			case strings.HasPrefix(b.code, "{"):
				if typeErrors(fmt.Sprintf(entryScope, "Tool", b.code)) != nil {
					errs = typeErrors(fmt.Sprintf(entryScope, "Program", b.code))
				}
			default:
				errs = typeErrors(fmt.Sprintf(fragmentScope, b.code))
			}
			if errs != nil {
				t.Errorf("%s:%d: %v", p.path, b.line, errs)
			}
			checked++
		}
	}
	Same(t, "blocks were found", checked > 0, true)
	Same(t, "a wrong fragment is noticed", len(typeErrors(fmt.Sprintf(fragmentScope, "book.NoSuchMethod()"))), 1)
}

// newTypeChecker returns a function that lists the errors in a file of Go. It overlooks
// unused variables and imports, which a fragment may have.
func newTypeChecker(t *testing.T) func(source string) []error {
	// One run of the go command finds the public packages, and all that they import.
	list := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}",
		".", "./fleet", "./hooks", "./journal/...", "./mcpguard", "./terminal", "./web")
	list.Dir, list.Stderr = "../..", t.Output()
	compiled := map[string]string{}
	for line := range strings.Lines(string(Must(list.Output()))) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		compiled[path] = file
	}
	files := token.NewFileSet()
	packages := importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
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
