package agents

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// A server is a running "grantbook serve", which a test answers as the page does.
type server struct {
	*process
	lab   *lab
	page  *url.URL
	token string
}

func (l *lab) serve() *server {
	reader, writer, err := os.Pipe()
	Check(l.t, err)
	l.t.Cleanup(func() { Check(l.t, reader.Close()) })
	cmd := l.command(l.dir, l.program, append([]string{"serve", "--json"}, l.dirFlag...)...)
	cmd.Stdout = writer
	p := l.start("serve", cmd)
	Check(l.t, writer.Close())

	var started struct{ URL, Token string }
	Check(l.t, json.NewDecoder(reader).Decode(&started))
	return &server{process: p, lab: l, page: Must(url.Parse(started.URL)), token: started.Token}
}

// request returns the body of a reply, which must be a success.
func (s *server) request(method, route, body string) []byte {
	t := s.lab.t
	t.Helper()
	request := Must(http.NewRequestWithContext(s.lab.ctx, method, s.page.JoinPath(route).String(), strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+s.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	Check(t, err)
	defer func() { Check(t, response.Body.Close()) }()
	reply := Must(io.ReadAll(response.Body))
	if response.StatusCode >= http.StatusMultipleChoices {
		t.Fatalf("%s %s: %s: %s", method, route, response.Status, reply)
	}
	return reply
}

// A group is one question on the page, for all the calls that it would settle.
type group struct {
	Calls     int
	Questions []question
}

type question struct {
	ID   string
	JSON string // all that the page is told
}

func (q *question) UnmarshalJSON(data []byte) error {
	var fields struct{ ID string }
	err := json.Unmarshal(data, &fields)
	*q = question{ID: fields.ID, JSON: string(data)}
	return err
}

func (s *server) inbox() []group {
	s.lab.t.Helper()
	var groups []group
	Check(s.lab.t, json.Unmarshal(s.request(http.MethodGet, "api/inbox", ""), &groups))
	return groups
}

// await returns the inbox once it holds so many calls. The sessions must not end before that.
func (s *server) await(calls int, sessions ...*session) []group {
	t := s.lab.t
	t.Helper()
	// The request for the inbox fails once the lab's patience is over.
	for ; ; time.Sleep(50 * time.Millisecond) {
		groups, waiting := s.inbox(), 0
		for _, g := range groups {
			waiting += g.Calls
		}
		if waiting == calls {
			return groups
		}
		for _, each := range sessions {
			if each.hasEnded() {
				t.Fatalf("%s ended with %d of %d calls in the inbox; the results of its calls:\n%s",
					each.agent.name, waiting, calls, each.model.results())
			}
		}
	}
}

// awaitOneQuestion waits for a call of each session, and requires them to share one question.
func (s *server) awaitOneQuestion(sessions ...*session) group {
	t := s.lab.t
	t.Helper()
	groups := s.await(len(sessions), sessions...)
	if len(groups) != 1 {
		t.Fatalf("the inbox has %d questions, want 1: %+v", len(groups), groups)
	}
	return groups[0]
}

func (s *server) answer(q question, action, message string) {
	s.lab.t.Helper()
	s.request(http.MethodPost, "api/answer", toJSON(object{"id": q.ID, "action": action, "message": message}))
}
