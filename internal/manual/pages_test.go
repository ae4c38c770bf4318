package manual

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"sync"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// repository is the checkout. Every path in these tests starts there.
var repository = os.DirFS("../..")

// A page is a file of Markdown.
type page struct {
	path   string
	blocks []block
	// prose is the text with every line of a block left empty.
	prose string
}

// A block is code between fences.
type block struct {
	language, code string
	line           int // of its first fence
	isNotRun       bool
}

var pages = sync.OnceValue(func() (all []page) {
	names := []string{"README.md", "CHANGELOG.md"}
	for _, name := range filesIn("docs") {
		if path.Ext(name) == ".md" {
			names = append(names, name)
		}
	}
	for _, name := range names {
		all = append(all, readPage(name))
	}
	return all
})

// filesIn returns the files below a folder, apart from git's, the installed tools and test data.
func filesIn(dir string) (names []string) {
	err := fs.WalkDir(repository, dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Type().IsRegular():
			names = append(names, name)
		case entry.IsDir() && skippedFolder.MatchString(entry.Name()):
			return fs.SkipDir
		}
		return nil
	})
	return Must(names, err)
}

var (
	skippedFolder = regexp.MustCompile(`^(\.git|\.tools|testdata|node_modules|dist)$`)
	notRunLine    = regexp.MustCompile(`^<!-- not run: \S.* -->$`)
	codeSpan      = regexp.MustCompile("``(?s:.+?)``|`[^`]+`")
)

func readText(name string) string {
	return strings.ReplaceAll(string(Must(fs.ReadFile(repository, name))), "\r\n", "\n")
}

func readPage(name string) page { return parsePage(name, readText(name)) }

func parsePage(name, text string) page {
	p := page{path: name}
	var open *block
	var indent, previous string
	for i, line := range strings.Split(text, "\n") {
		before, language, hasFence := strings.Cut(line, "```")
		isFence := hasFence && strings.TrimSpace(before) == ""
		switch {
		case isFence && open == nil:
			open, indent = &block{language: language, line: i + 1, isNotRun: notRunLine.MatchString(previous)}, before
		case isFence:
			p.blocks, open = append(p.blocks, *open), nil
		case open != nil:
			open.code += strings.TrimPrefix(line, indent) + "\n"
		default:
			p.prose += line
		}
		p.prose += "\n"
		previous = strings.TrimSpace(line)
	}
	return p
}

// blocksIn returns the page's blocks in a language.
func (p page) blocksIn(language string) (blocks []block) {
	for _, b := range p.blocks {
		if b.language == language {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// spans returns the code in the page's prose.
func (p page) spans() []string {
	spans := codeSpan.FindAllString(p.prose, -1)
	for i, span := range spans {
		spans[i] = strings.NewReplacer("\n", " ", `\|`, "|").Replace(strings.Trim(span, "`"))
	}
	return spans
}

func TestAPageIsCutIntoBlocksAndProse(t *testing.T) {
	p := parsePage("a.md", "`a \\| b`\n```sh\n`c`\n```\n<!-- not run: slow -->\n  ```sh\n  d\n  ```\n")
	Same(t, "the spans", strings.Join(p.spans(), ","), "a | b")
	Same(t, "the blocks", len(p.blocks), 2)
	Same(t, "the first", p.blocks[0] == block{"sh", "`c`\n", 2, false}, true)
	Same(t, "the second", p.blocks[1] == block{"sh", "d\n", 6, true}, true)
}
