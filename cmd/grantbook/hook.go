package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/daemon/hookclient"
	"github.com/grantbook/grantbook/internal/daemon/launch"
	"github.com/grantbook/grantbook/internal/exit"
	"github.com/grantbook/grantbook/internal/home"
)

func newHook(c console) *cobra.Command {
	cmd := &cobra.Command{Use: "hook", Short: "Judge one call for an agent that runs this as its hook"}
	takeAgent(cmd)
	var dirName, supervisor string
	hook := hookclient.Hook{Wait: agent.DefaultWait}
	dirFlag(cmd, &dirName)
	folderFlag(cmd, &supervisor, "supervisor", "ask only the Go program that listens in this `DIR`, and deny if it has stopped")
	cmd.Flags().StringVar(&hook.Name, "name", "", "the supervisor's `NAME` for the agent")
	cmd.Flags().Func("wait", "deny a call that has waited this `TIME`: 8h by default, 23h at most, and 0 if nobody is watching", func(text string) (err error) {
		hook.Wait, err = hookclient.ParseWait(text)
		return err
	})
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
		if hook.Server.Dir, err = home.Find(cmp.Or(supervisor, dirName)); err != nil {
			return err
		}
		// A supervisor's book and rules are in its memory, so no other server may stand in for it.
		if supervisor == "" {
			hook.Server.Start, hook.Server.From = launch.Start, thisBuild()
		}
		if text := os.Getenv(hookclient.WaitVariable); text != "" && supervisor == "" {
			if hook.Wait, err = hookclient.ParseWait(text); err != nil {
				return fmt.Errorf("%s: %w", hookclient.WaitVariable, err)
			}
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
