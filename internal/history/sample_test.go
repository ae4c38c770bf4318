package history

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestAnEntryHoldsAllThatTheSampleLogHas(t *testing.T) {
	lines := bytes.Split(bytes.TrimSpace(Must(os.ReadFile("../../testdata/format2/folder/decisions.jsonl"))), []byte("\n"))
	Same(t, "the number of lines", len(lines), 7)
	for _, line := range lines {
		var e Entry
		Check(t, json.Unmarshal(line, &e))
		Same(t, "the line", string(Must(json.Marshal(e))), string(line))
	}
}
