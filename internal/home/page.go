package home

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/grantbook/grantbook/internal/jsonx/textfile"
	"github.com/grantbook/grantbook/internal/rule/format"
	"github.com/grantbook/grantbook/internal/safe/atomicfile"
)

// The folder remembers the page's port and its tokens, so that a link outlasts a server. Each
// token is an empty file whose name is its hash. So reading the folder lets nobody in, and
// any process can add a token or end them all without a lock.

func (f Folder) tokens() string { return filepath.Join(string(f), "tokens") }

func (f Folder) hashedPath(prefix, secret string) string {
	return filepath.Join(f.tokens(), fmt.Sprintf("%s%x", prefix, sha256.Sum256([]byte(secret))))
}

func (f Folder) newSecret(prefix string) (string, error) {
	secret := rand.Text()
	return secret, atomicfile.Replace(f.hashedPath(prefix, secret), nil)
}

// NewToken returns a token that opens the page until SignOut.
func (f Folder) NewToken() (string, error) { return f.newSecret("") }

// HasToken reports whether a token opens the page.
func (f Folder) HasToken(token string) bool {
	_, err := os.Stat(f.hashedPath("", token))
	return err == nil
}

// SignOut ends every token and ticket.
func (f Folder) SignOut() error { return os.RemoveAll(f.tokens()) }

const (
	ticketPrefix = "ticket-"
	ticketLasts  = 2 * time.Minute
)

// NewTicket returns a secret that can be exchanged for a token, once and soon. Unlike a token
// it may stand on a browser's command line, which every process can read.
func (f Folder) NewTicket() (string, error) {
	entries, _ := os.ReadDir(f.tokens()) // An unused ticket that stays behind does no harm.
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && strings.HasPrefix(entry.Name(), ticketPrefix) && time.Since(info.ModTime()) >= ticketLasts {
			_ = os.Remove(filepath.Join(f.tokens(), entry.Name()))
		}
	}
	return f.newSecret(ticketPrefix)
}

// UseTicket reports whether a ticket is good, and uses it up.
func (f Folder) UseTicket(ticket string) bool {
	path := f.hashedPath(ticketPrefix, ticket)
	info, err := os.Stat(path)
	return err == nil && os.Remove(path) == nil && time.Since(info.ModTime()) < ticketLasts
}

// portFile holds the page's port. Its time is when a page was last open.
func (f Folder) portFile() string { return filepath.Join(string(f), "page.port") }

// Port returns the port that the page had last, or 0.
func (f Folder) Port() int {
	text, _ := textfile.ReadRegular(f.portFile(), format.MaxFileSize) // Without one, the server picks another and signs all out.
	port, _ := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 16)
	return int(port)
}

// MovePage keeps a new port. It ends all tokens, because a tab that is still open sends its own
// to the old port, whoever has that now.
func (f Folder) MovePage(port int) error {
	if err := f.SignOut(); err != nil {
		return err
	}
	if err := atomicfile.Replace(f.portFile(), fmt.Appendln(nil, port)); err != nil {
		return err
	}
	return f.SetPageSeen(time.Unix(0, 0))
}

// PageSeen returns what SetPageSeen was last given.
func (f Folder) PageSeen() time.Time {
	info, err := os.Stat(f.portFile())
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// SetPageSeen tells the next server when a page was last open.
func (f Folder) SetPageSeen(when time.Time) error { return os.Chtimes(f.portFile(), when, when) }
