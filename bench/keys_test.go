package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/grantbook/grantbook"
	m "github.com/grantbook/grantbook/bench/internal/measure"
)

const (
	keyGrants = 10_000
	keyCalls  = 1000
)

// fileCall is the same call for every kind of grant, so that only the grants differ.
func fileCall(i int) grantbook.Call {
	const arguments = `{"path":"%s/src/f%06d.go","repo":"repo%06d","content":"package main\n"}`
	return grantbook.Call{Tool: "write_file", Arguments: fmt.Appendf(nil, arguments, m.Dir(i), i, i)}
}

// roundAmong fills a book with grants that narrow gives a key each. It returns a function
// that times a round of calls, which are spread evenly over the book. Each call has a
// policy of its own, because a policy has only one project.
func roundAmong(b *testing.B, narrow func(r *grantbook.Rule, i int)) func() time.Duration {
	rules := make([]grantbook.Rule, keyGrants)
	for i := range rules {
		rules[i] = grantbook.Rule{Tool: "write_file", Decision: grantbook.Allow}
		narrow(&rules[i], i)
	}
	book := m.Book(rules)
	b.Cleanup(func() { m.Check(book.Close()) })
	var policies []*grantbook.Policy
	var calls []grantbook.Call
	for n := range keyCalls {
		i := n * 7919 % keyGrants
		policies = append(policies, m.Must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{NoSymlinks: true, Project: rules[i].Project})))
		calls = append(calls, fileCall(i))
	}
	return func() time.Duration {
		start := time.Now()
		for n, policy := range policies {
			if verdict, err := policy.Decide(b.Context(), calls[n]); !verdict.Allowed() {
				b.Fatal(verdict, err)
			}
		}
		return time.Since(start)
	}
}

// BenchmarkKeysAgainstPaths reports as x-path what a decision costs among 10,000 grants
// with one key, in decisions among 10,000 path grants. The target is at most 1. The two
// books take turns, so that a busy machine slows both alike, and the figures are medians.
func BenchmarkKeysAgainstPaths(b *testing.B) {
	pathRound := roundAmong(b, func(r *grantbook.Rule, i int) { r.Under = m.Dir(i) })
	for _, kind := range []struct {
		name   string
		narrow func(r *grantbook.Rule, i int)
	}{
		{"where", func(r *grantbook.Rule, i int) { r.Where = map[string]string{"repo": fmt.Sprintf("repo%06d", i)} }},
		{"where-pattern", func(r *grantbook.Rule, i int) { r.Where = map[string]string{"repo": fmt.Sprintf("repo%06d*", i)} }},
		{"name", func(r *grantbook.Rule, i int) { r.Name = fmt.Sprintf("f%06d.go", i) }},
		{"name-pattern", func(r *grantbook.Rule, i int) { r.Name = fmt.Sprintf("f%06d.*", i) }},
		{"project", func(r *grantbook.Rule, i int) { r.Project = m.Dir(i) }},
	} {
		b.Run(kind.name, func(b *testing.B) {
			round := roundAmong(b, kind.narrow)
			var ours, paths []time.Duration
			for b.Loop() {
				ours, paths = append(ours, round()), append(paths, pathRound())
			}
			b.ReportMetric(median(ours)/keyCalls, "ns/op")
			b.ReportMetric(median(paths)/keyCalls, "path-ns")
			b.ReportMetric(median(ours)/median(paths), "x-path")
		})
	}
}
