// Package simulation is "grantbook fleet": it runs a fleet with a script or a person for
// its human, and compares one shared book with a private book for each agent.
package simulation

import (
	"bytes"
	"context"
	_ "embed"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/fleet"
	"github.com/grantbook/grantbook/internal/jsonx/callsfile"
)

// The workload that runs when the user names no calls.
var (
	//go:embed workload/calls.jsonl
	workloadCalls []byte
	//go:embed workload/policy.json
	workloadPolicy []byte
)

// WorkloadCalls returns the calls of a coding workload.
func WorkloadCalls() ([]grantbook.Call, error) {
	return callsfile.ReadAll(bytes.NewReader(workloadCalls))
}

// WorkloadPolicy returns the policy that suits those calls.
func WorkloadPolicy() (*grantbook.PolicyOptions, error) {
	return grantbook.ReadPolicy(bytes.NewReader(workloadPolicy))
}

const (
	// maxPrivateGrants limits the grants in all private books together. Each agent
	// gets a copy of the book, so a large book would take too long to compare.
	maxPrivateGrants = 2_000_000
	// maxPrivateAgents is how many agents are run with a private book. They share nothing, make
	// the same calls and get the same scripted answers, so any more would ask just the same.
	maxPrivateAgents = 1000
)

// Result is what a simulation measured.
type Result struct {
	fleet.Report
	// PrivatePrompts is the number of prompts when each agent has a book of its
	// own. It is nil if that comparison was not run.
	PrivatePrompts *int `json:"private_prompts,omitempty"`
}

// Compare runs a fleet on cfg.Book, and again with a private copy of that book for each
// agent. Its human must be a script, since a person would have to answer for every agent.
func Compare(ctx context.Context, cfg fleet.Config, privateProgress func(done, total int)) (Result, error) {
	// The run adds grants, so remember the ones that private books should start with.
	grants, err := cfg.Book.List(ctx)
	if err != nil {
		return Result{}, err
	}
	report, err := fleet.Run(ctx, cfg)
	if err != nil || len(grants) > maxPrivateGrants/cfg.Agents {
		return Result{Report: report}, err
	}
	cfg.Book, err = grantbook.New(&grantbook.Options{Grants: grants})
	if err != nil {
		return Result{}, err
	}
	defer func() { _ = cfg.Book.Close() }() // It is only in memory.
	agents := cfg.Agents
	cfg.Agents, cfg.Progress = min(agents, maxPrivateAgents), privateProgress
	prompts, err := fleet.PrivatePrompts(ctx, cfg)
	prompts = int(int64(prompts) * int64(agents) / int64(cfg.Agents))
	return Result{Report: report, PrivatePrompts: &prompts}, err
}
