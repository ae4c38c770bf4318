package main

import (
	"context"
	"flag"
	"time"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/daemon/hookclient"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/rule/duration"
	"github.com/grantbook/grantbook/internal/safe"
)

// hookCommand is "grantbook hook".
type hookCommand struct {
	dir  *dirFlag
	wait time.Duration
}

func setupHook(flags *flag.FlagSet) runFunc {
	cmd := &hookCommand{dir: declareDirFlag(flags), wait: hookclient.DefaultWait}
	flags.Func("wait", "deny a call that has waited this `TIME`, such as 30m; 8h by default, and 23h at most", cmd.setWait)
	return cmd.run
}

func (cmd *hookCommand) setWait(text string) error {
	wait, ok := duration.Parse(text)
	if !ok {
		return badInputf("write a positive time such as 90s, 30m or 8h")
	}
	cmd.wait = wait
	return nil
}

// run gives every error status 2, because an agent runs its call after status 1.
func (cmd *hookCommand) run(ctx context.Context, c console, operands []string) error {
	if err := cmd.reply(ctx, c, operands); err != nil {
		// The error is not wrapped, since an interrupt would be reported with status 1.
		return badInputf("%s; the call was not run, so tell the human", err.Error())
	}
	return nil
}

func (cmd *hookCommand) reply(ctx context.Context, c console, operands []string) error {
	if len(operands) == 0 {
		return badInputf("name the agent: claude, codex or gemini")
	}
	kind, err := agent.ParseKind(operands[0])
	if err != nil {
		return err
	}
	dir, err := cmd.dir.path()
	if err != nil {
		return err
	}
	hook := hookclient.Hook{Kind: kind, Dir: home.Folder(dir), Wait: cmd.wait, ServeCommand: "grantbook serve"}
	if cmd.dir.given() {
		hook.ServeCommand += " --dir " + safe.Word(dir)
	}
	ctx, stop := cancelOnInterrupt(ctx)
	defer stop()
	return hook.Run(ctx, c.in, c.out)
}
