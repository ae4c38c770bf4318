package web

import (
	"cmp"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
)

const (
	defaultGrantsLimit = 50
	maxGrantsLimit     = 1000
	// maxProjects bounds the projects that are offered as filters. A search finds the rest.
	maxProjects = 200
)

type grantsJSON struct {
	Total    int         `json:"total"`
	Matching int         `json:"matching"`
	Projects []string    `json:"projects"`
	Grants   []grantJSON `json:"grants"`
}

type grantJSON struct {
	ID       string             `json:"id"`
	Decision grantbook.Decision `json:"decision"`
	Rule     string             `json:"rule"`
	Note     string             `json:"note"`
	Project  string             `json:"project"`
	Agent    string             `json:"agent"`
	By       string             `json:"by"`
	Added    time.Time          `json:"added,omitzero"`
	Expires  time.Time          `json:"expires,omitzero"`
}

func showGrant(g *grantbook.Grant) grantJSON {
	rule := g.Rule
	rule.Expires = time.Time{} // The end has a key of its own.
	return grantJSON{
		ID: g.ID, Decision: g.Decision, Rule: rule.String(), Note: safe.Text(g.Note), Project: safe.Text(g.Project),
		Agent: safe.Text(g.Agent), By: safe.Text(g.By), Added: g.Added, Expires: g.Expires,
	}
}

// serveGrants lists one page of the grants that match a search, newest first.
func (h *Handler) serveGrants(w http.ResponseWriter, r *http.Request) error {
	limit, err := readNumber(r, "limit", defaultGrantsLimit, maxGrantsLimit)
	if err != nil {
		return err
	}
	offset, err := readNumber(r, "offset", 0, math.MaxInt32)
	if err != nil {
		return err
	}
	grants, err := h.book.List(r.Context())
	if err != nil {
		return err
	}
	query := r.URL.Query()
	words := strings.Fields(strings.ToLower(query.Get("search")))
	project, hasProject := query.Get("project"), query.Has("project")

	page := grantsJSON{Total: len(grants), Projects: busiestProjects(grants), Grants: []grantJSON{}}
	for i := range slices.Backward(grants) {
		g := &grants[i]
		if hasProject && safe.Text(g.Project) != project || !hasEveryWord(g, words) {
			continue
		}
		if page.Matching >= offset && len(page.Grants) < limit {
			page.Grants = append(page.Grants, showGrant(g))
		}
		page.Matching++
	}
	return reply(w, page)
}

// hasEveryWord searches the text that the page shows for a grant.
func hasEveryWord(g *grantbook.Grant, words []string) bool {
	if len(words) == 0 {
		return true
	}
	shown := showGrant(g)
	text := strings.ToLower(strings.Join([]string{shown.Rule, shown.Note, shown.Project, shown.Agent, shown.By, shown.ID}, " "))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// busiestProjects returns the projects with the most grants, in alphabetical order.
func busiestProjects(grants []grantbook.Grant) []string {
	counts := map[string]int{}
	for i := range grants {
		counts[grants[i].Project]++
	}
	delete(counts, "")
	byCount := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
	projects := []string{}
	for _, project := range byCount[:min(len(byCount), maxProjects)] {
		projects = append(projects, safe.Text(project))
	}
	slices.Sort(projects)
	return projects
}

type revokeRequest struct {
	IDs []string `json:"ids"`
}

func (h *Handler) serveRevoke(w http.ResponseWriter, r *http.Request) error {
	var request revokeRequest
	if err := readBody(w, r, &request); err != nil {
		return err
	}
	if len(request.IDs) == 0 {
		return badRequestf("the request has no ids; list the grants to revoke")
	}
	if err := h.book.Revoke(r.Context(), request.IDs...); err != nil {
		return err
	}
	return reply(w, doneJSON{OK: true})
}
