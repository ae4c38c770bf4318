// Package codexrules finds the commands for which the user has told Codex always to prompt.
// Codex tells its hook nothing of why it prompts, so only its files can say.
//
// The files are Starlark. This package reads the form that Codex writes and documents:
//
//	prefix_rule(pattern = ["git", ["push", "fetch"]], decision = "prompt")
package codexrules

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/jsonx/textfile"
)

const (
	adminFolder = "/etc/codex"
	maxFileSize = 1 << 20
	// maxPrefixes bounds what one pattern's alternatives are spread into. Past it, fewer words count.
	maxPrefixes = 64
)

// AlwaysPrompted returns asks that cover every command with a "prompt" rule. userFolder is
// Codex's own folder, and projectDirs are those in which it may have been started. If a
// rule cannot be read, the asks cover every command.
func AlwaysPrompted(userFolder string, projectDirs ...string) []grantbook.Rule {
	everyCommand := []grantbook.Rule{{Tool: "Bash", Decision: grantbook.Ask}}
	folders := []string{userFolder, adminFolder}
	for _, dir := range slices.Compact(projectDirs) {
		folders = append(folders, filepath.Join(dir, ".codex"))
	}
	var asks []grantbook.Rule
	for _, folder := range folders {
		prefixes, isRead := promptedInFolder(filepath.Join(folder, "rules"))
		if !isRead {
			return everyCommand
		}
		for _, words := range prefixes {
			asks = append(asks, grantbook.Rule{Tool: "Bash", Decision: grantbook.Ask, Command: words[0], Args: words[1:]})
		}
	}
	return asks
}

func promptedInFolder(folder string) (prefixes [][]string, isRead bool) {
	if info, err := os.Stat(filepath.Dir(folder)); err == nil && !info.IsDir() {
		return nil, true // Codex's sandbox can leave an empty file named .codex.
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, errors.Is(err, fs.ErrNotExist)
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if filepath.Ext(path) != ".rules" {
			continue
		}
		text, err := textfile.ReadRegular(path, maxFileSize)
		found, isRead := promptedInText(string(textfile.Decode(text)))
		if err != nil || !isRead {
			return nil, false
		}
		prefixes = append(prefixes, found...)
	}
	return prefixes, true
}

// token matches a comment, a string, a name, or any other character but space.
var token = regexp.MustCompile(`#.*|"""(?s:.*?)"""|'''(?s:.*?)'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\w+|\S`)

func promptedInText(text string) (prefixes [][]string, isRead bool) {
	tokens := slices.DeleteFunc(token.FindAllString(text, -1), func(t string) bool { return t[0] == '#' })
	for i, t := range tokens {
		if t != "prefix_rule" {
			continue
		}
		arguments, isRead := namedArguments(tokens[i+1:])
		decision := "allow"
		if !isRead || arguments["decision"] != "" && json.Unmarshal([]byte(arguments["decision"]), &decision) != nil {
			return nil, false
		}
		if decision == "prompt" {
			found := spread(arguments["pattern"])
			if found == nil {
				return nil, false
			}
			prefixes = append(prefixes, found...)
		}
	}
	return prefixes, true
}

// namedArguments reads "(name = value, ...)". A value that has only strings and lists comes out as JSON.
func namedArguments(tokens []string) (arguments map[string]string, isRead bool) {
	if len(tokens) == 0 || tokens[0] != "(" {
		return nil, false
	}
	arguments = map[string]string{}
	var argument []string
	depth := 0
	for _, t := range tokens[1:] {
		switch {
		case depth == 0 && t == ")" && argument == nil:
			return arguments, true
		case depth == 0 && (t == "," || t == ")"):
			if len(argument) < 3 || argument[1] != "=" {
				return nil, false
			}
			arguments[argument[0]], argument = strings.Join(argument[2:], ""), nil
			if t == ")" {
				return arguments, true
			}
			continue
		case t == "(" || t == "[":
			depth++
		case t == ")" || t == "]":
			depth--
			if last := len(argument) - 1; last >= 0 && argument[last] == "," {
				argument = argument[:last]
			}
		case len(t) > 1 && t[0] == '\'' && t[1] != '\'' && !strings.Contains(t, `\`):
			t = strconv.Quote(t[1 : len(t)-1])
		}
		argument = append(argument, t)
	}
	return nil, false
}

// spread returns each prefix that a pattern stands for, or nil if it is not plain words.
func spread(pattern string) [][]string {
	var positions []json.RawMessage
	if json.Unmarshal([]byte(pattern), &positions) != nil || len(positions) == 0 {
		return nil
	}
	prefixes := [][]string{nil}
	for _, position := range positions {
		words := []string{""}
		if json.Unmarshal(position, &words[0]) != nil && json.Unmarshal(position, &words) != nil {
			return nil
		}
		if len(prefixes) > 1 && len(prefixes)*len(words) > maxPrefixes {
			break
		}
		var longer [][]string
		for _, prefix := range prefixes {
			for _, word := range words {
				longer = append(longer, append(slices.Clone(prefix), word))
			}
		}
		prefixes = longer
	}
	return prefixes
}
