package terminal_test

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/terminal"
)

func Example() {
	book, err := grantbook.New(nil)
	if err != nil {
		panic(err)
	}
	defer book.Close()
	keys := strings.NewReader("a\n") // A real program passes os.Stdin.
	policy, err := grantbook.NewPolicy(book, &grantbook.PolicyOptions{
		Agent: "agent-7", Project: "shop", Roots: map[string]string{"": "/src/shop"},
		OnAsk: terminal.New(keys, os.Stdout).Ask,
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(policy.Decide(context.Background(), grantbook.Call{Tool: "Bash", Arguments: []byte(`{"command": "go test ./..."}`)}))
	// Output:
	// agent-7 wants to call Bash in /src/shop
	//   command: go test ./...
	//   Why: no rule or grant covers the command "go test ./..."
	//   [y] yes, once
	//   [a] always:           allow go test in this project (shop)
	//   [t] the same, for a time
	//   [w] always, wider:    allow any go command in this project (shop)
	//   [e] in every project: allow go test in every project
	//   [n] no
	//   [m] no, with a message
	//   [x] never:            deny go test in any folder, for this project (shop)
	// > a
	// Bash is allowed by the human <nil>
}
