package fleet_test

import (
	"context"
	"fmt"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/fleet"
)

func Example() {
	report, err := fleet.Run(context.Background(), fleet.Config{
		Agents: 100,
		Calls:  []grantbook.Call{{Tool: "Bash", Arguments: []byte(`{"command": "go test ./..."}`)}},
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(report.Allowed, "calls allowed with", report.Prompts, "prompt")
	// Output: 100 calls allowed with 1 prompt
}
