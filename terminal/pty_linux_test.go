package terminal

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/grantbook/grantbook"
	. "github.com/grantbook/grantbook/internal/testutil"
)

// openPTY returns the person's end of a new terminal, and the program's.
func openPTY(t *testing.T) (person, program *os.File) {
	person, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip("cannot open a terminal:", err)
	}
	fd := int(person.Fd())
	Check(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0)) // Unlock the program's end.
	number := Must(unix.IoctlGetUint32(fd, unix.TIOCGPTN))
	program = Must(os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0))
	t.Cleanup(func() { Check(t, person.Close()); Check(t, program.Close()) })
	return person, program
}

func TestOnATerminalTypeAheadIsDropped(t *testing.T) {
	for noColor, wantColor := range map[string]bool{"": true, "1": false} {
		t.Setenv("NO_COLOR", noColor)
		t.Setenv("TERM", "xterm")
		person, program := openPTY(t)
		screen := bufio.NewReader(person)
		Must(person.WriteString("a\na"))
		Must(screen.ReadString('\n')) // the echo shows that the terminal has the keys
		Must(screen.ReadByte())

		q, answer := question(t, "Write", nil), make(chan grantbook.Answer)
		go func() { answer <- Must(New(program, program).Ask(t.Context(), q)) }()
		Same(t, "colour", strings.Contains(Must(screen.ReadString('>')), "\x1b["), wantColor)
		Must(person.WriteString("\nn\n"))
		Same(t, "the answer", (<-answer).Action, grantbook.DenyOnce)
	}
}
