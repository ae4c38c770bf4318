package call

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/jsonx"
	"github.com/grantbook/grantbook/internal/rule"
)

// Kinds is a set of kinds of argument.
type Kinds uint32

// The kinds of argument. catalog.Tool describes most of the unexported ones.
const (
	Paths Kinds = 1 << iota
	URLs
	Commands
	Others    // any other key that a rule may name
	linesKind // a list of commands, each of which is a line
	argsKind
	shellKind
	endpointKind
	movedKind
	baseKind
	workDirKind
	globKind
	searchKind
	filterKind
	uriKind
	socketKind
	promptKind
	typedKind
	verbKind
	patchKind
	escapeKind
	accessKind
	topicKind
	pinKind
	queryKind // pinned if it is SQL
	callsKind
)

// A keySet holds the keys that are read for a tool.
type keySet struct {
	tool  *catalog.Tool
	top   key
	takes Kinds
	// effect is what a call does, apart from its commands.
	effect catalog.Effect
	// isShell says that a call which has commands does nothing but run them.
	isShell bool
	// isUndescribed says that neither the catalog nor params say where the tool's paths are.
	isUndescribed bool
	// pinsEndpoint says that "to" is pinned where it is no path.
	pinsEndpoint bool
}

// A key is one key that is read, or that holds others which are.
type key struct {
	name     string // dotted, from the top
	kinds    Kinds
	children map[string]*key // by FoldKey
}

// newKeySet gathers the keys of a tool. A list in params replaces the default keys of
// its kind, and an empty one the table's too.
func newKeySet(tool *catalog.Tool, params rule.Params) *keySet {
	s := &keySet{tool: tool, takes: Others, pinsEndpoint: params.Pin == nil}
	s.isUndescribed = (tool == unknownTool || tool.HasOtherKeys) && params.Paths == nil
	s.effect = cmp.Or(EffectOf(params.Does), tool.Effect, catalog.Runs)
	// An unknown tool is taken for a shell, unless params give it an effect and no command.
	s.isShell = tool.IsShell || tool == unknownTool && (params.Does == "" || len(params.Command) > 0)
	add := func(kind Kinds, names string) { s.add(kind, strings.Fields(names)) }
	// choose adds the keys in params or else the defaults, and reports whether there are any.
	choose := func(kind Kinds, chosen []string, defaults string) bool {
		if chosen == nil {
			chosen = strings.Fields(defaults)
		}
		s.add(kind, chosen)
		return len(chosen) > 0
	}
	if choose(Paths, params.Paths, catalog.DefaultPaths) {
		s.takes |= Paths
		add(Paths, tool.Paths)
		add(baseKind, tool.Base)
		choose(workDirKind, params.Paths, tool.WorkDirs)
		add(globKind, tool.Globs)
		add(searchKind, tool.Searches)
		add(filterKind, tool.Filters)
		add(uriKind, tool.URIs)
	}
	if params.Paths == nil {
		add(endpointKind, catalog.EndpointKeys)
	}
	for name := range strings.FieldsSeq(catalog.MovedKeys) {
		if k := s.top.children[name]; k != nil {
			k.kinds |= movedKind
		}
	}
	if choose(URLs, params.URLs, catalog.DefaultURLs) {
		s.takes |= URLs
		add(URLs, tool.URLs)
		add(socketKind, tool.Sockets)
		add(promptKind, tool.Prompts)
	}
	defaultCommand := catalog.DefaultCommand
	if tool.CommandIsVerb {
		defaultCommand = ""
	}
	if choose(Commands, params.Command, defaultCommand) {
		s.takes |= Commands
		choose(argsKind, params.Args, catalog.DefaultArgs)
		add(Commands, tool.Commands)
		add(shellKind, catalog.ShellKey)
	}
	// If the catalog says that this tool's key holds a path, "always" keeps its folder and not its value.
	pins := slices.DeleteFunc(strings.Fields(catalog.DefaultPins), func(name string) bool { return catalog.Has(tool.Paths, name) })
	choose(pinKind, params.Pin, strings.Join(pins, " ")+" "+tool.Pins)
	if params.Pin == nil {
		add(queryKind, "query")
	}
	if tool.ReadingVerb != "" {
		add(verbKind, "command")
	}
	if tool.IsPatch {
		add(patchKind, catalog.PatchKeys)
	}
	add(typedKind, tool.Typed)
	add(escapeKind, catalog.EscapeKeys+" "+tool.Escapes)
	add(accessKind, tool.Access)
	add(topicKind, tool.Topic)
	add(callsKind, tool.Calls)
	if tool.HasNoDefaults {
		s.takes = 0
	}
	return s
}

