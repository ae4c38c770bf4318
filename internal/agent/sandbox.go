package agent

import (
	"strings"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/catalog"
)

// inputWithEscape returns the call's arguments, with any request to leave the sandbox.
//
// Codex leaves that request out of its payloads, and an allow at PermissionRequest then
// runs the command outside the sandbox. The model's justification is optional, so
// nothing tells such a request from a milder one, and each is taken to be the worst.
func (p *Payload) inputWithEscape() arguments {
	hidesEscape := p.Kind == Codex && p.Event == PermissionRequest && p.entry().IsShell
	if hidesEscape && len(p.escapesIn(p.input)) == 0 {
		return p.input.with("sandbox_permissions", "require_escalated")
	}
	return p.input
}

// Escapes returns the keys with which the Call of a command asks to leave its sandbox.
func (p *Payload) Escapes() []string {
	if !p.entry().IsShell {
		return nil
	}
	return p.escapesIn(p.inputWithEscape())
}

func (p *Payload) escapesIn(args arguments) []string {
	escapeKeys := call.FoldKey(strings.TrimSpace(catalog.EscapeKeys + " " + p.entry().Escapes))
	var keys []string
	for _, m := range args {
		if catalog.Has(escapeKeys, call.FoldKey(m.name)) && !catalog.Has(catalog.NoEscape, string(m.value)) {
			keys = append(keys, m.name)
		}
	}
	return keys
}
