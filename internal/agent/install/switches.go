package install

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/pelletier/go-toml/v2"
)

// settings are the values in one of an agent's files, which is JSON or TOML.
type settings struct {
	path    string
	values  map[string]any
	isAdmin bool
}

// readSettings reads a file, and takes one that is missing to be empty.
func readSettings(path string) (settings, error) {
	s := settings{path: path}
	if filepath.Ext(path) == ".toml" {
		data, err := readFile(path)
		if err != nil {
			return s, err
		}
		if err := toml.Unmarshal(bytes.TrimPrefix(data, []byte(byteOrderMark)), &s.values); err != nil {
			return s, fmt.Errorf("%s: %w", path, err)
		}
		return s, nil
	}
	doc, err := readDocument(path)
	if err != nil {
		return s, err
	}
	return s, json.Unmarshal(standard(&doc.root), &s.values)
}

// at returns the value below some keys, or nil.
func (s settings) at(keys ...string) any {
	var value any = s.values
	for _, key := range keys {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// systemRoot is where an administrator's folders are looked for. Only tests change it.
var systemRoot = ""

// layers returns the files that the agent reads in a project, or for "" in none. A later one
// overrules an earlier one. A file that cannot be read switches nothing off, and is left out.
func (in *inspector) layers(project string) []settings {
	p := in.program.Install
	var layers []settings
	add := func(path string, isAdmin bool) {
		if s, err := readSettings(path); err == nil {
			s.isAdmin = isAdmin
			layers = append(layers, s)
		}
	}
	for _, name := range p.UserFiles {
		add(filepath.Join(in.folder(), name), false)
	}
	if project != "" && (in.Kind != agent.Codex || isTrustedByCodex(layers, project)) {
		for _, name := range p.ProjectFiles {
			add(filepath.Join(project, name), false)
		}
	}
	for _, dir := range p.AdminDirs {
		for _, pattern := range p.AdminFiles {
			paths, _ := filepath.Glob(filepath.Join(systemRoot+dir, pattern)) // The patterns are well formed.
			for _, path := range paths {
				add(path, true)
			}
		}
	}
	return layers
}

// checkSwitches reports each setting that switches the user's hooks off, everywhere or in a project.
func (in *inspector) checkSwitches() {
	for _, project := range slices.Concat([]string{""}, in.projects) {
		layers := in.layers(project)
		for _, off := range in.program.Install.OffSwitches {
			in.checkSwitch(off, layers)
		}
	}
}

// checkSwitch goes by the last file that has the setting.
func (in *inspector) checkSwitch(off agent.Switch, layers []settings) {
	for _, file := range slices.Backward(layers) {
		for _, key := range off.Keys {
			value := file.at(strings.Split(key, ".")...)
			if value == nil || off.IsAdminOnly && !file.isAdmin {
				continue
			}
			switch {
			case value == off.Value:
				in.report("%s does not run the hook while %q is %t in %s. %s", in.program.Name, key, off.Value, file.path, file.remedy())
			case off.Member != "" && holds(value, off.Member):
				in.report("%s does not run the hook while %q has %q in %s. %s", in.program.Name, key, off.Member, file.path, file.remedy())
			}
			return
		}
	}
}

// holds reports whether a value is a list with a text in it.
func holds(value any, text string) bool {
	list, _ := value.([]any)
	return slices.Contains(list, any(text))
}

// checkVariables looks in the environment, and in the "env" from which Claude Code sets variables
// of its own. A project's file cannot set these.
func (in *inspector) checkVariables() {
	layers := in.layers("")
	for _, entry := range in.program.Install.OffVariables {
		name, _, _ := strings.Cut(entry, "=")
		if value := in.getenv(name); switchesOff(entry, value) {
			in.report("%s does not run the hook while the variable %s is %s. Unset it.", in.program.Name, name, value)
		}
		for _, file := range layers {
			if in.Kind == agent.Claude && switchesOff(entry, fmt.Sprint(file.at("env", name))) {
				in.report(`%s does not run the hook while "env" sets %s in %s. %s`, in.program.Name, name, file.path, file.remedy())
			}
		}
	}
}

// switchesOff reports whether a variable's value is the one that an entry of OffVariables means.
func switchesOff(entry, value string) bool {
	if _, offValue, hasValue := strings.Cut(entry, "="); hasValue {
		return value == offValue
	}
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}

func (s settings) remedy() string {
	if s.isAdmin {
		return "Ask your administrator to remove that setting."
	}
	return "Remove that setting."
}
