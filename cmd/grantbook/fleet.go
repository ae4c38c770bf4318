package main

import (
	"bytes"
	"context"
	_ "embed"
	"flag"
	"fmt"
	"io"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/fleet"
	"github.com/grantbook/grantbook/internal/jsonx/callsfile"
	"github.com/grantbook/grantbook/internal/jsonx/textfile"
	"github.com/grantbook/grantbook/internal/present/tty"
	"github.com/grantbook/grantbook/terminal"
)

// The workload that runs when the user names no calls.
var (
	//go:embed workload/calls.jsonl
	workloadCalls []byte
	//go:embed workload/policy.json
	workloadPolicy []byte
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
	// maxPrivateGrants limits the grants in all private books together. Each agent
	// gets a copy of the book, so a large book would take too long to compare.
	maxPrivateGrants = 2_000_000
)

// fleetCommand is "grantbook fleet".
type fleetCommand struct {
	agents     int
	callsFile  string
	policyFile string
	human      string
	bookFlags  *bookFlags
	worktrees  bool
	asJSON     bool
}

// fleetResult is what the command prints.
type fleetResult struct {
	fleet.Report
	// PrivatePrompts is the number of prompts when each agent has a book of its
	// own. It is nil if that comparison was not run.
	PrivatePrompts *int `json:"private_prompts,omitempty"`
}

func setupFleet(flags *flag.FlagSet) runFunc {
	cmd := &fleetCommand{bookFlags: declareBookFlags(flags)}
	flags.IntVar(&cmd.agents, "agents", 1000, "run `N` agents (default 1000)")
	flags.StringVar(&cmd.callsFile, "calls", "", "a `FILE` of calls for each agent; the default is a coding workload")
	flags.StringVar(&cmd.policyFile, "policy", "", "a policy `FILE` for each agent")
	flags.StringVar(&cmd.human, "human", "always", "`WHO` answers: always (the default), once, deny, or terminal or web for you")
	flags.BoolVar(&cmd.worktrees, "worktrees", false, "give each agent a root of its own, as if in its own git worktree")
	flags.BoolVar(&cmd.asJSON, "json", false, "print the report as JSON")
	return cmd.run
}

func (cmd *fleetCommand) run(ctx context.Context, c console, _ []string) error {
	cfg, err := cmd.config(c)
	if err != nil {
		return err
	}
	ctx, stop := cancelOnInterrupt(ctx)
	defer stop()

	// The run adds grants, so remember the ones that private books should start with.
	var initialGrants []grantbook.Grant
	if cmd.bookFlags.given() {
		book, closeBook, err := cmd.bookFlags.openBook(ctx, createIfMissing)
		if err != nil {
			return err
		}
		defer closeBook()
		cfg.Book = book
		initialGrants, err = book.List(ctx)
		if err != nil {
			return err
		}
	}

	if cmd.showsProgress(c) {
		defer showProgress(c.err, "") // A run that fails leaves its progress on the line.
	}
	cfg.Progress = cmd.progressFunc(c, "one book")
	var report fleet.Report
	if cmd.human == humanOnPage {
		report, err = cmd.runOnPage(ctx, c, cfg)
	} else {
		report, err = fleet.Run(ctx, cfg)
	}
	if err != nil {
		return err
	}
	result := fleetResult{Report: report}

	// With private books, a person would have to answer for every agent.
	_, isScripted := scriptedAnswers[cmd.human]
	if isScripted && len(initialGrants) <= maxPrivateGrants/cmd.agents {
		cfg.Progress = cmd.progressFunc(c, "a private book each")
		prompts, err := countPrivatePrompts(ctx, cfg, initialGrants)
		if err != nil {
			return err
		}
		result.PrivatePrompts = &prompts
	}

	if cmd.asJSON {
		return writeJSON(c.out, result)
	}
	return write(c.out, result.summary())
}

// maxPrivateAgents is how many agents are run with a private book. They share nothing, make
// the same calls and get the same scripted answers, so any more would ask just the same.
const maxPrivateAgents = 1000

