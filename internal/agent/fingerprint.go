package agent

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// Fingerprint identifies what a call asks for. A PermissionRequest has no call ID, so
// this is how it is paired with the PreToolUse of the same call. The two differ if the
// PermissionRequest asks for more, such as to leave the sandbox.
type Fingerprint [sha256.Size]byte

// Fingerprint returns the call's fingerprint.
func (p *Payload) Fingerprint() Fingerprint {
	tool, args := p.Tool, slices.Clone(p.inputWithEscape())
	if patch, ok := p.interceptedPatch(); ok {
		tool, args = "apply_patch", arguments{}.with("command", patch)
	}
	entry := p.entry()
	if entry.IsShell || entry.IsPatch {
		// The description changes nothing, and Codex adds it to the second event only.
		args = slices.DeleteFunc(args, func(m member) bool { return m.name == "description" })
	}
	if tool == "apply_patch" {
		// Codex drops a patch's last newline from the second event.
		args = args.mapTexts([]string{"command"}, strings.TrimSpace)
	}
	slices.SortStableFunc(args, func(a, b member) int { return cmp.Compare(a.name, b.name) })

	var text bytes.Buffer
	for _, field := range []string{string(p.Kind), p.Session, p.subAgentID, p.Dir, tool} {
		text.Write(jsonString(field))
	}
	for _, m := range args {
		text.Write(m.key)
		text.Write(normalJSON(m.value))
	}
	return sha256.Sum256(text.Bytes())
}

// normalJSON returns a value without the spaces and the choice of escapes that two
// encodings of it may differ in.
func normalJSON(value []byte) []byte {
	if text, isText := plainText(value); isText {
		return jsonString(text)
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, value); err != nil {
		return value
	}
	return compact.Bytes()
}

// patchHereDocument matches a shell line that only hands a literal patch to apply_patch.
var patchHereDocument = regexp.MustCompile(`(?s)^\s*apply_patch[ \t]*<<[ \t]*['"]?[\w-]+['"]?[ \t]*\n` +
	`\s*(\*\*\* Begin Patch\r?\n.*\n\*\*\* End Patch)\s*\n[\w-]+\s*$`)

// interceptedPatch returns the patch in such a line. Codex does not run the line, but
// applies the patch itself, so it may ask permission for the patch and not the command.
func (p *Payload) interceptedPatch() (string, bool) {
	if p.Kind != Codex || p.Event != PreToolUse || !p.entry().IsShell {
		return "", false
	}
	parts := patchHereDocument.FindStringSubmatch(p.input.text("command"))
	if parts == nil {
		return "", false
	}
	return parts[1], true
}
