package web

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

// The tests are in package web_test, because testutil/page imports this package. These
// names let them decode the API's replies.
type (
	GroupJSON    = groupJSON
	QuestionJSON = questionJSON
	PartJSON     = partJSON
	ChoiceJSON   = choiceJSON
	GrantsJSON   = grantsJSON
	DecisionJSON = decisionJSON
	PreviewJSON  = previewJSON
	VariantJSON  = variantJSON
	UpdateJSON   = updateJSON
)

// NewRequest returns a request that the handler has no reason to refuse.
func NewRequest(h *Handler, method, target, body string) *http.Request {
	r := httptest.NewRequest(method, target, strings.NewReader(body))
	r.Host = "localhost:7777"
	r.Header.Set("Authorization", "Bearer "+h.Token())
	return r
}

func Send(h http.Handler, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

func Post(h *Handler, target, body string) *httptest.ResponseRecorder {
	return Send(h, NewRequest(h, http.MethodPost, target, body))
}

// Get decodes a reply, which must be a success.
func Get[T any](t testing.TB, h *Handler, target string) (value T) {
	t.Helper()
	w := Send(h, NewRequest(h, http.MethodGet, target, ""))
	if w.Code != http.StatusOK {
		t.Fatalf("GET %s: status %d: %s", target, w.Code, w.Body)
	}
	Check(t, json.Unmarshal(w.Body.Bytes(), &value))
	return value
}

// FirstUpdate opens a stream through a writer that cannot flush, which gets one line.
func FirstUpdate(t testing.TB, h *Handler) (update UpdateJSON) {
	w := httptest.NewRecorder()
	h.ServeHTTP(struct{ http.ResponseWriter }{w}, NewRequest(h, http.MethodGet, "/api/stream", ""))
	Check(t, json.Unmarshal(w.Body.Bytes(), &update))
	return update
}
