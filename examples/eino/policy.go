package main

import (
	"time"

	"github.com/grantbook/grantbook"
)

// policyFor returns the policy of agents that work in a directory.
func policyFor(root string) *grantbook.PolicyOptions {
	return &grantbook.PolicyOptions{
		Project: "shop",
		Roots:   map[string]string{"": root},
		// grantbook knows none of these tools by name. Without Params, the rules would miss them.
		Params: map[string]grantbook.Params{
			"open_doc":  {Does: grantbook.Reads, Paths: []string{"doc"}},
			"save_note": {Does: grantbook.Edits, Paths: []string{"note"}},
			"run":       {Like: "Bash", Command: []string{"script"}},
			"deploy":    {Does: grantbook.Runs, Pin: []string{"target"}},
		},
		Rules: []grantbook.Rule{
			{Tool: "*", Decision: grantbook.Allow, Does: grantbook.Reads, Under: "."},
			{Tool: "*", Decision: grantbook.Allow, Does: grantbook.Edits, Under: "notes"},
			{Tool: "*", Decision: grantbook.Allow, Does: grantbook.Runs, Command: "go", Args: []string{"test"}},
			{Tool: "*", Decision: grantbook.Deny, Command: "terraform", ArgsAny: []string{"destroy", "-destroy"}},
			{Tool: "deploy", Decision: grantbook.Deny, Where: map[string]string{"target": "production"}},
		},
		Inbox: true,
		Wait:  5 * time.Minute,
	}
}
