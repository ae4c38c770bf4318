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
	policy, err := grantbook.NewPolicy(book, &grantbook.PolicyOptions{Agent: "agent-7", OnAsk: terminal.New(keys, os.Stdout).Ask})
	if err != nil {
		panic(err)
	}
	fmt.Println(policy.Decide(context.Background(), grantbook.Call{Tool: "Bash", Arguments: []byte(`{"command": "git log -3"}`)}))
	// Output:
	// agent-7 wants to call Bash
	//   command: git log -3
	//   Why: no rule or grant covers the command "git log -3"
	//   [y] yes, once
	//   [a] always:         allow Bash running git log
	//   [t] the same, for a time
	//   [w] always, wider:  allow Bash running git
	//   [n] no
	//   [m] no, with a message
	//   [x] never:          deny Bash running git log
	// > a
	// Bash is allowed by the human <nil>
}
