package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

var (
	someJSON = []Setting{
		{Keys: []string{"sandbox", "enabled"}, Value: "true"},
		{Keys: []string{"sandbox", "auto"}, Value: "false", IsOptional: true},
		{Keys: []string{"permissions", "deny"}, Value: `"a"`, IsElement: true},
		{Keys: []string{"permissions", "deny"}, Value: Literal(`b "é"`), IsElement: true},
	}
	someTOML = []Setting{
		{Keys: []string{"default"}, Value: `"ours"`},
		{Keys: []string{"features", "proxy"}, Value: "true"},
		{Keys: []string{"profiles", "ours", "files", `/a b/"c".d`}, Value: `"deny"`},
		{Keys: []string{"profiles", "ours", "files", "/e"}, Value: `"read"`},
	}
)

// An editedFile is a file with the changes that were made to it.
type editedFile struct {
	t       *testing.T
	path    string
	changes Changes
}

func newEditedFile(t *testing.T, name, text string) *editedFile {
	f := &editedFile{t: t, path: filepath.Join(t.TempDir(), name)}
	Check(t, os.WriteFile(f.path, []byte(text), 0o600))
	return f
}

func (f *editedFile) set(wanted []Setting) (text string) {
	f.t.Helper()
	draft := Must(OpenDraft(f.path, f.changes))
	Check(f.t, draft.Set(wanted))
	Check(f.t, draft.Save())
	f.changes = draft.Changes
	for _, s := range wanted {
		if !s.IsOptional && !(Values{Must(readSettings(f.path))}).Has(s) {
			f.t.Errorf("%s lacks %v:\n%s", f.path, s, Must(os.ReadFile(f.path)))
		}
	}
	return string(Must(os.ReadFile(f.path)))
}

func (f *editedFile) edit(old, replacement string) {
	f.t.Helper()
	text := string(Must(os.ReadFile(f.path)))
	WantText(f.t, text, old)
	Check(f.t, os.WriteFile(f.path, []byte(strings.Replace(text, old, replacement, 1)), 0o600))
}

func TestChangesAreTakenBackByteForByte(t *testing.T) {
	check := func(name string, wanted []Setting, texts ...string) {
		for _, text := range texts {
			for _, saved := range []string{text, byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSuffix(text, "\n")} {
				f := newEditedFile(t, name, saved)
				first := f.set(wanted)
				Same(t, "a second run", f.set(wanted), first)
				if strings.Contains(saved, "\r\n") {
					Same(t, "line endings", strings.Count(first, "\n"), strings.Count(first, "\r\n"))
				}
				f.set(wanted[1:3])
				f.set(wanted)
				Same(t, "after taking all back", f.set(nil), saved)
				Same(t, "changes left", len(f.changes.Settings), 0)
			}
		}
	}
	check("settings.json", someJSON,
		"{}\n",
		`{"model":"x"}`,
		"{\n\t// mine\n\t\"sandbox\": {\"enabled\": false /* for now */, \"auto\": true},\n}\n",
		"{\n  \"permissions\": {\n    \"deny\": [\n      \"a\" // I had this\n    ]\n  },\n  \"sandbox\": {}\n}\n",
		"{\n  \"sandbox\": {\"enabled\": true},\n  \"permissions\": {\"deny\": []}\n}\n",
	)
	check("config.toml", someTOML,
		"",
		"# only a comment\n",
		"model = 'x' # mine\n\n# about features\n[features] # these\nother = false\n\n[z]\n",
		"default   =   'mine' # why\nfeatures.proxy = false\n",
		"features.other = true\nlist = [\n  1, # one\n]\n",
		"features = { other = true }\nprofiles = {}\n",
		"features = {proxy = false, other = 1}\n[profiles.mine]\nfiles = {a = 'b'}\n",
		"[features.inner]\na = 1\n[[many]]\nb = 2\n[[many]]\nb = 3\n\n\n",
		"text = \"\"\"\n[features]\ndefault = 1\n\"\"\"\n[\"profiles\" . 'ours' . files]\n  \"/e\" = \"read\"\n",
	)
}

func TestTheUsersLaterEditsStay(t *testing.T) {
	f := newEditedFile(t, "settings.json", `{"sandbox": {"enabled": "ask me"}}`)
	f.set(someJSON)
	f.edit(`"enabled": true`, `"enabled": false`)
	f.edit(`"a",`, `"a", "mine", "a",`)
	Same(t, "JSON", strings.Join(strings.Fields(f.set(nil)), ""), `{"sandbox":{"enabled":false},"permissions":{"deny":["a","mine"]}}`)

	f = newEditedFile(t, "config.toml", "default = 'first'\n")
	f.set(someTOML)
	f.edit(`default = "ours"`, `default = 'second'`)
	f.set(someTOML)
	f.edit(`"/e" = "read"`, "\"/e\" = \"read\" # a note\n\"/mine\" = 'write'")
	Same(t, "TOML", f.set(nil), "default = 'second'\n\n[profiles.ours.files]\n# a note\n\"/mine\" = 'write'\n")
}

func TestAFileThatCannotTakeASettingIsRefused(t *testing.T) {
	for _, tc := range []struct {
		name, text string
		wanted     []Setting
		want       string
	}{
		{"settings.json", "{\n\"sandbox\": true}", someJSON, `:2: "sandbox" should be an object`},
		{"settings.json", `{"permissions": {"deny": "a"}}`, someJSON, `"deny" should be a list`},
		{"config.toml", "a = 1\nb = \n", someTOML, "config.toml:2"},
		{"config.toml", "features = 1\n", someTOML, "features"},
		{"config.toml", "\xff\xfea\x00", someTOML, "save it as UTF-8"},
	} {
		draft, err := OpenDraft(newEditedFile(t, tc.name, tc.text).path, Changes{})
		if err == nil {
			err = draft.Set(tc.wanted)
		}
		WantFailure(t, err, tc.want, "the file was not changed")
	}
}
