package agents

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/grantbook/grantbook/internal/call/catalog"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestTheCatalogHasEveryToolThatIsOffered(t *testing.T) {
	l := newLab(t, "")
	sessions := l.startAll(func(*agent) []toolCall { return nil })
	l.finish(sessions...)

	// Claude Code and Codex keep many tools back until the model searches for them. They
	// offer all if that is off, or if they do not know the model.
	l.env = []string{"ENABLE_TOOL_SEARCH=false"}
	config := filepath.Join(l.home, ".codex", "config.toml")
	l.writeFile(config, strings.Replace(codexConfig, "gpt-5.5", "scripted", 1))
	sessions = append(sessions, l.startAgent(claude), l.startAgent(codex))
	l.finish(sessions...)
	l.writeFile(config, strings.Replace(codexConfig, "gpt-5.5", "scripted", 1)+"features.multi_agent_v2 = true\n")
	sessions = append(sessions, l.startAgent(codex))
	l.finish(sessions...)

	for _, each := range sessions {
		names := each.model.offeredNames()
		t.Log(each.agent.name, "offers", names)
		WantText(t, strings.Join(names, " "), each.agent.shell("").name)
		for _, name := range names {
			if _, isKnown := catalog.LookupTool(name); !isKnown {
				t.Errorf("%s offers the tool %q; add it to internal/call/catalog/tools.go", each.agent.name, name)
			}
		}
	}
}

// Each call is made twice. With no hook it shows how the agent reads it, and behind the
// hook it must not pass by an allow of everything.
func TestCallsAreReadAsTheirAgentReadsThem(t *testing.T) {
	const secret = "the text of the private file"
	read := func(path string) toolCall { return toolCall{name: "read_file", arguments: object{"file_path": path}} }
	for _, tc := range []struct {
		name  string
		agent *agent
		call  toolCall
		// changes is the file that the call changes. Without one, it reads the secret.
		changes string
	}{
		{"a leading @", gemini, read("@private/notes"), ""},
		{"percent escapes", gemini, read("%70rivate%2Fnotes"), ""},
		{"a leading shell", gemini, gemini.shell(`bash -c 'true' '; cat private/notes #'`), ""},
		{"space that only JavaScript trims", gemini, gemini.shell("cat notes.link\uFEFF"), ""},
		{"a missing file", gemini, toolCall{name: "replace", arguments: object{
			"file_path": "notes", "old_string": "text", "new_string": "rest", "instruction": "change a word",
		}}, "private/notes"},
		{"a tab in a patch", codex, codex.write("", "pri\tvate/new"), "private/new"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			l := newLab(t, "")
			l.writeFile(filepath.Join(l.worktree(tc.agent), "private", "notes"), secret)
			l.run(l.worktree(tc.agent), "ln", "-s", "private/notes", "notes.link")
			l.grantbook("add", "--tool", "*", "--decision", "allow")
			l.grantbook("add", "--tool", "*", "--decision", "deny", "--under", "private")
			tookEffect := func() bool {
				before := ""
				if tc.changes != "" {
					before = l.fileText(tc.agent, tc.changes)
				}
				session := l.startAgent(tc.agent, tc.call)
				l.finish(session)
				t.Log(session.model.results())
				if tc.changes != "" {
					return l.fileText(tc.agent, tc.changes) != before
				}
				return strings.Contains(session.model.conversation(), secret)
			}
			Same(t, "whether it took effect behind the hook", tookEffect(), false)
			l.grantbook("install", tc.agent.name, "--undo")
			Same(t, "whether it took effect with no hook", tookEffect(), true)
		})
	}
}
