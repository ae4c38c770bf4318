package argv

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/hosts"
)

// readFetch makes curl or wget a read of its URLs, if it only gets them and all its words
// are known. A file that it saves is a step of its own.
func (c *Command) readFetch() {
	u, how := &c.usage, c.usage.Entry.Fetches
	if how == nil {
		return
	}
	if how.SavesUnless != "" && !u.has(how.SavesUnless) && len(u.Operands) > 0 {
		c.addDownloads(len(c.Args()))
	}
	if !c.IsGenuine() || !AllReadable(c.Args()) || u.hasDoubtfulOption() || len(u.Operands) == 0 {
		return
	}
	if u.hasOption(func(o option) bool { return !onlyGets(how, o) }) {
		return
	}
	var urls []hosts.URL
	for _, o := range u.Operands {
		text := o.Text
		if !strings.Contains(text, "://") {
			text = "http://" + text
		}
		address := hosts.Read(text)
		if address.Host == "" {
			return
		}
		urls = append(urls, address)
	}
	c.Effect, c.ReadsService, c.Fetches = catalog.Reads, true, urls
}

// addDownloads adds the files in the working directory that are named after the command's URLs.
func (c *Command) addDownloads(optionEnd int) {
	c.addWrite(optionEnd, File{Word: Literal(".")})
	for _, o := range c.usage.Operands {
		address, err := url.Parse(o.Text)
		if err == nil && o.Readable() && strings.Trim(address.Path, "/.") != "" {
			c.addWrite(optionEnd, File{Word: Literal("./" + path.Base(address.Path))})
		}
	}
}

// onlyGets reports whether an option leaves a request what a web fetch would send.
func onlyGets(how *catalog.Fetching, o option) bool {
	value := strings.ToLower(o.Value.Text)
	switch {
	case catalog.Has(how.Methods, o.Name):
		return value == "get" || value == "head"
	case catalog.Has(how.Headers, o.Name):
		name, _, _ := strings.Cut(value, ":")
		return slices.Contains([]string{"accept", "accept-language", "cache-control", "content-type", "user-agent"}, name) &&
			!strings.ContainsAny(value, "\r\n")
	}
	// With these, curl reads a file or writes one.
	return catalog.Has(how.Options, o.Name) && !strings.HasPrefix(value, "@") && !strings.Contains(value, "%output{")
}
