package web_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/web"
)

// A supervisor mounts the page under a prefix of its own server.
func Example() {
	book, err := grantbook.New(nil)
	if err != nil {
		log.Fatal(err)
	}
	defer book.Close()

	page, err := web.New(book, nil)
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/approvals/", page)
	server := httptest.NewServer(mux)
	defer server.Close()
	// Give the human this link: server.URL + "/approvals/#token=" + page.Token()

	policy, err := grantbook.NewPolicy(book, &grantbook.PolicyOptions{Inbox: true, OnDecision: page.Record})
	if err != nil {
		log.Fatal(err)
	}
	go pressAllowOnce(book, server.URL+"/approvals/", page.Token())

	call := grantbook.Call{Tool: "Bash", Arguments: []byte(`{"command": "go test ./..."}`)}
	verdict, err := policy.Decide(context.Background(), call)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(verdict)
	// Output: Bash is allowed by the human
}

// pressAllowOnce stands in for the human. It waits for a question, and sends what
// the page's button would.
func pressAllowOnce(book *grantbook.Book, pageURL, token string) {
	for groups := range book.Inbox(context.Background()) {
		if len(groups) == 0 {
			continue
		}
		body := fmt.Sprintf(`{"id": %q, "action": "allow-once"}`, groups[0].Questions[0].ID)
		request, err := http.NewRequest(http.MethodPost, pageURL+"api/answer", strings.NewReader(body))
		if err != nil {
			log.Fatal(err)
		}
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			log.Fatal(err)
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			reason, _ := io.ReadAll(response.Body)
			log.Fatalf("the answer was refused: %s", reason)
		}
		return
	}
}
