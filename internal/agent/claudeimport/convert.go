package claudeimport

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
)

// Options says where the settings came from, and where the grants will hold.
type Options struct {
	// Project confines every grant to one project. If it is empty, they hold in all.
	Project string
	// WorkDir is the folder in which Claude Code starts, relative to the root of the
	// checkout. Empty means the root.
	WorkDir string
	// SourceDirs are what a path with one leading slash may start from. An allow uses the
	// first, and a deny or an ask all of them. Empty means WorkDir.
	SourceDirs []string
	// Windows says that "//c/x" means "C:/x".
	Windows bool
	// RealPath returns a directory with its symbolic links resolved. It may be nil.
	RealPath func(dir string) string
}

// Fate is what became of a rule that did not carry over exactly.
type Fate string

// The fates. Only Lost can let through a call that Claude Code would have stopped.
const (
	Narrower Fate = "narrower" // an allow that covers less than it did
	Wider    Fate = "wider"    // a deny or an ask that covers more than it did
	LeftOut  Fate = "left out" // an allow, or a rule that stops no call of an agent
	Lost     Fate = "lost"     // a deny or an ask that has no grant
)

// A Remark explains the fate of one rule.
type Remark struct {
	Entry  Entry
	Fate   Fate
	Reason string
}

// Result is the outcome of [Convert].
type Result struct {
	Grants  []grantbook.Grant
	Remarks []Remark // in the order of the entries, with at most one for each
}

// Count returns how many rules met a fate.
func (r *Result) Count(fate Fate) int {
	count := 0
	for _, remark := range r.Remarks {
		if remark.Fate == fate {
			count++
		}
	}
	return count
}

// A converter translates the rules of one settings file.
type converter struct {
	Options
	// openCommands are the commands that the file allows with any further arguments.
	openCommands [][]string
}

// Convert translates the rules of one settings file.
func Convert(entries []Entry, opts Options) Result {
	c := &converter{Options: opts, openCommands: openCommands(entries)}
	translations := make([]translation, len(entries))
	for i, entry := range entries {
		translations[i] = c.translate(entry)
	}
	withholdAllows(entries, translations)

	var result Result
	seen := map[string]bool{}
	for i, entry := range entries {
		t := translations[i]
		if t.reason != "" {
			result.Remarks = append(result.Remarks, Remark{entry, fateOf(entry, t), t.reason})
		}
		for _, rule := range t.rules {
			meaning, _ := rule.MarshalJSON() // The rule is valid.
			if !seen[string(meaning)] {
				seen[string(meaning)] = true
				rule.Note = "from Claude Code's settings: " + safe.Text(safe.Clip(entry.Text))
				result.Grants = append(result.Grants, grantbook.Grant{Rule: rule})
			}
		}
	}
	return result
}

func fateOf(entry Entry, t translation) Fate {
	isAllow := entry.Decision == grantbook.Allow
	switch {
	case len(t.rules) == 0 && (isAllow || t.isIdle):
		return LeftOut
	case len(t.rules) == 0:
		return Lost
	case isAllow:
		return Narrower
	default:
		return Wider
	}
}

// withholdAllows drops each allow to which the file makes an exception that has no
// grant. Without its exception, such an allow would cover more than it did.
func withholdAllows(entries []Entry, translations []translation) {
	var limitedTools []string
	for i, entry := range entries {
		p, ok := parsePermission(entry)
		isNegation := entry.Decision == grantbook.Allow && strings.HasPrefix(p.specifier, "!")
		if ok && (isNegation || fateOf(entry, translations[i]) == Lost) && !slices.Contains(limitedTools, p.tool) {
			limitedTools = append(limitedTools, p.tool)
		}
	}
	for i, entry := range entries {
		if entry.Decision != grantbook.Allow {
			continue
		}
		for _, tool := range limitedTools {
			if slices.ContainsFunc(translations[i].rules, func(r grantbook.Rule) bool { return mayLimit(tool, r) }) {
				translations[i] = inexpressible("a rule for " + safe.Word(tool) + " that may limit it could not be carried over")
			}
		}
	}
}
