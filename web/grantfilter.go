package web

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/rule/duration"
	"github.com/grantbook/grantbook/internal/safe"
)

// A grantFilter chooses the grants that a request lists.
type grantFilter struct {
	project   *string // if set, the grant's own project
	appliesIn string  // a project, or "" for any

	onlyUnused bool
	unusedFor  time.Duration // zero means since counting began

	search string
	terms  []string
	// samples has the search as the calls that it may stand for, in each project met so far.
	samples map[sampleKey]*sample
}

type sampleKey struct{ project, tool string }

func readGrantFilter(r *http.Request) (*grantFilter, error) {
	query := r.URL.Query()
	f := &grantFilter{appliesIn: query.Get("applies_in"), search: strings.TrimSpace(query.Get("search")), samples: map[sampleKey]*sample{}}
	f.terms = history.Filter{Search: f.search}.SearchTerms()
	if query.Has("project") {
		f.project = new(query.Get("project"))
	}
	unused := query.Get("unused")
	lasts, isDuration := duration.Parse(unused)
	if unused != "" && unused != "ever" && !isDuration {
		return nil, badRequestf("unused is %q; write ever, or a length of time such as 30d", safe.Clip(unused))
	}
	f.onlyUnused, f.unusedFor = unused != "", lasts
	return f, nil
}

func (f *grantFilter) passes(g *grantbook.Grant, uses history.Uses) bool {
	switch {
	case f.project != nil && safe.Text(g.Project) != *f.project,
		f.appliesIn != "" && g.Project != "" && safe.Text(g.Project) != f.appliesIn,
		f.onlyUnused && !f.isUnused(g, uses):
		return false
	}
	return f.search == "" || f.hasEveryTerm(g) || f.appliesToSearch(g)
}

// isUnused reports whether a grant is known to be unused. One that is younger than the
// time asked about is not, and nor is any if counting began within that time.
func (f *grantFilter) isUnused(g *grantbook.Grant, uses history.Uses) bool {
	use := uses.ByGrant[g.ID]
	if uses.Since.IsZero() {
		return false
	}
	if f.unusedFor == 0 {
		return use.Count == 0
	}
	start := time.Now().Add(-f.unusedFor)
	return use.Last.Before(start) && g.Added.Before(start) && uses.Since.Before(start)
}

// answerNames are the answers that make each kind of grant, by which people remember it.
var answerNames = map[grantbook.Decision]string{grantbook.Allow: "always", grantbook.Deny: "never"}

// hasEveryTerm searches the text that the page shows for a grant.
func (f *grantFilter) hasEveryTerm(g *grantbook.Grant) bool {
	shown := showGrant(g, history.Use{})
	text := strings.ToLower(strings.Join([]string{shown.Rule, shown.Note, shown.Project, shown.By}, "\n"))
	return !slices.ContainsFunc(f.terms, func(term string) bool {
		return !strings.Contains(text, term) && !history.IDsHave(term, shown.ID, shown.Agent) && term != answerNames[g.Decision]
	})
}

// appliesToSearch reads the search as a shell line, and as a path or a URL if it looks like
// one. So "go test ./..." finds the grant for "go test".
func (f *grantFilter) appliesToSearch(g *grantbook.Grant) bool {
	subject := f.search
	if len(f.terms) == 1 {
		subject = strings.Trim(subject, `"`)
	}
	// This spares a large book the compiling of every grant.
	if g.Command != "" && !strings.Contains(subject, strings.TrimSuffix(g.Command, "*")) {
		return false
	}
	tools := []string{"Bash"}
	if isOneWord := !strings.Contains(subject, " "); isOneWord && isURL(subject) {
		tools = []string{"WebFetch"}
	} else if isOneWord && strings.ContainsAny(subject, "./") {
		tools = append(tools, "Read", "Write")
	}
	// A grant for one tool, such as Codex's shell, is tried with that tool.
	if g.Tool != "*" && (g.Command != "" || g.Host != "") {
		tools = []string{g.Tool}
	}
	return slices.ContainsFunc(tools, func(tool string) bool {
		key := sampleKey{g.Project, tool}
		if f.samples[key] == nil {
			f.samples[key] = newSample(place{project: g.Project, root: rootOf(g.Project)}, tool, subject)
		}
		return f.samples[key].meets(g.Rule)
	})
}
