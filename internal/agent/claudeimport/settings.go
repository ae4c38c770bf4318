package claudeimport

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/jsonx"
	"github.com/grantbook/grantbook/internal/jsonx/textfile"
	"github.com/grantbook/grantbook/internal/safe"
)

const maxFileSize = 16 << 20

// An Entry is one rule in a settings file.
type Entry struct {
	Decision grantbook.Decision // the list that holds it
	Text     string
	IsNoText bool // The entry is not a string, and Text is its JSON.
}

// Settings is the "permissions" object of a settings file.
type Settings struct {
	Entries   []Entry
	OtherKeys []string // its keys that hold no rules, such as defaultMode
}

var listKeys = []string{string(grantbook.Allow), string(grantbook.Ask), string(grantbook.Deny)}

// Read reads a settings file as people save it. A file without the rules of Claude Code
// is an error, which names its format if that is another program's. An error also names
// the line, and the file if r has a Name method.
func Read(r io.Reader) (*Settings, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxFileSize {
		return nil, errors.New("the file is larger than 16 MiB, so it is no settings file")
	}
	settings, err := parse(text, textfile.NameOf(r))
	name := safe.Text(cmp.Or(textfile.NameOf(r), "the file"))
	if err == nil && len(settings.Entries) == 0 {
		err = fmt.Errorf(`%s has no rules of Claude Code, which are the lists "allow", "ask" and "deny" under "permissions"`, name)
	}
	if err != nil {
		return nil, cmp.Or(foreignError(name, text), err)
	}
	return settings, nil
}

func parse(text []byte, fileName string) (*Settings, error) {
	file := textfile.NewReader(bytes.NewReader(text), fileName, maxFileSize)
	object, err := file.Next()
	if errors.Is(err, io.EOF) {
		return &Settings{}, nil
	}
	if err != nil {
		return nil, err
	}
	if object.InArray {
		return nil, object.Fault(0, errors.New(`this is a list, but Claude Code's settings are an object with "permissions"`))
	}
	reader := settingsReader{object: object, seen: map[string]bool{}}
	if err := reader.readTop(); err != nil {
		return nil, err
	}
	extra, err := file.Next()
	switch {
	case errors.Is(err, io.EOF):
		return &reader.settings, nil
	case err != nil:
		return nil, err
	default:
		return nil, extra.Fault(0, errors.New("a second object starts here; import one settings file at a time"))
	}
}

type settingsReader struct {
	object   textfile.Value
	settings Settings
	seen     map[string]bool // the keys that have been read
}

func (r *settingsReader) readTop() error {
	err := jsonx.Members(r.object.JSON, func(member jsonx.Item) error {
		key, _ := jsonx.Bytes(member.Key)
		switch {
		case textfile.KeyIndex(listKeys, key) >= 0:
			return r.faultf(member.Offset, `%q is outside "permissions", where Claude Code does not read it; move it inside`, key)
		case textfile.KeyIndex([]string{"permissions"}, key) >= 0:
			return r.readPermissions(member)
		}
		return nil
	})
	if _, hasLine := errors.AsType[*textfile.Error](err); err != nil && !hasLine {
		return r.faultf(0, "the settings are %w", err)
	}
	return err
}

func (r *settingsReader) readPermissions(permissions jsonx.Item) error {
	if err := r.checkOnce("permissions", permissions.Offset); err != nil {
		return err
	}
	if jsonx.Absent(permissions.Value) {
		return nil
	}
	if !bytes.HasPrefix(permissions.Value, []byte("{")) {
		return r.faultf(permissions.Offset, `"permissions" is not an object; write {"allow": […], "deny": […]}`)
	}
	return jsonx.Members(permissions.Value, func(member jsonx.Item) error {
		member.Offset += permissions.Offset
		key, _ := jsonx.String(member.Key)
		if i := textfile.KeyIndex(listKeys, []byte(key)); i >= 0 {
			return r.readList(listKeys[i], member)
		}
		// To pass over a misspelled "deny" would import the allows without their limits.
		if meant := textfile.Closest(listKeys, key); meant != "" {
			return r.faultf(member.Offset, "%s is not a key of the permissions; write %q", safe.Quote(key), meant)
		}
		r.settings.OtherKeys = append(r.settings.OtherKeys, key)
		return nil
	})
}

func (r *settingsReader) readList(key string, list jsonx.Item) error {
	if err := r.checkOnce(key, list.Offset); err != nil {
		return err
	}
	if jsonx.Absent(list.Value) {
		return nil
	}
	if !bytes.HasPrefix(list.Value, []byte("[")) {
		return r.faultf(list.Offset, "%q is not a list; put its rules in square brackets", key)
	}
	return jsonx.Elements(list.Value, func(element jsonx.Item) error {
		text, isText := jsonx.String(element.Value)
		if !isText {
			text = string(element.Value)
		}
		if strings.HasPrefix(text, "Shell(") { // Cursor has the same lists.
			return r.faultf(list.Offset+element.Offset, `Claude Code has no tool "Shell"; write "Bash"`)
		}
		r.settings.Entries = append(r.settings.Entries, Entry{Decision: grantbook.Decision(key), Text: text, IsNoText: !isText})
		return nil
	})
}

func (r *settingsReader) checkOnce(key string, offset int) error {
	if r.seen[key] {
		return r.faultf(offset, "%q occurs twice; merge the two, or remove one", key)
	}
	r.seen[key] = true
	return nil
}

func (r *settingsReader) faultf(offset int, format string, args ...any) error {
	return r.object.Fault(offset, fmt.Errorf(format, args...))
}
