package present

import (
	"fmt"
	"strings"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
)

// maxSubject bounds the memory that a list of decisions holds.
const maxSubject = 8 << 10

// Subject says what a decided call was about. If its policy could not tell, that is its
// arguments as JSON.
func Subject(c grantbook.Call, d grantbook.Description) string {
	subject := d.Subject
	if subject == "" {
		subject = compact(c.Arguments)
	}
	if len(subject) > maxSubject {
		subject = fmt.Sprintf("%s ‹and %d more bytes›", strings.ToValidUTF8(subject[:maxSubject], ""), len(subject)-maxSubject)
	}
	return escapeBetween(countBlanks(subject), "\n")
}

// SandboxRequests returns each argument with which a call asks to leave its sandbox.
func SandboxRequests(d grantbook.Description) []string {
	requests := make([]string, len(d.Sandbox))
	for i, request := range d.Sandbox {
		requests[i] = safe.Text(request)
	}
	return requests
}
