package agent

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/grantbook/grantbook/internal/jsonx"
)

// Fingerprint identifies what a call asks for. A PermissionRequest has no call ID, so
// this is how it is paired with the PreToolUse of the same call. The two differ if the
// PermissionRequest asks for more, such as to leave the sandbox.
type Fingerprint [sha256.Size]byte

// Fingerprint returns the call's fingerprint.
func (p *Payload) Fingerprint() Fingerprint {
	tool, arguments := p.Tool, p.arguments()
	if pairAs := p.program.pairAs; pairAs != nil {
		tool, arguments = pairAs(p)
	}
	slices.SortStableFunc(arguments, func(a, b jsonx.Item) int { return bytes.Compare(a.Key, b.Key) })
	text := fmt.Appendf(nil, "%q", []string{string(p.Kind), p.Session, p.SubAgent, p.Dir, tool})
	for _, member := range arguments {
		// Two encodings of a value may differ in their spaces and escapes. Format leaves
		// alone one that it cannot read without loss.
		value := jsontext.Value(member.Value).Clone()
		_ = value.Format()
		text = append(append(text, member.Key...), value...)
	}
	return sha256.Sum256(text)
}
