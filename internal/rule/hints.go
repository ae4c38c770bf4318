package rule

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/grantbook/grantbook/internal/safe"
)

var foreignRule = regexp.MustCompile(`^([\w.:/-]+)\((.+)\)$`)

// ForeignHint translates a rule in the Tool(specifier) form of other agents.
// It returns a clause to append to a hint, or "" if text is not in that form.
func ForeignHint(text string) string {
	m := foreignRule.FindStringSubmatch(safe.Clip(text))
	if m == nil {
		return ""
	}
	tool, inner := m[1], m[2]
	narrower := cmp.Or(NameHint(inner), `"under": `+safe.Quote(strings.TrimRight(inner, "/*")))
	words := strings.Fields(strings.TrimRight(inner, ":* "))
	if host, ok := strings.CutPrefix(inner, "domain:"); ok {
		narrower = `"host": ` + safe.Quote(host)
	} else if len(words) == 0 {
		return fmt.Sprintf(`; for this one, write "tool": %q alone`, tool)
	} else if tool == "Bash" || len(words) > 1 || strings.HasSuffix(inner, ":*") {
		narrower = CommandHint(words)
	}
	return fmt.Sprintf(`; for this one, write "tool": %q, %s`, tool, narrower)
}

// CommandHint writes a program and its arguments as the keys of a rule.
func CommandHint(words []string) string {
	hint := `"command": ` + safe.Quote(words[0])
	if len(words) == 1 {
		return hint
	}
	args := make([]string, len(words)-1)
	for i, word := range words[1:] {
		args[i] = safe.Quote(word)
	}
	return hint + `, "args": [` + strings.Join(args, ", ") + "]"
}

// NameHint writes a glob for files of some name, such as "src/**/*.pem", as the keys of
// a rule. It returns "" for any other text.
func NameHint(glob string) string {
	dir, name := path.Split(strings.TrimSuffix(glob, "/**"))
	anyDepth := strings.HasSuffix(dir, "**/")
	dir = strings.TrimSuffix(strings.TrimSuffix(dir, "**/"), "/")
	if strings.Trim(name, "*") == "" || strings.Contains(dir, "*") || !anyDepth && !strings.Contains(name, "*") {
		return ""
	}
	if dir == "" {
		return `"name": ` + safe.Quote(name)
	}
	return `"under": ` + safe.Quote(dir) + `, "name": ` + safe.Quote(name)
}
