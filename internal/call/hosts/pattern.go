package hosts

import (
	"errors"
	"strings"
)

// Pattern is the host of a rule. The zero value is no host.
type Pattern struct {
	Host       string
	Subdomains bool // it covers the subdomains of Host, and not Host itself
}

// ParsePattern reads a rule's host. The text of an error is meant to follow
// the host in a sentence.
func ParsePattern(text string) (Pattern, error) {
	name, subdomains := strings.CutPrefix(text, "*.")
	host := canonicalHost(name)
	if host == "" && strings.Contains(name, ":") {
		host = canonicalIP(name) // A rule may give an IPv6 address without brackets.
	}
	// An IP address has no subdomains.
	if host != "" && (!subdomains || canonicalIP(host) == "") {
		return Pattern{Host: host, Subdomains: subdomains}, nil
	}
	// If the text is a URL, or another agent's "domain:" form, say what to write.
	for _, url := range []string{text, "https://" + strings.TrimPrefix(text, "domain:")} {
		if host := hostOf(url); host != "" {
			return Pattern{}, errors.New(`is more than a host; write "` + host + `", with no scheme, port or path`)
		}
	}
	return Pattern{}, errors.New(`is not a host; write an ASCII name such as "example.org", "*.example.org" for its subdomains, or an IP address`)
}

// Matches reports whether the pattern covers a canonical host.
func (p *Pattern) Matches(host string) bool {
	sub, ok := strings.CutSuffix(host, p.Host)
	if p.Subdomains {
		return ok && strings.HasSuffix(sub, ".")
	}
	return ok && sub == ""
}
