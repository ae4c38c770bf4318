package main

import (
	"cmp"
	"embed"
	"strings"

	"github.com/spf13/cobra"
)

// helpFiles has a file for each command: its long help, and then any examples. The reference in
// docs is made from them, and package reference says how they are laid out.
//
//go:embed help
var helpFiles embed.FS

//go:generate go test -run TestTheReferenceIsCurrent -update .

// addLongHelp has each command read its file only once its help is asked for.
func addLongHelp(root *cobra.Command) {
	show := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		loadHelp(cmd)
		show(cmd, args)
	})
}

// loadHelp adds a command's file, if it has one, to the help and the examples that it was declared with.
func loadHelp(cmd *cobra.Command) {
	text, err := helpFiles.ReadFile("help/" + cmd.Name() + ".txt")
	if err != nil {
		return
	}
	long, examples, _ := strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), "\nExamples:\n")
	cmd.Long = cmp.Or(cmd.Long, cmd.Short+".") + "\n\n" + strings.TrimSpace(long)
	cmd.Example = strings.TrimRight(examples+cmd.Example, "\n")
}
