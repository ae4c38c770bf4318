package main

import (
	"context"
	"flag"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/rule/duration"
)

// addCommand is "grantbook add".
type addCommand struct {
	bookFlags *bookFlags
	rule      grantbook.Rule
	duration  time.Duration
}

func setupAdd(flags *flag.FlagSet) runFunc {
	cmd := &addCommand{bookFlags: declareBookOrDirFlags(flags)}
	declareRuleFlags(flags, &cmd.rule)
	flags.Func("for", "how long it lasts, as a `DURATION` such as 30m, 8h or 7d", cmd.setDuration)
	return cmd.run
}

func (cmd *addCommand) setDuration(text string) error {
	lasts, ok := duration.Parse(text)
	if !ok {
		return badInputf("write a positive time such as 30m, 8h or 7d")
	}
	cmd.duration = lasts
	return nil
}

func (cmd *addCommand) run(ctx context.Context, c console, operands []string) error {
	// Check the grants first, so that bad input does not create an empty book.
	grants, err := cmd.grantsToAdd(c, operands)
	if err != nil {
		return err
	}
	book, closeBook, err := cmd.bookFlags.openBook(ctx, createIfMissing)
	if err != nil {
		return err
	}
	defer closeBook()
	added, err := book.Import(ctx, grants...)
	if err != nil {
		return err
	}
	if expired := len(grants) - len(added); expired > 0 {
		notice := fmt.Sprintf("grantbook: %d of the %d grants had already expired, and were left out\n", expired, len(grants))
		if err := write(c.err, notice); err != nil {
			return err
		}
	}
	if cmd.bookFlags.location == "" {
		warnOfUnmatchedProjects(c, added)
	}
	var ids strings.Builder
	for _, g := range added {
		ids.WriteString(g.ID + "\n")
	}
	return write(c.out, ids.String())
}

// grantsToAdd returns the grants in the named file, or the one that the flags describe.
func (cmd *addCommand) grantsToAdd(c console, operands []string) ([]grantbook.Grant, error) {
	hasFile := len(operands) > 0
	switch {
	case hasFile && !cmd.hasRuleFlags():
		return loadFile(c, operands[0], grantbook.ReadGrants)
	case !hasFile && cmd.hasRuleFlags():
		rule := cmd.rule
		if err := rule.Validate(); err != nil {
			return nil, badInput{err}
		}
		if cmd.duration > 0 {
			rule.Expires = time.Now().Add(cmd.duration)
		}
		return []grantbook.Grant{{Rule: rule}}, nil
	default:
		return nil, badInputf("give either a grants file, or one rule with --tool and --decision")
	}
}

// hasRuleFlags reports whether the user gave any flag that describes a rule.
func (cmd *addCommand) hasRuleFlags() bool {
	return cmd.duration != 0 || !reflect.ValueOf(cmd.rule).IsZero()
}
