package present

import (
	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe"
)

// Lines escapes a text of several lines, and keeps its line breaks.
func Lines(text string) string { return escapeBetween(countBlanks(text), "\n") }

// SandboxRequests returns each argument with which a call asks to leave its sandbox.
func SandboxRequests(d grantbook.Description) []string {
	requests := make([]string, len(d.Sandbox))
	for i, request := range d.Sandbox {
		requests[i] = safe.Text(request)
	}
	return requests
}
