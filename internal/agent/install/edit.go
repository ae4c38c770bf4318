package install

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/grantbook/grantbook/internal/agent"
)

// All three agents keep their hooks in one shape:
//
//	{"hooks": {"EVENT": [GROUP, …]}}, where a GROUP is {"matcher": …, "hooks": [HANDLER, …]}

// setHook leaves each of the agent's events with exactly one handler of ours.
func (d *document) setHook(hook Hook) error {
	hooks, err := d.ensureMember(&d.root, "hooks", &hujson.Object{}, 0)
	if err != nil {
		return err
	}
	for _, event := range hook.Kind.Program().Events {
		groups, err := d.ensureMember(hooks, string(event), &hujson.Array{}, 1)
		if err != nil {
			return err
		}
		// A handler keeps its position, since Codex files the user's trust in each hook by position.
		kept := findOurs(groups, hook.Kind)
		switch {
		case kept == nil:
			removeOurs(groups, hook.Kind, nil)
			d.layout.appendElement(groups, d.layout.format(agent.Group{Hooks: []agent.Handler{hook.handler()}}, 3), 2)
		case isSame(kept, hook.handler()):
			removeOurs(groups, hook.Kind, kept.Value)
		default:
			kept.BeforeExtra = slices.Concat(commentsIn(kept.Value), kept.BeforeExtra)
			kept.Value = d.layout.format(hook.handler(), 5)
			removeOurs(groups, hook.Kind, kept.Value)
		}
	}
	return nil
}

// editedWait returns the value of the --wait that the user has added to our line, or "".
func (d *document) editedWait(kind agent.Kind) string {
	for _, line := range d.hookLines(kind) {
		flag := waitFlag.FindStringSubmatch(line)
		if flag != nil && isOurs(line, kind) {
			return flag[1]
		}
	}
	return ""
}

// hookLines returns the line of every handler for the agent's events.
func (d *document) hookLines(kind agent.Kind) []string {
	var lines []string
	for _, event := range kind.Program().Events {
		for _, g := range elements(d.root.Find("/hooks/" + string(event))) {
			for _, h := range elements(g.Find("/hooks")) {
				lines = append(lines, textAt(&h, "/command"))
			}
		}
	}
	return lines
}

// removeHook removes our handlers, and whatever held nothing else.
func (d *document) removeHook(kind agent.Kind) error {
	hooks, err := d.member(&d.root, "hooks", &hujson.Object{})
	if hooks == nil {
		return err
	}
	removed := false
	for _, event := range kind.Program().Events {
		groups, err := d.member(hooks, string(event), &hujson.Array{})
		if err != nil {
			return err
		}
		if groups == nil || !removeOurs(groups, kind, nil) {
			continue
		}
		removed = true
		if isEmpty(groups) {
			removeMember(hooks, string(event))
		}
	}
	if removed && isEmpty(hooks) {
		removeMember(&d.root, "hooks")
	}
	return nil
}

// findOurs returns our first handler that is run for every tool, or nil.
func findOurs(groups *hujson.Value, kind agent.Kind) *hujson.Value {
	for _, g := range elements(groups) {
		if matcher := textAt(&g, "/matcher"); matcher != "" && matcher != "*" {
			continue
		}
		handlers := elements(g.Find("/hooks"))
		for i := range handlers {
			if isOurs(textAt(&handlers[i], "/command"), kind) {
				return &handlers[i]
			}
		}
	}
	return nil
}

// removeOurs removes our handlers apart from one, and each group that this leaves empty.
// It reports whether there were any.
func removeOurs(groups *hujson.Value, kind agent.Kind, except hujson.ValueTrimmed) bool {
	removed := false
	for i, g := range slices.Backward(elements(groups)) {
		handlers := g.Find("/hooks")
		for j, h := range slices.Backward(elements(handlers)) {
			if !isOurs(textAt(&h, "/command"), kind) || h.Value == except {
				continue
			}
			removed = true
			removeElement(handlers, j)
			if isEmpty(handlers) {
				removeElement(groups, i)
			}
		}
	}
	return removed
}

// isSame reports whether a value says what a handler says, and no more.
func isSame(value *hujson.Value, want agent.Handler) bool {
	standard := value.Clone()
	standard.Standardize()
	decoder := json.NewDecoder(strings.NewReader(standard.String()))
	decoder.DisallowUnknownFields()
	var got agent.Handler
	return decoder.Decode(&got) == nil && got == want
}
