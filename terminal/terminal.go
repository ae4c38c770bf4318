// Package terminal is a ready OnAsk: it puts grantbook's questions to a person
// at a terminal, or to whatever is at the other end of a pipe.
//
// Each answer is a line. Everything that came from a model is shown escaped,
// and no command or path is ever cut short. Colour is used on a terminal,
// unless NO_COLOR is set.
package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/internal/tty"
)

// Prompt asks one question at a time, even if several books share it.
type Prompt struct {
	busy  *semaphore.Weighted // guards the rest
	in    *keyboard
	out   io.Writer
	color bool
}

// New returns a Prompt that reads answers from in and writes to out, as a rule
// os.Stdin and os.Stderr. Nothing else may read from in.
func New(in io.Reader, out io.Writer) *Prompt {
	screen, isFile := out.(*os.File)
	return &Prompt{
		busy: semaphore.NewWeighted(1), in: newKeyboard(in), out: out,
		color: isFile && tty.Is(screen) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
}

// Ask is for [grantbook.PolicyOptions.OnAsk]. If the question is withdrawn it
// says why, and returns the context's error at once. The end of input refuses.
func (p *Prompt) Ask(ctx context.Context, q grantbook.Question) (grantbook.Answer, error) {
	if err := p.busy.Acquire(ctx, 1); err != nil {
		return grantbook.Answer{}, err
	}
	defer p.busy.Release(1)
	if err := p.in.clear(ctx); err != nil {
		return grantbook.Answer{}, err
	}
	choices := choicesFor(q)
	answer, err := p.converse(ctx, p.render(q, choices), choices)
	switch {
	case err == nil:
		return answer, nil
	case ctx.Err() != nil:
		p.in.abandon()
		return grantbook.Answer{}, errors.Join(ctx.Err(), p.say("\n"+p.paint(dim, "Withdrawn: "+whyWithdrawn(ctx)+".")+"\n"))
	case errors.Is(err, io.EOF):
		return grantbook.Answer{Action: grantbook.DenyOnce, Message: "nobody is at the terminal to answer"}, p.say("\nEnd of input: refused.\n")
	}
	return grantbook.Answer{}, err
}

func whyWithdrawn(ctx context.Context) string {
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, grantbook.ErrSettled):
		return "a grant has settled it"
	case errors.Is(cause, context.DeadlineExceeded):
		return "the agent ran out of time"
	case errors.Is(cause, context.Canceled):
		return "the agent cancelled the call"
	default:
		return safe.Text(cause.Error())
	}
}

func (p *Prompt) say(text string) error {
	_, err := io.WriteString(p.out, text)
	return err
}

func (p *Prompt) read(ctx context.Context, prompt string) (string, error) {
	if err := p.say(prompt); err != nil {
		return "", err
	}
	line, err := p.in.line(ctx)
	if err == nil && p.in.terminal == nil { // nothing has echoed it
		err = p.say(safe.Text(line) + "\n")
	}
	return line, err
}

func (p *Prompt) converse(ctx context.Context, question string, choices []choice) (grantbook.Answer, error) {
	for prompt := question + "> "; ; {
		line, err := p.read(ctx, prompt)
		if err != nil {
			return grantbook.Answer{}, err
		}
		word, rest, _ := strings.Cut(line, " ")
		keys := make([]string, len(choices))
		for i, c := range choices {
			// Only a choice that takes more may have more: "always not" is no yes.
			if keys[i] = c.key; c.answersTo(word) && (rest == "" || c.followUp != "") {
				return p.complete(ctx, c, strings.TrimSpace(rest))
			}
		}
		prompt = "Type one of " + strings.Join(keys, ", ") + ", and Enter.\n> "
	}
}

// complete gets the time or the message that a choice needs.
func (p *Prompt) complete(ctx context.Context, c choice, text string) (answer grantbook.Answer, err error) {
	answer = c.answer
	for c.followUp != "" {
		if text == "" {
			if text, err = p.read(ctx, c.followUp); err != nil {
				return answer, err
			}
		}
		if answer.Action == grantbook.DenyOnce {
			answer.Message = text
			break
		}
		if answer.For = parseDuration(text); answer.For > 0 {
			break
		}
		if err := p.say(fmt.Sprintf("%s is not a length of time.\n", safe.Quote(text))); err != nil {
			return answer, err
		}
		text = ""
	}
	return answer, nil
}

// parseDuration also takes days. It returns 0 for anything that is no duration.
func parseDuration(text string) time.Duration {
	if number, ok := strings.CutSuffix(text, "d"); ok {
		days, err := strconv.ParseInt(number, 10, 16)
		if err != nil {
			return 0
		}
		return time.Duration(days) * 24 * time.Hour
	}
	d, err := time.ParseDuration(text)
	if err != nil {
		return 0
	}
	return d
}
