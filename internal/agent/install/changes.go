package install

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/grantbook/grantbook/internal/agent"
)

// A hook can be told from the user's own by its line, and other settings cannot. So whoever
// writes them keeps a list of the Changes, and only those are ever taken back.

// Setting is one value that a file of settings should have.
type Setting struct {
	Keys []string `json:"keys"`
	// Value is a string, a whole number or a boolean, written as JSON and TOML both write it.
	Value string `json:"value"`
	// IsElement says that the keys lead to a list, which should have the value among others.
	IsElement bool `json:"element,omitempty"`
	// IsOptional says that a value of the user's stays, and that nothing is wrong without it.
	IsOptional bool `json:"optional,omitempty"`
}

// Equal reports whether two settings put the same value in the same place.
func (s Setting) Equal(other Setting) bool {
	return s.Value == other.Value && slices.Equal(s.Keys, other.Keys)
}

// Change is a setting that a file did not have before.
type Change struct {
	Setting
	// Replaced is the text of the value that the keys had, if they had one.
	Replaced string `json:"replaced,omitempty"`
}

// Changes are all that was done to one file.
type Changes struct {
	Settings []Change `json:"settings"`
	// Created are the keys of the tables and lists that were made to hold the settings.
	Created [][]string `json:"created,omitempty"`
}

// An editor changes single values of a file, and no other byte.
type editor interface {
	// written returns the text of a value, or "" if there is none.
	written(keys []string) string
	// add writes a setting. It returns the tables and lists that this created, the outermost first.
	add(s Setting) (created [][]string, err error)
	// remove takes out a setting that the file has.
	remove(s Setting) error
	// removeIfEmpty takes out a table or a list that holds nothing.
	removeIfEmpty(keys []string) error
	values() (settings, error)
	bytes() []byte
}

// Draft is a file of settings with changes that are not saved yet.
type Draft struct {
	Changes Changes

	path     string
	original []byte
	editor   editor
}

// OpenDraft reads a JSON or a TOML file, which may be missing, and to which some changes were made before.
func OpenDraft(path string, earlier Changes) (*Draft, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	d := &Draft{path: path, Changes: Changes{slices.Clone(earlier.Settings), slices.Clone(earlier.Created)}}
	if filepath.Ext(path) == ".toml" {
		d.editor, err = parseTOML(path, data)
	} else {
		d.editor, err = parseDocument(path, data)
	}
	if err != nil {
		return nil, err
	}
	d.original = d.editor.bytes()
	return d, nil
}

// Values returns what the file says now.
func (d *Draft) Values() (Values, error) {
	s, err := d.editor.values()
	return Values{s}, err
}

// Set gives the file some settings, and takes back each earlier change that is not among them.
// A value that the user has changed since is the user's from then on.
func (d *Draft) Set(wanted []Setting) error {
	before, err := d.Values()
	if err != nil {
		return err
	}
	var kept []Change
	for _, change := range d.Changes.Settings {
		switch {
		case !before.Has(change.Setting):
		case slices.ContainsFunc(wanted, change.Equal):
			kept = append(kept, change)
		default:
			if err := d.takeBack(change); err != nil {
				return err
			}
		}
	}
	d.Changes.Settings = kept
	if before, err = d.Values(); err != nil {
		return err
	}
	for _, s := range wanted {
		isUsersChoice := s.IsOptional && !s.IsElement && before.at(s.Keys...) != nil
		if before.Has(s) || isUsersChoice {
			continue
		}
		if err := d.add(s); err != nil {
			return err
		}
	}
	return d.removeEmpty()
}

func (d *Draft) add(s Setting) error {
	change := Change{Setting: s}
	if !s.IsElement {
		change.Replaced = d.editor.written(s.Keys)
	}
	created, err := d.editor.add(s)
	d.Changes.Settings, d.Changes.Created = append(d.Changes.Settings, change), append(d.Changes.Created, created...)
	return err
}

func (d *Draft) takeBack(change Change) error {
	if change.Replaced == "" {
		return d.editor.remove(change.Setting)
	}
	_, err := d.editor.add(Setting{Keys: change.Keys, Value: change.Replaced})
	return err
}

// removeEmpty removes what was created for settings that are gone.
func (d *Draft) removeEmpty() error {
	for _, keys := range slices.Backward(d.Changes.Created) {
		if err := d.editor.removeIfEmpty(keys); err != nil {
			return err
		}
	}
	now, err := d.Values()
	d.Changes.Created = slices.DeleteFunc(d.Changes.Created, func(keys []string) bool { return now.at(keys...) == nil })
	return err
}

// IsChanged reports whether there is anything to save.
func (d *Draft) IsChanged() bool { return !bytes.Equal(d.original, d.editor.bytes()) }

// Save replaces the file in one step, if it is changed.
func (d *Draft) Save() error {
	if !d.IsChanged() {
		return nil
	}
	return save(d.path, d.editor.bytes())
}

// Values are what one of an agent's files says.
type Values struct{ settings }

// Layers returns the files that an agent reads in a project, or for "" in none. The user's own
// is the first, and a later one overrules an earlier one.
func Layers(kind agent.Kind, getenv func(string) string, project string) (layers []Values) {
	in := &inspector{program: kind.Program(), getenv: getenv}
	in.Kind = kind
	in.Path, _ = pathIn(kind, getenv) // Without a home there is no such file, and it is left out.
	for _, s := range in.layers(project) {
		layers = append(layers, Values{s})
	}
	return layers
}

// UserSettings returns the file that holds an agent's settings for this user. It may not be the one with the hooks.
func UserSettings(kind agent.Kind, getenv func(string) string) (string, error) {
	hooks, err := pathIn(kind, getenv)
	return filepath.Join(filepath.Dir(hooks), kind.Program().Install.UserFiles[0]), err
}

// HookProgram returns the path of grantbook in an agent's hook, or "" if it has none.
func HookProgram(kind agent.Kind, getenv func(string) string) string {
	path, _ := pathIn(kind, getenv) // Without a home there is no hook.
	return Installed(path, kind).Program
}

// Path returns the file's path.
func (v Values) Path() string { return v.path }

// Remedy says how to be rid of one of the file's settings.
func (v Values) Remedy() string { return v.remedy() }

// IsSet reports whether some keys lead to any value.
func (v Values) IsSet(keys ...string) bool { return v.at(keys...) != nil }

// Text returns a string or a boolean as text, or "" if the keys lead nowhere.
func (v Values) Text(keys ...string) string {
	if !v.IsSet(keys...) {
		return ""
	}
	return fmt.Sprint(v.at(keys...))
}

// List returns the elements of a list as texts.
func (v Values) List(keys ...string) (texts []string) {
	list, _ := v.at(keys...).([]any)
	for _, element := range list {
		texts = append(texts, fmt.Sprint(element))
	}
	return texts
}

// Has reports whether the file has a setting.
func (v Values) Has(s Setting) bool {
	var want any
	_ = json.Unmarshal([]byte(s.Value), &want) // A value that is not JSON stays nil, and no file has that.
	switch want := want.(type) {
	case bool:
		return v.at(s.Keys...) == want
	case float64:
		return v.Text(s.Keys...) == s.Value
	case string:
		return s.IsElement && holds(v.at(s.Keys...), want) || !s.IsElement && v.at(s.Keys...) == want
	}
	return false
}

// Literal returns a string as the Value of a Setting.
func Literal(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // It replaces what is not UTF-8.
	// TOML also forbids the delete character.
	return strings.ReplaceAll(string(quoted), "\x7f", `\u007f`)
}
