package reference

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// A limit is a constant in a package below internal. It is read from the source, so that no
// package exports one only for the manual. In its text, %d is the number and %s that many bytes.
type limit struct{ dir, name, text string }

var limits = []struct {
	result string
	limits []limit
}{
	{"The call is denied", []limit{
		{"call", "maxArgumentBytes", "%s of arguments"},
		{"jsonx", "MaxDepth", "arguments nested %d deep"},
		{"call/shell", "MaxCommands", "%d actions"},
	}},
	{"The command cannot be read", []limit{
		{"call/shell", "maxScriptBytes", "%s in a shell line"},
		{"call/shell", "maxTotalBytes", "%s with the scripts inside it"},
		{"call/shell", "maxDepth", "nesting %d deep"},
	}},
	{"The word cannot be known", []limit{
		{"call/shell", "maxGlobs", "%d globs in a line"},
		{"call/paths", "maxVisited", "%d entries of folders looked at"},
		{"call/paths", "maxMatched", "%d matches"},
	}},
	{"That project's calls are refused", []limit{
		{"gate/team", "maxBytes", "%s in a team's file"},
		{"gate/team", "maxRules", "%d rules in it"},
	}},
	{"An error", []limit{
		{"rule/format", "MaxFileSize", "%s in another file of rules"},
		{"state", "MaxGrants", "%d grants"},
		{"judge/match", "maxString", "%s in a string of a rule"},
		{"judge/match", "maxConditions", "%d keys in `where`"},
	}},
}

func (p *page) addLimits(root string) error {
	rows := [][]string{{"Past any of", "Comes"}}
	for _, row := range limits {
		var texts []string
		for _, l := range row.limits {
			value, err := l.read(root)
			if err != nil {
				return err
			}
			texts = append(texts, l.describe(value))
		}
		rows = append(rows, []string{strings.Join(texts, "; "), row.result})
	}
	p.add("## Limits on input")
	p.addTable(rows)
	return nil
}

func (l limit) describe(value int64) string {
	switch {
	case strings.Contains(l.text, "%d"):
		return message.NewPrinter(language.English).Sprintf(l.text, value)
	case value%(1<<20) == 0:
		return fmt.Sprintf(l.text, fmt.Sprint(value>>20, " MiB"))
	}
	return fmt.Sprintf(l.text, fmt.Sprint(float64(value)/(1<<10), " KiB"))
}

func (l limit) read(root string) (int64, error) {
	declaration := regexp.MustCompile(`(?m)^\s*(?:const )?` + l.name + ` += ([0-9][0-9_ <*]*)(?://.*)?\r?$`)
	files, _ := filepath.Glob(filepath.Join(root, "internal", l.dir, "*.go")) // The pattern is well formed.
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			return 0, err
		}
		if match := declaration.FindSubmatch(source); match != nil && !strings.HasSuffix(file, "_test.go") {
			result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, string(match[1]))
			if err != nil {
				return 0, err
			}
			value, _ := constant.Int64Val(result.Value)
			return value, nil
		}
	}
	return 0, fmt.Errorf("internal/%s has no constant %s with a number; mend the limits in package reference", l.dir, l.name)
}
