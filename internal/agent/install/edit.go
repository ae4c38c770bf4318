package install

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/grantbook/grantbook/internal/agent"
)

// The agents keep their hooks in one shape:
//
//	{"hooks": {"EVENT": [GROUP, …]}}, where a GROUP is {"matcher": …, "hooks": [HANDLER, …]}

// setHook leaves each of the agent's events with exactly one handler of ours.
func (d *document) setHook(hook Hook) error {
	hooks, err := d.ensureMember(&d.root, "hooks", &hujson.Object{}, 0)
	if err != nil {
		return err
	}
	handlers := hook.handlers()
	for _, event := range eventsOf(hook.Kind) {
		handler := handlers[event]
		groups, err := d.ensureMember(hooks, string(event), &hujson.Array{}, 1)
		if err != nil {
			return err
		}
		// A handler keeps its position, since Codex files the user's trust in each hook by position.
		kept := findOurs(groups, hook.Kind)
		switch {
		case kept == nil:
			removeOurs(groups, hook.Kind, nil)
			d.layout.appendElement(groups, d.layout.format(agent.Group{Hooks: []agent.Handler{handler}}, 3), 2)
		case isSame(kept, handler), hook.Kind.Program().Install.TrustsEachHook && isSame(kept, withoutStatus(handler)):
			removeOurs(groups, hook.Kind, kept.Value)
		default:
			kept.BeforeExtra = slices.Concat(commentsIn(kept.Value), kept.BeforeExtra)
			kept.Value = d.layout.format(handler, 5)
			removeOurs(groups, hook.Kind, kept.Value)
		}
	}
	return nil
}

// withoutStatus returns a handler as it was written before hooks had a message. That is not worth the
// user's trust, without which the hook is off.
func withoutStatus(h agent.Handler) agent.Handler {
	h.StatusMessage = ""
	return h
}

// An entry is one handler in a settings file, with its place there.
type entry struct {
	event           agent.Event
	group, position int // the indexes of its group, and of itself in that
	matcher         *hujson.Value
	value           *hujson.Value
}

func (e entry) line() string { return textAt(e.value, "/command") }

// entries returns every handler for some events.
func (d *document) entries(events ...agent.Event) []entry {
	var entries []entry
	for _, event := range events {
		for i, g := range elements(d.root.Find("/hooks/" + string(event))) {
			for j, h := range elements(g.Find("/hooks")) {
				entries = append(entries, entry{event: event, group: i, position: j, matcher: g.Find("/matcher"), value: &h})
			}
		}
	}
	return entries
}

// lines returns the line of every handler for the agent's events.
func (d *document) lines(kind agent.Kind) []string {
	var lines []string
	for _, e := range d.entries(kind.Program().Events...) {
		lines = append(lines, e.line())
	}
	return lines
}

// matchesAll reports whether a group's matcher, which may be nil, leaves out no tool.
func matchesAll(matcher *hujson.Value) bool {
	return matcher == nil || matcher.Value.Kind() == 'n' || slices.Contains([]string{"", "*", ".*"}, textAt(matcher, ""))
}

// removeHook removes our handlers, and whatever held nothing else.
func (d *document) removeHook(kind agent.Kind) error {
	hooks, err := d.member(&d.root, "hooks", &hujson.Object{})
	if hooks == nil {
		return err
	}
	removed := false
	for _, event := range eventsOf(kind) {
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
		if !matchesAll(g.Find("/matcher")) {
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
	decoder := json.NewDecoder(bytes.NewReader(standard(value)))
	decoder.DisallowUnknownFields()
	var got agent.Handler
	return decoder.Decode(&got) == nil && got == want
}
