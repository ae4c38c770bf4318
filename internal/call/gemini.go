package call

import (
	"bytes"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/grantbook/grantbook/internal/call/paths"
)

// Gemini CLI changes a path or a command after its hook has seen it. Other agents have
// tools of the same names that do not, so a call is judged both as it is written and as
// Gemini CLI reads it.

// isForGemini reports whether the call may be one of Gemini CLI's own. A name with a
// prefix is a server's.
func (r *reader) isForGemini() bool { return r.keys.tool.IsGeminis && r.call.Known }

// mayHaveGeminiSpelling is a quick test of a path's JSON text.
func mayHaveGeminiSpelling(value []byte) bool {
	return bytes.IndexByte(value, '@') >= 0 || bytes.IndexByte(value, '%') >= 0 || bytes.IndexByte(value, '\\') >= 0 ||
		bytes.Contains(value, []byte(".."))
}

// geminiSpellings returns what else Gemini CLI may take a path for. It drops NUL and a
// leading "@", resolves ".." from the text alone, and decodes "%2E". It knows neither
// "~" nor "file:".
func geminiSpellings(text string) []string {
	if !strings.HasPrefix(text, "@") && !strings.ContainsAny(text, "%\x00") && !strings.Contains(text, "..") {
		return nil
	}
	spellings := []string{strings.ReplaceAll(text, "\x00", "")}
	if rest, hasAt := strings.CutPrefix(spellings[0], "@"); hasAt {
		spellings = append(spellings, strings.TrimLeft(rest, `/\`))
	}
	for i, spelling := range spellings {
		start := "./"
		if isAbsolute(spelling) {
			start = ""
		}
		spelling = path.Clean(spelling)
		if decoded, err := url.PathUnescape(spelling); err == nil && utf8.ValidString(decoded) {
			spelling = decoded
		}
		spellings[i] = start + path.Clean(start+spelling)
	}
	return spellings
}

func isAbsolute(text string) bool { return paths.IsAnchored(text) && text[0] != '~' }

// addGeminiPaths adds the other readings of the path that was added last, from its text.
func (r *reader) addGeminiPaths(t *targets, text string) {
	first := len(t.paths) - 1
	if t.paths[first].Kind == paths.Unreadable && !strings.ContainsAny(text, "@%\x00") {
		return // It already counts as any path.
	}
	for _, spelling := range geminiSpellings(text) {
		if p := r.readText(t.frame, []byte(spelling)); !slices.Contains(t.paths[first:], p) {
			t.paths = append(t.paths, p)
		}
	}
	if !r.keys.tool.FindsMissingFile || isAbsolute(text) || !r.scope.symlinks || !paths.IsFolder(t.frame.Root) {
		return
	}
	// The search takes the name without its "@", but does not decode it.
	exists := func(name string) bool { return paths.Exists(r.readText(t.frame, []byte("./"+name))) }
	isThere := exists(text) || strings.HasPrefix(text, "@") && exists(text[1:]) && !exists(strings.Split(text, "/")[0])
	switch {
	case isThere:
	case r.call.HasFloor:
		t.hasMissingFile = true
	default:
		t.paths = append(t.paths, paths.Bad(text, paths.Missing))
	}
}

// javaScriptSpace is, for a character class, what JavaScript takes for white space.
const javaScriptSpace = `\t-\r\p{Z}\x{FEFF}`

func trimJavaScriptSpace(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return '\t' <= r && r <= '\r' || unicode.Is(unicode.Z, r) || r == '\uFEFF' })
}

var (
	// leadingShell matches the start of a line such as "bash -c 'make'".
	leadingShell = sync.OnceValue(func() *regexp.Regexp {
		const space, nonSpace = `[` + javaScriptSpace + `]+`, `[^` + javaScriptSpace + `]+`
		return regexp.MustCompile(`(?i)^((` + nonSpace + `/)?(sh|bash|zsh)` + space + `-c|cmd\.exe` + space + `/c|` +
			`(powershell|pwsh)(\.exe)?` + space + `(-NoProfile` + space + `)?-Command)` + space)
	})
	doubleQuotedWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^"([^"\\]|\\.)*"$`) })
	unescapeQuoted   = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\$`, `$`)
)

// geminiChangesLine reports whether Gemini CLI may run something else than Bash would.
func geminiChangesLine(command string) bool {
	line := geminiLine(command)
	isOneScript := command == "bash -c '"+line+"'" && !strings.Contains(line, "'")
	return !isOneScript && line != strings.Trim(command, " \t\n")
}

// geminiLine returns the line that Gemini CLI runs for a command. It strips a leading
// shell and then the first and last quote, even if those belong to different words. So
// for "bash -c 'a' '; b'" it runs b, which Bash would only have taken for an argument.
func geminiLine(command string) string {
	line := trimJavaScriptSpace(command)
	start := leadingShell().FindString(line)
	if start == "" {
		return line
	}
	line = line[len(start):]
	isQuoted := len(line) >= 2 && line[0] == line[len(line)-1] && (line[0] == '"' || line[0] == '\'')
	switch {
	case !isQuoted:
		return line
	case strings.HasSuffix(trimJavaScriptSpace(start), "-c") && doubleQuotedWord().MatchString(line):
		return unescapeQuoted.Replace(line[1 : len(line)-1])
	}
	return line[1 : len(line)-1]
}
