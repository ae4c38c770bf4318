package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/home"
	"github.com/grantbook/grantbook/internal/home/store"
	"github.com/grantbook/grantbook/internal/rule/duration"
)

// refuseLooseFlags refuses what cobra lets pass: a flag that is empty, repeated, or before the
// command. A mistake such as --under "$UNSET" would turn a narrow rule into a blanket one,
// and the floor reads only the first word to tell whether an agent may run a line.
func refuseLooseFlags(cmd *cobra.Command, args []string) error {
	if cmd.DisableFlagParsing {
		return nil // A shell is asking how to complete a line.
	}
	if cmd.HasParent() && strings.HasPrefix(args[0], "-") {
		return errors.New("name the command before its flags")
	}
	seen := map[string]bool{}
	return cmd.Flags().ParseAll(args, func(flag *pflag.Flag, text string) error {
		_, mayRepeat := flag.Value.(pflag.SliceValue)
		switch {
		case text == "":
			return fmt.Errorf("--%s: it is empty", flag.Name)
		case seen[flag.Name] && !mayRepeat:
			return fmt.Errorf("--%s: the flag is given twice", flag.Name)
		}
		seen[flag.Name] = true
		return nil
	})
}

// operands accepts at most limit operands. If missing is not empty, it is the error for none.
func operands(limit int, missing string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, words []string) error {
		switch {
		case len(words) > limit:
			return fmt.Errorf("%s does not take %q", cmd.Name(), words[limit])
		case len(words) == 0 && missing != "":
			return errors.New(missing)
		}
		return nil
	}
}

// takeAgent makes the name of an agent the command's one operand.
func takeAgent(cmd *cobra.Command) {
	for _, kind := range agent.Kinds() {
		cmd.ValidArgs = append(cmd.ValidArgs, string(kind))
	}
	cmd.Use += " " + strings.Join(cmd.ValidArgs, "|")
	cmd.Args = operands(1, "name the agent: "+strings.Join(cmd.ValidArgs, ", "))
}

// choiceFlag declares a flag for which a shell offers the choices.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, choices ...string) {
	cmd.Flags().StringVar(value, name, *value, usage+": "+strings.Join(choices, ", "))
	// This fails only for a flag that is not declared, or has its choices already.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// folderFlag declares a flag for which a shell offers folders.
func folderFlag(cmd *cobra.Command, value *string, name, usage string) {
	cmd.Flags().StringVar(value, name, "", usage)
	_ = cmd.MarkFlagDirname(name) // This fails only for a flag that is not declared.
}

func timeFlag(cmd *cobra.Command, value *time.Duration, name, usage string) {
	cmd.Flags().Func(name, usage, func(text string) error {
		parsed, ok := duration.Parse(text)
		if !ok {
			return errors.New("write a positive time such as 90s, 30m, 8h or 7d")
		}
		*value = parsed
		return nil
	})
}

func dirFlag(cmd *cobra.Command, name *string) {
	folderFlag(cmd, name, "dir", "the `DIR` with the agents' book, policy and socket; the default is "+home.Default)
}

func bookFlags(cmd *cobra.Command, book *store.Location) {
	cmd.Flags().StringVar(&book.Name, "book", "", "the `BOOK`: a journal file, or nats://HOST:PORT/NAME (tls:// for TLS)")
	cmd.Flags().StringVar(&book.CredsFile, "creds", "", "a NATS credentials `FILE`")
}
