package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/daemon"
	"github.com/grantbook/grantbook/internal/daemon/hookclient"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/terminal"
)

func serverCommands(c console) []*cobra.Command { return []*cobra.Command{newServe(c)} }

func newServe(c console) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "serve",
		Short:             "Run the book for real agents, and the page on which you answer them",
		Args:              operands(0, ""),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var dirName string
	config, flags := daemon.Config{Notify: c.notify}, cmd.Flags()
	dirFlag(cmd, &dirName)
	bookFlags(cmd, &config.Book)
	flags.StringVar(&config.Listen, "listen", "127.0.0.1:0", "the page's `ADDR`, as HOST:PORT; port 0 is any free port")
	flags.StringVar(&config.PolicyFile, "policy", "", "a policy `FILE`, in place of the folder's")
	atTerminal := flags.Bool("terminal", false, "ask at this terminal too; the first answer wins")
	asJSON := flags.Bool("json", false, "print one line of JSON with url, token and link")
	config.Ready = func(link daemon.Link) error {
		if *asJSON {
			return c.printJSON(link)
		}
		return c.print("Answer your agents at " + link.Whole + "\n")
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if config.Dir, err = home.Find(dirName); err != nil {
			return err
		}
		if *atTerminal {
			config.OnAsk = terminal.New(c.in, c.err).Ask
		}
		ctx, stop := cancelOnInterrupt(cmd.Context())
		defer stop()
		return daemon.Serve(ctx, config)
	}
	return cmd
}

func newHook(c console) *cobra.Command {
	cmd := &cobra.Command{Use: "hook", Short: "Judge one call for an agent that runs this as its hook"}
	takeAgent(cmd)
	var dirName, supervisor string
	hook := hookclient.Hook{Wait: hookclient.DefaultWait}
	dirFlag(cmd, &dirName)
	folderFlag(cmd, &supervisor, "supervisor", "ask only the Go program that listens in this `DIR`, and deny if it has stopped")
	cmd.Flags().StringVar(&hook.Name, "name", "", "the supervisor's `NAME` for the agent")
	timeFlag(cmd, &hook.Wait, "wait", "deny a call that has waited this `TIME`, such as 30m; 8h by default, and 23h at most")
	reply := func(ctx context.Context, agentName string) (err error) {
		if hook.Kind, err = agent.ParseKind(agentName); err != nil {
			return err
		}
		// Cobra's own checks of flag groups would end with status 1.
		switch {
		case (supervisor == "") != (hook.Name == ""):
			return errors.New("give --supervisor and --name together")
		case supervisor != "" && dirName != "":
			return errors.New("give --supervisor or --dir, and not both")
		}
		if hook.Dir, err = home.Find(cmp.Or(supervisor, dirName)); err != nil {
			return err
		}
		ctx, stop := cancelOnInterrupt(ctx)
		defer stop()
		return hook.Run(ctx, c.in, c.out)
	}
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		// Every error has status 2, because an agent runs its call after status 1.
		if err := reply(cmd.Context(), names[0]); err != nil {
			return exit.BadInputf("%w; the call was not run, so tell the human", err)
		}
		return nil
	}
	return cmd
}
