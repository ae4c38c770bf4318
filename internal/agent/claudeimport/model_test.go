package claudeimport

import (
	"regexp"
	"strings"
	"testing"

	engine "github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/rule"
	"github.com/grantbook/grantbook/internal/testutil"
	"github.com/grantbook/grantbook/internal/testutil/generate"
)

// These tests compare the grants with a model of Claude Code's documented matching, on
// every pattern and every call that can be put together from a few pieces.

// sequences returns every way to join up to length pieces.
func sequences(pieces []string, separator string, length int) []string {
	all := append([]string(nil), pieces...)
	if length > 1 {
		for _, rest := range sequences(pieces, separator, length-1) {
			for _, first := range pieces {
				all = append(all, first+separator+rest)
			}
		}
	}
	return all
}

// A readCall is a call that has been read once, for the grants of many rules to judge.
type readCall struct {
	text   string
	parsed *engine.ParsedCall
}

func readCalls(t *testing.T, newCall func(string) generate.Call, texts []string) (calls []readCall) {
	// Without the floor, only a grant can deny.
	settings := rule.Settings{Roots: map[string]string{"": "/work/shop"}, Home: "/home/u", NoFloor: true, NoSymlinks: true}
	for _, text := range texts {
		calls = append(calls, readCall{text, generate.Parse(t, settings, newCall(text))})
	}
	return calls
}

func importedIndex(entry string) *match.Index {
	var rules []rule.Rule
	for _, grant := range Convert(entries(entry), Options{}).Grants {
		rules = append(rules, rule.Rule(grant.Rule))
	}
	return generate.Index(generate.Compile(rules...))
}

// compareWithModel checks both directions for one rule, and returns how many calls its allow covers.
func compareWithModel(t *testing.T, text string, calls []readCall, allows, denies func(call string) bool) (allowed int) {
	byAllow, byDeny := importedIndex("allow "+text), importedIndex("deny "+text)
	for _, call := range calls {
		if call.parsed.WithGrants(byAllow, nil).Strength == match.Allow {
			allowed++
			if !allows(call.text) {
				t.Errorf("the allow of %s is wider: it covers %s", text, call.text)
			}
		}
		if call.parsed.WithGrants(byDeny, nil).Strength != match.Deny && denies(call.text) {
			t.Errorf("the deny of %s is narrower: it passes %s", text, call.text)
		}
	}
	return allowed
}

// commandModel returns the expression for the commands that a pattern for Bash matches.
func commandModel(pattern string) *regexp.Regexp {
	if start, ok := strings.CutSuffix(pattern, ":*"); ok {
		pattern = start + " *"
	}
	end := "$"
	if start, ok := strings.CutSuffix(pattern, " *"); ok && !strings.Contains(start, "*") {
		pattern, end = start, "( .*)?$"
	}
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + end)
}

func TestCommandsAgainstTheModel(t *testing.T) {
	var lines []string
	programs := []string{"git", "gitk", "acme", "./run", "export", "cd", "unset"}
	for _, program := range programs {
		lines = append(lines, program)
		for _, args := range sequences([]string{"push", "pushed", "-f", "a/b", `"x push"`}, " ", 2) {
			lines = append(lines, program+" "+args)
		}
	}
	lines = append(lines, "git push -f; acme", "acme push && git push a/b -f", "git -f | git push")

	separator := regexp.MustCompile(`\s*(;|&&|\|)\s*`)
	commandsOf := map[string][]string{}
	for _, line := range lines {
		commandsOf[line] = separator.Split(line, -1)
	}
	calls, allowed := readCalls(t, generate.Bash, lines), 0
	for _, program := range []string{"git", "git*", "acme", "./run", "./*", "*", "ex*", "export", "cd", "unset"} {
		for _, args := range testutil.Sample(append(sequences([]string{" push", " push*", " *", ":*", " -f", " a/*", ` "x *"`}, "", 2), ""), 5) {
			model := commandModel(program + args)
			count := func(call string) (matching, all int) {
				commands := commandsOf[call]
				for _, command := range commands {
					if model.MatchString(command) {
						matching++
					}
				}
				return matching, len(commands)
			}
			allows := func(call string) bool {
				matching, all := count(call)
				return matching == all
			}
			denies := func(call string) bool {
				matching, _ := count(call)
				return matching > 0
			}
			allowed += compareWithModel(t, "Bash("+program+args+")", calls, allows, denies)
		}
	}
	if allowed == 0 {
		t.Error("no allow covered anything")
	}
}

// pathModel returns the expression for the absolute paths that a gitignore pattern matches.
func pathModel(anchor, pattern string, isAllow bool) *regexp.Regexp {
	base := map[string]string{"": "/work/shop/", "./": "/work/shop/", "/": "/work/shop/", "~/": "/home/u/", "//": "/"}[anchor]
	isOneSegment := !strings.Contains(pattern, "/")
	isOneFolder := !strings.Contains(strings.TrimSuffix(pattern, "/**"), "/")
	// The documentation leaves the depth of "./name" open, so each side gets the harder reading.
	if anchor == "" && isOneSegment || !isAllow && (anchor == "" || anchor == "./") && isOneFolder {
		pattern = "**/" + pattern
	}
	for strings.HasSuffix(pattern, "/**") {
		pattern = strings.TrimSuffix(pattern, "/**")
	}
	wildcards := strings.NewReplacer(`\*\*/`, "(.*/)?", `\*\*`, ".*", `\*`, "[^/]*", `\?`, "[^/]")
	return regexp.MustCompile("^" + base + wildcards.Replace(regexp.QuoteMeta(pattern)) + "(/.*)?$")
}

func TestPathsAgainstTheModel(t *testing.T) {
	var writes []string
	for _, base := range []string{"/work/shop/", "/home/u/", "/"} {
		for _, path := range sequences([]string{"src", "lib", "a.go"}, "/", 3) {
			writes = append(writes, base+path)
		}
	}
	write := func(path string) generate.Call {
		return generate.Call{Tool: "Write", Arguments: []byte(`{"file_path": "` + path + `"}`)}
	}
	calls, allowed := readCalls(t, write, writes), 0
	for _, anchor := range []string{"", "./", "/", "~/", "//"} {
		for _, pattern := range sequences([]string{"src", "*.go", "*", "**"}, "/", 3) {
			if anchor+pattern == "*" {
				continue // This is the whole tool.
			}
			allowModel, denyModel := pathModel(anchor, pattern, true), pathModel(anchor, pattern, false)
			allows := func(path string) bool {
				// An "under" includes its own folder, which no tool can write as a file.
				isOwnFolder := strings.HasPrefix(pattern, "src/**/") && strings.Count(path, "src") == 1 && strings.HasSuffix(path, "/src")
				return allowModel.MatchString(path) || isOwnFolder && allowModel.MatchString(path+"/src")
			}
			allowed += compareWithModel(t, "Edit("+anchor+pattern+")", calls, allows, denyModel.MatchString)
		}
	}
	if allowed == 0 {
		t.Error("no allow covered anything")
	}
}
