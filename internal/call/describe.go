package call

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/patch"
	"github.com/grantbook/grantbook/internal/jsonx"
)

// Description has the fields of the public Description, which documents them.
type Description struct {
	Subject               string
	Sandbox               []string
	CommandKeys, PathKeys []string
	IsPatch               bool
}

// Describe says what a call is about, by the keys that Read reads. It describes as much
// of a malformed call as it can.
func (s *Scope) Describe(tool string, arguments []byte) Description {
	return s.describe(tool, arguments, false)
}

func (s *Scope) describe(tool string, arguments []byte, inBatch bool) Description {
	keys, _ := s.keysFor(tool)
	var collected collector
	_ = collected.object(&keys.top, arguments, false, nil) // Read reports the error.
	r := reader{call: &Call{Tool: tool, values: valueCache{arguments: arguments}}, keys: keys, found: collected.found}
	r.noteArguments()

	d := Description{IsPatch: keys.tool.IsPatch}
	subject := r.subject()
	for _, a := range r.found {
		switch {
		case a.kinds&Commands != 0:
			d.CommandKeys = append(d.CommandKeys, a.name)
		case a.kinds&Paths != 0:
			d.PathKeys = append(d.PathKeys, a.name)
		case a.kinds&(escapeKind|accessKind) != 0 && !catalog.Has(catalog.NoEscape, string(a.value)):
			d.Sandbox = append(d.Sandbox, a.name+": "+string(a.value))
		case a.kinds&callsKind != 0 && !inBatch:
			_ = jsonx.Elements(a.value, func(entry jsonx.Item) error {
				tool, arguments, err := readInnerCall(entry.Value)
				inner := s.describe(tool, arguments, true)
				subject, d.Sandbox = append(subject, inner.Subject), append(d.Sandbox, inner.Sandbox...)
				return err
			})
		}
	}
	d.CommandKeys, d.PathKeys = slices.Compact(d.CommandKeys), slices.Compact(d.PathKeys)
	d.Subject = strings.Join(subject, "\n")
	return d
}

// subject returns the files of the call's patch, or its commands, or else its other targets.
func (r *reader) subject() []string {
	var lines []string
	if r.keys.tool.IsPatch {
		for line := range strings.Lines(strings.Join(r.patchTexts(), "\n")) {
			if header, namesFile := patch.FileHeader(line); namesFile {
				lines = append(lines, header)
			}
		}
		return lines
	}
	for _, command := range r.appendCommandValues(nil) {
		words := append(textsOf(command), r.texts(argsKind)...)
		lines = append(lines, strings.Join(words, " "))
	}
	if len(lines) > 0 {
		return lines
	}
	targetKinds := pathKinds | URLs | socketKind | topicKind | queryKind
	if r.endpointsAreNoPaths {
		targetKinds &^= endpointKind
	}
	return append(r.texts(targetKinds), urlInText().FindAllString(strings.Join(r.texts(promptKind), " "), maxActions)...)
}

// texts returns the strings in the arguments of some kinds.
func (r *reader) texts(kinds Kinds) []string {
	var texts []string
	for _, a := range r.found {
		if a.kinds&kinds != 0 {
			texts = append(texts, textsOf(a.value)...)
		}
	}
	return texts
}

// textsOf returns a string, or the strings in a list.
func textsOf(value []byte) []string {
	var texts []string
	add := func(item jsonx.Item) error {
		if text, isText := jsonx.String(item.Value); isText {
			texts = append(texts, text)
		}
		return nil
	}
	if jsonx.Elements(value, add) != nil {
		_ = add(jsonx.Item{Value: value}) // It never fails.
	}
	return texts
}
