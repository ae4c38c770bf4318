package terminal

import (
	"bufio"
	"context"
	"io"
	"os"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/tty"
)

// grace is how long after a withdrawal the keys that arrive are still taken to
// be meant for the withdrawn question.
const grace = 750 * time.Millisecond

// keyboard reads lines on demand. A read cannot be interrupted, so at most one
// stays pending after a withdrawal, and serves the next question.
type keyboard struct {
	reader    *bufio.Reader
	terminal  *os.File   // nil for a pipe or a file
	pending   chan typed // nil unless a read is under way
	abandoned time.Time  // when a question was last withdrawn
}

type typed struct {
	line string
	err  error
}

func newKeyboard(in io.Reader) *keyboard {
	k := &keyboard{reader: bufio.NewReader(in)}
	if file, ok := in.(*os.File); ok && tty.Is(file) {
		k.terminal = file
	}
	return k
}

func (k *keyboard) line(ctx context.Context) (string, error) {
	if k.pending == nil {
		k.pending = make(chan typed, 1)
		go func(to chan<- typed) {
			line, err := k.reader.ReadString('\n')
			if line != "" && k.terminal == nil { // a file's last line needs no ending
				err = nil
			}
			to <- typed{strings.TrimSpace(line), err}
		}(k.pending)
	}
	select {
	case t := <-k.pending:
		k.pending = nil
		return t.line, t.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (k *keyboard) abandon() { k.abandoned = time.Now() }

// clear drops what was typed before the next question is shown. A pipe may hold
// its answers ahead of time, so it loses only the one for a withdrawn question.
func (k *keyboard) clear(ctx context.Context) error {
	if wait := time.Until(k.abandoned.Add(grace)); wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if k.terminal != nil {
		tty.DropInput(k.terminal)
	}
	stale := false
	select {
	case <-k.pending:
		k.pending, stale = nil, true
	default:
	}
	if stale || k.terminal != nil && k.pending == nil {
		_, _ = k.reader.Discard(k.reader.Buffered()) // it cannot fail within the buffer
	}
	return nil
}
