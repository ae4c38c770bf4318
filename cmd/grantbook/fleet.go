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
	"github.com/grantbook/grantbook/internal/callsfile"
	"github.com/grantbook/grantbook/internal/textfile"
	"github.com/grantbook/grantbook/internal/tty"
	"github.com/grantbook/grantbook/terminal"
)

var (
	//go:embed workload/calls.jsonl
	workloadCalls []byte
	//go:embed workload/policy.json
	workloadPolicy []byte
)

var scripts = map[string]grantbook.Action{"always": grantbook.AlwaysAllow, "once": grantbook.AllowOnce, "deny": grantbook.AlwaysDeny}

const (
	maxAgents = 1_000_000
	// maxPrivateGrants bounds the copies of the book that private books take.
	maxPrivateGrants = 2_000_000
)

type simulation struct {
	agents                       int
	callsFile, policyFile, human string
	book                         *bookFlags
	json                         bool
}

// outcome is a report, and beside it the prompts with a private book each.
type outcome struct {
	fleet.Report
	PrivatePrompts *int `json:"private_prompts,omitempty"`
}

func fleetCommand(flags *flag.FlagSet) action {
	s := &simulation{book: declareBook(flags)}
	flags.IntVar(&s.agents, "agents", 1000, "run `N` agents (default 1000)")
	flags.StringVar(&s.callsFile, "calls", "", "a `FILE` of calls for each agent; the default is a coding workload")
	flags.StringVar(&s.policyFile, "policy", "", "a policy `FILE` for each agent")
	flags.StringVar(&s.human, "human", "always", "`WHO` answers: always (the default), once, deny, or terminal for you")
	flags.BoolVar(&s.json, "json", false, "print the report as JSON")
	return s.run
}

func (s *simulation) run(ctx context.Context, c console, _ []string) error {
	cfg, err := s.config(c)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	var seed []grantbook.Grant
	if *s.book != (bookFlags{}) {
		var closeBook func()
		if cfg.Book, closeBook, err = s.book.open(ctx, false); err != nil {
			return err
		}
		defer closeBook()
		if seed, err = cfg.Book.List(ctx); err != nil {
			return err
		}
	}
	var result outcome
	if cfg.Progress = s.progress(c, "one book"); cfg.Progress != nil {
		defer cfg.Progress(0, 0) // clears the line after an error too
	}
	if result.Report, err = fleet.Run(ctx, cfg); err != nil {
		return err
	}
	if s.human != "terminal" && len(seed) <= maxPrivateGrants/s.agents {
		if cfg.Book, err = grantbook.New(&grantbook.Options{Grants: seed}); err != nil {
			return err
		}
		defer closeQuietly(cfg.Book)
		cfg.Progress = s.progress(c, "a private book each")
		prompts, err := fleet.PrivatePrompts(ctx, cfg)
		if err != nil {
			return err
		}
		result.PrivatePrompts = &prompts
	}
	if s.json {
		return writeJSON(c.out, result)
	}
	return write(c.out, result.summary())
}

func (s *simulation) config(c console) (cfg fleet.Config, err error) {
	cfg.Agents = s.agents
	answers := ""
	switch action, scripted := scripts[s.human]; {
	case s.agents < 1 || s.agents > maxAgents:
		return cfg, badInputf("--agents is %d; give a number from 1 to %d", s.agents, maxAgents)
	case scripted:
		cfg.Human = fleet.Script(action)
	case s.human == "terminal":
		cfg.Human, answers = terminal.New(c.in, c.err).Ask, "-"
	default:
		return cfg, badInputf("--human is %q; write always, once, deny or terminal", s.human)
	}
	if err := oneStandardInput(s.callsFile, s.policyFile, answers); err != nil {
		return cfg, err
	}
	if s.callsFile == "" {
		cfg.Calls, err = readCalls(bytes.NewReader(workloadCalls))
	} else {
		cfg.Calls, err = load(c, s.callsFile, readCalls)
	}
	if err != nil {
		return cfg, err
	}
	if s.callsFile == "" && s.policyFile == "" {
		cfg.Policy, err = grantbook.ReadPolicy(bytes.NewReader(workloadPolicy))
	} else {
		cfg.Policy, err = loadPolicy(c, s.policyFile)
	}
	if err != nil {
		return cfg, err
	}
	return cfg, protect(cfg.Policy, s.policyFile, s.book.place)
}

func readCalls(r io.Reader) (calls []grantbook.Call, err error) {
	for call, err := range callsfile.Read(r, textfile.NameOf(r)) {
		if err != nil {
			return nil, err
		}
		calls = append(calls, call)
	}
	return calls, nil
}

// progress keeps one line up to date on a terminal, and clears it at the end.
func (s *simulation) progress(c console, what string) func(done, total int) {
	if !tty.Is(c.err) || s.human == "terminal" {
		return nil
	}
	return func(done, total int) {
		line := ""
		if done < total {
			line = fmt.Sprintf("%s: %s of %s calls", what, number(done), number(total))
		}
		_ = write(c.err, fmt.Sprintf("\r%-60s\r", line)) // progress is not worth failing for
	}
}
