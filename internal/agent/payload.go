package agent

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/jsonx"
	"github.com/grantbook/grantbook/internal/safe"
)

// MaxPayload is the most bytes that a payload may have. It leaves room around the
// largest arguments that a policy reads.
const MaxPayload = 17 << 20

// Payload is what an agent tells its hook about one call.
type Payload struct {
	Kind  Kind
	Event Event
	// Session identifies one run of the agent, with all its sub-agents. It may be empty.
	Session string
	// Dir is the agent's working directory, which is absolute.
	Dir string
	// Tool is the tool's name. That of an MCP server is mcp__SERVER__TOOL for every agent.
	Tool string
	// Arguments are a JSON object: the one that the agent sent, with anything that it is
	// known to leave out.
	Arguments []byte
	// Env is the hook's Environment. Parse leaves it empty, because no payload has it.
	Env []string
	// Name is what a supervisor calls the agent, or empty. It comes from the hook too.
	Name string
	// SubAgent identifies the sub-agent within the session, and is empty for the main one.
	SubAgent string
	// IsGuest says that another program has run this agent's hook. Only denies hold for it,
	// and a payload that cannot be read gets no opinion.
	IsGuest bool

	program                *Program
	subAgentType, mode     string
	transcript, scratchpad string
}

// Parse reads a payload. Beside an error it returns what it could read, and the Event
// is set if it is one of the agent's, so that the refusal can take the right form.
func Parse(kind Kind, data []byte) (*Payload, error) {
	p := &Payload{Kind: kind, program: kind.Program()}
	if err := p.parse(data); err != nil {
		return p, fmt.Errorf("the hook's input cannot be read: %w", err)
	}
	return p, nil
}

func (p *Payload) parse(data []byte) error {
	top, err := readObject(bytes.TrimPrefix(data, []byte("\ufeff")))
	if err != nil {
		return fmt.Errorf("it is %w", err)
	}
	return p.program.read(p, top)
}

// readCommonKeys reads the keys that Claude Code has, and that other agents have adopted.
func (p *Payload) readCommonKeys(top object) error {
	event, err := top.text("hook_event_name")
	if err != nil {
		return err
	}
	events := p.program.Events
	if !slices.Contains(events, Event(event)) {
		return fmt.Errorf("its hook_event_name is %s, but grantbook hook %s is for %v", safe.Quote(safe.Clip(event)), p.Kind, events)
	}
	p.Event = Event(event)

	keys := []textKey{{"permission_mode", &p.mode}, {"transcript_path", &p.transcript}, {"cwd", &p.Dir}, {"tool_name", &p.Tool}}
	if err := top.readTexts(append(p.identityKeys(), keys...)); err != nil {
		return err
	}
	return cmp.Or(p.checkCall(), p.readInput(top, "tool_input"))
}

func (p *Payload) checkCall() error {
	if p.Tool == "" {
		return errors.New("it has no tool_name")
	}
	if !filepath.IsAbs(p.Dir) {
		return errors.New("its cwd is not an absolute path")
	}
	return nil
}

func (p *Payload) identityKeys() []textKey {
	return []textKey{{"session_id", &p.Session}, {"agent_id", &p.SubAgent}, {"agent_type", &p.subAgentType}}
}

func (p *Payload) readInput(top object, key string) error {
	value, err := top.only(key)
	switch {
	case err != nil:
		return err
	case value == nil:
		return errors.New("it has no " + key)
	case jsonx.Absent(value):
		p.Arguments = []byte("{}")
	case value[0] == '"' && p.entry().IsPatch:
		p.Arguments = fmt.Appendf(nil, `{"command":%s}`, value)
	case value[0] == '{':
		p.Arguments = value
	default:
		return fmt.Errorf("its %s is %w", key, jsonx.ErrNotObject)
	}
	return nil
}

func (p *Payload) arguments() object {
	members, _ := readObject(p.Arguments) // The JSON was read before.
	return members
}

// addArgument adds what an agent does not tell its hook. If the model has sent that key
// too, it now occurs twice, and a policy refuses the call.
func (p *Payload) addArgument(name, text string) {
	separator := ","
	if len(p.arguments()) == 0 {
		separator = ""
	}
	member := textMember(name, text)
	p.Arguments = fmt.Appendf(nil, "%s%s%s:%s}", bytes.TrimSuffix(p.Arguments, []byte("}")), separator, member.Key, member.Value)
}

