package safe

import (
	"encoding/json"
	"testing"
)

func TestNothingInvisibleSurvives(t *testing.T) {
	for text, want := range map[string]string{
		"café 文档":                  `café 文档`,
		"a\x1b[2J\r\n\x7f":         `a\x1b[2J\r\n\x7f`,
		"\u009b\u202e\u200b\u3164": `\u009b\u202e\u200b\u3164`,
		"\U000e0041":               `\U000e0041`,
	} {
		if got := Text(text); got != want {
			t.Errorf("Text(%q) is %s, want %s", text, got, want)
		}
		data, err := json.Marshal(text)
		var back string
		if data = JSON(data); err != nil || json.Unmarshal(data, &back) != nil || back != text || Text(string(data)) != string(data) {
			t.Errorf("JSON(%q) is %q", text, data)
		}
	}
	if got := Quote("\\n\n\"\xff"); got != `"\\n\n\"\xff"` {
		t.Errorf("Quote gives %s", got)
	}
}
