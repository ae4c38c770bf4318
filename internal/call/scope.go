package call

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/paths"
)

// Params names the keys that hold each kind of argument. Nil means the defaults.
type Params struct{ Paths, URLs, Command, Args []string }

var defaults = Params{
	Paths: strings.Fields("path paths from to source destination file_path filePath notebook_path " +
		"dir_path workdir working_dir cwd"),
	URLs:    []string{"url"},
	Command: []string{"command", "cmd"},
	Args:    []string{"args"},
}

// movedKeys hold the path that a move takes away.
var movedKeys = []string{"from", "source"}

// isEditor reports whether a tool's "command" is a verb, not a command.
func isEditor(tool string) bool {
	return tool == "str_replace_editor" || tool == "str_replace_based_edit_tool" || tool == "memory"
}

// Scope is what a policy knows about reading calls. It never changes.
type Scope struct {
	roots    []root  // the longest prefix first; the last matches all
	params   []param // the most specific first; the last matches all
	symlinks bool
}

// A root gives the frame for the tools whose names start with prefix.
type root struct {
	prefix string
	frame  paths.Frame
}

// A param gives the keys for the tools that match one pattern.
type param struct {
	name         string
	prefix       bool
	keys, editor *keySet
}

// NewScope returns a Scope. The keys of roots are prefixes of tool names, and
// those of params are tool patterns.
func NewScope(roots map[string]paths.Path, home paths.Path, params map[string]Params, symlinks bool) *Scope {
	s := &Scope{symlinks: symlinks}
	for _, prefix := range slices.Backward(slices.Sorted(maps.Keys(roots))) {
		s.roots = append(s.roots, root{prefix, paths.Frame{Root: roots[prefix], Home: home}})
	}
	s.roots = append(s.roots, root{"", paths.Frame{Root: paths.Unrooted, Home: home}})
	for pattern, p := range params {
		s.params = append(s.params, newParam(pattern, p))
	}
	slices.SortFunc(s.params, func(a, b param) int { return cmp.Compare(b.specificity(), a.specificity()) })
	s.params = append(s.params, defaultParam)
	return s
}

var defaultParam = newParam("*", Params{})

func newParam(pattern string, p Params) param {
	name, prefix := strings.CutSuffix(pattern, "*")
	editor := p
	if editor.Command == nil {
		editor.Command = []string{}
	}
	return param{name: name, prefix: prefix, keys: newKeySet(p), editor: newKeySet(editor)}
}

func (p param) matches(tool string) bool {
	return tool == p.name || (p.prefix && strings.HasPrefix(tool, p.name))
}

// specificity ranks patterns: a longer one wins, and then a whole name over a prefix.
func (p param) specificity() int {
	if p.prefix {
		return 2 * len(p.name)
	}
	return 2*len(p.name) + 1
}

// frame returns the root and home for a tool's paths.
func (s *Scope) frame(tool string) *paths.Frame {
	i := 0
	for !strings.HasPrefix(tool, s.roots[i].prefix) {
		i++
	}
	return &s.roots[i].frame
}

// keys returns the keys that are read for a tool.
func (s *Scope) keys(tool string) *keySet {
	i := 0
	for !s.params[i].matches(tool) {
		i++
	}
	if isEditor(tool) {
		return s.params[i].editor
	}
	return s.params[i].keys
}

// keySet holds the keys that are read for a tool.
type keySet struct {
	keys  []key
	takes Kinds
}

// A key is the name of an argument, with the kinds that its value is read as.
type key struct {
	name  []byte
	kinds Kinds
}

func newKeySet(p Params) *keySet {
	set := &keySet{}
	set.add(Paths, p.Paths, defaults.Paths)
	set.add(URLs, p.URLs, defaults.URLs)
	set.add(Commands, p.Command, defaults.Command)
	if set.takes&Commands != 0 {
		set.add(argsKind, p.Args, defaults.Args)
	}
	for _, name := range movedKeys {
		if k := set.find([]byte(name)); k != nil {
			k.kinds |= movedKind
		}
	}
	return set
}

// add marks names as holding a kind of argument. If names is nil, it marks fallback.
func (s *keySet) add(kind Kinds, names, fallback []string) {
	if names == nil {
		names = fallback
	}
	for _, name := range names {
		s.takes |= kind
		if k := s.find([]byte(name)); k != nil {
			k.kinds |= kind
		} else {
			s.keys = append(s.keys, key{[]byte(name), kind})
		}
	}
}

// find returns the key with the given name, or nil. It ignores case in the way
// that encoding/json does, because the tool may read its arguments with that.
func (s *keySet) find(name []byte) *key {
	for i := range s.keys {
		if bytes.EqualFold(s.keys[i].name, name) {
			return &s.keys[i]
		}
	}
	return nil
}
