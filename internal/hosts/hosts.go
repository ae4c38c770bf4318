// Package hosts finds the host in a URL, and refuses every URL that two
// parsers might read differently.
package hosts

import (
	"errors"
	"net/netip"
	"strings"
	"unicode"
	"unicode/utf8"
)

// URL is a call's URL.
type URL struct {
	Text string
	Host string // canonical; empty if the URL is unreadable
}

// Read finds the host of an http or https URL.
func Read(text string) URL { return URL{Text: text, Host: hostOf(text)} }

func hostOf(text string) string {
	scheme, rest, ok := strings.Cut(text, "://")
	if !ok || len(scheme) > len("https") || !strings.EqualFold(scheme, "http") && !strings.EqualFold(scheme, "https") {
		return ""
	}
	for _, r := range rest {
		if r <= ' ' || r == '\\' || r >= 0x7f && (unicode.IsSpace(r) || unicode.IsControl(r) || r == utf8.RuneError) {
			return ""
		}
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	if colon := strings.LastIndexByte(rest, ':'); colon > strings.LastIndexByte(rest, ']') {
		if !allDigits(rest[colon+1:]) {
			return ""
		}
		rest = rest[:colon]
	}
	return canonical(rest)
}

// canonical returns the one spelling of a name, a dotted quad or a bracketed
// IPv6 address, and "" for anything else.
func canonical(host string) string {
	if inner, ok := strings.CutPrefix(host, "["); ok {
		if inner, ok = strings.CutSuffix(inner, "]"); !ok || !strings.Contains(inner, ":") {
			return ""
		}
		return address(inner)
	}
	host = strings.TrimSuffix(host, ".")
	label := 0 // where the last one starts
	for i := range len(host) {
		switch c := host[i]; {
		case c == '.' && i > label:
			label = i + 1
		case c|0x20-'a' >= 26 && c-'0' >= 10 && c != '-' && c != '_':
			return ""
		}
	}
	host = strings.ToLower(host)
	last := host[label:]
	hex, isHex := strings.CutPrefix(last, "0x")
	if last == "" || allDigits(last) || isHex && strings.Trim(hex, "0123456789abcdef") == "" {
		return address(host)
	}
	return host
}

func address(text string) string {
	addr, err := netip.ParseAddr(text)
	if err != nil || addr.Zone() != "" {
		return ""
	}
	return addr.Unmap().String()
}

func allDigits(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

// Pattern is the host of a rule. The zero value is no host.
type Pattern struct {
	Host       string
	Subdomains bool // of Host, and not Host itself
}

// ParsePattern reads a rule's host. An error completes a sentence about it.
func ParsePattern(text string) (Pattern, error) {
	name, subdomains := strings.CutPrefix(text, "*.")
	host := canonical(name)
	if host == "" && strings.Contains(name, ":") {
		host = address(name)
	}
	if host != "" && (!subdomains || address(host) == "") {
		return Pattern{Host: host, Subdomains: subdomains}, nil
	}
	for _, url := range [...]string{text, "https://" + strings.TrimPrefix(text, "domain:")} {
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
