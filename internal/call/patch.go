package call

import (
	"strings"

	"github.com/grantbook/grantbook/internal/call/patch"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
	"github.com/grantbook/grantbook/internal/jsonx"
)

// addPatch adds an action for each file of the patch that a call holds. The call's
// path arguments are the directories that the patch may be applied in.
func (r *reader) addPatch(t *targets) {
	dirs := t.paths
	if len(dirs) == 0 {
		dirs = []paths.Path{t.frame.Root}
	}
	texts := r.patchTexts()
	readable := len(texts) > 0
	for _, text := range texts {
		files, isPatch := patch.Files(text)
		readable = readable && isPatch
		for i := 0; i < len(files) && len(r.call.Actions) <= maxActions; i++ {
			r.addPatchedFile(files[i], dirs)
		}
	}
	if !readable {
		// It may change any file, so both the floor and every deny with a path meet it.
		r.addLine(shell.Opaque("apply_patch", "it is not given a patch", shell.Start{Frame: t.frame}), t, false)
		r.addPlainAction([]paths.Path{paths.Bad("…", paths.NotText)}, nil, nil)
	}
}

func (r *reader) addPatchedFile(file patch.File, dirs []paths.Path) {
	for _, dir := range dirs[:min(len(dirs), maxActions)] {
		p := r.readText(&paths.Frame{Root: dir, Home: r.start.Home}, []byte(file.Path))
		p.Moved = file.Removed
		r.addPlainAction([]paths.Path{p}, nil, nil)
	}
}

// patchTexts returns the texts under the keys that must hold a patch, and any other
// text that looks like one.
func (r *reader) patchTexts() []string {
	arguments := r.call.values.arguments
	var texts []string
	addIfPatch := func(value []byte) {
		if text, _ := jsonx.String(value); strings.Contains(text, patch.Marker) {
			texts = append(texts, text)
		}
	}
	err := jsonx.Members(arguments, func(member jsonx.Item) error {
		name, _ := jsonx.Bytes(member.Key)
		k := r.keys.top.child(name)
		switch {
		case member.Value[0] == '[':
			return jsonx.Elements(member.Value, func(entry jsonx.Item) error {
				addIfPatch(entry.Value)
				return nil
			})
		case k != nil && k.kinds&patchKind != 0 && !jsonx.Absent(member.Value):
			text, _ := jsonx.String(member.Value)
			texts = append(texts, text)
		default:
			addIfPatch(member.Value)
		}
		return nil
	})
	if err == nil {
		return texts
	}
	// The arguments are the patch itself, perhaps as a JSON string.
	trimmed := []byte(strings.TrimSpace(string(arguments)))
	if text, isString := jsonx.String(trimmed); isString && jsonx.Check(trimmed) == nil {
		return []string{text}
	}
	return []string{string(arguments)}
}
