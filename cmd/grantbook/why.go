package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/grantbook/grantbook/internal/cli/check"
	"github.com/grantbook/grantbook/internal/cli/report"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/home"
)

type whyFlags struct {
	dir    string
	asJSON bool
}

func newWhy(c console) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "why LINE",
		Short:             "Judge a shell line as the hook would from this directory, and say why; never run it",
		Example:           "  grantbook why 'go test ./... && git push'",
		ValidArgsFunction: cobra.NoFileCompletions,
		Args: func(_ *cobra.Command, words []string) error {
			if len(words) != 1 || strings.TrimSpace(words[0]) == "" {
				return errors.New("give one shell line in quotes, as in: grantbook why 'git push'")
			}
			return nil
		},
	}
	f := &whyFlags{}
	dirFlag(cmd, &f.dir)
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print one line of JSON, as check does")
	cmd.RunE = func(cmd *cobra.Command, words []string) error { return f.run(cmd.Context(), c, words[0]) }
	return cmd
}

func (f *whyFlags) run(ctx context.Context, c console, line string) error {
	dir, err := home.Find(f.dir)
	if err != nil {
		return err
	}
	if f.dir != "" && !home.Exists(string(dir)) {
		c.warn("there is no " + string(dir) + " yet; a hook takes that for the default policy and an empty book")
	}
	config, err := dir.Config()
	if err != nil {
		return exit.BadInput(err)
	}
	explanation, err := check.Why(ctx, dir, line)
	if err != nil {
		return err
	}
	if f.asJSON {
		return c.printJSON(report.NewVerdictJSON(explanation.Verdict))
	}
	return c.print(report.Why(explanation, config.Ask))
}
