package reference

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// notRun says why the manual's tests cannot run a command's examples.
var notRun = map[string]string{
	"add":   "it needs files of the reader's",
	"serve": "it runs until Ctrl-C",
}

// Commands returns the page of the command. Each long help is Markdown, except that an indented
// block is a table of two columns. Its first line is the heading, three spaces part the cells, and
// a line that is indented further goes on with the last cell.
func Commands(root *cobra.Command) string {
	p := newPage("Commands", "the commands, and cmd/grantbook/help")
	p.addHelp(root.Long)
	p.add("`grantbook COMMAND --help` prints each section below, and `grantbook --version` the version. `grantbook completion zsh --help`\n" +
		"says how to have a shell complete commands and flags, as it does for `bash`, `fish` and `powershell`.")

	commands := listCommands(root)
	var links []string
	for _, cmd := range commands {
		links = append(links, fmt.Sprintf("[%s](#%[1]s)", cmd.Name()))
	}
	p.add(strings.Join(links, " · "))

	for _, cmd := range commands {
		p.add("## "+cmd.Name(), code(cmd.UseLine()))
		p.addHelp(cmp.Or(cmd.Long, cmd.Short+"."))
		p.addFlags(cmd.LocalFlags())
		p.addExamples(cmd)
	}
	return p.String()
}

// listCommands returns the commands in the order of the help, less those that every program has.
func listCommands(root *cobra.Command) (commands []*cobra.Command) {
	for _, group := range append(slices.Clone(root.Groups()), &cobra.Group{}) {
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID && cmd.IsAvailableCommand() && cmd.Name() != "completion" && cmd.Name() != "version" {
				commands = append(commands, cmd)
			}
		}
	}
	return commands
}

var continuation = regexp.MustCompile(`\n {3,}`)

func (p *page) addHelp(text string) {
	for block := range strings.SplitSeq(text, "\n\n") {
		if !strings.HasPrefix(block, "  ") {
			p.add(block)
			continue
		}
		var rows [][]string
		for line := range strings.Lines(continuation.ReplaceAllString(block, " ")) {
			left, right, _ := strings.Cut(strings.TrimSpace(line), "   ")
			rows = append(rows, []string{left, strings.TrimSpace(right)})
		}
		p.addTable(rows)
	}
}

func (p *page) addFlags(flags *pflag.FlagSet) {
	rows := [][]string{{"Flag", "Meaning"}}
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden || flag.Name == "help" {
			return
		}
		value, usage := pflag.UnquoteUsage(flag)
		if !slices.Contains([]string{"", "false", "[]"}, flag.DefValue) {
			usage += "; the default is " + flag.DefValue
		}
		rows = append(rows, []string{code(strings.TrimSpace("--" + flag.Name + " " + value)), sentence(usage)})
	})
	if len(rows) > 1 {
		p.addTable(rows)
	}
}

func (p *page) addExamples(cmd *cobra.Command) {
	if cmd.Example == "" {
		return
	}
	block := "```sh" + strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n") + "\n```"
	if reason := notRun[cmd.Name()]; reason != "" {
		block = "<!-- not run: " + reason + " -->\n" + block
	}
	p.add(block)
}
