package claudeimport

import (
	"regexp"
	"strings"
	"testing"

	"github.com/grantbook/grantbook"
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

// compareWithModel checks both directions for one rule, and returns how many calls its allow covers.
func compareWithModel(t *testing.T, rule string, calls []string, allows, denies func(call string) bool) (allowed int) {
	t.Run(rule, func(t *testing.T) {
		byAllow := newJudge(t, Convert(entries("allow "+rule), Options{}).Grants)
		byDeny := newJudge(t, Convert(entries("deny "+rule), Options{}).Grants)
		for _, call := range calls {
			isAllowed := byAllow.decide(call).Allowed()
			if isAllowed {
				allowed++
			}
			if isAllowed && !allows(call) {
				t.Errorf("the allow is wider: it covers %s", call)
			}
			if denies(call) && byDeny.decide(call).Decision != grantbook.Deny {
				t.Errorf("the deny is narrower: it passes %s", call)
			}
		}
	})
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
		lines = append(lines, "Bash "+program)
		for _, args := range sequences([]string{"push", "pushed", "-f", "a/b", `"x push"`}, " ", 2) {
			lines = append(lines, "Bash "+program+" "+args)
		}
	}
	lines = append(lines, "Bash git push -f; acme", "Bash acme push && git push a/b -f", "Bash git -f | git push")

	separator := regexp.MustCompile(`\s*(;|&&|\|)\s*`)
	allowed := 0
	for _, program := range []string{"git", "git*", "acme", "./run", "./*", "*", "ex*", "export", "cd", "unset"} {
		for _, args := range append(sequences([]string{" push", " push*", " *", ":*", " -f", " a/*", ` "x *"`}, "", 2), "") {
			model := commandModel(program + args)
			count := func(call string) (matching, all int) {
				commands := separator.Split(strings.TrimPrefix(call, "Bash "), -1)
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
			allowed += compareWithModel(t, "Bash("+program+args+")", lines, allows, denies)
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
			writes = append(writes, "Write "+base+path)
		}
	}
	allowed := 0
	for _, anchor := range []string{"", "./", "/", "~/", "//"} {
		for _, pattern := range sequences([]string{"src", "*.go", "*", "**"}, "/", 3) {
			if anchor+pattern == "*" {
				continue // This is the whole tool.
			}
			allowModel, denyModel := pathModel(anchor, pattern, true), pathModel(anchor, pattern, false)
			allows := func(call string) bool {
				// An "under" includes its own folder, which no tool can write as a file.
				path := strings.TrimPrefix(call, "Write ")
				isOwnFolder := strings.HasPrefix(pattern, "src/**/") && strings.Count(path, "src") == 1 && strings.HasSuffix(path, "/src")
				return allowModel.MatchString(path) || isOwnFolder && allowModel.MatchString(path+"/src")
			}
			denies := func(call string) bool { return denyModel.MatchString(strings.TrimPrefix(call, "Write ")) }
			allowed += compareWithModel(t, "Edit("+anchor+pattern+")", writes, allows, denies)
		}
	}
	if allowed == 0 {
		t.Error("no allow covered anything")
	}
}
