package history

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Reader finds what was recorded. Its methods may be called from any goroutine.
type Reader interface {
	// Find returns one page of the entries that pass a filter.
	Find(ctx context.Context, f Filter) ([]Entry, error)
	// Uses returns how each grant was used, also by entries that are no longer kept.
	Uses(ctx context.Context) (Uses, error)
}

// Uses says how the grants were used.
type Uses struct {
	// Since is when counting began. Nothing is known of a use before that, so a grant that
	// ByGrant lacks has been unused only since then. It is zero if nothing was ever counted.
	Since   time.Time
	ByGrant map[string]Use // by the grant's ID
}

// Use says how one grant was used.
type Use struct {
	Last  time.Time
	Count int64 // of calls
}

// Add returns the sum of two uses of a grant.
func (u Use) Add(other Use) Use {
	if other.Last.After(u.Last) {
		u.Last = other.Last
	}
	u.Count += other.Count
	return u
}

// DefaultPage is how many entries Find returns for a filter with no Limit.
const DefaultPage = 100

// Filter chooses entries. A field that is zero chooses all.
type Filter struct {
	// Agent is a whole name, its first word, or what stands before a sub-agent's name. So
	// "claude" and "claude 267cfbe2" both find "claude 267cfbe2 / Explore".
	Agent    string
	Project  string
	Grant    string // an ID, or the start of one
	Decision Decision
	Since    time.Time // at or after this
	Until    time.Time // before this
	// Search has words, and phrases in double quotes. An entry must have them all, in any letter case.
	Search string

	Before, After int64 // only entries with a lower number, and with a higher
	OldestFirst   bool  // the page starts with the oldest that passes, and not with the newest
	Limit         int   // the size of the page
}

// PageSize returns the most entries that Find returns.
func (f Filter) PageSize() int {
	if f.Limit <= 0 {
		return DefaultPage
	}
	return f.Limit
}

// AgentNames returns the two shorter names by which a filter finds an agent: "claude" and
// "claude 267cfbe2" for "claude 267cfbe2 / Explore".
func AgentNames(agent string) (program, session string) {
	program, _, _ = strings.Cut(agent, " ")
	session, _, _ = strings.Cut(agent, " / ")
	return program, session
}

var searchTerm = regexp.MustCompile(`"([^"]+)"|(\S+)`)

// SearchTerms returns the words and phrases of Search, in lower case.
func (f Filter) SearchTerms() []string {
	var terms []string
	for _, match := range searchTerm.FindAllStringSubmatch(strings.ToLower(f.Search), -1) {
		terms = append(terms, match[1]+match[2])
	}
	return terms
}

// minPartOfID is the length from which a word is not found in random letters by chance.
const minPartOfID = 6

// IDsHave reports whether a search term in lower case is in one of some IDs, or in an agent's
// name, which holds the ID of its session. A short word must stand alone there. Otherwise "go"
// would find the grant bhsohgorps4o, and "db" all the grants of "claude 267cdbe2".
func IDsHave(term string, ids ...string) bool {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	text := strings.ToLower(strings.Join(ids, "\n"))
	if len(term) >= minPartOfID || strings.ContainsFunc(term, isSeparator) {
		return strings.Contains(text, term)
	}
	return slices.Contains(strings.FieldsFunc(text, isSeparator), term)
}

// Passes reports whether the filter chooses an entry.
func (f Filter) Passes(e *Entry) bool {
	program, session := AgentNames(e.Agent)
	isGrant := func(id string) bool { return strings.HasPrefix(id, f.Grant) }
	switch {
	case e.Number <= f.After,
		f.Before != 0 && e.Number >= f.Before,
		f.Agent != "" && !slices.Contains([]string{program, session, e.Agent}, f.Agent),
		f.Project != "" && e.Project != f.Project,
		f.Grant != "" && !slices.ContainsFunc(e.Grants, isGrant),
		f.Decision != "" && e.Decision != f.Decision,
		e.Time.Before(f.Since),
		!f.Until.IsZero() && !e.Time.Before(f.Until):
		return false
	case f.Search == "":
		return true
	}
	text, ids := searchedText(e), append([]string{e.Agent, e.CallID}, e.Grants...)
	return !slices.ContainsFunc(f.SearchTerms(), func(term string) bool {
		return !strings.Contains(text, term) && !IDsHave(term, ids...)
	})
}

func searchedText(e *Entry) string {
	texts := []string{e.Project, e.Dir, e.Tool, e.Subject, e.Reason, e.Error, e.By, e.Label, e.Rule, e.Message}
	for _, part := range e.Parts {
		texts = append(texts, part.Part, part.Rule, part.Hint)
	}
	return strings.ToLower(strings.Join(texts, "\n"))
}

// Page returns the page that the filter chooses among entries, which are in the order of
// their numbers.
func (f Filter) Page(entries []Entry) []Entry {
	inOrder := slices.Backward(entries)
	if f.OldestFirst {
		inOrder = slices.All(entries)
	}
	var page []Entry
	for i := range inOrder {
		if len(page) == f.PageSize() {
			break
		}
		if f.Passes(&entries[i]) {
			page = append(page, entries[i])
		}
	}
	return page
}

type readerKey struct{}

// NewContext returns a context by which a request brings the page its history.
func NewContext(ctx context.Context, r Reader) context.Context {
	return context.WithValue(ctx, readerKey{}, r)
}

// FromContext returns the Reader that NewContext put in a context, if any.
func FromContext(ctx context.Context) (Reader, bool) {
	r, ok := ctx.Value(readerKey{}).(Reader)
	return r, ok
}
