package team

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/jsonx/textfile"
)

// The limits of a team's file. Every call of the project pays for its rules.
const (
	maxBytes = 1 << 20
	maxRules = 1000
)

// rules are those of one file, with no project.
type rules struct {
	restrictions []grantbook.Rule // the denies and asks
	allows       []grantbook.Rule
}

// parse returns the rules in the text of a project's file.
//
// The keys floor, resolve-symlinks, roots, home and project are ignored, since they could only
// loosen or describe one machine. To ignore protected or params would leave a team with less
// protection than it wrote, so they are errors.
func parse(project string, text []byte) (rules, error) {
	path := Path(project)
	policy, err := grantbook.ReadPolicy(bytes.NewReader(text))
	switch {
	case err != nil:
		return rules{}, describeMistake(project, err)
	case textfile.IsBlank(text):
		// This is more likely a save that is slow or has failed than a wish for no rules.
		return rules{}, fmt.Errorf(`%s is empty, or has only comments; write "[]" for no rules`, path)
	case len(policy.Rules) > maxRules:
		return rules{}, fmt.Errorf("%s has %d rules, and may have %d", path, len(policy.Rules), maxRules)
	case len(policy.Protected) > 0:
		return rules{}, fmt.Errorf(`%s may not have "protected"; write a deny with "under" for each path`, path)
	case len(policy.Params) > 0:
		return rules{}, fmt.Errorf(`%s may not have "params"; they belong in each user's own policy`, path)
	}
	var found rules
	for _, r := range policy.Rules {
		r.Project = "" // The file's place names the project, whose path differs on each machine.
		if r.Decision == grantbook.Allow {
			found.allows = append(found.allows, r)
		} else {
			found.restrictions = append(found.restrictions, r)
		}
	}
	return found, nil
}

// describeMistake names the file in an error of ReadPolicy. Such an error quotes the text and an
// agent reads it, so behind a link, which may lead to a private key, it gives only the line.
func describeMistake(project string, err error) error {
	path, place := Path(project), Path(project)
	if atLine, ok := errors.AsType[*textfile.Error](err); ok {
		place, err = fmt.Sprintf("%s:%d", path, atLine.Line), atLine.Err
	}
	realProject, _ := filepath.EvalSymlinks(project) // After an error, the file counts as a link.
	if realPath, _ := filepath.EvalSymlinks(path); realPath != Path(realProject) {
		return fmt.Errorf("%s: a link leads to a file that is not a valid policy; grantbook check --policy shows its mistake", place)
	}
	return fmt.Errorf("%s: %w", place, err)
}
