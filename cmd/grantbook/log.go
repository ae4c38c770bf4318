package main

import (
	"bufio"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/grantbook/grantbook/internal/cli/report"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/history"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/rule/duration"
)

type logCommand struct {
	console
	dir, project            string
	filter                  history.Filter
	denied, follows, asJSON bool
}

func newLog(c console) *cobra.Command {
	l := &logCommand{console: c}
	cmd := &cobra.Command{
		Use:   "log",
		Short: "Print the decisions on agents' calls, oldest first",
		Example: "  grantbook log --denied --since 12h\n" +
			"  grantbook log --project . --search 'git push' --json",
		Args: operands(0, ""),
		RunE: func(cmd *cobra.Command, _ []string) error { return l.run(cmd.Context()) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&l.asJSON, "json", false, "print one JSON object for each decision")
	flags.BoolVar(&l.follows, "follow", false, "go on printing new decisions, until Ctrl-C")
	flags.StringVar(&l.filter.Agent, "agent", "", "only this `AGENT`, such as claude or \"claude 267cfbe2\"")
	folderFlag(cmd, &l.project, "project", "only the project that holds this `DIR`")
	flags.StringVar(&l.filter.Grant, "grant", "", "only what a grant decided, by its `ID` or the start of that")
	flags.BoolVar(&l.denied, "denied", false, "only refusals")
	flags.Func("since", "only the last `TIME`, such as 12h, or since a date, such as 2026-03-01", func(text string) (err error) {
		l.filter.Since, err = parseSince(text)
		return err
	})
	flags.StringVar(&l.filter.Search, "search", "", "only decisions that have all these `WORDS`")
	dirFlag(cmd, &l.dir)
	return cmd
}

// parseSince reads a time that has passed, or a date. One without a zone is local.
func parseSince(text string) (time.Time, error) {
	if ago, ok := duration.Parse(text); ok {
		return time.Now().Add(-ago), nil
	}
	for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", time.DateTime, "2006-01-02T15:04", "2006-01-02T15:04:05", time.RFC3339} {
		if since, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return since, nil
		}
	}
	return time.Time{}, errors.New(`write a time such as 30m, 12h or 7d, or a date such as 2026-03-01 or "2026-03-01 18:00"`)
}

func (l *logCommand) run(ctx context.Context) error {
	folder, err := home.Find(l.dir)
	if err != nil {
		return exit.BadInput(err)
	}
	if l.dir != "" && !home.Exists(string(folder)) {
		return exit.BadInputf("--dir: there is no folder %s", folder)
	}
	if l.project != "" {
		if l.filter.Project, err = home.FindProject(l.project); err != nil {
			return exit.BadInput(err)
		}
	}
	if l.denied {
		l.filter.Decision = history.Deny
	}
	reader := readHistory(ctx, folder)
	if l.follows {
		return l.follow(ctx, reader)
	}
	printed, err := l.printNew(ctx, reader)
	if err == nil && printed == 0 && !l.asJSON {
		l.notify("No decision was found.")
	}
	return err
}

func (l *logCommand) follow(ctx context.Context, reader history.Reader) error {
	ctx, stop := cancelOnInterrupt(ctx)
	defer stop()
	for {
		_, err := l.printNew(ctx, reader)
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(250 * time.Millisecond):
		}
		if err != nil {
			return err
		}
	}
}

// printNew prints the entries after filter.After, and moves that to the latest entry.
func (l *logCommand) printNew(ctx context.Context, reader history.Reader) (printed int, err error) {
	latest, err := reader.Find(ctx, history.Filter{Limit: 1})
	if err != nil {
		return 0, err
	}
	var last int64
	if len(latest) > 0 {
		last = latest[0].Number
	}
	if last < l.filter.After {
		l.filter.After = 0 // The history was removed, and has started again.
	}
	// It is read in pages, so that a slow pipe does not hold the database open.
	f := l.filter
	f.Before, f.OldestFirst, f.Limit = last+1, true, 2000
	for f.After < last {
		page, err := reader.Find(ctx, f)
		if err == nil {
			err = l.printPage(page)
		}
		if err != nil {
			return printed, err
		}
		if printed += len(page); len(page) < f.Limit {
			break
		}
		f.After = page[len(page)-1].Number
	}
	l.filter.After = last
	return printed, nil
}

func (l *logCommand) printPage(page []history.Entry) (err error) {
	buffer := bufio.NewWriter(l.out)
	buffered := console{out: buffer}
	for _, e := range page {
		if l.asJSON {
			err = buffered.printJSON(e)
		} else {
			err = buffered.print(report.Decision(e))
		}
		if err != nil {
			return err
		}
	}
	return buffer.Flush()
}
