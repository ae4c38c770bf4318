package generate

import (
	"encoding/json"
	"strings"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// Call is a tool's name and its arguments.
type Call struct {
	Tool      string
	Arguments []byte
}

type object = map[string]any

// Call returns a call of any kind. It is never malformed.
func (g Generator) Call() Call {
	tool, args := g.toolAndArguments()
	if g.oneIn(20) {
		otherTool, otherArgs := g.toolAndArguments()
		tool, args = "batch", object{"tool_calls": []object{{"tool": tool, "parameters": args}, {"tool": otherTool, "parameters": otherArgs}}}
	}
	return Call{tool, Must(json.Marshal(args))}
}

func (g Generator) toolAndArguments() (tool string, args object) {
	if g.oneIn(3) {
		tool, args = g.Pick("fs|fs|fs_read|sh|memory|none"), g.defaultArguments()
	} else {
		tool, args = g.knownTool()
	}
	if g.oneIn(3) {
		g.addValues(args)
	}
	return tool, args
}

// defaultArguments returns arguments under the keys that are read for any tool.
func (g Generator) defaultArguments() object {
	args := object{}
	switch g.IntN(9) {
	case 0, 1:
		args["path"] = g.path()
	case 2:
		args["source"], args["destination"] = g.path(), g.path()
	case 3:
		args["paths"] = g.some(3, g.path)
	case 4, 5, 6:
		args["command"] = g.Line()
	case 7:
		args["command"], args["args"] = g.Pick("git|npm|git log"), g.some(3, g.word)
	}
	if g.oneIn(4) {
		args["url"] = g.url()
	}
	if g.oneIn(8) {
		args["cwd"] = g.path()
	}
	return args
}

// knownTool returns a call of a tool that the table or the params of Settings describe.
func (g Generator) knownTool() (tool string, args object) {
	switch g.IntN(20) {
	case 0, 1, 2:
		return g.Pick("Read|Read|Write|Edit|LS|mcp__fs__write_file"), object{"file_path": g.path()}
	case 3:
		return g.Pick("Glob|Grep"), object{g.Pick("path|glob"): g.path(), "pattern": g.Pick("*.pem|**/.env|../*|~/a/*|/w/**")}
	case 4, 5:
		return g.Pick("apply_patch|apply_patch|x__apply_patch"), object{g.Pick("input|patch|command"): g.Patch()}
	case 6:
		return "Bash", object{"command": "apply_patch <<'EOF'\n" + g.Patch() + "EOF"}
	case 7:
		return "nested", object{"edits": []object{{"file_path": g.path()}, {"file_path": g.path()}}, "ws": object{g.Pick("url|other"): g.url()}}
	case 8:
		return "read_files", object{"files": []object{{"path": g.path()}, {g.Pick("path|other"): g.path()}}}
	case 9:
		return "run_commands", object{"commands": g.some(2, g.Line)}
	case 10:
		return g.Pick("WebFetch|web_fetch"), object{g.Pick("url|prompt"): g.url()}
	case 11, 12:
		return g.Pick("sql|sql|send_email|TodoWrite|write_stdin"), object{g.Pick("query|to|repo|chars"): g.value()}
	case 13:
		return "exec_command", object{"cmd": g.Line(), "workdir": g.path()}
	case 14:
		return "Bash", object{"command": g.command(), "dangerouslyDisableSandbox": g.oneIn(2)}
	default:
		return g.Pick("Bash|Bash|Bash|term"), object{"command": g.Line()}
	}
}

// Patch returns the text of a patch, which now and then is not valid.
func (g Generator) Patch() string {
	files := g.some(3, func() string {
		header := g.Pick("Add File|Update File|Delete File|Update File: a/f\n*** Move to")
		return g.Pick("|||| ") + "*** " + header + ": " + g.path() + "\n+x\n"
	})
	return "*** Begin Patch\n" + strings.Join(files, "") + g.Pick("|||||||*** Copy File: a\n") + "*** End Patch\n"
}

// addValues adds some of the arguments that the "where" of a generated rule reads.
func (g Generator) addValues(args object) {
	for range 1 + g.IntN(3) {
		switch key := g.Pick("repo|repo|repo|owner|owner|meta|items"); key {
		case "meta":
			args[key] = object{"namespace": g.value()}
		case "items":
			args[key] = []object{{"id": g.value()}, {g.Pick("id|id|other"): g.value()}}
		default:
			args[key] = g.value()
		}
	}
}

// value returns an argument's value: usually text or a list, and sometimes what no rule can name.
func (g Generator) value() any {
	text := func() string { return g.Pick(`a|a|a|b|b|A|ab|a*|a\*|a\|k||` + "cafe\u0301") }
	switch g.IntN(8) {
	case 0:
		others := []any{1, true, nil, object{"a": 1}, []any{"a", nil}, "a\x00"}
		return others[g.IntN(len(others))]
	case 1, 2:
		return g.some(3, text)
	default:
		return text()
	}
}
