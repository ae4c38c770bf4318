package grantbook_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"sync"

	"github.com/grantbook/grantbook"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func shell(line string) grantbook.Call {
	return grantbook.Call{Tool: "Bash", Arguments: must(json.Marshal(map[string]string{"command": line}))}
}

// Twenty workers in twenty worktrees make one group, and one answer releases them all.
func ExampleBook_Inbox() {
	ctx := context.Background()
	book := must(grantbook.New(nil))
	defer book.Close()
	lead := must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{Project: "shop", Inbox: true}))

	var workers sync.WaitGroup
	for i := range 20 {
		name := fmt.Sprint("worker-", i)
		worker := must(lead.NewChild(&grantbook.ChildOptions{Agent: name, Roots: map[string]string{"": "/src/" + name}}))
		workers.Go(func() { must(worker.Decide(ctx, shell("go test ./..."))) })
	}

	for groups, err := range book.Inbox(ctx) {
		check(err)
		if len(groups) == 1 && groups[0].Calls == 20 {
			q := groups[0].Questions[0]
			fmt.Println(q.Calls, "calls wait to", q.Verdict.Suggested[0])
			check(book.Answer(ctx, q.ID, grantbook.Answer{Action: grantbook.AlwaysAllow, By: "on-call"}))
			break
		}
	}
	workers.Wait()
	fmt.Println("granted by", must(book.List(ctx))[0].By)
	// Output:
	// 20 calls wait to allow go test in this project (shop)
	// granted by on-call
}

// A reviewer can only read, whatever the lead has been granted.
func ExamplePolicy_NewChild() {
	ctx := context.Background()
	book := must(grantbook.New(nil))
	defer book.Close()
	must(book.Add(ctx, grantbook.Rule{Tool: "Bash", Decision: grantbook.Allow, Command: "git"}))
	lead := must(grantbook.NewPolicy(book, nil))

	reviewer := must(lead.NewChild(&grantbook.ChildOptions{
		Agent: "reviewer",
		Only:  []grantbook.Rule{{Tool: "*", Decision: grantbook.Allow, Does: grantbook.Reads}},
	}))
	fmt.Println(must(lead.Decide(ctx, shell("git commit -m fix"))).Decision)
	fmt.Println(must(reviewer.Decide(ctx, shell("git commit -m fix"))).Decision)
	fmt.Println(must(reviewer.Decide(ctx, shell("git diff"))).Decision)
	// Output:
	// allow
	// deny
	// allow
}

// Plan mode denies editing and running until it is lifted.
func ExamplePolicy_SetPlanMode() {
	ctx := context.Background()
	book := must(grantbook.New(nil))
	defer book.Close()
	must(book.Add(ctx, grantbook.Rule{Tool: "Bash", Decision: grantbook.Allow}))
	policy := must(grantbook.NewPolicy(book, nil))

	check(policy.SetPlanMode(true))
	fmt.Println(must(policy.Decide(ctx, shell("cat plan.md"))).Decision)
	fmt.Println(must(policy.Decide(ctx, shell("touch main.go"))).Decision)
	check(policy.SetPlanMode(false))
	fmt.Println(must(policy.Decide(ctx, shell("touch main.go"))).Decision)
	// Output:
	// allow
	// deny
	// allow
}

// A pause makes every call wait, granted or not, until it is lifted.
func ExamplePolicy_SetRules_pause() {
	ctx := context.Background()
	book := must(grantbook.New(nil))
	defer book.Close()
	must(book.Add(ctx, grantbook.Rule{Tool: "Bash", Decision: grantbook.Allow}))
	policy := must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{Inbox: true}))

	check(policy.SetRules(grantbook.Rule{Tool: "*", Decision: grantbook.Ask, Severity: grantbook.Danger}))
	verdicts := make(chan grantbook.Verdict)
	go func() { verdicts <- must(policy.Decide(ctx, shell("make"))) }()
	for groups, err := range book.Inbox(ctx) {
		check(err)
		if len(groups) > 0 {
			fmt.Println("paused:", groups[0].Calls)
			break
		}
	}
	check(policy.SetRules())
	fmt.Println(<-verdicts)
	// Output:
	// paused: 1
	// Bash is allowed by the grant "allow Bash"
}

// A framework that cannot block interrupts the agent, and resumes it with the answer.
// Only the real decision is reported.
func ExamplePolicy_Resolve() {
	ctx := context.Background()
	book := must(grantbook.New(nil))
	defer book.Close()
	policy := must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{
		OnDecision: func(o grantbook.Outcome) { fmt.Println(o.Verdict, "("+o.By+")") },
	}))

	call := shell("go test ./...")
	v := must(policy.Evaluate(ctx, call))
	if v.Decision == grantbook.Ask {
		fmt.Println("interrupted to ask:", v.Suggested[0])
	}
	// Later, perhaps in another process:
	must(policy.Resolve(ctx, call, grantbook.Answer{Action: grantbook.AlwaysAllow, Rules: v.Suggested, By: "on-call"}))
	// Output:
	// interrupted to ask: allow Bash running go test
	// Bash is allowed by the human (on-call)
}
