package format

import (
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// The size of a stream is known only once it has been read.
func TestAStreamPastTheLimitIsRefused(t *testing.T) {
	Same(t, "at the limit", string(Must(readLimited(strings.NewReader("[{}]"), 4))), "[{}]")
	_, err := readLimited(strings.NewReader("[{}] "), 4)
	WantErr(t, err, errFileTooLarge)
}
