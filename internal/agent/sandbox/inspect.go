package sandbox

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/agent/install"
)

// Findings are sentences with their remedies. They have any command between backquotes, and must be escaped.
type Findings struct {
	// Problems keep the sandbox from holding, or from working. Hints are choices of the user's that open or close it.
	Problems, Hints []string
}

func (f *Findings) problem(format string, args ...any) {
	addOnce(&f.Problems, fmt.Sprintf(format, args...))
}

func (f *Findings) hint(format string, args ...any) { addOnce(&f.Hints, fmt.Sprintf(format, args...)) }

func addOnce(list *[]string, text string) {
	if !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
}

// Inspect finds where a sandbox that Install has set up differs from the policy, or is switched
// off. It looks afresh at the repositories that hold some directories, and takes the others to
// be as they were. It changes nothing.
func (s Sandbox) Inspect(grants []grantbook.Grant, dirs []string) (f Findings) {
	if !Supports(s.Kind) {
		return f
	}
	path, installed, err := s.readRecord()
	if installed != nil {
		for _, dir := range slices.Concat([]string{""}, dirs, installed.projects()) {
			if layers := install.Layers(s.Kind, s.Getenv, dir); len(layers) > 0 {
				programs[s.Kind].findOverrides(&f, layers)
			}
		}
		err = s.findDrift(&f, path, installed, grants, dirs)
	}
	if format, ok := errors.AsType[*install.FormatError](err); ok {
		err = format.Err
	}
	if err != nil && path != "" {
		f.problem("The sandbox of %s cannot be checked: %v.", s.Kind.Program().Name, err)
	}
	return f
}

func (s Sandbox) findDrift(f *Findings, path string, installed *record, grants []grantbook.Grant, dirs []string) error {
	name := s.Kind.Program().Name
	scanned, unreadable := scanAll(dirs)
	f.Problems = append(f.Problems, unreadable...)
	repositories := slices.Clone(installed.Repositories)
	var known []repository
	for _, r := range scanned {
		i := slices.Index(installed.projects(), r.Project)
		if i < 0 {
			f.problem("The sandbox of %s is not set up for %s, so commits fail there and some secret files can be read. Run %s in it.", name, r.Project, s.command())
			continue
		}
		repositories[i], known = r, append(known, r)
	}
	p, err := s.makePlan(grants, repositories)
	if err != nil {
		return err
	}
	draft, wanted, err := s.wantedSettings(path, installed, p)
	if err != nil {
		return err
	}
	values, err := draft.Values()
	if err != nil {
		return err
	}
	missing := slices.DeleteFunc(slices.Clone(wanted), func(w install.Setting) bool { return w.IsOptional || values.Has(w) })
	if len(missing) > 0 {
		f.problem("The sandbox of %s is out of date: %s lacks %s. Run %s.", name, path, describe(missing), s.command())
	}
	var needless []install.Setting
	for _, change := range installed.Changes.Settings {
		if !change.IsOptional && values.Has(change.Setting) && !slices.ContainsFunc(wanted, change.Equal) {
			needless = append(needless, change.Setting)
		}
	}
	if len(needless) > 0 {
		f.hint("The sandbox of %s has settings that are no longer needed: %s. Run %s.", name, describe(needless), s.command())
	}
	for _, r := range known {
		_, lines, _, err := r.readExcludes(s.Kind)
		if err != nil {
			return err
		}
		if len(missing) == 0 && slices.ContainsFunc(s.excludes(p, r), func(line string) bool { return !slices.Contains(lines, line) }) {
			f.problem("`git add -A` may fail in the sandbox of %s, because %s is out of date. Run %s.", name, r.excludeFile(), s.command())
		}
	}
	return nil
}

// describe names the first of some settings, and counts the others.
func describe(settings []install.Setting) string {
	first := settings[0]
	text := fmt.Sprintf("%q = %s", first.Keys[len(first.Keys)-1], first.Value)
	if first.IsElement {
		text = fmt.Sprintf("%s in %q", first.Value, strings.Join(first.Keys, "."))
	}
	if len(settings) > 1 {
		text += fmt.Sprintf(" and %d more", len(settings)-1)
	}
	return text
}

// lastWith returns the file that decides a setting.
func lastWith(layers []install.Values, keys ...string) (_ install.Values, isSet bool) {
	for _, file := range slices.Backward(layers) {
		if file.IsSet(keys...) {
			return file, true
		}
	}
	return install.Values{}, false
}
