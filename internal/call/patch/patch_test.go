package patch

import (
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestFiles(t *testing.T) {
	whole := func(body string) string { return "*** Begin Patch\n" + body + "\n*** End Patch\n" }
	for name, tc := range map[string]struct {
		text    string
		want    []File
		isPatch bool
	}{
		"each kind of header": {
			whole("*** Add File: a\n+x\n*** Update File: b\n@@\n-x\n*** End of File\n*** Delete File: c"),
			[]File{{"a", false}, {"b", false}, {"c", true}}, true,
		},
		"a move":                        {whole("*** Update File: a\n*** Move to: b"), []File{{"a", true}, {"b", false}}, true},
		"a move with no source":         {whole("*** Move to: b"), []File{{"b", false}}, true},
		"a path with a colon":           {whole(`*** Add File: C:\a b`), []File{{`C:\a b`, false}}, true},
		"Windows line endings":          {"*** Begin Patch\r\n*** Add File: a \r\n*** End Patch\r\n", []File{{"a", false}}, true},
		"an indented header":            {whole("\t *** Delete File: a"), []File{{"a", true}}, true},
		"a header after the end":        {whole("") + "*** Add File: a", []File{{"a", false}}, true},
		"a header in an added line":     {whole("*** Add File: a\n+*** Add File: b"), []File{{"a", false}}, true},
		"stars in a line of context":    {whole("*** Update File: a\n *** note ***"), []File{{"a", false}}, true},
		"an unknown header":             {whole("*** Add File: a\n*** Copy File: b"), []File{{"a", false}}, false},
		"a header in the wrong case":    {whole("*** add file: a"), nil, false},
		"no beginning":                  {"*** Add File: a\n", []File{{"a", false}}, false},
		"no file":                       {whole(""), nil, false},
		"a unified diff is not a patch": {"--- a/f\n+++ b/f\n@@ -1 +1 @@\n", nil, false},
		"no text":                       {"", nil, false},
	} {
		files, isPatch := Files(tc.text)
		Same(t, name+": the files", files, tc.want)
		Same(t, name+": whether it is a patch", isPatch, tc.isPatch)
	}
}