// countPrivatePrompts runs the fleet again, giving each agent its own copy of grants.
func countPrivatePrompts(ctx context.Context, cfg fleet.Config, grants []grantbook.Grant) (int, error) {
	book, err := grantbook.New(&grantbook.Options{Grants: grants})
	if err != nil {
		return 0, err
	}
	defer closeQuietly(book)
	cfg.Book = book
	agents := cfg.Agents
	cfg.Agents = min(agents, maxPrivateAgents)
	prompts, err := fleet.PrivatePrompts(ctx, cfg)
	return int(int64(prompts) * int64(agents) / int64(cfg.Agents)), err
}

// config checks the flags, and loads the files that they name.
func (cmd *fleetCommand) config(c console) (fleet.Config, error) {
	if cmd.agents < 1 || cmd.agents > maxAgents {
		return fleet.Config{}, badInputf("--agents is %d; give a number from 1 to %d", cmd.agents, maxAgents)
	}
	cfg := fleet.Config{Agents: cmd.agents, Worktrees: cmd.worktrees}

	inputs := []string{cmd.callsFile, cmd.policyFile}
	answer, isScripted := scriptedAnswers[cmd.human]
	switch {
	case isScripted:
		cfg.Human = fleet.Script(answer)
	case cmd.human == humanAtTerminal:
		cfg.Human = terminal.New(c.in, c.err).Ask
		inputs = append(inputs, stdinPath)
	case cmd.human == humanOnPage:
		// The page needs the book, so runOnPage sets this human.
	default:
		return fleet.Config{}, badInputf("--human is %q; write always, once, deny, terminal or web", cmd.human)
	}
	if err := checkStdinUsedOnce(inputs...); err != nil {
		return fleet.Config{}, err
	}

	var err error
	cfg.Calls, err = cmd.calls(c)
	if err != nil {
		return fleet.Config{}, err
	}
	cfg.Policy, err = cmd.policy(c)
	if err != nil {
		return fleet.Config{}, err
	}
	if err := protectFiles(cfg.Policy, cmd.policyFile, cmd.bookFlags.location); err != nil {
		return fleet.Config{}, err
	}
	return cfg, nil
}

func (cmd *fleetCommand) calls(c console) ([]grantbook.Call, error) {
	if cmd.callsFile == "" {
		return readCalls(bytes.NewReader(workloadCalls))
	}
	return loadFile(c, cmd.callsFile, readCalls)
}

func (cmd *fleetCommand) policy(c console) (*grantbook.PolicyOptions, error) {
	// The built-in policy suits only the built-in calls.
	if cmd.callsFile == "" && cmd.policyFile == "" {
		return grantbook.ReadPolicy(bytes.NewReader(workloadPolicy))
	}
	return loadPolicy(c, cmd.policyFile)
}

func readCalls(r io.Reader) ([]grantbook.Call, error) {
	var calls []grantbook.Call
	for call, err := range callsfile.Read(r, textfile.NameOf(r)) {
		if err != nil {
			return nil, err
		}
		calls = append(calls, call)
	}
	return calls, nil
}

// showsProgress reports whether there is a terminal that questions are not using.
func (cmd *fleetCommand) showsProgress(c console) bool {
	return tty.Is(c.err) && cmd.human != humanAtTerminal
}

// progressFunc returns a function that keeps the progress line up to date and
// clears it at the end. It returns nil if progress is not shown.
func (cmd *fleetCommand) progressFunc(c console, label string) func(done, total int) {
	if !cmd.showsProgress(c) {
		return nil
	}
	return func(done, total int) {
		line := ""
		if done < total {
			line = fmt.Sprintf("%s: %s of %s calls", label, formatCount(done), formatCount(total))
		}
		showProgress(c.err, line)
	}
}

// showProgress overwrites the terminal's current line.
func showProgress(w io.Writer, line string) {
	_, _ = fmt.Fprintf(w, "\r%-60s\r", line) // The run goes on even if this fails.
}
