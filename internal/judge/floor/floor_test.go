package floor_test

import (
	"encoding/json"
	"testing"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/judge/floor"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// An outcome identifies a row by what it reports.
type outcome struct {
	Deny bool
	Note string
}

var (
	nothing       = outcome{}
	wipes         = outcome{true, "this would delete the home directory or the whole disk"}
	protectedPath = outcome{true, "agents may not touch a protected path"}
	ownGrants     = outcome{true, "agents may not change their own grants"}
	broadDelete   = outcome{false, "this recursive delete may take far more than was meant"}
	forcedPush    = outcome{false, "a forced, mirroring or deleting push can destroy commits on the remote"}
	lostWork      = outcome{false, "this can discard work that was never committed"}
	otherUser     = outcome{false, "this runs with another user's privileges"}
	disk          = outcome{false, "this can overwrite a disk"}
	shutdown      = outcome{false, "this stops the machine"}
	unseenScript  = outcome{false, "this runs a script that cannot be seen in the call"}
	unreadable    = outcome{false, "a command that cannot be read may do anything"}
	startupFile   = outcome{false, "what is written to a shell start-up file runs later without asking"}
	gitDir        = outcome{false, "a change inside .git can lose history, or add a hook or a setting that runs later without asking"}
	noHooks       = outcome{false, "this may run an agent without the hooks that put its calls to the human"}
	agentSetting  = outcome{false, "this changes an agent's own settings, hooks or rules"}
)

func absolute(text string) paths.Path { return new(paths.Frame).Read([]byte(text)) }

// check reads a call with one argument, and reports the first row that fires on
// any of its actions. Nothing is run.
func check(t *testing.T, tool, key, value string) outcome {
	t.Helper()
	scope := call.NewScope(call.Setup{Roots: map[string]paths.Path{"": absolute("/home/u/app")}, Home: absolute("/home/u")})
	protected := []paths.Dir{Must(paths.ParseDir("~/state/book"))}
	var c call.Call
	Check(t, scope.Read(&c, tool, Must(json.Marshal(map[string]string{key: value})), "", nil))
	for i := range c.Actions {
		if found := floor.Check(&c, &c.Actions[i], protected); found.Reason != nil {
			return outcome{found.Denies, found.Reason.Note}
		}
	}
	return nothing
}

func TestRowsForShellLines(t *testing.T) {
	for want, lines := range map[outcome][]string{
		wipes:         {"rm -rf /", "rm --rec ~", `rm -R "$HOME"/*`, "rm -r ../..", "cd / && rm -r *"},
		protectedPath: {"cat ../state/BOOK/a", "echo >~/state/book", "mv ~/state x", "cd ~/state; cat book"},
		ownGrants:     {"grantbook add x", "grantbook -f file revoke x", "grantbook serve --json", "/opt/bin/grantbook hook claude", "env grantbook install codex --undo"},
		broadDelete:   {"rm -r /usr", "rm -r .", "rm -r *", "rm -r $dir", "xargs rm -r"},
		forcedPush:    {"git push -uf", "git -C lib push origin +main", "git push origin :old", "git push $x"},
		lostWork:      {"git reset --hard", "git clean -fd", "git clean -e -n", "git stash drop"},
		otherUser:     {"sudo ls", "env /usr/bin/doas ls"},
		disk:          {"dd if=a of=b", "mkfs.ext4 image"},
		shutdown:      {"reboot"},
		unseenScript:  {"cat a | sh", "source $file"},
		unreadable:    {"$program", "echo 'a", "git -c alias.p=x p"},
		startupFile:   {"echo >>~/.bashrc", `tee "$dir/.zshrc"`, "sed -i s/a/b/ /etc/profile"},
		gitDir:        {"cp a .git/hooks/pre-commit", "git show --output=.git/config", "rm .git/HEAD"},
		agentSetting:  {"echo >.claude/settings.json", "cp a .mcp.json", "rm ~/.codex/hooks.json", "mv ~/.gemini x", "tee /etc/codex/config.toml", "cp a '/Library/Application Support/ClaudeCode/'"},
		noHooks: {
			"claude -p go --bare", `claude --settings '{"disableAllHooks":true}'`, "claude --setting-sources=project", "gemini --acp",
			"codex exec -c features.hooks=false go", "codex --disable hooks", "codex features disable hooks",
		},
		nothing: {
			"rm -r build", "rm *", "ls ~/state", "mv x ~/state", "grantbook list", "git push origin main",
			"git reset HEAD", "git clean -nd", "git stash", "rm .git/index.lock", "echo sudo", "sh script.sh", "cat ~/.bashrc", "sed p ~/.bashrc",
			"claude -p 'fix the React hooks'", "codex exec go", "cat /etc/codex/config.toml",
		},
	} {
		for _, line := range lines {
			Same(t, line, check(t, "Bash", "command", line), want)
		}
	}
}

func TestRowsForPathArguments(t *testing.T) {
	for _, tc := range []struct {
		tool, key, path string
		want            outcome
	}{
		{"read_file", "path", "~/state/book/a", protectedPath},
		{"read_file", "path", "../state/book", protectedPath},
		{"read_file", "path", "$HOME/state/book", protectedPath},
		{"list_directory", "path", "~/state", nothing},
		{"deleteDirectory", "path", "~/state", protectedPath},
		{"move_file", "source", "~/state", protectedPath},
		{"move_file", "destination", "~/state", nothing},
		{"write_file", "path", ".git/config", gitDir},
		{"write_file", "path", ".github/config", nothing},
		{"save_thread", "path", "~/.ZSHRC", startupFile},
		{"FSReadFile", "path", "~/.zshrc", nothing},
	} {
		Same(t, tc.tool+" "+tc.key+" "+tc.path, check(t, tc.tool, tc.key, tc.path), tc.want)
	}
}
