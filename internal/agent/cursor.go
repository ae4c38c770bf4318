package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
)

// Cursor has no hook of ours, but runs those in Claude Code's settings with a payload of its
// own. Its user did not ask for grantbook there, so only denies hold. This file follows
// public reports, and was not tried with the real program.

func isFromCursor(top object) bool {
	version, _ := top.only("cursor_version")
	return version != nil
}

func readFromCursor(p *Payload, top object) error {
	p.IsGuest = true
	var event, conversation string
	err := top.readTexts([]textKey{
		{"hook_event_name", &event}, {"session_id", &p.Session}, {"conversation_id", &conversation},
		{"cwd", &p.Dir}, {"tool_name", &p.Tool},
	})
	if err != nil {
		return err
	}
	p.Session = cmp.Or(p.Session, conversation)
	p.Dir = cmp.Or(p.Dir, firstWorkspace(top))
	if !strings.EqualFold(event, string(PreToolUse)) || p.Tool == "" || !filepath.IsAbs(p.Dir) {
		return errors.New("it does not announce a call")
	}
	p.Event = PreToolUse
	if err := p.readInput(top, "tool_input"); err != nil {
		return err
	}
	switch name, isMCP := strings.CutPrefix(p.Tool, "MCP:"); {
	case isMCP: // It does not say whose tool this is.
		p.Tool = mcpName("cursor", name)
	case p.Tool == "Shell":
		p.Tool = "Bash"
		for _, key := range []string{"cwd", "working_directory"} {
			if dir, _ := p.arguments().text(key); dir != "" {
				p.Dir = resolve(p.Dir, dir)
				break
			}
		}
	}
	return nil
}

func firstWorkspace(top object) string {
	list, _ := top.only("workspace_roots")
	var roots []string
	if json.Unmarshal(list, &roots) != nil || len(roots) == 0 {
		return ""
	}
	return roots[0]
}
