// Package terminal provides an OnAsk that puts grantbook's questions to a person
// at a terminal, or to whatever is at the other end of a pipe.
//
// Each answer is a line. Everything that came from a model is shown escaped,
// and no command or path is ever cut short. Colour is used on a terminal,
// unless NO_COLOR is set.
package terminal

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/present/tty"
	"github.com/grantbook/grantbook/internal/rule/duration"
	"github.com/grantbook/grantbook/internal/safe"
)

// Prompt asks one question at a time, even if several books share it.
type Prompt struct {
	// lock is held for the whole of a question, and protects the other fields.
	// Unlike a mutex, a semaphore lets a caller stop waiting when its context ends.
	lock     *semaphore.Weighted
	keyboard *keyboard
	out      io.Writer
	useColor bool
	// linesRead counts the lines that were read for the current question.
	linesRead int
}

// maxLines is how many lines one question reads before it gives up. Without it,
// "yes a |" would be asked for ever about a question that offers no "a".
const maxLines = 25

var errNoValidAnswer = errors.New("no valid answer was typed")

// New returns a Prompt that reads answers from in and writes to out, which are
// usually os.Stdin and os.Stderr. Nothing else may read from in.
func New(in io.Reader, out io.Writer) *Prompt {
	return &Prompt{
		lock:     semaphore.NewWeighted(1),
		keyboard: newKeyboard(in),
		out:      out,
		useColor: tty.Is(out) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
}

// Ask is for [grantbook.PolicyOptions.OnAsk]. If the question is withdrawn it
// says why, and returns the context's error at once. At the end of the input, or
// after 25 lines that are no answer, it denies the call.
func (p *Prompt) Ask(ctx context.Context, q grantbook.Question) (grantbook.Answer, error) {
	if err := p.lock.Acquire(ctx, 1); err != nil {
		return grantbook.Answer{}, err
	}
	defer p.lock.Release(1)
	if err := p.keyboard.dropStaleInput(ctx); err != nil {
		return grantbook.Answer{}, err
	}

	p.linesRead = 0
	answer, err := p.readAnswer(ctx, q)
	switch {
	case err == nil:
		answer.By = "terminal"
		return answer, nil
	case ctx.Err() != nil:
		p.keyboard.noteWithdrawal()
		notice := p.styled(styleDim, "Withdrawn: "+withdrawalReason(ctx)+".")
		printErr := p.print("\n" + notice + "\n")
		return grantbook.Answer{}, errors.Join(ctx.Err(), printErr)
	case errors.Is(err, io.EOF):
		printErr := p.print("\nEnd of input: refused.\n")
		return grantbook.Answer{Action: grantbook.DenyOnce, Message: "nobody is at the terminal to answer"}, printErr
	case errors.Is(err, errNoValidAnswer):
		printErr := p.print("No valid answer: refused.\n")
		return grantbook.Answer{Action: grantbook.DenyOnce, Message: err.Error()}, printErr
	default:
		return grantbook.Answer{}, err
	}
}

func withdrawalReason(ctx context.Context) string {
	cause := context.Cause(ctx)
	switch {
	case errors.Is(cause, grantbook.ErrSettled):
		return "a grant has settled it, or it was answered elsewhere"
	case errors.Is(cause, context.DeadlineExceeded):
		return "the agent ran out of time"
	case errors.Is(cause, context.Canceled):
		return "the agent cancelled the call"
	default:
		return safe.Text(cause.Error())
	}
}

// readAnswer shows the question, and reads lines until one selects a choice.
func (p *Prompt) readAnswer(ctx context.Context, q grantbook.Question) (grantbook.Answer, error) {
	choices := choicesFor(q)
	var keys []string
	for _, c := range choices {
		keys = append(keys, c.key)
	}
	prompt := p.renderQuestion(q, choices) + "> "
	for {
		line, err := p.readLine(ctx, prompt)
		if err != nil {
			return grantbook.Answer{}, err
		}
		if c, rest, found := findChoice(choices, line); found {
			return p.readFollowUp(ctx, c, rest)
		}
		prompt = "Type one of " + strings.Join(keys, ", ") + ", and Enter.\n> "
	}
}

// readFollowUp returns a choice's answer, with the duration or the message that
// it needs. The person may have typed that already, after the key, as rest.
func (p *Prompt) readFollowUp(ctx context.Context, c choice, rest string) (grantbook.Answer, error) {
	answer := c.answer
	var err error
	switch c.followUp {
	case needsDuration:
		answer.For, err = p.readDuration(ctx, rest)
	case needsMessage:
		answer.Message = rest
		if rest == "" {
			answer.Message, err = p.readLine(ctx, "Tell the agent: ")
		}
	}
	return answer, err
}

// readDuration parses text, and asks again until it has a valid duration.
func (p *Prompt) readDuration(ctx context.Context, text string) (time.Duration, error) {
	const prompt = "For how long (30m, 2h, 7d)? "
	var err error
	if text == "" {
		text, err = p.readLine(ctx, prompt)
	}
	for err == nil {
		if d, ok := duration.Parse(text); ok {
			return d, nil
		}
		text, err = p.readLine(ctx, safe.Quote(text)+" is not a length of time.\n"+prompt)
	}
	return 0, err
}

// readLine prints a prompt and returns the line that is typed.
func (p *Prompt) readLine(ctx context.Context, prompt string) (string, error) {
	if p.linesRead == maxLines {
		return "", errNoValidAnswer
	}
	p.linesRead++
	if err := p.print(prompt); err != nil {
		return "", err
	}
	line, err := p.keyboard.readLine(ctx)
	if err != nil {
		return "", err
	}
	// A terminal echoes what is typed. For any other input, we do it.
	if !p.keyboard.isTerminal() {
		err = p.print(safe.Text(line) + "\n")
	}
	return line, err
}

func (p *Prompt) print(text string) error {
	_, err := io.WriteString(p.out, text)
	return err
}
