package install

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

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
	data, err := readFile(path)
	if err != nil {
		return s, err
	}
	if filepath.Ext(path) == ".toml" {
		if err := toml.Unmarshal([]byte(strings.TrimPrefix(string(data), byteOrderMark)), &s.values); err != nil {
			return s, fmt.Errorf("%s: %w", path, err)
		}
		return s, nil
	}
	doc, err := parseDocument(path, data)
	if err != nil {
		return s, err
	}
	doc.root.Standardize()
	return s, json.Unmarshal(doc.root.Pack(), &s.values)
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
		add(filepath.Join(filepath.Dir(in.Path), name), false)
	}
	for _, name := range p.ProjectFiles {
		if project != "" {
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
			for _, file := range slices.Backward(layers) {
				value, isSet := file.at(strings.Split(off.Key, ".")...).(bool)
				if !isSet || off.IsAdminOnly && !file.isAdmin {
					continue
				}
				if value == off.Value {
					in.report("%s runs no hook of yours while %q is %t in %s. %s", in.program.Name, off.Key, value, file.path, file.remedy())
				}
				break
			}
		}
	}
}

func (s settings) remedy() string {
	if s.isAdmin {
		return "Ask your administrator to remove that setting, or to add the hook to that file."
	}
	return "Remove that setting."
}
