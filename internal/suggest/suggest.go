// Package suggest works out what "always" remembers of a call.
package suggest

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/paths"
	"github.com/grantbook/grantbook/internal/shell"
)

// Rule holds the narrowers of a suggested rule. The caller validates it.
type Rule struct {
	Under, Host, Command string
	Args, Env            []string
	Exact                bool
}

// Purpose says which rules are wanted.
type Purpose uint8

// The purposes.
const (
	Allow Purpose = iota // what "always" remembers
	Deny                 // what "always deny" remembers: no more than the human saw
	Wider                // a wider allow: any use of the program, or the whole root
)

// maxEnv is the most assignments that a human is asked to accept in a rule.
const maxEnv = 64

// For returns rules that cover the asking actions of a call, perhaps with
// repeats. It returns none if one of them has no narrow rule.
func For(purpose Purpose, c *call.Call, asking []*call.Action, onceOnly bool) []Rule {
	if strings.Contains(c.Tool, "*") {
		return nil
	}
	host := ""
	for _, u := range c.URLs {
		if u.Host == "" || host != "" && u.Host != host {
			return nil
		}
		host = u.Host
	}
	if purpose == Deny && slices.ContainsFunc(asking, func(a *call.Action) bool { return !incidental(a) }) {
		asking = slices.DeleteFunc(slices.Clone(asking), incidental)
	}
	var rules []Rule
	for _, a := range asking {
		var forAction []Rule
		switch {
		case a.IsCommand():
			forAction = forCommand(purpose, a.Shell, onceOnly)
		case len(a.Paths) > 0:
			forAction = forPaths(purpose, c.Frame, a.Paths)
		default:
			forAction = []Rule{{Exact: host == ""}}
		}
		if len(forAction) == 0 {
			return nil
		}
		for _, r := range forAction {
			r.Host = host
			rules = append(rules, r)
		}
	}
	return rules
}

// incidental reports whether an action is unlikely to be why a line is refused.
func incidental(a *call.Action) bool {
	return a.Shell != nil && (a.Shell.Kind == shell.Redirect || readOnlyUtilities[a.Shell.Bare])
}

// forPaths returns rules that cover an action's paths, or none if a path is
// unreadable or a rule would cover the top or all of home.
func forPaths(purpose Purpose, f *paths.Frame, list []paths.Path) []Rule {
	tooWide := func(p paths.Path) bool { return p.Kind != paths.Relative && p.Depth() == 0 || f.Home.Near(p) }
	if slices.ContainsFunc(list, func(p paths.Path) bool { return p.Kind == paths.Unreadable || p.Kind != list[0].Kind }) {
		return nil
	}
	dirs := list
	if purpose != Deny {
		dir := list[0].Parent()
		inRoot := true
		for _, p := range list {
			dir = dir.Shared(p.Parent())
			inRoot = inRoot && p.In(f.Root)
		}
		if inRoot && (f.Root.In(dir) || purpose == Wider && !tooWide(f.Root)) {
			dir = f.Root
		}
		single := !slices.ContainsFunc(list, func(p paths.Path) bool { return p.Clean != list[0].Clean })
		dirs = []paths.Path{dir}
		if tooWide(dir) && single {
			dirs = list[:1]
		}
	}
	var rules []Rule
	for _, dir := range dirs {
		if dir.Kind == paths.Unreadable || tooWide(dir) {
			return nil
		}
		under := dir.String()
		if strings.TrimSpace(under) != under {
			under += "/" // A rule's directory may not end in a space.
		}
		rules = append(rules, Rule{Under: under})
	}
	return rules
}

// forCommand returns the rule that covers a command, or none if no rule is narrow enough.
func forCommand(purpose Purpose, cmd *shell.Command, onceOnly bool) []Rule {
	if cmd.Kind != shell.Run && cmd.Kind != shell.Wrapper {
		return nil
	}
	if cmd.Name == "" || strings.Contains(cmd.Words[0].Text, "*") { // a rule would read these as no program, or as a prefix
		return nil
	}
	r := Rule{Command: cmd.Bare}
	if cmd.Bare == "" {
		r.Command = cmd.Words[0].Text
	}
	if purpose != Deny {
		if len(cmd.Line.Env) > maxEnv {
			return nil
		}
		r.Env = slices.Clone(cmd.Line.Env)
	}
	args := cmd.Args()
	switch n := subcommandLength(cmd); {
	case !onceOnly && (readOnlyUtilities[cmd.Bare] || purpose == Wider && !runsAnything(cmd)):
		args = nil
	case !onceOnly && n > 0:
		args = args[:n]
	case len(shell.Known(args)) < len(args) || takesScriptOnInput(cmd):
		return nil
	default:
		r.Exact = true
	}
	for _, arg := range args {
		r.Args = append(r.Args, arg.Text)
	}
	return []Rule{r}
}

// subcommandLength returns how many arguments name what a suite does, or 0 if
// no prefix of them is narrow enough.
func subcommandLength(cmd *shell.Command) int {
	s, known := suites[cmd.Bare]
	args := shell.Known(cmd.Args())
	n := 1
	if len(args) > 0 && s.groups[args[0].Text] {
		n = 2
	}
	if !known || len(args) < n {
		return 0
	}
	last := args[n-1].Text
	if s.unbounded[args[0].Text] || last == "exec" || n == 2 && unboundedWords[last] ||
		last == "" || strings.ContainsAny(last[:1], "-+") || strings.Contains(last, "=") {
		return 0
	}
	return n
}

// family returns a program's name without its version: python for python3.12.
func family(cmd *shell.Command) string { return strings.TrimRight(cmd.Name, "0123456789.") }

// runsAnything reports whether any use of the program is any command at all.
func runsAnything(cmd *shell.Command) bool {
	return interpreters[family(cmd)] || sessions[family(cmd)] || cmd.StartsOthers()
}

// takesScriptOnInput reports whether the command may run a script from standard
// input. A rule cannot describe that script, so it would allow every other one too.
func takesScriptOnInput(cmd *shell.Command) bool {
	switch name := family(cmd); {
	case cmd.ScriptUnseen:
		return true
	case interpreters[name]:
		return !namesScript(cmd.Args())
	case sessions[name]:
		return cmd.Input != shell.Inherited
	default:
		return cmd.Input == shell.Document && !filters[name] && !readOnlyUtilities[name]
	}
}

// namesScript reports whether an interpreter's arguments surely give it a script.
func namesScript(args []shell.Word) bool {
	for i, w := range args {
		switch {
		case shell.IsStandardInput(w.Text) || w.Text == "-i":
			return false
		case scriptOptions[w.Text]:
			return true
		case w.IsOption():
		case i == 0 || !args[i-1].IsOption() || strings.ContainsAny(w.Text, "./"): // else it may be an option's value
			return !slices.ContainsFunc(args[i:], func(w shell.Word) bool { return shell.IsStandardInput(w.Text) })
		}
	}
	return false
}
