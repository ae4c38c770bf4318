package terminal

import (
	"bufio"
	"context"
	"io"
	"os"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/present/tty"
)

// grace is how long we wait after a withdrawal before showing the next question.
// Keys that arrive in that time were probably meant for the withdrawn one.
const grace = 750 * time.Millisecond

// A keyboard reads lines on demand. A read cannot be interrupted, so after a
// withdrawal one read stays pending, and the next question takes it over.
type keyboard struct {
	reader         *bufio.Reader
	terminal       *os.File        // It is nil if the input is not a terminal.
	pending        chan readResult // It is nil unless a read has been started.
	lastWithdrawal time.Time
}

type readResult struct {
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

func (k *keyboard) isTerminal() bool { return k.terminal != nil }

// readLine returns the next line, without the white space around it.
func (k *keyboard) readLine(ctx context.Context) (string, error) {
	if k.pending == nil {
		k.pending = make(chan readResult, 1)
		go k.readInto(k.pending)
	}
	select {
	case result := <-k.pending:
		k.pending = nil
		return result.line, result.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (k *keyboard) readInto(result chan<- readResult) {
	line, err := k.reader.ReadString('\n')
	// The last line of a file or a pipe counts even without a line ending.
	if line != "" && !k.isTerminal() {
		err = nil
	}
	result <- readResult{line: strings.TrimSpace(line), err: err}
}

func (k *keyboard) noteWithdrawal() { k.lastWithdrawal = time.Now() }

// dropStaleInput keeps what was typed earlier from answering the next question.
// On a terminal it drops everything. A pipe may hold its answers ahead of time,
// so its input is dropped only if it arrived for a withdrawn question.
func (k *keyboard) dropStaleInput(ctx context.Context) error {
	if wait := time.Until(k.lastWithdrawal.Add(grace)); wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if k.isTerminal() {
		tty.DropInput(k.terminal)
	}
	select {
	case <-k.pending: // This line was meant for a withdrawn question.
		k.pending = nil
		k.dropBuffered()
	default:
		// While a read is pending, its goroutine owns the buffer.
		if k.isTerminal() && k.pending == nil {
			k.dropBuffered()
		}
	}
	return nil
}

func (k *keyboard) dropBuffered() {
	_, _ = k.reader.Discard(k.reader.Buffered()) // Discarding buffered bytes cannot fail.
}
