package hosts

import (
	"testing"

	. "github.com/grantbook/grantbook/internal/testutil"
)

func TestNamed(t *testing.T) {
	for _, tc := range []struct {
		word, host string // The host is "" where it is unreadable.
		isURL      bool
	}{
		{"https://A.org:8443/b?c", "a.org", true},
		{"git+ssh://git@a.org/b.git", "a.org", true},
		{"postgres://u:p@ss@a.org/db", "a.org", true},
		{"https://a.org/@b.org", "a.org", true},
		{"https://a.org#@b.org", "a.org", true},
		{"https://a.org and more", "a.org", true},
		{"ftp://[::1]/", "::1", true},
		{`https://a.org\@b.org`, "", true},
		{"https://{a,b}.org", "", true},
		{"file:///etc", "", false},
		{"a.org/b", "", false},
		{"://a.org", "", false},
		{"see https://a.org", "", false},
	} {
		url, isURL := Named(tc.word)
		Same(t, tc.word+": the host", url.Host, tc.host)
		Same(t, tc.word+": whether it is a URL", isURL, tc.isURL)
	}
}
