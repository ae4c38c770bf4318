package web

import (
	"cmp"
	"context"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/present"
	"github.com/grantbook/grantbook/internal/rule"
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
	// CountedSince is zero if nothing is known of any grant's use.
	CountedSince time.Time `json:"counted_since,omitzero"`
	// UseError says why the history could not be read.
	UseError string `json:"use_error,omitempty"`
	// Ended is set if the search is the ID of a grant that has left the book.
	Ended *endedJSON `json:"ended,omitempty"`
}

type grantJSON struct {
	ID          string             `json:"id"`
	Decision    grantbook.Decision `json:"decision"`
	Rule        string             `json:"rule"`
	Note        string             `json:"note"`
	Project     string             `json:"project"`
	ProjectName string             `json:"project_name"`
	Agent       string             `json:"agent"`
	By          string             `json:"by"`
	Added       time.Time          `json:"added,omitzero"`
	Expires     time.Time          `json:"expires,omitzero"`
	LastUsed    time.Time          `json:"last_used,omitzero"`
	Uses        int64              `json:"uses"`
}

func showGrant(g *grantbook.Grant, use history.Use) grantJSON {
	shown := grantbook.Rule(rule.Rule(g.Rule).Masked()) // An earlier release may have kept a secret.
	shown.Expires = time.Time{}                         // The end has a key of its own.
	return grantJSON{
		ID: g.ID, Decision: g.Decision, Rule: present.Sentence(shown), Note: safe.Text(shown.Note),
		Project: safe.Text(g.Project), ProjectName: safe.Text(present.ProjectName(g.Project)),
		Agent: safe.Text(g.Agent), By: safe.Text(g.By), Added: g.Added, Expires: g.Expires,
		LastUsed: use.Last, Uses: use.Count,
	}
}

// serveGrants lists one page of the grants that pass some filters, newest first.
func (h *Handler) serveGrants(w http.ResponseWriter, r *http.Request) error {
	limit, err := readNumber(r, "limit", defaultGrantsLimit, maxGrantsLimit)
	if err != nil {
		return err
	}
	offset, err := readNumber(r, "offset", 0, math.MaxInt32)
	if err != nil {
		return err
	}
	filter, err := readGrantFilter(r)
	if err != nil {
		return err
	}
	grants, err := h.book.List(r.Context())
	if err != nil {
		return err
	}
	page := grantsJSON{Total: len(grants), Projects: busiestProjects(grants), Grants: []grantJSON{}}
	uses, err := h.uses(r)
	if err != nil {
		page.UseError = safe.Text(err.Error()) // The grants can still be listed and revoked.
	}
	page.CountedSince = uses.Since

	// A decision links to its grant by a search for the ID, which must find no other.
	if i := slices.IndexFunc(grants, func(g grantbook.Grant) bool { return g.ID == filter.search }); i >= 0 {
		grants = grants[i : i+1]
	} else if page.Ended = h.findEnded(r.Context(), filter.search, uses); page.Ended != nil {
		grants = nil
	}
	for i := range slices.Backward(grants) {
		g := &grants[i]
		if !filter.passes(g, uses) {
			continue
		}
		if page.Matching >= offset && len(page.Grants) < limit {
			page.Grants = append(page.Grants, showGrant(g, uses.ByGrant[g.ID]))
		}
		page.Matching++
	}
	return reply(w, page)
}

// uses returns how the grants were used. Until a call has been recorded it knows nothing,
// since the program may never record one.
func (h *Handler) uses(r *http.Request) (history.Uses, error) {
	reader := h.history(r.Context())
	latest, err := reader.Find(r.Context(), history.Filter{Limit: 1})
	if err != nil {
		return history.Uses{}, err
	}
	uses, err := reader.Uses(r.Context())
	if err != nil || len(latest) == 0 && len(uses.ByGrant) == 0 {
		return history.Uses{}, err
	}
	return h.ended.carryUses(uses), nil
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
	projects := escapeAll(byCount[:min(len(byCount), maxProjects)])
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
	revoked, err := h.grantsWithIDs(r.Context(), request.IDs)
	if err != nil {
		return err
	}
	if err := h.book.Revoke(r.Context(), request.IDs...); err != nil {
		return err
	}
	h.ended.add(revoked)
	return reply(w, doneJSON{OK: true, Undo: h.undos.add(change{revoked: revoked})})
}

// grantsWithIDs returns those of some grants that the book still has, oldest first.
func (h *Handler) grantsWithIDs(ctx context.Context, ids []string) ([]grantbook.Grant, error) {
	isWanted := setOf(ids)
	return h.grantsWhere(ctx, func(g *grantbook.Grant) bool { return isWanted[g.ID] })
}

func (h *Handler) grantsWhere(ctx context.Context, isWanted func(*grantbook.Grant) bool) ([]grantbook.Grant, error) {
	grants, err := h.book.List(ctx)
	var found []grantbook.Grant
	for i := range grants {
		if isWanted(&grants[i]) {
			found = append(found, grants[i])
		}
	}
	return found, err
}

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}
