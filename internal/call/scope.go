package call

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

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

type root struct {
	prefix string
	frame  paths.Frame
}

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

func (p param) specificity() int {
	if p.prefix {
		return 2 * len(p.name)
	}
	return 2*len(p.name) + 1
}

func (s *Scope) frame(tool string) *paths.Frame {
	i := 0
	for !strings.HasPrefix(tool, s.roots[i].prefix) {
		i++
	}
	return &s.roots[i].frame
}

func (s *Scope) keys(tool string) *keySet {
	p := &s.params[0]
	for i := 1; tool != p.name && (!p.prefix || !strings.HasPrefix(tool, p.name)); i++ {
		p = &s.params[i]
	}
	if isEditor(tool) {
		return p.editor
	}
	return p.keys
}

// keySet holds the keys that are read for a tool.
type keySet struct {
	keys  []key
	takes Kinds
}

type key struct {
	name  []byte
	kinds Kinds
	ascii bool
}

func newKeySet(p Params) *keySet {
	set := &keySet{}
	set.add(Paths, p.Paths, defaults.Paths)
	set.add(URLs, p.URLs, defaults.URLs)
	if set.add(Commands, p.Command, defaults.Command); set.takes&Commands != 0 {
		set.add(args, p.Args, defaults.Args)
	}
	for _, name := range movedKeys {
		if k := set.find([]byte(name)); k != nil {
			k.kinds |= moves
		}
	}
	return set
}

func (s *keySet) add(kind Kinds, names, fallback []string) {
	if names == nil {
		names = fallback
	}
	for _, name := range names {
		s.takes |= kind
		if k := s.find([]byte(name)); k != nil {
			k.kinds |= kind
		} else {
			s.keys = append(s.keys, key{[]byte(name), kind, isASCII([]byte(name))})
		}
	}
}

// find matches a key as encoding/json matches a field's name.
func (s *keySet) find(name []byte) *key {
	ascii := isASCII(name)
	for i := range s.keys {
		k := &s.keys[i]
		if ascii && k.ascii && (len(k.name) != len(name) || len(name) > 0 && k.name[0]|0x20 != name[0]|0x20) {
			continue
		}
		if bytes.Equal(k.name, name) || bytes.EqualFold(k.name, name) {
			return k
		}
	}
	return nil
}

func isASCII(text []byte) bool {
	var all byte
	for _, c := range text {
		all |= c
	}
	return all < utf8.RuneSelf
}
