package web

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
)

// maxRequestBytes bounds the body and the query of a request.
const maxRequestBytes = 64 << 10

// A refusal is an error that is the request's fault.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string { return r.message }

func refusef(status int, format string, args ...any) error {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

func badRequestf(format string, args ...any) error {
	return refusef(http.StatusBadRequest, format, args...)
}

func statusOf(err error) int {
	var refused *refusal
	var badRule *grantbook.RuleError
	switch {
	case errors.As(err, &refused):
		return refused.status
	case errors.Is(err, grantbook.ErrUnknownQuestion), errors.Is(err, grantbook.ErrUnknownGrant):
		return http.StatusNotFound
	case errors.As(err, &badRule):
		return http.StatusBadRequest
	default:
		// The book is closed, or its journal has failed.
		return http.StatusServiceUnavailable
	}
}

type errorJSON struct {
	Error string `json:"error"`
}

// doneJSON is the reply to a write that has taken effect.
type doneJSON struct {
	OK bool `json:"ok"`
	// Undo names the change to the route that takes it back, if it changed the grants.
	Undo string `json:"undo,omitempty"`
}

func writeError(w http.ResponseWriter, err error) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(statusOf(err))
	_ = writeLine(w, errorJSON{safe.Text(err.Error())}) // This fails only if the client has gone.
}

// reply sends a value as the whole of a successful reply.
func reply(w http.ResponseWriter, value any) error {
	line, err := safe.Marshal(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(append(line, '\n')) // This fails only if the client has gone.
	return nil
}

// writeLine writes a value as one line of JSON, which is safe to show on a terminal.
func writeLine(w io.Writer, value any) error {
	line, err := safe.Marshal(value)
	if err != nil {
		return err
	}
	_, err = w.Write(append(line, '\n'))
	return err
}

// readBody decodes a request strictly. A misspelled "duration" would otherwise
// keep a grant for ever.
func readBody(w http.ResponseWriter, r *http.Request, into any) error {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	var tooLarge *http.MaxBytesError
	if errors.As(err, &tooLarge) {
		return refusef(http.StatusRequestEntityTooLarge, "the body is over %d bytes", maxRequestBytes)
	}
	if err == nil {
		err = json.Unmarshal(body, into, json.RejectUnknownMembers(true))
	}
	if err != nil {
		return badRequestf("the body is not the JSON object that this route takes: %v", err)
	}
	return nil
}

// readNumber reads a whole number from the query.
func readNumber(r *http.Request, key string, byDefault, most int) (int, error) {
	text := r.URL.Query().Get(key)
	if text == "" {
		return byDefault, nil
	}
	number, err := strconv.Atoi(text)
	if err != nil || number < 0 || number > most {
		return 0, badRequestf("%s is %q; give a number from 0 to %d", key, safe.Clip(text), most)
	}
	return number, nil
}

// readTime reads a time from the query. It is zero if there is none.
func readTime(r *http.Request, key string) (time.Time, error) {
	text := r.URL.Query().Get(key)
	t, err := time.Parse(time.RFC3339, text)
	if err != nil && text != "" {
		return t, badRequestf("%s is %q; give a time such as 2030-01-02T15:04:05Z", key, safe.Clip(text))
	}
	return t, nil
}
