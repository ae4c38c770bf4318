// Package secrets finds the secrets in a command line or another text, so that they
// are not kept. A secret is one of these:
//
//   - the value of an assignment, an option, a header or a URL's parameter whose name
//     suggests one;
//   - a password in a URL;
//   - what a well-known program takes as a password, as in "mysql -pX";
//   - a token of a well-known shape.
//
// The text may be shell, JSON or prose, so none of them is parsed. Where the end of
// a value is in doubt, the secret is taken to be the longer one.
package secrets

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Placeholder stands for a secret in masked text.
const Placeholder = "***"

// Span is the place of a secret: text[Start:End].
type Span struct{ Start, End int }

// Find returns the secrets in a text, in order. None overlaps another.
func Find(text string) []Span {
	return merge(slices.Concat(namedValues(text), afterLeads(text), knownShapes(text)))
}

// merge sorts spans, and joins those that touch.
func merge(found []Span) []Span {
	slices.SortFunc(found, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	var merged []Span
	for _, span := range found {
		if last := len(merged) - 1; last >= 0 && span.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// Mask replaces each secret with Placeholder. Mask a text before it is escaped or cut short.
func Mask(text string) string { return replace(text, Find(text), Placeholder) }

func replace(text string, spans []Span, with string) string {
	if len(spans) == 0 {
		return text
	}
	var b strings.Builder
	end := 0
	for _, span := range spans {
		b.WriteString(text[end:span.Start])
		b.WriteString(with)
		end = span.End
	}
	return b.String() + text[end:]
}

// A shape is a pattern that finds a secret without its name.
type shape struct {
	// marks are texts of which every match has one. Looking for them is much the faster.
	marks   []string
	pattern func() *regexp.Regexp
}

func newShape(marks, pattern string) shape {
	return shape{strings.Fields(marks), lazily(pattern)}
}

// lazily compiles a pattern when it is first needed. Most runs of the hook need none.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func (s shape) matches(text string) [][]int {
	if !slices.ContainsFunc(s.marks, func(mark string) bool { return strings.Contains(text, mark) }) {
		return nil
	}
	return s.pattern().FindAllStringSubmatchIndex(text, -1)
}

// shapes have the secret as their one group.
var shapes = []shape{
	// A password in a URL. After digits, a slash ends a port and starts a path.
	newShape("://", `://[^\s/:?#"']*:((?:[^\s/"']+|\d*[^\s\d/"'@][^\s/"'@]*/[^\s"'@]*))@`),
	newShape("://", `https?://(\w{20,})(?::[\w-]*)?@`), // a token in the place of a user's name
	newShape("-stdin with-token sudo", `\b(?:echo|printf)(?: -n| ["']?%s["']?)? +["']?([^\s"'|]+)["']? *\|[^\n;|&]*(?:-stdin|--with-token|\bsudo(?: +-\w+)* +-[a-z]*S[a-z]*)\b`),
	newShape("Bearer bearer", `\b[Bb]earer +([\w.~+/=-]{16,})`),
	newShape("PRIVATE", `(?s)(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$))`),
	newShape("eyJ", `\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`),                                   // a JSON Web Token
	newShape("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `\b((?:gh[pousr]|github_pat)_\w{20,})`), // GitHub
	newShape("glpat-", `\b(glpat-[\w.-]{20,})`),                                              // GitLab
	newShape("sk-", `\b(sk-[\w-]*\w{16}[\w-]*)`),                                             // OpenAI and Anthropic
	newShape("k_live_ k_test_", `\b([sr]k_(?:live|test)_\w{16,})`),                           // Stripe
	newShape("xox xapp-", `\b((?:xox[a-z]|xapp)-[\w-]{10,})`),                                // Slack
	newShape("hooks.slack.com", `hooks\.slack\.com/services/([\w/]+)`),
	newShape("/api/webhooks/", `discord(?:app)?\.com/api/webhooks/([\w/-]+)`),
	newShape("AKIA ASIA", `\b(A[KS]IA[A-Z0-9]{16})\b`),      // AWS
	newShape("AIza ya29.", `\b((?:AIza|ya29\.)[\w-]{30,})`), // Google
	newShape("npm_ hf_", `\b((?:npm|hf)_[A-Za-z0-9]{30,})`), // npm and Hugging Face
	newShape("pypi-", `\b(pypi-AgE[\w-]{30,})`),
}

func knownShapes(text string) []Span {
	var found []Span
	for _, s := range shapes {
		for _, match := range s.matches(text) {
			if span := (Span{match[2], match[3]}); isSecret(text, span) {
				found = append(found, span)
			}
		}
	}
	return found
}
