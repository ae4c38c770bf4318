package history

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/grantbook/grantbook"
	"github.com/grantbook/grantbook/internal/safe/secrets"
)

// subjectOf returns what a call is about. If the policy does not know, that is its arguments.
func subjectOf(o grantbook.Outcome) string {
	if o.About.Subject != "" {
		return o.About.Subject
	}
	var short bytes.Buffer
	decoder, encoder := jsontext.NewDecoder(bytes.NewReader(o.Call.Arguments)), jsontext.NewEncoder(&short)
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return "" // In what is not JSON, a file's text cannot be told from the rest.
		}
		if token.Kind() == '"' {
			token = jsontext.String(shortArgument(token.String()))
		}
		if encoder.WriteToken(token) != nil {
			return ""
		}
		if decoder.StackDepth() == 0 {
			return strings.TrimSuffix(strings.TrimSpace(short.String()), "{}")
		}
	}
}

// shortArgument masks a string among the arguments. One that may be a file's text is left out.
func shortArgument(text string) string {
	const maxBytes = 500
	if len(text) > maxBytes || strings.Contains(text, "\n") {
		return fmt.Sprintf("‹%d bytes›", len(text))
	}
	return secrets.Mask(text)
}
