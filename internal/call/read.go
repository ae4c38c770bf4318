package call

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/grantbook/grantbook/internal/hosts"
	"github.com/grantbook/grantbook/internal/paths"
	"github.com/grantbook/grantbook/internal/rawjson"
	"github.com/grantbook/grantbook/internal/shell"
)

const (
	maxArguments = 16 << 20
	maxActions   = shell.MaxCommands
	// maxPairs bounds the entries of lists times the paths taken with each.
	maxPairs = 50 * maxActions
)

var errTooManyActions = errors.New("it has more than 10,000 commands, redirects or paths; split it into smaller calls")

// argument is the value of a key that is read.
type argument struct {
	*key
	value []byte
}

// Read fills c from a tool's name and arguments. An error says, for the model
// that sent it, why the call is malformed.
func (s *Scope) Read(c *Call, tool string, arguments []byte) error {
	keys := s.keys(tool)
	*c = Call{Tool: tool, Frame: s.frame(tool), Takes: keys.takes}
	c.Actions = c.firstAction[:0]
	switch {
	case tool == "":
		return errors.New("it names no tool")
	case len(arguments) > maxArguments:
		return errors.New("its arguments are larger than 16 MiB; send less at once")
	case rawjson.Absent(arguments):
		c.Actions = append(c.Actions, Action{})
		return nil
	}
	found := make([]argument, 0, 4) // A constant capacity keeps the usual few off the heap.
	err := rawjson.Members(arguments, func(m rawjson.Item) error {
		name, _ := rawjson.Bytes(m.Key)
		k := keys.find(name)
		if k == nil {
			return nil
		}
		if slices.ContainsFunc(found, func(a argument) bool { return a.key == k }) {
			return fmt.Errorf("ambiguous, because the key %q occurs twice", k.name)
		}
		found = append(found, argument{k, m.Value})
		return nil
	})
	if err != nil {
		return fmt.Errorf("its arguments are %w; send one JSON object with each key once", err)
	}
	if err := c.addActions(found); err != nil {
		return err
	}
	if s.symlinks && len(c.Actions) <= maxActions {
		c.followSymlinks()
	}
	if len(c.Actions) > maxActions {
		return errTooManyActions
	}
	return nil
}

// span is where the entries of one list are among a call's paths.
type span struct{ start, end int }

// addActions splits the call into actions, from the arguments that were found.
func (c *Call) addActions(found []argument) error {
	all := c.firstPath[:0]
	var lists []span
	var present Kinds
	for _, a := range found {
		present |= a.kinds
		if a.kinds&URLs != 0 {
			c.URLs = append(c.URLs, readURL(a.value))
		}
		switch {
		case a.kinds&Paths == 0:
		case a.value[0] != '[':
			all = append(all, c.readPath(a.value, a.kinds))
		default:
			start := len(all)
			err := rawjson.Elements(a.value, func(e rawjson.Item) error {
				all = append(all, c.readPath(e.Value, a.kinds))
				if len(all)-start > maxActions {
					return errTooManyActions
				}
				return nil
			})
			if err != nil {
				return err
			}
			if len(all) > start {
				lists = append(lists, span{start, len(all)})
			}
		}
	}
	switch {
	case present&Commands != 0:
		c.addCommands(found, all)
	case len(lists) > 0:
		return c.addEntries(all, lists)
	default:
		c.Actions = append(c.Actions, Action{Paths: all})
	}
	return nil
}

func (c *Call) readPath(value []byte, kinds Kinds) paths.Path {
	text, ok := rawjson.Bytes(value)
	if !ok {
		return paths.Bad(string(value), paths.NotText)
	}
	p := c.Frame.Read(text)
	p.Moved = kinds&movedKind != 0
	return p
}

func readURL(value []byte) hosts.URL {
	if text, ok := rawjson.String(value); ok {
		return hosts.Read(text)
	}
	return hosts.URL{Text: string(value)}
}

// addEntries adds an action for each entry of each list, taken with the paths
// under the call's other keys.
func (c *Call) addEntries(all []paths.Path, lists []span) error {
	pairs := 0
	for _, list := range lists {
		entries := list.end - list.start
		pairs += entries * (len(all) - entries)
		if pairs > maxPairs {
			return errTooManyActions
		}
		for i := list.start; i < list.end; i++ {
			c.Actions = append(c.Actions, Action{Paths: slices.Concat(all[:list.start], all[i:i+1], all[list.end:])})
		}
	}
	return nil
}

// addCommands adds the actions of each command argument. dirs are the call's
// paths, which are taken for its working directories.
func (c *Call) addCommands(found []argument, dirs []paths.Path) {
	at := shell.Start{Frame: c.Frame, Dirs: dirs}
	var extra []shell.Word
	hasArgs := false
	for _, a := range found {
		if a.kinds&argsKind != 0 && !rawjson.Absent(a.value) {
			extra = append(extra, readWords(a.value)...)
			hasArgs = true
		}
	}
	for _, a := range found {
		if a.kinds&Commands == 0 {
			continue
		}
		text, isText := rawjson.String(a.value)
		switch {
		case strings.EqualFold(c.Tool, "PowerShell"):
			if !isText {
				text = string(a.value)
			}
			c.addLine(shell.Opaque(text, "PowerShell is not read", at), false)
		case !isText:
			words := append(readWords(a.value), extra...)
			if len(words) == 0 {
				words = []shell.Word{shell.Unknown("[]")}
			}
			c.addLine(shell.ReadArgv(words, at), false)
		case !hasArgs:
			c.addLine(shell.ReadLine(text, at), false)
		default:
			c.addLine(shell.ReadArgv(append([]shell.Word{readWord(a.value)}, extra...), at), false)
			if strings.ContainsAny(text, " \t\n;&|<>$`") {
				// Some tools hand even this form to a shell, so a deny reads it both ways.
				c.addLine(shell.ReadLine(text, at), true)
			}
		}
	}
}

// addLine adds an action for each command of a line. If optional is set, none of
// them needs an allow.
func (c *Call) addLine(line *shell.Line, optional bool) {
	c.Actions = slices.Grow(c.Actions, len(line.Commands))
	needsAllow := false
	for _, cmd := range line.Commands {
		a := Action{Paths: cmd.Paths, Shell: cmd, Optional: optional || cmd.Kind == shell.Wrapper || cmd.Kind == shell.Mention}
		c.Actions = append(c.Actions, a)
		if !a.Optional {
			needsAllow = true
		}
	}
	if !needsAllow && !optional { // "export PATH=…" alone is not allowed for free
		c.Actions = append(c.Actions, Action{Shell: line.Nothing()})
	}
}

// readWords reads a JSON array as an argv. Any other value is one unknown word.
func readWords(value []byte) []shell.Word {
	var words []shell.Word
	err := rawjson.Elements(value, func(e rawjson.Item) error {
		words = append(words, readWord(e.Value))
		return nil
	})
	if err != nil {
		return []shell.Word{shell.Unknown(string(value))}
	}
	return words
}

// readWord reads a JSON string or number as a literal word.
func readWord(value []byte) shell.Word {
	text, isText := rawjson.String(value)
	switch {
	case isText && utf8.ValidString(text) && !strings.Contains(text, "\x00"):
		return shell.Literal(text)
	case isNumber(value):
		return shell.Literal(string(value))
	}
	return shell.Unknown(string(value))
}

// isNumber reports whether a valid JSON value is a number.
func isNumber(value []byte) bool {
	return value[0] == '-' || ('0' <= value[0] && value[0] <= '9')
}
