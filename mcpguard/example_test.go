package mcpguard_test

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/mcpguard"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func Example() {
	ctx := context.Background()
	transport, serverSide := mcp.NewInMemoryTransports()
	must(mcp.NewServer(&mcp.Implementation{Name: "files"}, nil).Connect(ctx, serverSide, nil))

	book := must(grantbook.New(nil))
	defer book.Close()
	policy := must(grantbook.NewPolicy(book, &grantbook.PolicyOptions{
		Rules: []grantbook.Rule{{Tool: "fs_*", Decision: grantbook.Deny, Under: "/srv/keys"}},
	}))
	client := mcp.NewClient(&mcp.Implementation{Name: "supervisor"}, nil)
	client.AddSendingMiddleware(mcpguard.Middleware(policy, &mcpguard.Options{Prefix: "fs_"}))
	session := must(client.Connect(ctx, transport, nil))
	defer session.Close()

	ctx = mcpguard.WithPolicy(ctx, policy.Child("agent-7"))
	result := must(session.CallTool(ctx, &mcp.CallToolParams{Name: "read_file", Arguments: map[string]string{"path": "../keys/a"}}))
	fmt.Println(result.IsError, result.Content[0].(*mcp.TextContent).Text)
	// Output:
	// true fs_read_file is denied by the rule "deny fs_* in /srv/keys" for the path "../keys/a": the path cannot be checked; give it without ".."
}
