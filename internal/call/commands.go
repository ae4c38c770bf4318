package call

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/shell"
	"github.com/grantbook/grantbook/internal/jsonx"
)

// addCommands adds the actions of the call's commands, and reports whether it has any.
// The call's paths are the directories that they may run in.
func (r *reader) addCommands(t *targets) bool {
	at := shell.Start{Frame: t.frame, Dirs: t.paths, TempDir: r.scope.env.TMPDIR}
	if r.links != nil {
		at.Links = r.links.disk
	}
	isForeign := r.keys.tool.IsForeignShell || strings.EqualFold(r.call.Tool, "PowerShell")
	var extra []argv.Word
	hasArgs := false
	for _, a := range r.found {
		if a.kinds&argsKind != 0 && !jsonx.Absent(a.value) {
			extra, hasArgs = append(extra, readWords(a.value)...), true
		}
		if a.kinds&shellKind != 0 {
			role := shellRole(a.value)
			at.IsPOSIX = role == catalog.POSIXShell
			isForeign = isForeign || role == catalog.ForeignShell
		}
	}
	before := len(r.call.Actions)
	for _, value := range r.appendCommandValues(make([][]byte, 0, 1)) {
		text, isText := jsonx.String(value)
		switch {
		case len(r.call.Actions) > maxActions:
		case isForeign:
			if !isText {
				text = string(value)
			}
			r.addLine(shell.Opaque(text, "its shell is not Bash or one like it, and PowerShell is not read", at), t, false)
		case !isText:
			words := append(readWords(value), extra...)
			if len(words) == 0 {
				words = []argv.Word{argv.Unknown("[]")}
			}
			r.addLine(shell.ReadArgv(words, at), t, false)
		case !hasArgs:
			r.addLine(shell.ReadLine(text, at), t, false)
		default:
			r.addLine(shell.ReadArgv(append([]argv.Word{readWord(value)}, extra...), at), t, false)
			if strings.ContainsAny(text, " \t\n;&|<>$`") {
				// Some tools hand even this form to a shell, so a deny reads it both ways.
				r.addLine(shell.ReadLine(text, at), t, true)
			}
		}
		if r.isForGemini() && !isForeign && len(r.call.Actions) <= maxActions {
			if hasArgs || geminiChangesLine(text) { // It ignores any "args".
				r.addLine(shell.ReadLine(geminiLine(text), at), t, false)
			}
		}
	}
	return len(r.call.Actions) > before
}

// appendCommandValues appends the value of each command: a line, or an argv.
func (r *reader) appendCommandValues(values [][]byte) [][]byte {
	for _, a := range r.found {
		switch {
		case a.kinds&Commands == 0:
		case a.kinds&linesKind != 0 && a.value[0] == '[':
			_ = jsonx.Elements(a.value, func(entry jsonx.Item) error { // The JSON was read before.
				values = append(values, entry.Value)
				return nil
			})
		default:
			values = append(values, a.value)
		}
	}
	return values
}

// shellRole says what kind of shell a call's "shell" argument names.
func shellRole(value []byte) catalog.Role {
	name, isText := jsonx.String(value)
	if name == "" && (isText || catalog.Has("null true false", string(value))) {
		return catalog.Shell // The tool uses its own.
	}
	program := catalog.LookupProgram(argv.BareName(name))
	if program == nil || program.Role != catalog.Shell && program.Role != catalog.POSIXShell {
		return catalog.ForeignShell
	}
	return program.Role
}

// addTypedText adds text that is typed into a running program, which may be a shell.
func (r *reader) addTypedText() {
	const ctrlC = "\x03"
	for _, a := range r.found {
		text, isText := jsonx.String(a.value)
		if a.kinds&typedKind == 0 || jsonx.Absent(a.value) || isText && (text == "" || text == ctrlC) {
			continue
		}
		if !isText {
			text = string(a.value)
		}
		r.addLine(shell.Opaque(text, "it is typed into a program that is running", shell.Start{Frame: r.call.Frame}), &targets{}, false)
	}
}

// addLine adds the actions of a line. If it is optional, so are they all.
func (r *reader) addLine(line *shell.Line, t *targets, optional bool) {
	c := r.call
	c.Actions = slices.Grow(c.Actions, len(line.Commands))
	needsAllow := false
	for _, cmd := range line.Commands {
		a := commandAction(cmd)
		a.URLs = t.urls
		a.Optional = optional || cmd.Launched || cmd.Kind == shell.Wrapper || cmd.Kind == shell.LooseWords
		if origin := cmd.Origin; origin.Command != nil {
			a.Origin = new(commandAction(origin.Command))
			a.Origin.URLs, a.Origin.MustNameOption = t.urls, true
			a.Origin.ArgsAfter = int32(origin.ArgsAfter)
		}
		needsAllow = needsAllow || !a.Optional
		first := len(c.Actions)
		c.Actions = appendParts(c.Actions, a, c.Frame)
		for i := first; i < len(c.Actions) && optional; i++ {
			c.Actions[i].Optional = true
		}
	}
	if !needsAllow && !optional { // "export PATH=…" alone is not allowed for free.
		nothing := line.Nothing()
		c.Actions = append(c.Actions, Action{Shell: nothing, URLs: t.urls, Effect: nothing.Effect, Reach: catalog.NoFile})
	}
	if len(t.named) > 0 {
		c.Actions = append(c.Actions, Action{Shell: line.Nothing(), Names: t.named, Optional: true, Effect: catalog.Runs, Reach: catalog.NoFile})
	}
}

// commandAction returns the action of a command that may do anything where it runs.
func commandAction(cmd *shell.Command) Action {
	return Action{Shell: cmd, Paths: cmd.Paths, Touched: cmd.Dirs, Names: cmd.Names, Effect: catalog.Runs}
}

func readWords(value []byte) []argv.Word {
	var words []argv.Word
	err := jsonx.Elements(value, func(entry jsonx.Item) error {
		words = append(words, readWord(entry.Value))
		return nil
	})
	if err != nil {
		return []argv.Word{argv.Unknown(string(value))}
	}
	return words
}

func readWord(value []byte) argv.Word {
	text, isText := jsonx.String(value)
	isNumber := value[0] == '-' || '0' <= value[0] && value[0] <= '9'
	switch {
	case isText && utf8.ValidString(text) && !strings.Contains(text, "\x00"):
		return argv.Literal(text)
	case isNumber:
		return argv.Literal(string(value))
	}
	return argv.Unknown(string(value))
}
