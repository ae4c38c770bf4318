package claudeimport

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/jsonx/textfile"
)

// managedFolders hold an administrator's settings, on Linux and on macOS.
var managedFolders = []string{"/etc/claude-code", "/Library/Application Support/ClaudeCode"}

// protectedNames are the files and folders that Claude Code asks about whatever its rules allow.
var protectedNames = []string{
	".git", ".claude", ".vscode", ".idea", ".husky", ".gitconfig", ".gitmodules", ".mcp.json", ".claude.json",
	".bashrc", ".bash_profile", ".zshrc", ".zprofile", ".profile", ".ripgreprc",
}

// AlwaysPrompted returns asks that cover every call for which Claude Code prompts in spite of
// an allow: by the "ask" lists in its settings, or by its protected paths. userFolder is its
// own folder, and projectDirs are those in which it may have been started. If a list cannot
// be read or carried over, the asks cover every call.
func AlwaysPrompted(userFolder string, projectDirs ...string) []grantbook.Rule {
	var asks []grantbook.Rule
	for _, name := range protectedNames {
		asks = append(asks,
			grantbook.Rule{Tool: "*", Decision: grantbook.Ask, Does: grantbook.Edits, Name: name},
			grantbook.Rule{Tool: "*", Decision: grantbook.Ask, Does: grantbook.Edits, Under: name})
	}
	asks = append(asks, asksIn(filepath.Join(userFolder, "settings.json"), Options{SourceDirs: []string{filepath.ToSlash(userFolder)}})...)
	for _, folder := range managedFolders {
		files, _ := filepath.Glob(filepath.Join(folder, "managed-settings.d", "*.json")) // The pattern is valid.
		for _, file := range append(files, filepath.Join(folder, "managed-settings.json")) {
			asks = append(asks, asksIn(file, Options{})...)
		}
	}
	for _, dir := range slices.Compact(projectDirs) {
		for _, name := range []string{"settings.json", "settings.local.json"} {
			asks = append(asks, asksIn(filepath.Join(dir, ".claude", name), Options{WorkDir: inCheckout(dir)})...)
		}
	}
	return asks
}

func asksIn(path string, opts Options) (asks []grantbook.Rule) {
	everything := []grantbook.Rule{{Tool: "*", Decision: grantbook.Ask}}
	text, err := textfile.ReadRegular(path, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return everything
	}
	settings, err := parse(text, path)
	if err != nil {
		return everything
	}
	opts.RealPath = realPath
	result := Convert(slices.DeleteFunc(settings.Entries, func(e Entry) bool { return e.Decision != grantbook.Ask }), opts)
	if result.Count(Lost) > 0 {
		return everything
	}
	for _, grant := range result.Grants {
		asks = append(asks, grant.Rule)
	}
	return asks
}
