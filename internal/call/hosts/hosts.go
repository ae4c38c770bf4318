// Package hosts finds the host in a URL, and refuses every URL that two
// parsers might read differently.
package hosts

import (
	"net/netip"
	"strings"
	"unicode"
	"unicode/utf8"
)

// URL is a URL argument of a call.
type URL struct {
	Text string // as given
	Host string // canonical; empty if the URL is unreadable
}

// Read finds the host of an http or https URL.
func Read(text string) URL { return URL{Text: text, Host: hostOf(text)} }

// hostOf returns the canonical host of a URL, or "" if the URL is unreadable.
func hostOf(text string) string {
	scheme, rest, ok := strings.Cut(text, "://")
	if !ok || !isHTTP(scheme) || strings.ContainsFunc(rest, isAmbiguous) {
		return ""
	}
	host := rest
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		host = rest[:end]
	}
	// A colon starts the port, unless it is inside the brackets of an IPv6 address.
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		if !allDigits(host[colon+1:]) {
			return ""
		}
		host = host[:colon]
	}
	return canonicalHost(host)
}

func isHTTP(scheme string) bool {
	scheme = strings.ToLower(scheme)
	return scheme == "http" || scheme == "https"
}

// isAmbiguous reports whether URL parsers disagree about r. Some drop spaces and
// control characters, repair invalid UTF-8, or take a backslash for a slash.
func isAmbiguous(r rune) bool {
	if r < utf8.RuneSelf {
		const del = 0x7f
		return r <= ' ' || r == del || r == '\\'
	}
	return unicode.IsSpace(r) || unicode.IsControl(r) || r == utf8.RuneError
}

// canonicalHost returns the one spelling of a name, a dotted quad or a bracketed
// IPv6 address. It returns "" for anything else, including a host that has user
// info before it.
func canonicalHost(host string) string {
	if inner, ok := strings.CutPrefix(host, "["); ok {
		inner, closed := strings.CutSuffix(inner, "]")
		if !closed || !strings.Contains(inner, ":") {
			return ""
		}
		return canonicalIP(inner)
	}
	host = strings.TrimSuffix(host, ".")
	if !isName(host) {
		return ""
	}
	host = strings.ToLower(host)
	// Browsers take any host that ends in a number for an IPv4 address, in forms
	// such as 0xc0.2.7. Of those, only the plain dotted quad is accepted.
	lastLabel := host[strings.LastIndexByte(host, '.')+1:]
	if isNumber(lastLabel) {
		return canonicalIP(host)
	}
	return host
}

// isName reports whether host is made of non-empty labels with dots between them.
func isName(host string) bool {
	previous := '.'
	for _, r := range host {
		endsLabel := r == '.' && previous != '.'
		if !endsLabel && !isLabelChar(r) {
			return false
		}
		previous = r
	}
	return previous != '.'
}

func isLabelChar(r rune) bool {
	return ('a' <= r && r <= 'z') || ('A' <= r && r <= 'Z') || ('0' <= r && r <= '9') || r == '-' || r == '_'
}

// isNumber reports whether a lower-case label is a decimal or hexadecimal number.
func isNumber(label string) bool {
	if digits, ok := strings.CutPrefix(label, "0x"); ok {
		return strings.Trim(digits, "0123456789abcdef") == ""
	}
	return allDigits(label)
}

// canonicalIP returns the one spelling of an IP address, or "" if text is not
// an address or has a zone. An IPv4 address written as IPv6 becomes IPv4.
func canonicalIP(text string) string {
	addr, err := netip.ParseAddr(text)
	if err != nil || addr.Zone() != "" {
		return ""
	}
	return addr.Unmap().String()
}

func allDigits(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}