// notePowerShellOnWindows is for an agent whose shell tool is not Bash there.
func (p *Payload) notePowerShellOnWindows() {
	// A policy reads the command of a tool that it does not know as a shell line too.
	mayBeShell := p.entry().IsShell || p.entry().Names == "" && !p.isMCP()
	if runtime.GOOS == "windows" && mayBeShell {
		p.addArgument(catalog.ShellKey, "powershell")
	}
}

// notInToolName matches the characters that Claude Code replaces in an MCP tool's name.
var notInToolName = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// mcpName returns the name that Claude Code gives to the tool of an MCP server.
func mcpName(server, tool string) string {
	return notInToolName.ReplaceAllString("mcp__"+server+"__"+tool, "_")
}

// resolve returns what a path means in a directory.
func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// isMCP reports whether the tool is an MCP server's, by any agent's way of naming those.
func (p *Payload) isMCP() bool { return strings.HasPrefix(p.Tool, "mcp_") }

// CallDir returns the Dir of the payload's call. It is empty for the tool of an MCP
// server, which has a working directory of its own that no payload shows.
func (p *Payload) CallDir() string {
	if p.isMCP() {
		return ""
	}
	return p.Dir
}

// WorkDir returns the directory whose checkout the call belongs to. It is Dir, unless the
// call is a command for which the model chose another.
func (p *Payload) WorkDir() string {
	if entry := p.entry(); entry.IsShell {
		for key := range strings.FieldsSeq(entry.WorkDirs) {
			if dir, _ := p.arguments().text(key); dir != "" {
				return resolve(p.Dir, dir)
			}
		}
	}
	return p.Dir
}

// entry returns the catalog's entry for one of the agent's own tools. It is empty for
// an MCP server's tool, and for one that is newer than the catalog.
func (p *Payload) entry() *catalog.Tool {
	entry, exact := catalog.LookupTool(p.Tool)
	if !exact {
		return &catalog.Tool{}
	}
	return entry
}

// AgentName names the agent for the human, with its sub-agent if it has one:
// "claude 267cfbe2 / general-purpose aeb5da3c".
func (p *Payload) AgentName() string {
	kind := string(p.Kind)
	if p.IsGuest {
		kind = "cursor"
	}
	name := cmp.Or(p.Name, strings.TrimSpace(kind+" "+shortID(p.Session)))
	if p.SubAgent != "" || p.subAgentType != "" {
		name += " / " + strings.TrimSpace(safe.Clip(p.subAgentType)+" "+shortID(p.SubAgent))
	}
	return safe.Text(name)
}

// shortID returns the end of an ID. Codex's IDs begin with the time, so those of
// agents that started together begin alike.
func shortID(id string) string {
	const length = 8
	runes := []rune(id)
	return string(runes[max(0, len(runes)-length):])
}

// IsSettledByAgent reports whether the call is settled in the agent's own window, so that only a deny
// may be said. Either the tool only puts a question to the human, which an allow would skip,
// or the agent has yet to apply a rule of its own.
func (p *Payload) IsSettledByAgent() bool {
	return slices.Contains(p.program.dialogs, p.Tool) || p.program.decidesByItself != nil && p.program.decidesByItself(p)
}

// IsBookkeeping reports whether the tool touches nothing outside the agent, as when it
// keeps a to-do list or waits for a sub-agent.
func (p *Payload) IsBookkeeping() bool {
	entry := p.entry()
	return entry.Effect == catalog.Reads && entry.Reach == catalog.NoFile && entry.Typed == "" && entry.Calls == ""
}

// IsPlanning reports whether the human has put the agent in plan mode. An allow from a hook
// would skip the agent's own check of that.
func (p *Payload) IsPlanning() bool { return p.mode == "plan" }

// LeavesSandbox reports whether the call asks Claude Code to run it outside its sandbox.
func (p *Payload) LeavesSandbox() bool {
	value, _ := p.arguments().only("dangerouslyDisableSandbox") // A policy refuses a repeated key.
	return value != nil && !catalog.Has(catalog.NoEscape, string(value))
}

// OwnFolders returns the folders in which this run keeps its plans, its scratchpad and the
// output of its tools. To read and edit there is bookkeeping.
func (p *Payload) OwnFolders() []string {
	if p.program.ownFolders == nil {
		return nil
	}
	isRelative := func(path string) bool { return !filepath.IsAbs(path) && !strings.HasPrefix(path, "~/") }
	return slices.DeleteFunc(p.program.ownFolders(p), isRelative)
}
