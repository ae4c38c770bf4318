package claudeimport

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
	"github.com/grantbook/grantbook/internal/call/wildcard"
)

// A simpleCommand is one program with readable arguments, and nothing else on its line.
type simpleCommand struct {
	words        []string // the program and its arguments
	hasEnv       bool     // Assignments come before it.
	env          []string // those of them that an allow must list
	startsOthers bool
}

// maxRuleText is the most that a string of a grant can hold. Longer text is not parsed.
const maxRuleText = 4 << 10

// parseCall parses a line that is just one program with its assignments and arguments.
func parseCall(line string) (*syntax.CallExpr, bool) {
	if len(line) > maxRuleText || strings.HasSuffix(line, `\`) {
		return nil, false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 {
		return nil, false
	}
	call, isCall := file.Stmts[0].Cmd.(*syntax.CallExpr)
	if !isCall || len(call.Args) == 0 || len(file.Stmts[0].Redirs) > 0 {
		return nil, false
	}
	// Anything around the call, such as a "!", an "&" or a comment, makes the line more than that.
	return call, call.Pos().Offset() == 0 && int(call.End().Offset()) == len(line)
}

// readSimpleCommand gives a command's words in the form in which an allow compares them.
func readSimpleCommand(line string) (simpleCommand, bool) {
	call, ok := parseCall(line)
	if !ok {
		return simpleCommand{}, false
	}
	read := shell.ReadLine(line, shell.Start{Frame: &paths.Frame{Root: paths.Unrooted, Home: paths.Unrooted}})
	i := slices.IndexFunc(read.Commands, func(cmd *shell.Command) bool {
		return (cmd.Kind == shell.Run || cmd.Kind == shell.Wrapper) && len(cmd.Words) == len(call.Args)
	})
	simple := simpleCommand{hasEnv: len(call.Assigns) > 0, env: read.Env}
	if i < 0 {
		return readPlainWords(line)
	}
	for j, word := range read.Commands[i].Words {
		if !word.Readable() || hasSubstitution(call.Args[j]) {
			return simpleCommand{}, false
		}
		simple.words = append(simple.words, word.Text)
	}
	simple.startsOthers = read.Commands[i].Kind == shell.Wrapper || read.Commands[i].Started != nil
	return simple, !strings.Contains(simple.words[0], "*")
}

func hasSubstitution(word *syntax.Word) bool {
	found := false
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			found = true
		}
		return !found
	})
	return found
}

// readPlainWords reads the start of a command that is unreadable until more words
// follow, such as "bash -c".
func readPlainWords(line string) (simpleCommand, bool) {
	words, rest := cutPlainWords(line)
	return simpleCommand{words: words, startsOthers: true}, rest == "" && len(words) > 0 && !strings.Contains(words[0], "=")
}

// openCommands returns the words of each command that is allowed with any further arguments.
func openCommands(entries []Entry) [][]string {
	var commands [][]string
	for _, entry := range entries {
		p, _ := parsePermission(entry)
		line, isOpen := cutOpenEnd(p.specifier)
		if entry.Decision != grantbook.Allow || p.tool != "Bash" || !isOpen || strings.Contains(line, "*") {
			continue
		}
		if cmd, ok := readSimpleCommand(line); ok && !cmd.hasEnv {
			commands = append(commands, cmd.words)
		}
	}
	return commands
}

// allowCommand translates the pattern of an allow for Bash.
func (c *converter) allowCommand(pattern string) translation {
	line, isOpen := cutOpenEnd(pattern)
	if !isOpen && strings.HasSuffix(line, "*") && !strings.HasSuffix(line, `\*`) {
		return c.allowPartialWord(strings.TrimRight(line, "*"))
	}
	if isOpen {
		return c.allowPrefix(line)
	}
	cmd, isSimple := readSimpleCommand(line)
	hasWildcard := strings.Contains(line, "*")
	switch {
	case hasWildcard && (!isSimple || strings.Contains(line, `\*`) || hasOwnLimits(cmd.words[0])):
		return inexpressible(wildcardInsideCommand)
	case hasWildcard:
		// The stars are in quotes, where they were most likely meant as they are.
		return roughly("it allows only this very line, with each star as a star", allowLine(line)...)
	case isSimple && !cmd.hasEnv && !cmd.startsOthers:
		rule := commandRule(cmd.words)
		rule.Exact = true
		return exactly(rule)
	case !isWholeLine(line):
		return inexpressible("it is not a whole shell line")
	}
	return exactly(allowLine(line)...)
}

const wildcardInsideCommand = "an allow can have a wildcard only at the end of a command"

// allowPartialWord translates a pattern whose last word ends in a star, such as "git diff*".
func (c *converter) allowPartialWord(line string) translation {
	words, rest := cutPlainWords(line)
	isStartOfName := len(words) == 1 && rest == "" && line == words[0] && !strings.ContainsAny(line, "/=")
	if isStartOfName && !mayBeLimited(line) {
		return exactly(commandRule([]string{line + "*"}))
	}
	t := c.allowPrefix(strings.TrimSpace(line))
	if t.reason == "" {
		t.reason = "its last word must be just as written, without the star"
	}
	return t
}

// allowPrefix translates the start of a command that any arguments may follow.
func (c *converter) allowPrefix(line string) translation {
	if strings.Contains(line, "*") {
		return inexpressible(wildcardInsideCommand)
	}
	cmd, isSimple := readSimpleCommand(line)
	if !isSimple {
		return inexpressible("it does not start one command with fixed words")
	}
	rule := commandRule(cmd.words)
	program := argv.BaseName(cmd.words[0])
	switch {
	case slices.Contains(neverByPrefix, program):
		return inexpressible("Claude Code does not allow " + program + " by a prefix")
	case program == "find":
		rule.Does = grantbook.Reads // A prefix does not cover the actions of find that change files.
	case program == "tee":
		rule.Does, rule.Under = grantbook.Edits, c.workDir() // Nor does it cover a file elsewhere.
	}
	// A grant accepts assignments but cannot require them. It would allow "./deploy"
	// where the original only allows "DRY_RUN=1 ./deploy".
	if cmd.hasEnv && !c.isOpenCommand(cmd.words) {
		return roughly("a grant cannot require an assignment, so it allows only this line, with no more arguments", allowLine(line)...)
	}
	rule.Env = cmd.env
	return exactly(rule)
}

// neverByPrefix are the programs that Claude Code allows only with their whole command line.
var neverByPrefix = []string{"watch", "setsid", "ionice", "flock"}

// limitedPrograms are those for which Claude Code gives a wildcard less than its usual reach.
var limitedPrograms = append([]string{"find", "tee"}, neverByPrefix...)

func hasOwnLimits(program string) bool {
	return slices.Contains(limitedPrograms, argv.BaseName(program))
}

// mayBeLimited reports whether the start of a name may be that of a limited program.
func mayBeLimited(start string) bool {
	return slices.ContainsFunc(limitedPrograms, func(program string) bool { return strings.HasPrefix(program, start) })
}

// isOpenCommand reports whether another rule allows every command that starts with these words.
func (c *converter) isOpenCommand(words []string) bool {
	return slices.ContainsFunc(c.openCommands, func(open []string) bool {
		return len(open) <= len(words) && slices.Equal(open, words[:len(open)])
	})
}

// commandRule is for the shell of every known agent, and not for an unknown tool that has a command.
func commandRule(words []string) grantbook.Rule {
	return grantbook.Rule{Tool: "*", Does: grantbook.Runs, Command: words[0], Args: words[1:]}
}

// allowLine returns rules for one shell line, letter for letter.
func allowLine(line string) []grantbook.Rule {
	return forTools(shellTools, grantbook.Rule{Does: grantbook.Runs, Where: map[string]string{"command": wildcard.Escape(line)}})
}

func isWholeLine(line string) bool {
	if len(line) > maxRuleText {
		return false
	}
	_, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	return err == nil
}
