package hosts

import (
	"net/netip"
	"net/url"
	"strings"
	"testing"
)

var urls = map[string]string{
	"HTTPS://Docs.Example.org.:8443/a?b#c": "docs.example.org",
	"http://a.org?x=@b.org":                "a.org",
	"http://[::FFFF:192.0.2.7]:80":         "192.0.2.7",
	"http://[2001:DB8:0::1]/":              "2001:db8::1",
	"http://a.org/é%20":                    "a.org",
	"http://1.a/":                          "1.a",
	"http://a.org:/":                       "",
	"http://a..org/":                       "",
	"http://a.org../":                      "",
	"http://*.a.org/":                      "",
	"http://a.org/\u00a0":                  "",
	"http://\u212a.org/":                   "",
	"http://192.0.2.07/":                   "",
	"http://192.0.519/":                    "",
	"http://a.0x1f/":                       "",
	"http://[fe80::1%25eth0]/":             "",
	"http://[192.0.2.7]/":                  "",
	"http://u:1@a.org/":                    "",
	"http:///a.org":                        "",
	"httpſ://a.org":                        "",
}

func TestRead(t *testing.T) {
	for text, want := range urls {
		if got := Read(text).Host; got != want {
			t.Errorf("the host of %q is %q, want %q", text, got, want)
		}
	}
}

// FuzzURL checks that where we read a host, net/url reads no other.
func FuzzURL(f *testing.F) {
	for text := range urls {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		host := Read(text).Host
		if host == "" {
			return
		}
		if p, err := ParsePattern(host); err != nil || p.Subdomains || !p.Matches(host) {
			t.Fatalf("%q is no pattern for itself: %v", host, err)
		}
		u, err := url.Parse(text)
		if err != nil {
			return
		}
		want := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
		if addr, err := netip.ParseAddr(want); err == nil {
			want = addr.Unmap().String()
		}
		if host != want {
			t.Fatalf("the host is %q, and for net/url %q", host, want)
		}
	})
}
