package manual

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

var (
	link        = regexp.MustCompile(`(?m)\]\(([^)\s]+)[^)]*\)|^\[[^]]+\]: +(\S+)|\b(?:src|href)="([^"]+)"`)
	heading     = regexp.MustCompile(`(?m)^#+ +(.*)$`)
	notInAnchor = regexp.MustCompile(`\]\([^)]*\)|[^\pL\pN _-]`)
	// pathOfPage finds one in a comment or a message, but not at the end of a longer path.
	pathOfPage = regexp.MustCompile(`(?:^|[^\w/]|\.\./)(docs/[\w/-]+\.(?:md|png|svg)(?:#[\w-]+)?)`)
)

// anchors returns those of a page's headings, as GitHub makes them.
func (p page) anchors() (all []string) {
	seen := map[string]int{}
	for _, match := range heading.FindAllStringSubmatch(p.prose, -1) {
		anchor := strings.ReplaceAll(strings.ToLower(notInAnchor.ReplaceAllString(match[1], "")), " ", "-")
		if seen[anchor]++; seen[anchor] > 1 {
			anchor = fmt.Sprint(anchor, "-", seen[anchor]-1)
		}
		all = append(all, anchor)
	}
	return all
}

// checkLink follows a link that is in a file.
func checkLink(from, target string) error {
	file, anchor, hasAnchor := strings.Cut(target, "#")
	if file == "" {
		file = from
	} else {
		file = path.Join(path.Dir(from), file)
	}
	if _, err := fs.Stat(repository, file); err != nil {
		return errors.New("there is no such file")
	}
	if hasAnchor && (path.Ext(file) != ".md" || !slices.Contains(readPage(file).anchors(), anchor)) {
		return errors.New("there is no such heading")
	}
	return nil
}

func TestNoLinkIsDead(t *testing.T) {
	checked := 0
	for _, p := range pages() {
		for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(p.prose, ""), -1) {
			target := match[1] + match[2] + match[3]
			if strings.Contains(target, ":") {
				continue // It leads out of the repository.
			}
			if err := checkLink(p.path, target); err != nil {
				t.Errorf("%s links to %s, but %v", p.path, target, err)
			}
			checked++
		}
	}
	Same(t, "links were found", checked > 0, true)
	WantFailure(t, checkLink("README.md", "docs/nothing.md"), "file")
	WantFailure(t, checkLink("README.md", "#nothing"), "heading")
}

func TestTheSourceNamesOnlyPagesThatExist(t *testing.T) {
	for _, name := range filesIn(".") {
		isScript := strings.HasPrefix(name, ".ci/") || strings.HasPrefix(name, "scripts/")
		if !isScript && !slices.Contains([]string{".go", ".js", ".html", ".css", ".jsonc", ".txt", ".sql"}, path.Ext(name)) {
			continue
		}
		for i, line := range strings.Split(readText(name), "\n") {
			// The code of a test makes up paths.
			if !strings.Contains(line, "docs/") || strings.HasSuffix(name, "_test.go") && !strings.HasPrefix(strings.TrimSpace(line), "//") {
				continue
			}
			for _, match := range pathOfPage.FindAllStringSubmatch(line, -1) {
				if err := checkLink(".", match[1]); err != nil {
					t.Errorf("%s:%d names %s, but %v", name, i+1, match[1], err)
				}
			}
		}
	}
}
