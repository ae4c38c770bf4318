package web

import (
	"context"
	"slices"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/present"
	"github.com/grantbook/grantbook/internal/safe"
)

// One rule can cover calls that look nothing alike, such as the edit of a typo and "rm a b".
// So a closed group lists the calls that differ from the one on its card.

const (
	// maxKinds bounds the different tools and programs that a group lists.
	maxKinds = 20
	// maxAlike bounds the further calls of a tool or program that is listed already.
	maxAlike = 3
)

// variantJSON stands for those calls of a group that have one tool and subject.
type variantJSON struct {
	Tool    string `json:"tool"`
	Subject string `json:"subject"`
	Calls   int    `json:"calls"`
}

// variantsOf returns the calls that differ from the first, and how many calls are unlike all
// those. Each different tool or program comes before any second call of one.
func variantsOf(first *grantbook.Question, others []grantbook.Question) (variants []variantJSON, unlisted int) {
	type call struct{ tool, subject string }
	callOf := func(q *grantbook.Question) call { return call{q.Call.Tool, subjectOf(q)} }
	counts, seenKinds := map[call]int{callOf(first): 0}, map[string]bool{kindOf(first): true}
	var kinds, alike []call
	for i := range others {
		q := &others[i]
		c := callOf(q)
		if _, isListed := counts[c]; !isListed {
			switch kind := kindOf(q); {
			case !seenKinds[kind] && len(kinds) < maxKinds:
				seenKinds[kind], kinds = true, append(kinds, c)
			case len(alike) < maxAlike:
				alike = append(alike, c)
			default:
				unlisted++
				continue
			}
		}
		counts[c]++
	}
	variants = []variantJSON{}
	for _, c := range slices.Concat(kinds, alike) {
		variants = append(variants, variantJSON{Tool: safe.Word(safe.Clip(c.tool)), Subject: oneLine(c.subject), Calls: counts[c]})
	}
	return variants, unlisted
}

// kindOf names a call's tool, with the programs or the changes to files that it asks about.
func kindOf(q *grantbook.Question) string {
	words := []string{q.Call.Tool}
	for _, part := range q.Parts {
		if command, isCommand := commandOf(part.Part); isCommand && part.Decision == grantbook.Ask {
			program, _, _ := strings.Cut(command, " ")
			words = append(words, program)
		}
	}
	if q.About.IsPatch {
		for header := range strings.Lines(q.About.Subject) {
			verb, _, _ := strings.Cut(header, ":")
			words = append(words, verb)
		}
	}
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " ")
}

// subjectOf returns what a question is about, or else its arguments. It is not escaped.
func subjectOf(q *grantbook.Question) string {
	if q.About.Subject == "" {
		return string(q.Call.Arguments)
	}
	return present.InRoot(q.About.Subject, q.Root)
}

// oneLine escapes and shortens a text for a list of calls.
func oneLine(text string) string {
	return safe.Text(safe.Clip(strings.ReplaceAll(strings.TrimSpace(text), "\n", " ⏎ ")))
}

// maxExamined bounds the inbox in which every call is looked at, because that takes long.
const maxExamined = 1000

// followersOf returns, for each group that the inbox lists only in part, all the questions
// after its first, by the ID of that one.
func followersOf(ctx context.Context, book *grantbook.Book, groups []grantbook.Group) map[string][]grantbook.Question {
	firstBySuggestion, calls := map[string]string{}, 0
	for _, g := range groups {
		calls += g.Calls
		// The calls of any other group are all the same.
		if first := &g.Questions[0]; g.Calls > len(g.Questions) && suggestionOf(first) != "" {
			firstBySuggestion[suggestionOf(first)] = first.ID
		}
	}
	if len(firstBySuggestion) == 0 || calls > maxExamined {
		return nil
	}
	waiting, _ := book.Pending(ctx) // Without them, a group says that it has more calls than it lists.
	followers := map[string][]grantbook.Question{}
	for _, q := range waiting {
		if first, isWanted := firstBySuggestion[suggestionOf(&q)]; isWanted && q.ID != first {
			followers[first] = append(followers[first], q)
		}
	}
	return followers
}

// suggestionOf returns what the calls of a group have in common, or "" if they are identical.
func suggestionOf(q *grantbook.Question) string {
	if q.Verdict.OnceOnly {
		return ""
	}
	var b strings.Builder
	for _, r := range q.Verdict.Suggested {
		b.WriteString(r.String() + "\n")
	}
	return b.String()
}
