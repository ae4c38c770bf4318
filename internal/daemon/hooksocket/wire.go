// Package hooksocket is the Unix socket between hooks and the server. It can only ask:
// a connection carries one payload to the server and one reply back, and there is no
// message that answers a question or changes the book.
//
// A request is a line of JSON, the header, and then the payload as the agent wrote it.
// The reply is a line of JSON. The hook keeps its end open while it waits, so the server
// knows that the hook has gone when the connection closes.
package hooksocket

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/grantbook/grantbook/internal/agent"
)

// version changes when a hook and a server of different releases would misread each other.
const version = 1

// maxHeader leaves room for the longest path in each of the hook's variables.
const maxHeader = 48 << 10

// Request is what a hook asks.
type Request struct {
	Kind    agent.Kind
	Payload []byte
	// Env is the hook's agent.Environment.
	Env []string
	// Name is what a supervisor calls the agent, or empty.
	Name string
}

type header struct {
	Version int      `json:"version"`
	Agent   string   `json:"agent"`
	Bytes   int      `json:"bytes"`
	Env     []string `json:"env,omitempty"`
	Name    string   `json:"name,omitempty"`
}

func writeRequest(conn net.Conn, r Request) error {
	line, err := json.Marshal(header{version, string(r.Kind), len(r.Payload), r.Env, r.Name})
	if err != nil {
		return err
	}
	message := net.Buffers{append(line, '\n'), r.Payload}
	_, err = message.WriteTo(conn)
	return err
}

func readRequest(in *bufio.Reader) (Request, error) {
	// ReadSlice fails on a line that is longer than the reader's buffer.
	line, err := in.ReadSlice('\n')
	if err != nil {
		return Request{}, fmt.Errorf("the request has no header: %w", err)
	}
	var h header
	if err := json.Unmarshal(line, &h); err != nil {
		return Request{}, fmt.Errorf("the request's header is not valid: %w", err)
	}
	if h.Version != version {
		return Request{}, errors.New("the hook and the server are different releases of grantbook, so the server must be restarted")
	}
	kind, err := agent.ParseKind(h.Agent)
	if err != nil {
		return Request{}, err
	}
	if h.Bytes < 0 || h.Bytes > agent.MaxPayload {
		return Request{}, fmt.Errorf("a payload cannot have %d bytes", h.Bytes)
	}
	payload := make([]byte, h.Bytes)
	if _, err := io.ReadFull(in, payload); err != nil {
		return Request{}, fmt.Errorf("the payload is cut short: %w", err)
	}
	return Request{kind, payload, h.Env, h.Name}, nil
}

// closeQuietly closes something to which no write is outstanding.
func closeQuietly(c io.Closer) { _ = c.Close() }
