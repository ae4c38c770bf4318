package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/fleet"
	"github.com/grantbook/grantbook/internal/cli/report"
	"github.com/grantbook/grantbook/internal/cli/simulation"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/home/store"
	"github.com/grantbook/grantbook/internal/jsonx/callsfile"
	"github.com/grantbook/grantbook/internal/present/tty"
	"github.com/grantbook/grantbook/terminal"
)

// scriptedAnswers maps each value of --human, other than those for a person, to the
// answer that every question gets.
var scriptedAnswers = map[string]grantbook.Action{
	"always": grantbook.AlwaysAllow,
	"once":   grantbook.AllowOnce,
	"deny":   grantbook.AlwaysDeny,
}

const (
	humanAtTerminal = "terminal"
	humanOnPage     = "web"

	maxAgents = 1_000_000
)

type fleetFlags struct {
	config                fleet.Config
	callsFile, policyFile string
	human                 string
	book                  store.Location
	asJSON                bool
}

func newFleet(c console) *cobra.Command {
	f := &fleetFlags{human: "always"}
	cmd := &cobra.Command{
		Use:               "fleet",
		Short:             "Simulate agents that share a book, and measure how fast one answer unblocks them",
		Args:              operands(0, ""),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return f.run(cmd.Context(), c) },
	}
	flags := cmd.Flags()
	bookFlags(cmd, &f.book)
	flags.IntVar(&f.config.Agents, "agents", 1000, "run `N` agents")
	flags.StringVar(&f.callsFile, "calls", "", "a `FILE` of calls for each agent; the default is a coding workload")
	flags.StringVar(&f.policyFile, "policy", "", "a policy `FILE` for each agent")
	choiceFlag(cmd, &f.human, "human", "`WHO` answers, a script or you", "always", "once", "deny", humanAtTerminal, humanOnPage)
	flags.BoolVar(&f.config.Worktrees, "worktrees", false, "give each agent a root of its own, as if in its own git worktree")
	flags.BoolVar(&f.asJSON, "json", false, "print the report as JSON")
	return cmd
}

func (f *fleetFlags) run(ctx context.Context, c console) error {
	if err := f.load(c); err != nil {
		return err
	}
	ctx, stop := cancelOnInterrupt(ctx)
	defer stop()
	book, closeBook, err := f.book.Open(ctx, store.Create)
	if err != nil {
		return err
	}
	defer closeBook()
	f.config.Book = book
	result, err := f.simulate(ctx, c)
	switch {
	case err != nil:
		return err
	case f.asJSON:
		return c.printJSON(result)
	}
	return c.print(report.Fleet(result))
}

// load checks the flags, and reads the files that they name into f.config.
func (f *fleetFlags) load(c console) (err error) {
	cfg := &f.config
	if cfg.Agents < 1 || cfg.Agents > maxAgents {
		return exit.BadInputf("--agents is %d; give a number from 1 to %d", cfg.Agents, maxAgents)
	}
	inputs := []string{f.callsFile, f.policyFile}
	if f.human == humanAtTerminal {
		inputs = append(inputs, stdinPath)
	} else if f.human != humanOnPage && scriptedAnswers[f.human] == "" {
		return exit.BadInputf("--human is %q; write always, once, deny, terminal or web", f.human)
	}
	if err := checkStdinUsedOnce(inputs...); err != nil {
		return err
	}
	if f.callsFile == "" {
		cfg.Calls, err = simulation.WorkloadCalls()
	} else {
		cfg.Calls, err = loadFile(c, f.callsFile, callsfile.ReadAll)
	}
	if err != nil {
		return err
	}
	if f.callsFile == "" && f.policyFile == "" {
		cfg.Policy, err = simulation.WorkloadPolicy()
	} else {
		cfg.Policy, err = loadPolicy(c, f.policyFile)
	}
	if err != nil {
		return err
	}
	return store.Protect(cfg.Policy, append(f.book.Files(), f.policyFile)...)
}

func (f *fleetFlags) simulate(ctx context.Context, c console) (result simulation.Result, err error) {
	cfg := f.config
	var privateProgress func(done, total int)
	if tty.Is(c.err) && f.human != humanAtTerminal {
		cfg.Progress, privateProgress = report.Progress(c.err, "one book"), report.Progress(c.err, "a private book each")
		defer cfg.Progress(0, 0) // A run that fails would leave its progress on the line.
	}
	switch f.human {
	case humanAtTerminal:
		cfg.Human = terminal.New(c.in, c.err).Ask
		result.Report, err = fleet.Run(ctx, cfg)
	case humanOnPage:
		linkOutput := c.out
		if f.asJSON {
			linkOutput = c.err // Standard output holds only the report.
		}
		result.Report, err = simulation.OnPage(ctx, cfg, linkOutput)
	default:
		cfg.Human = fleet.Script(scriptedAnswers[f.human])
		result, err = simulation.Compare(ctx, cfg, privateProgress)
	}
	return result, err
}
