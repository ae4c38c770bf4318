package home_test

import (
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/grantbook/grantbook/internal/home"
	. "github.com/grantbook/grantbook/internal/testutil"
)

func folderWithConfig(t *testing.T, text string) home.Folder {
	dir := home.Folder(t.TempDir())
	Check(t, os.WriteFile(dir.ConfigFile(), []byte(text), 0o600))
	return dir
}

func inUTF16(text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

func TestSettingsAsPeopleSaveThemAreReadAndKept(t *testing.T) {
	const text = "// Mine.\n{\n  \"notify\": [\"tell\", \"me\"], // by phone\n  \"url\": \"https://box.example/grants\",\n}\n// The end."
	for name, saved := range map[string]string{
		"plain": text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "CR": strings.ReplaceAll(text, "\n", "\r"),
		"a byte order mark": "\ufeff" + text, "UTF-16": inUTF16(text),
	} {
		dir := folderWithConfig(t, saved)
		for _, ask := range []home.Asking{home.AskEverything, home.AskLikeAgent} {
			Check(t, dir.SetAsking(ask))
			config := Must(dir.Config())
			Same(t, "the settings in "+name, []string{string(config.Ask), strings.Join(config.Notify, " "), config.URL.String()},
				[]string{string(ask), "tell me", "https://box.example/grants/"})
		}
		WantText(t, string(Must(os.ReadFile(dir.ConfigFile()))), "// Mine.", "// by phone", "// The end.")
	}
}

func TestAMistakeInTheSettingsIsNamedAndLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "no settings in braces",
		`[{"ask": "agent"}]`:                    "no settings in braces",
		`{} {}`:                                 "more than one object",
		"{\n\"ask\": \"all\"}":                  `config.jsonc:2: "ask": write "agent" or "everything"`,
		`{"ask": "everything", "ask": "agent"}`: "occurs twice",
		`{"notfy": ["a"]}`:                      `write "notify"`,
		`{"notify": "tell me"}`:                 "list of words",
		`{"notify": []}`:                        "list of words",
		`{"url": "box.example"}`:                "write an address",
		`{"url": "https://box.example/#token=a"}`: "write an address",
	} {
		dir := folderWithConfig(t, text)
		_, err := dir.Config()
		WantFailure(t, err, want)
		WantFailure(t, dir.SetAsking(home.AskEverything), want)
		Same(t, "the file", string(Must(os.ReadFile(dir.ConfigFile()))), text)
	}
}

func TestOnlyTheLastReleasesLogChangesTheDefault(t *testing.T) {
	for config, want := range map[string]home.Asking{`{}`: home.AskEverything, `{"ask": "agent"}`: home.AskLikeAgent} {
		dir := folderWithConfig(t, config)
		Check(t, dir.KeepAsking())
		Same(t, "without the log", Must(dir.Config()).Ask, home.AskLikeAgent)
		Check(t, os.WriteFile(dir.Log(), nil, 0o600))
		Check(t, dir.KeepAsking())
		Check(t, os.Remove(dir.Log()))
		Same(t, "after the log has gone", Must(dir.Config()).Ask, want)
	}
}
