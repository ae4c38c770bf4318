package rule

import (
	"strings"

	"github.com/grantbook/grantbook/internal/safe/secrets"
)

// Masked returns a copy of the rule with its secrets masked. It is for showing, and not for matching.
func (r Rule) Masked() Rule {
	if len(r.Args) > 0 {
		r.Args = secrets.MaskWords(append([]string{r.Command}, r.Args...))[1:]
	}
	r.ArgsAny = mapWords(r.ArgsAny, func(word string) string { return secrets.MaskWords([]string{r.Command, word})[1] })
	r.Env = mapWords(r.Env, maskAssignment)
	if len(r.Where) > 0 {
		where := make(map[string]string, len(r.Where))
		for key, value := range r.Where {
			where[key] = secrets.MaskValue(key, value)
		}
		r.Where = where
	}
	r.Command, r.Under, r.Name, r.Note = secrets.Mask(r.Command), secrets.Mask(r.Under), secrets.Mask(r.Name), secrets.Mask(r.Note)
	return r
}

// maskAssignment masks the value in NAME=value.
func maskAssignment(assignment string) string {
	name, value, found := strings.Cut(assignment, "=")
	if !found {
		return assignment
	}
	return name + "=" + secrets.MaskValue(name, value)
}

func mapWords(words []string, change func(string) string) []string {
	words = CloneWords(words)
	for i, word := range words {
		words[i] = change(word)
	}
	return words
}
