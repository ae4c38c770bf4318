package web

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/patch"
	"github.com/grantbook/grantbook/internal/judge"
	"github.com/grantbook/grantbook/internal/judge/match"
	"github.com/grantbook/grantbook/internal/rule"
)

// A sample is a call that is rebuilt from its subject, which is all that a search or the
// history has of it. It shows a person what a rule is about, and never decides anything.
type sample struct {
	call judge.ParsedCall // has no actions if it could not be read
}

// A place is where a call is made.
type place struct{ project, root, dir string }

// rootOf returns a root for a project of which no checkout is known.
func rootOf(project string) string {
	if filepath.IsAbs(project) {
		return project
	}
	return "/project"
}

func newSample(at place, tool, subject string) *sample {
	settings := rule.Settings{Project: at.project, Roots: map[string]string{"": at.root}, NoSymlinks: true}
	static, problem := judge.New(settings, nil, nil)
	var s sample
	if problem != nil || static.Parse(&s.call, tool, argumentsFor(tool, subject), at.dir) != nil {
		return &sample{}
	}
	return &s
}

// argumentsFor puts a subject under the key that it most likely came from.
func argumentsFor(tool, subject string) []byte {
	entry, _ := catalog.LookupTool(tool)
	key := "file_path"
	switch {
	case entry != nil && entry.IsShell:
		key = "command"
	case entry != nil && entry.IsPatch:
		key, subject = "command", patch.Marker+strings.ReplaceAll("Begin Patch\n"+subject+"\nEnd Patch", "\n", "\n"+patch.Marker)
	case subject == "" || strings.HasPrefix(subject, "{"):
		return []byte(subject) // These are the arguments themselves.
	case isURL(subject):
		key = "url"
	}
	arguments, _ := json.Marshal(map[string]string{key: subject}) // Strings always encode.
	return arguments
}

func isURL(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

// meets reports whether a rule fires on some part of the call.
func (s *sample) meets(r grantbook.Rule) bool {
	compiled, problem := match.Compile(rule.Grant{Rule: rule.Rule(r)})
	if problem != nil {
		return false
	}
	for i := range s.call.Actions {
		a := &s.call.Actions[i]
		needsNoAllow := a.Optional && r.Decision == grantbook.Allow
		if !needsNoAllow && compiled.Fires(s.call.Of(a), a) {
			return true
		}
	}
	return false
}