// add adds keys of one kind. A name with dots is nested, and "[]" marks a list.
func (s *keySet) add(kind Kinds, names []string) {
	for _, name := range names {
		dotted, k := strings.ReplaceAll(name, "[]", ""), &s.top
		for step := range strings.SplitSeq(dotted, ".") {
			k = k.ensureChild(step, strings.TrimPrefix(k.name+"."+step, "."))
		}
		k.kinds |= kind
		if kind == Commands && strings.HasSuffix(name, "[]") {
			k.kinds |= linesKind
		}
		if strings.ContainsAny(name, ".[") && kind != pinKind {
			// A tool may really have a key with a dot in it.
			s.top.ensureChild(name, name).kinds |= kind
		}
	}
}

func (k *key) ensureChild(step, dotted string) *key {
	if k.children == nil {
		k.children = map[string]*key{}
	}
	folded := FoldKey(step)
	if k.children[folded] == nil {
		k.children[folded] = &key{name: dotted}
	}
	return k.children[folded]
}

// child returns the key that a member's name stands for, or nil.
func (k *key) child(name []byte) *key {
	if isFolded(name) {
		return k.children[string(name)]
	}
	return k.children[FoldKey(string(name))]
}

// FoldKey returns the spelling in which keys are compared. It joins all the names that
// encoding/json takes for the same field.
func FoldKey(name string) string { return strings.ToLower(strings.ToUpper(name)) }

func isFolded(name []byte) bool {
	return !slices.ContainsFunc(name, func(c byte) bool { return c >= utf8.RuneSelf || 'A' <= c && c <= 'Z' })
}

// An argument is one value of a key that is read.
type argument struct {
	*key
	value []byte
	// inList says that the value is from one entry of a list of objects.
	inList bool
}

// namesWorkDir reports whether the argument gives the folder that the call works in.
func (a argument) namesWorkDir() bool { return a.kinds&workDirKind != 0 && !jsonx.Absent(a.value) }

// A collector gathers the arguments of one call.
type collector struct {
	found []argument
}

// object collects from an object whose keys are the children of parent. visit, if it is
// not nil, sees every member.
func (c *collector) object(parent *key, data []byte, inList bool, visit func(jsonx.Item)) error {
	seen := make([]*key, 0, 8)
	return jsonx.Members(data, func(member jsonx.Item) error {
		if visit != nil {
			visit(member)
		}
		name, _ := jsonx.Bytes(member.Key)
		k := parent.child(name)
		if k == nil {
			return nil
		}
		if slices.Contains(seen, k) {
			return RepeatedKeyError(k.name)
		}
		seen = append(seen, k)
		if k.kinds != 0 {
			c.found = append(c.found, argument{k, member.Value, inList})
		}
		if k.children == nil {
			return nil
		}
		return c.nested(k, member.Value, inList)
	})
}

// nested collects from the value of a key that holds others.
func (c *collector) nested(k *key, value []byte, inList bool) error {
	switch {
	case len(c.found) > maxActions:
		return errTooManyActions
	case value[0] == '{':
		return c.object(k, value, inList, nil)
	case value[0] == '[' && !inList:
		return jsonx.Elements(value, func(entry jsonx.Item) error { return c.nested(k, entry.Value, true) })
	case value[0] == '[':
		return jsonx.Elements(value, func(entry jsonx.Item) error {
			if entry.Value[0] == '[' {
				c.standIn(k, []byte("{}"), true) // A list in a list is not followed, and is unreadable.
				return nil
			}
			return c.nested(k, entry.Value, true)
		})
	case !jsonx.Absent(value) && k.kinds == 0:
		// A lenient tool takes "a" for {"path": "a"}.
		c.standIn(k, value, inList)
	}
	return nil
}

// standIn takes a value for that of each key below k.
func (c *collector) standIn(k *key, value []byte, inList bool) {
	for _, name := range slices.Sorted(maps.Keys(k.children)) {
		child := k.children[name]
		if child.kinds != 0 {
			c.found = append(c.found, argument{child, value, inList})
		}
		c.standIn(child, value, inList)
	}
}

// RepeatedKeyError is a key that is read, and that occurs twice in one object.
type RepeatedKeyError string

func (key RepeatedKeyError) Error() string {
	return fmt.Sprintf("ambiguous, because the key %q occurs twice", string(key))
}
