package web

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// contentSecurityPolicy lets the page load its own files and call its own API,
// and nothing else. With Trusted Types, no script can turn a string into markup.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
	"require-trusted-types-for 'script'; trusted-types 'none'"

func setSecurityHeaders(header http.Header) {
	header.Set("Content-Security-Policy", contentSecurityPolicy)
	header.Set("X-Frame-Options", "DENY")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
}

// checkHost refuses a name that somebody else may have pointed at this machine.
func (h *Handler) checkHost(header string) error {
	host := strings.ToLower(header)
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	isLoopback := name == "localhost" || err == nil && address.IsLoopback()
	isListed := slices.ContainsFunc(h.hosts, func(listed string) bool {
		return listed == host || strings.Trim(listed, "[]") == name
	})
	if isLoopback || isListed {
		return nil
	}
	return refusef(http.StatusForbidden, "this page is not served under that host name; use localhost, or list the name in Options.Hosts")
}

var crossOriginProtection = http.NewCrossOriginProtection()

// checkOrigin refuses a write that a browser makes for another site.
func checkOrigin(r *http.Request) error {
	if crossOriginProtection.Check(r) != nil {
		return refusef(http.StatusForbidden, "a write from another origin is refused")
	}
	return nil
}

// checkToken looks only at the Authorization header. A token in the query would
// reach access logs, and a browser would send a cookie for any site that asked.
func (h *Handler) checkToken(w http.ResponseWriter, r *http.Request) error {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(token), []byte(h.token)) == 1 {
		return nil
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	return refusef(http.StatusUnauthorized, "the token is missing or wrong")
}

func checkMethod(w http.ResponseWriter, r *http.Request, allowed ...string) error {
	if slices.Contains(allowed, r.Method) {
		return nil
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	return refusef(http.StatusMethodNotAllowed, "this route takes %s", strings.Join(allowed, " or "))
}
