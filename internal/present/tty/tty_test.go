package tty

import (
	"os"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// The tests of package terminal cover a real terminal.
func TestOtherStreamsAreNotTerminals(t *testing.T) {
	null := Must(os.Open(os.DevNull))
	Same(t, "the null device", Is(null), false)
	Check(t, null.Close())
	Same(t, "a closed file", Is(null), false)
	Same(t, "a nil file", Is((*os.File)(nil)), false)
	Same(t, "a reader that is not a file", Is(strings.NewReader("")), false)
}

func TestDropInputLeavesAPipeAlone(t *testing.T) {
	in, out, err := os.Pipe()
	Check(t, err)
	Must(out.WriteString("y"))
	Check(t, out.Close())

	DropInput(in)
	Same(t, "bytes left", Must(in.Read(make([]byte, 8))), 1)
	Check(t, in.Close())
}
