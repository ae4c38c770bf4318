package claudeimport

import (
	"regexp"
	"strings"
)

// People write paths in two ways that Claude Code does not read as they are meant. A deny
// or an ask is given the meaning that its author had in mind as well.

var windowsPath = regexp.MustCompile(`^([A-Za-z]):[\\/]`)

// fromWindowsPath turns `C:\keys` into "//c/keys".
func fromWindowsPath(text string) string {
	drive := windowsPath.FindStringSubmatch(text)
	if drive == nil {
		return text
	}
	return "//" + strings.ToLower(drive[1]) + "/" + strings.ReplaceAll(text[len(drive[0]):], `\`, "/")
}

// braceList matches an innermost list such as {pem,key}.
var braceList = regexp.MustCompile(`\{([^{}]*,[^{}]*)\}`)

const maxVariants = 64

// expandBraces turns "*.{pem,key}" into "*.pem" and "*.key". It also keeps a pattern for
// the braces as they stand, which is what gitignore matches. It fails if there are too many.
func expandBraces(text string) ([]string, bool) {
	if !braceList.MatchString(text) {
		return []string{text}, true
	}
	var done []string
	for pending := []string{text}; len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		at := braceList.FindStringSubmatchIndex(next)
		if at == nil {
			done = append(done, next)
			continue
		}
		for choice := range strings.SplitSeq(next[at[2]:at[3]], ",") {
			pending = append(pending, next[:at[0]]+choice+next[at[1]:])
			if len(done)+len(pending) > maxVariants {
				return nil, false
			}
		}
	}
	// A grant's name cannot have a list in braces, so any character stands in for the brace.
	return append(done, strings.NewReplacer(`\{`, "?", "{", "?").Replace(text)), true
}
