// Package measure holds the workloads and the timing that bench and
// bench/peers share.
package measure

import (
	"context"
	"fmt"

	"github.com/grantbook/grantbook"
)

// Must returns v, and panics on an error.
func Must[T any](v T, err error) T {
	Check(err)
	return v
}

// Check panics on an error.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// A Workload gives the i-th grant of a book, and a call that it alone allows.
type Workload func(i int) (grantbook.Rule, grantbook.Call)

// Dir is the directory of the i-th grant of Paths.
func Dir(i int) string { return fmt.Sprintf("/srv/app/pkg%06d", i) }

// Write returns a call with about 100 bytes of arguments.
func Write(path string) grantbook.Call {
	return grantbook.Call{Tool: "write_file", Arguments: fmt.Appendf(nil, `{"path":%q,"content":"package main\n\nfunc main() {}\n// end of file\n"}`, path)}
}

// Paths is the workload of directory grants.
func Paths(i int) (grantbook.Rule, grantbook.Call) {
	return grantbook.Rule{Tool: "write_file", Decision: grantbook.Allow, Under: Dir(i)}, Write(Dir(i) + "/src/main.go")
}

// Hosts is the workload of host grants.
func Hosts(i int) (grantbook.Rule, grantbook.Call) {
	host := fmt.Sprintf("h%06d.example.org", i)
	return grantbook.Rule{Tool: "fetch", Decision: grantbook.Allow, Host: host},
		grantbook.Call{Tool: "fetch", Arguments: fmt.Appendf(nil, `{"url":"https://%s/docs/index.html"}`, host)}
}

// Commands is the workload of grants for one program with different arguments.
func Commands(i int) (grantbook.Rule, grantbook.Call) {
	script := fmt.Sprintf("task%06d", i)
	return grantbook.Rule{Tool: "Bash", Decision: grantbook.Allow, Command: "npm", Args: []string{"run", script}}, Bash("npm run " + script + " --silent")
}

// Bash returns a call of a shell line.
func Bash(line string) grantbook.Call {
	return grantbook.Call{Tool: "Bash", Arguments: fmt.Appendf(nil, `{"command":%q}`, line)}
}

// Rules returns the first n grants.
func (w Workload) Rules(n int) []grantbook.Rule {
	rules := make([]grantbook.Rule, n)
	for i := range rules {
		rules[i], _ = w(i)
	}
	return rules
}

// Calls returns count calls, spread evenly over a book of n grants.
func (w Workload) Calls(n, count int) []grantbook.Call {
	calls := make([]grantbook.Call, count)
	for i := range calls {
		_, calls[i] = w(i * 7919 % count * n / count)
	}
	return calls
}

// Book returns a book in memory with the rules.
func Book(rules []grantbook.Rule) *grantbook.Book {
	book := Must(grantbook.New(nil))
	Must(book.Add(context.Background(), rules...))
	return book
}

// Decider returns a function that makes the next of the calls through a default
// Policy, and panics unless it is allowed.
func Decider(book *grantbook.Book, calls []grantbook.Call) func() {
	policy, next := Must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{NoSymlinks: true})), 0
	return func() {
		if v, err := policy.Decide(context.Background(), calls[next]); !v.Allowed() {
			panic(fmt.Sprint(v, err))
		}
		next = (next + 1) % len(calls)
	}
}

// Editor returns a function that adds a grant to a book, and revokes it.
func Editor(book *grantbook.Book) func() {
	rule, _ := Paths(999_999)
	return func() {
		Check(book.Revoke(context.Background(), Must(book.Add(context.Background(), rule))[0].ID))
	}
}

// Echo is the floor of a decision: a goroutine that only replies.
type Echo chan chan struct{}

// NewEcho starts an Echo, which ends when it is closed.
func NewEcho() Echo {
	e := make(Echo)
	go func() {
		for reply := range e {
			reply <- struct{}{}
		}
	}()
	return e
}

// Caller returns a function that makes one bare round trip.
func (e Echo) Caller() func() {
	reply := make(chan struct{}, 1)
	return func() {
		e <- reply
		<-reply
	}
}
