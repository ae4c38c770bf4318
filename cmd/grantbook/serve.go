package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/grantbook/grantbook/internal/cli/status"
	"github.com/grantbook/grantbook/internal/daemon"
	"github.com/grantbook/grantbook/internal/daemon/hooksocket"
	"github.com/grantbook/grantbook/internal/daemon/launch"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/terminal"
)

func serverCommands(c console) []*cobra.Command {
	return []*cobra.Command{newOpen(c), newStatus(c), newStop(c), newServe(c)}
}

// folderCommand returns a command that has no operands, and works on the folder that --dir names.
func folderCommand(name, summary string, run func(context.Context, home.Folder) error) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: summary, Args: operands(0, ""), ValidArgsFunction: cobra.NoFileCompletions}
	var dirName string
	dirFlag(cmd, &dirName)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		dir, err := home.Find(dirName)
		if err != nil {
			return err
		}
		return run(cmd.Context(), dir)
	}
	return cmd
}

const linkUsage = "print one line of JSON with url, token and link"

func (c console) printLink(dir home.Folder, address string, asJSON bool) error {
	link, err := daemon.NewLink(dir, address)
	switch {
	case err != nil:
		return err
	case asJSON:
		return c.printJSON(link)
	case link.Remote != "":
		return c.print("Answer your agents at " + link.Whole + "\nFrom elsewhere, use " + link.Remote + "\n")
	}
	return c.print("Answer your agents at " + link.Whole + "\n")
}

func newOpen(c console) *cobra.Command {
	var asJSON, signsOut bool
	cmd := folderCommand("open", "Open the page on which you answer your agents", func(ctx context.Context, dir home.Folder) error {
		if signsOut {
			if err := dir.SignOut(); err != nil {
				return err
			}
		}
		state, err := launch.Server{Dir: dir, Start: launch.Start, From: thisBuild()}.Tell(ctx, hooksocket.GetState)
		if err != nil {
			return err
		}
		if err := c.printLink(dir, state.URL, asJSON); err != nil || asJSON {
			return err
		}
		link, err := daemon.NewTicketLink(dir, state.URL)
		if err != nil {
			return err
		}
		browser.Stdout, browser.Stderr = nil, nil
		if browser.OpenURL(link) != nil {
			c.notify("No browser could be started here, so open that link yourself.")
		}
		return nil
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, linkUsage+", and open nothing")
	cmd.Flags().BoolVar(&signsOut, "sign-out", false, "end all earlier links")
	return cmd
}

func newStatus(c console) *cobra.Command {
	var asJSON bool
	cmd := folderCommand("status", "Say whether grantbook is on, what waits, and what is left to do", func(ctx context.Context, dir home.Folder) (err error) {
		report := status.Find(ctx, dir)
		if asJSON {
			err = c.printJSON(report)
		} else {
			err = c.print(report.Text())
		}
		if err == nil && len(report.Problems) > 0 {
			err = errors.New("something needs your attention")
		}
		return err
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one line of JSON")
	return cmd
}

func newStop(c console) *cobra.Command {
	return folderCommand("stop", "Stop the server, and refuse the calls that wait", func(ctx context.Context, dir home.Folder) error {
		state, err := launch.Server{Dir: dir}.Tell(ctx, hooksocket.Stop)
		if errors.Is(err, hooksocket.ErrNoServer) {
			return c.print("No server is running.\n")
		}
		if err != nil {
			return err
		}
		if err := launch.AwaitEnd(ctx, dir, state.PID); err != nil {
			return err
		}
		return c.print("The server has stopped. A hook starts another if it needs one.\n")
	})
}

func newServe(c console) *cobra.Command {
	config := daemon.Config{Print: c.notify}
	var atTerminal, asJSON bool
	var step string
	cmd := folderCommand("serve", "Run the server in the foreground", func(ctx context.Context, dir home.Folder) error {
		config.Dir, config.Build = dir, thisBuild()
		config.Ready = func(address string) error { return c.printLink(dir, address, asJSON) }
		switch step {
		case launch.StepDetach:
			return launch.Detach(dir)
		case launch.StepBackground:
			config.InBackground, config.Print = true, func(string) {}
			config.Ready = func(string) error {
				_ = c.print(launch.ReadyLine) // The hook that started the server may have gone.
				return nil
			}
		}
		if atTerminal {
			config.OnAsk = terminal.New(c.in, c.err).Ask
		}
		// Otherwise a notice would end the server once nobody reads its output.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		ctx, stop := cancelOnInterrupt(ctx)
		defer stop()
		return daemon.Serve(ctx, config)
	})
	flags := cmd.Flags()
	bookFlags(cmd, &config.Book)
	flags.StringVar(&config.Listen, "listen", daemon.DefaultListen, "the page's `ADDR`, as HOST:PORT; port 0 is the one that it had last, or any free one")
	flags.StringVar(&config.PolicyFile, "policy", "", "a policy `FILE`, in place of the folder's")
	flags.BoolVar(&atTerminal, "terminal", false, "ask at this terminal too; the first answer wins")
	flags.BoolVar(&asJSON, "json", false, linkUsage)
	flags.StringVar(&step, launch.Flag, "", "")
	_ = flags.MarkHidden(launch.Flag) // This fails only for a flag that is not declared.
	return cmd
}
