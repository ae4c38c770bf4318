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

// FromRoot shortens the paths in a verdict's Part that are in a root: `the path "/srv/shop/a.go"`
// becomes `the path "a.go"`. A command stays as it was written.
func FromRoot(part, root string) string {
	if root == "" || strings.HasPrefix(part, "the command ") {
		return part
	}
	quotedRoot := strings.TrimSuffix(safe.Quote(root), `"`)
	return strings.ReplaceAll(part, " "+quotedRoot+"/", ` "`)
}

// WithProjectName is Sentence for a rule that has been described already.
func WithProjectName(sentence, project string) string {
	return strings.ReplaceAll(sentence, "("+safe.Word(project)+")", "("+safe.Word(ProjectName(project))+")")
}

// InRoot gives a path in a root from there. Any other text stays as it is.
func InRoot(path, root string) string {
	if root == "" {
		return path
	}
	return strings.TrimPrefix(path, root+"/")
}
