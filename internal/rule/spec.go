// Package rule holds a rule as it is written, before it is compiled for
// matching. Its plain structs mirror the public Rule and Grant, so that the
// internal packages need not import the root.
package rule

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// The public package has aliases of these types, and documents them.
type (
	// Decision is what a rule or a verdict says.
	Decision string
	// Severity marks a rule as dangerous, or is empty.
	Severity string
	// Effect is how much an action does.
	Effect string
)

// The values of Rule.Decision and Rule.Severity.
const (
	Allow  = "allow"
	Deny   = "deny"
	Ask    = "ask"
	Danger = "danger"
)

// The values of Rule.Does.
const (
	Read = "read"
	Edit = "edit"
	Run  = "run"
)

// Rule mirrors the public Rule, which documents the fields. A new field also
// needs an entry in [Fields].
type Rule struct {
	Tool     string            `json:"tool"`
	Decision Decision          `json:"decision"`
	Under    string            `json:"under,omitempty"`
	Name     string            `json:"name,omitempty"`
	Host     string            `json:"host,omitempty"`
	Command  string            `json:"command,omitempty"`
	Args     []string          `json:"args,omitempty"`
	ArgsAny  []string          `json:"args-any,omitempty"`
	Env      []string          `json:"env,omitempty"`
	Exact    bool              `json:"exact,omitempty"`
	Where    map[string]string `json:"where,omitempty"`
	Does     Effect            `json:"does,omitempty"`
	Project  string            `json:"project,omitempty"`
	Note     string            `json:"note,omitempty"`
	Severity Severity          `json:"severity,omitempty"`
	Expires  time.Time         `json:"expires,omitzero"`
}

// Grant mirrors the public Grant. A static rule is a Grant with only its Rule set.
type Grant struct {
	ID string `json:"id,omitempty"`
	Rule
	Agent string    `json:"agent,omitempty"`
	By    string    `json:"by,omitempty"`
	Added time.Time `json:"added,omitzero"`
}

// Field describes one key of a rule or a grant. Copying, decoding and the checks
// that all keys share go through this description, so they cannot miss a key.
// Exactly one of the accessors is set.
type Field struct {
	Key string
	// Narrows says that the key makes a rule fire on fewer calls.
	Narrows bool
	// GrantOnly says that a static rule cannot have the key.
	GrantOnly bool

	Text  func(*Grant) *string
	Words func(*Grant) *[]string
	Pairs func(*Grant) *map[string]string
	Flag  func(*Grant) *bool
	Time  func(*Grant) *time.Time
}

// Fields lists every key, in the order in which an error message names them.
var Fields = []*Field{
	{Key: "tool", Text: func(g *Grant) *string { return &g.Tool }},
	{Key: "decision", Text: func(g *Grant) *string { return (*string)(&g.Decision) }},
	{Key: "under", Narrows: true, Text: func(g *Grant) *string { return &g.Under }},
	{Key: "host", Narrows: true, Text: func(g *Grant) *string { return &g.Host }},
	{Key: "command", Narrows: true, Text: func(g *Grant) *string { return &g.Command }},
	{Key: "args", Narrows: true, Words: func(g *Grant) *[]string { return &g.Args }},
	{Key: "args-any", Narrows: true, Words: func(g *Grant) *[]string { return &g.ArgsAny }},
	{Key: "env", Words: func(g *Grant) *[]string { return &g.Env }},
	{Key: "exact", Narrows: true, Flag: func(g *Grant) *bool { return &g.Exact }},
	{Key: "name", Narrows: true, Text: func(g *Grant) *string { return &g.Name }},
	{Key: "where", Narrows: true, Pairs: func(g *Grant) *map[string]string { return &g.Where }},
	{Key: "does", Narrows: true, Text: func(g *Grant) *string { return (*string)(&g.Does) }},
	{Key: "project", Narrows: true, Text: func(g *Grant) *string { return &g.Project }},
	{Key: "note", Text: func(g *Grant) *string { return &g.Note }},
	{Key: "severity", Text: func(g *Grant) *string { return (*string)(&g.Severity) }},
	{Key: "expires", Time: func(g *Grant) *time.Time { return &g.Expires }},
	{Key: "id", GrantOnly: true, Text: func(g *Grant) *string { return &g.ID }},
	{Key: "agent", GrantOnly: true, Text: func(g *Grant) *string { return &g.Agent }},
	{Key: "by", GrantOnly: true, Text: func(g *Grant) *string { return &g.By }},
	{Key: "added", GrantOnly: true, Time: func(g *Grant) *time.Time { return &g.Added }},
}

// IsSet reports whether the grant has a value for the field.
func (f *Field) IsSet(g *Grant) bool {
	switch {
	case f.Text != nil:
		return *f.Text(g) != ""
	case f.Words != nil:
		return len(*f.Words(g)) > 0
	case f.Pairs != nil:
		return len(*f.Pairs(g)) > 0
	case f.Flag != nil:
		return *f.Flag(g)
	}
	return !f.Time(g).IsZero()
}

// AppendStrings appends all the text that the grant has in the field.
func (f *Field) AppendStrings(texts []string, g *Grant) []string {
	switch {
	case !f.IsSet(g):
	case f.Text != nil:
		texts = append(texts, *f.Text(g))
	case f.Words != nil:
		texts = append(texts, *f.Words(g)...)
	case f.Pairs != nil:
		for _, key := range slices.Sorted(maps.Keys(*f.Pairs(g))) {
			texts = append(texts, key, (*f.Pairs(g))[key])
		}
	}
	return texts
}

// IsBlanket reports whether the rule has no narrower, and so fires on every call
// of its tools by a policy of the given project.
func (g *Grant) IsBlanket(project string) bool {
	return !slices.ContainsFunc(Fields, func(f *Field) bool {
		return f.Narrows && f.IsSet(g) && (f.Key != "project" || g.Project != project)
	})
}

// Detach gives the grant memory of its own. That includes its strings, because
// a suggested host or word is a part of a call's text, which may be megabytes
// long and would otherwise live as long as the grant.
func (g *Grant) Detach() {
	for _, f := range Fields {
		switch {
		case f.Text != nil:
			*f.Text(g) = strings.Clone(*f.Text(g))
		case f.Words != nil:
			words := CloneWords(*f.Words(g))
			for i, word := range words {
				words[i] = strings.Clone(word)
			}
			*f.Words(g) = words
		case f.Pairs != nil:
			pairs := ClonePairs(*f.Pairs(g))
			for key, value := range pairs {
				pairs[key] = strings.Clone(value)
			}
			*f.Pairs(g) = pairs
		}
	}
}

// CloneWords copies a list. An empty list becomes nil, as it would by a trip
// through JSON.
func CloneWords(words []string) []string {
	if len(words) == 0 {
		return nil
	}
	return slices.Clone(words)
}

// ClonePairs is CloneWords for a map.
func ClonePairs(pairs map[string]string) map[string]string {
	if len(pairs) == 0 {
		return nil
	}
	return maps.Clone(pairs)
}
