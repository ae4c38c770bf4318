// Package exit turns an error into the message and the status with which the command ends.
package exit

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/grantbook/grantbook/internal/safe"
)

type badInput struct{ error }

// BadInput marks an error in what the user typed or supplied. It hides what err wraps,
// so that a missing input is not taken for a missing book.
func BadInput(err error) error { return badInput{err} }

// BadInputf is BadInput for a formatted error.
func BadInputf(format string, args ...any) error { return badInput{fmt.Errorf(format, args...)} }

// Status returns 2 for bad input, and 1 for any other error.
func Status(err error) int {
	if errors.As(err, new(badInput)) {
		return 2
	}
	return 1
}

// Message returns an error's text, without the user and password of any URL on the command
// line. Many errors quote an argument, and a book's URL can be typed in the place of any.
func Message(err error, args []string) string {
	if errors.Is(err, context.Canceled) {
		return "interrupted"
	}
	message := err.Error()
	for _, arg := range args {
		_, rest, isURL := strings.Cut(arg, "://")
		at := strings.LastIndexByte(rest, '@')
		if !isURL || at <= 0 {
			continue
		}
		credentials := rest[:at+1]
		for _, quoted := range []string{strconv.Quote(credentials), safe.Quote(credentials), `"` + credentials + `"`} {
			message = strings.ReplaceAll(message, quoted[1:len(quoted)-1], "…@")
		}
	}
	return message
}
