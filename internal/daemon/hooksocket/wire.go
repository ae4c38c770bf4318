// Package hooksocket is the Unix socket between hooks and the server. A connection carries
// one request and one response. A request can ask for a verdict or end the server, but none
// answers a question or changes the book.
//
// A request is a line of JSON, the header, and then the payload as the agent wrote it.
// The response is a line of JSON. The hook keeps its end open while it waits, so the server
// knows that the hook has gone when the connection closes.
package hooksocket

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/grantbook/grantbook/internal/agent"
	"github.com/grantbook/grantbook/internal/gate"
)

// version changes when a hook and a server of different releases would misread each other.
const version = 1

// maxHeader leaves room for the longest path in each of the hook's variables.
const maxHeader = 48 << 10

// Request is a hook's call, or else a Command.
type Request struct {
	gate.Hook
	Command Command `json:"command,omitempty"`
	// From is the program that asks.
	From Build `json:"from,omitzero"`
}

// Command is a request about the server itself.
type Command string

// The commands. Each but ping gets the server's State.
const (
	ping     Command = "ping"
	GetState Command = "state"
	// WriteHistory returns once another process can read the decisions so far.
	WriteHistory Command = "write-history"
	// Stop refuses the waiting calls, and ends the server.
	Stop Command = "stop"
	// GiveWay ends a server that started by itself, and has its hooks ask again.
	GiveWay Command = "give-way"
)

// Build tells one release of grantbook from another.
type Build struct {
	Version string `json:"version"`
	// Time is when the program's file was written. It tells apart two builds of one version.
	Time time.Time `json:"time,omitzero"`
}

// Response is the answer to a Request.
type Response struct {
	agent.Reply
	// AskAgain says that this server is ending, and that the next one will judge the call.
	AskAgain bool `json:"again,omitempty"`
	// State is nil for a call, and from a supervisor.
	State *State `json:"state,omitempty"`
}

// State is what a server says of itself.
type State struct {
	PID          int    `json:"pid"`
	Version      string `json:"version"`
	URL          string `json:"url"`
	InForeground bool   `json:"foreground"`
	IsWatched    bool   `json:"watched"`
	// Calls wait for the human, and make so many Questions.
	Calls     int `json:"calls"`
	Questions int `json:"questions"`
	// LastHeard says when the hook of each kind of agent last ran.
	LastHeard map[agent.Kind]time.Time `json:"last_heard,omitempty"`
	// Problems are sentences, each with its remedy.
	Problems []string `json:"problems,omitempty"`
}

type header struct {
	Version int `json:"version"`
	Bytes   int `json:"bytes"`
	Request
}

func writeRequest(conn net.Conn, r Request) error {
	line, err := json.Marshal(header{version, len(r.Payload), r})
	if err != nil {
		return err
	}
	message := net.Buffers{append(line, '\n'), r.Payload}
	_, err = message.WriteTo(conn)
	return err
}

func readRequest(in *bufio.Reader) (Request, error) {
	line, err := in.ReadBytes('\n')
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
	if h.Command != "" {
		return h.Request, nil
	}
	if _, err := agent.ParseKind(string(h.Kind)); err != nil {
		return Request{}, err
	}
	if h.Bytes < 0 || h.Bytes > agent.MaxPayload {
		return Request{}, fmt.Errorf("a payload cannot have %d bytes", h.Bytes)
	}
	h.Payload = make([]byte, h.Bytes)
	if _, err := io.ReadFull(in, h.Payload); err != nil {
		return Request{}, fmt.Errorf("the payload is cut short: %w", err)
	}
	return h.Request, nil
}

// closeQuietly closes something to which no write is outstanding.
func closeQuietly(c io.Closer) { _ = c.Close() }
