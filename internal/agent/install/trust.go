package install

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/grantbook/grantbook/internal/gate/checkout"
)

// Codex runs only the hooks that its user has trusted, and Gemini CLI runs hooks only in the
// folders that its user has trusted. This file reads their records of that.

// checkTrustOfCodex looks up each handler in config.toml:
//
//	[hooks.state."/home/me/.codex/hooks.json:pre_tool_use:0:0"]
//	trusted_hash = "sha256:…"
func (in *inspector) checkTrustOfCodex(ours []entry) {
	config, err := readSettings(filepath.Join(in.folder(), "config.toml"))
	if err != nil {
		in.report("Codex cannot read its settings: %v. Mend the file.", err)
		return
	}
	path := in.Path
	if in.getenv(in.program.Install.FolderVariable) != "" { // Only then does Codex follow links.
		path = filepath.Join(checkout.RealPath(in.folder()), in.program.Install.File)
	}
	for _, e := range ours {
		key := fmt.Sprintf("%s:%s:%d:%d", path, snakeCase(string(e.event)), e.group, e.position)
		switch trusted := config.at("hooks", "state", key, "trusted_hash"); {
		case config.at("hooks", "state", key, "enabled") == false:
			in.report("The hook is disabled in Codex. Start `codex`, and enable grantbook's hooks under /hooks.")
		case trusted == nil:
			in.report("Codex does not run the hook until you trust it. Start `codex`, and accept grantbook's hooks when it asks.")
		case trusted != in.hashForCodex(e):
			in.report("The hook has changed since you trusted it, so Codex does not run it. Start `codex`, and accept grantbook's hooks again.")
		}
	}
}

// hashForCodex hashes a handler as Codex does: alone in its group, with its defaults filled in,
// and as canonical JSON.
func (in *inspector) hashForCodex(e entry) string {
	type handler struct {
		Type          string  `json:"type"`
		Command       string  `json:"command"`
		Timeout       int64   `json:"timeout"`
		Async         bool    `json:"async"`
		StatusMessage *string `json:"statusMessage,omitempty"`
	}
	identity := struct {
		Event   string     `json:"event_name"`
		Matcher *string    `json:"matcher,omitempty"`
		Hooks   [1]handler `json:"hooks"`
	}{Event: snakeCase(string(e.event))}
	identity.Hooks[0].Timeout = int64(in.program.Install.DefaultTimeout.Seconds())
	// A value of the wrong type gives a hash that nobody has trusted, which is right.
	_ = json.Unmarshal(standard(e.value), &identity.Hooks[0])
	if e.matcher != nil {
		_ = json.Unmarshal(standard(e.matcher), &identity.Matcher)
	}
	text, _ := json.Marshal(identity) // Strings and numbers can always be encoded, and then put in order.
	_ = (*jsontext.Value)(&text).Canonicalize()
	return fmt.Sprintf("sha256:%x", sha256.Sum256(text))
}

var wordStart = regexp.MustCompile(`\B[A-Z]`)

func snakeCase(name string) string { return strings.ToLower(wordStart.ReplaceAllString(name, "_$0")) }

// isTrustedByCodex reports whether Codex reads a project's own settings. A worktree has the
// trust of its main checkout.
func isTrustedByCodex(userFiles []settings, project string) bool {
	for _, dir := range []string{project, checkout.RealPath(project), checkout.Find(project).Project} {
		for _, file := range userFiles {
			if level := file.at("projects", dir, "trust_level"); level != nil {
				return level == "trusted"
			}
		}
	}
	return false
}

// checkTrustOfGemini reports a hook that is disabled by name, and each project in which Gemini
// CLI runs no hooks.
func (in *inspector) checkTrustOfGemini(ours []entry) {
	for _, project := range slices.Concat([]string{""}, in.projects) {
		for _, file := range in.layers(project) {
			isDisabled := func(e entry) bool {
				return holds(file.at("hooksConfig", "disabled"), cmp.Or(textAt(e.value, "/name"), e.line()))
			}
			if slices.ContainsFunc(ours, isDisabled) {
				in.report(`Gemini CLI does not run the hook while "hooksConfig.disabled" lists it in %s. %s`, file.path, file.remedy())
			}
		}
	}
	needsTrust := true
	for _, file := range in.layers("") {
		if isEnabled, isSet := file.at("security", "folderTrust", "enabled").(bool); isSet {
			needsTrust = isEnabled
		}
	}
	if !needsTrust || in.getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true" {
		return
	}
	folders, err := readSettings(cmp.Or(in.getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(in.folder(), "trustedFolders.json")))
	if err != nil {
		in.report("Gemini CLI cannot read which folders you trust: %v. Mend the file.", cause(err))
		return
	}
	for _, project := range in.projects {
		// Where no rule says, it asks before it does anything, or refuses to start.
		if trustOfFolder(folders, project) == "DO_NOT_TRUST" {
			in.report("Gemini CLI does not run the hook in %s, which it does not trust. Start `gemini` there, and trust the folder with /permissions.", project)
		}
	}
}

// trustOfFolder returns the level of the longest rule that covers a folder, or "".
func trustOfFolder(rules settings, folder string) (level string) {
	byLength := func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
	for _, path := range slices.SortedFunc(maps.Keys(rules.values), byLength) {
		ruleLevel, _ := rules.values[path].(string)
		if ruleLevel == "TRUST_PARENT" {
			path = filepath.Dir(path)
		}
		if rest, err := filepath.Rel(checkout.RealPath(path), checkout.RealPath(folder)); err == nil && filepath.IsLocal(rest) {
			level = ruleLevel
		}
	}
	return level
}
