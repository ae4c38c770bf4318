package agent

import (
	"bytes"
	"slices"
)

// CallFingerprint is a Fingerprint that the two events of a call share even if the second
// asks for more. It joins them in the history, and must never carry an answer over.
func (p *Payload) CallFingerprint() Fingerprint {
	var members [][]byte
	for _, member := range p.arguments() {
		if !hasName(member, "sandbox_permissions") {
			members = append(members, slices.Concat(member.Key, []byte(":"), member.Value))
		}
	}
	plain := *p
	plain.Arguments = slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}"))
	return plain.Fingerprint()
}
