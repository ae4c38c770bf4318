package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
)

// A tally counts what became of some calls.
type tally struct{ calls, questions, denied int }

func (t *tally) add(other tally) {
	t.calls += other.calls
	t.questions += other.questions
	t.denied += other.denied
}

func (t tally) String() string {
	rate := 100 * float64(t.questions) / float64(t.calls)
	return fmt.Sprintf("%.1f questions in 100 calls (%d in %d, and %d denied)", rate, t.questions, t.calls, t.denied)
}

// A replayer plays the calls of one file.
type replayer struct {
	options
	tally
	out      io.Writer
	books    map[string]*grantbook.Book
	policies map[caller]*grantbook.Policy
}

func replayFile(ctx context.Context, path string, opts options, out io.Writer) (tally, error) {
	file, err := os.Open(path)
	if err != nil {
		return tally{}, err
	}
	r := replayer{options: opts, out: out, books: map[string]*grantbook.Book{}, policies: map[caller]*grantbook.Policy{}}
	err = eachCall(file, path, func(who caller, call grantbook.Call) error { return r.play(ctx, who, call) })
	if err == nil && r.calls == 0 {
		err = fmt.Errorf("%s has no calls; write one JSON object a line", path)
	}
	for _, book := range r.books {
		err = errors.Join(err, book.Close())
	}
	return r.tally, errors.Join(err, file.Close())
}

func (r *replayer) play(ctx context.Context, who caller, call grantbook.Call) error {
	policy, err := r.policyFor(who)
	if err != nil {
		return err
	}
	verdict, err := policy.Decide(ctx, call)
	if err != nil {
		return err
	}
	r.calls++
	if !verdict.Allowed() {
		r.denied++
		if r.verbose {
			printf(r.out, "%v\n", verdict)
		}
	}
	return nil
}

// answer is the human.
func (r *replayer) answer(_ context.Context, q grantbook.Question) (grantbook.Answer, error) {
	r.questions++
	if r.verbose {
		var rules []string
		for _, rule := range q.Verdict.Suggested {
			rules = append(rules, rule.String())
		}
		kept := cmp.Or(strings.Join(rules, "; "), "nothing is remembered")
		printf(r.out, "%s: %s -> %s\n", safe.Word(q.Call.Tool), cmp.Or(q.Verdict.Part, "the call"), kept)
	}
	return grantbook.Answer{Action: grantbook.AlwaysAllow}, nil
}

// policyFor returns a caller's policy, and makes it for the first call.
func (r *replayer) policyFor(who caller) (*grantbook.Policy, error) {
	root := cmp.Or(who.Cwd, r.root)
	if who.Agent != "" {
		who.Cwd = "" // An agent keeps its first root, wherever it goes later.
	}
	if policy := r.policies[who]; policy != nil {
		return policy, nil
	}
	if root == "" {
		return nil, errors.New(`the call has no "cwd"; add the agent's directory to it, or give -root DIR`)
	}
	opts := &grantbook.PolicyOptions{
		Project: cmp.Or(who.Project, root), Roots: map[string]string{"": root}, Home: homeFor(root), NoSymlinks: true, OnAsk: r.answer,
	}
	bookName := ""
	if r.noProject {
		// Only a book of its own now keeps one project's answers from another.
		bookName, opts.Project = opts.Project, ""
	}
	book, err := r.book(bookName)
	if err != nil {
		return nil, err
	}
	policy, err := grantbook.NewPolicy(book, opts)
	if err != nil {
		return nil, fmt.Errorf(`the call's "cwd" or "project" cannot be used: %w`, err)
	}
	r.policies[who] = policy
	return policy, nil
}

func (r *replayer) book(name string) (*grantbook.Book, error) {
	if book := r.books[name]; book != nil {
		return book, nil
	}
	book, err := grantbook.New(nil)
	if err == nil {
		r.books[name] = book
	}
	return book, err
}

var usualHome = regexp.MustCompile(`^(/home|/Users|[A-Za-z]:[/\\]Users)[/\\][^/\\]+`)

// homeFor guesses what "~" meant to an agent. It never uses this machine's home, so that
// a file gives the same figure everywhere.
func homeFor(root string) string { return cmp.Or(usualHome.FindString(root), "/home/agent") }
