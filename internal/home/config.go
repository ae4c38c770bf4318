package home

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path/filepath"

	"github.com/tailscale/hujson"

	"github.com/grantbook/grantbook/internal/jsonx"
	"github.com/grantbook/grantbook/internal/jsonx/textfile"
	"github.com/grantbook/grantbook/internal/rule/format"
	"github.com/grantbook/grantbook/internal/safe"
	"github.com/grantbook/grantbook/internal/safe/atomicfile"
)

// Asking says who decides that a call with no rule and no grant is a question.
type Asking string

// The values of "ask".
const (
	AskLikeAgent  Asking = "agent" // only if the agent itself would prompt
	AskEverything Asking = "everything"
)

// ParseAsking reads a value of "ask".
func ParseAsking(text string) (Asking, error) {
	if ask := Asking(text); ask == AskLikeAgent || ask == AskEverything {
		return ask, nil
	}
	return "", fmt.Errorf("write %q or %q", AskLikeAgent, AskEverything)
}

// Describe says in a sentence what the setting means.
func (a Asking) Describe() string {
	if a == AskEverything {
		return `grantbook asks about every call that no rule or grant covers ("ask": "everything").`
	}
	return `Each agent's own rules and mode decide what is asked, and grantbook gathers those questions ("ask": "agent").`
}

// Config is what the folder's config.jsonc says.
type Config struct {
	Ask Asking
	// Notify is the command that hears of a question that has waited, or nil.
	Notify []string
	// URL is the address at which a tunnel shows the page, or nil.
	URL *url.URL
}

const maxConfigSize = 1 << 20

var configKeys = []string{"ask", "notify", "url"}

// ConfigFile returns the path of the folder's settings.
func (f Folder) ConfigFile() string { return filepath.Join(string(f), "config.jsonc") }

// Config reads the folder's settings, which may be missing. An error names the file and the line.
func (f Folder) Config() (Config, error) {
	config, _, err := f.readConfig()
	config.Ask = cmp.Or(config.Ask, f.defaultAsking())
	return config, err
}

// defaultAsking knows an older folder by its decisions.jsonl. The release that wrote it asked about
// everything, and an upgrade must remove no question.
func (f Folder) defaultAsking() Asking {
	if Exists(f.Log()) || Exists(f.Log()+".1") {
		return AskEverything
	}
	return AskLikeAgent
}

// KeepAsking writes down a setting that follows only from an older folder's log, so that
// the log can be removed.
func (f Folder) KeepAsking() error {
	config, _, err := f.readConfig()
	if err != nil || config.Ask != "" || f.defaultAsking() != AskEverything {
		return err
	}
	return f.SetAsking(AskEverything)
}

// SetAsking changes "ask" in an existing folder, and leaves the other settings and the comments alone.
func (f Folder) SetAsking(ask Asking) error {
	config, text, err := f.readConfig()
	if err != nil || config.Ask == ask {
		return err
	}
	tree, err := hujson.Parse(text)
	if err == nil {
		err = tree.Patch(fmt.Appendf(nil, `[{"op": "add", "path": "/ask", "value": %q}]`, ask))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.ConfigFile(), err)
	}
	tree.Format()
	return atomicfile.Replace(f.ConfigFile(), tree.Pack())
}

// readConfig returns only what the file says, and its text.
func (f Folder) readConfig() (config Config, text []byte, err error) {
	if !Exists(f.ConfigFile()) {
		return Config{}, []byte("{}"), nil
	}
	text, err = textfile.ReadRegular(f.ConfigFile(), format.MaxFileSize)
	if err != nil {
		return Config{}, nil, err
	}
	file := textfile.NewReader(bytes.NewReader(text), f.ConfigFile(), maxConfigSize)
	object, err := file.Next()
	if errors.Is(err, io.EOF) || object.InArray {
		err = fmt.Errorf(`%s has no settings in braces; write "{}" for the defaults`, f.ConfigFile())
	}
	if err != nil {
		return Config{}, nil, err
	}
	seen := map[string]bool{}
	err = jsonx.Members(object.JSON, func(member jsonx.Item) error {
		key, _ := jsonx.String(member.Key)
		if seen[key] {
			return object.Fault(member.Offset, fmt.Errorf("%s occurs twice", safe.Quote(key)))
		}
		seen[key] = true
		if err := config.set(key, member.Value); err != nil {
			return object.Fault(member.Offset, fmt.Errorf("%s: %w", safe.Quote(safe.Clip(key)), err))
		}
		return nil
	})
	if err != nil {
		return Config{}, nil, err
	}
	if _, err := file.Next(); !errors.Is(err, io.EOF) {
		return Config{}, nil, cmp.Or(err, fmt.Errorf("%s has more than one object; put all the settings in one", f.ConfigFile()))
	}
	return config, textfile.Decode(text), nil
}

func (c *Config) set(key string, value []byte) (err error) {
	text, _ := jsonx.String(value)
	switch key {
	case "ask":
		c.Ask, err = ParseAsking(text)
		return err
	case "notify":
		if json.Unmarshal(value, &c.Notify) != nil || len(c.Notify) == 0 || c.Notify[0] == "" {
			return errors.New(`write a command as a list of words, such as ["/home/me/bin/tell-me"]`)
		}
		return nil
	case "url":
		c.URL, err = url.Parse(text)
		if err != nil || !isPlainWebAddress(c.URL) {
			return errors.New(`write an address with no user, query or "#", such as "https://grantbook.example.org/"`)
		}
		c.URL = c.URL.JoinPath("/") // The page finds its files only from an address that ends in a slash.
		return nil
	}
	return errors.New("there is no such setting; " + textfile.KeyHint(configKeys, key))
}

func isPlainWebAddress(u *url.URL) bool {
	isWeb := u.Scheme == "https" || u.Scheme == "http"
	return isWeb && u.Hostname() != "" && u.User == nil && u.RawQuery == "" && u.Fragment == ""
}
