package present

import (
	"path/filepath"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/gate/checkout"
	"github.com/grantbook/grantbook/internal/safe"
)

// ProjectName returns a project's short name, which for a path is its last segment. It is
// not escaped.
func ProjectName(project string) string {
	if !filepath.IsAbs(project) {
		return project
	}
	return filepath.Base(project)
}

// Branch returns the git branch on which a question's agent works, or "" if none is known.
func Branch(q *grantbook.Question) string {
	if !filepath.IsAbs(q.Root) {
		return ""
	}
	return safe.Text(safe.Clip(checkout.Branch(q.Root)))
}

// Sentence describes a rule for somebody who already sees which project it is about, and so
// gives that by its short name.
func Sentence(r grantbook.Rule) string {
	r.Project = ProjectName(r.Project)
	return r.String()
}

// FromRoot shortens the quoted paths of a sentence that are in a root: "/srv/shop/a.go" becomes "a.go".
func FromRoot(sentence, root string) string {
	if root == "" {
		return sentence
	}
	quotedRoot := strings.TrimSuffix(safe.Quote(root), `"`)
	return strings.NewReplacer("path "+quotedRoot+"/", `path "`, "file "+quotedRoot+"/", `file "`).Replace(sentence)
}
