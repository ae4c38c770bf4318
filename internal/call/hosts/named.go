package hosts

import "strings"

// Named finds the host in a word of a command, generously, as a deny needs. It takes
// any scheme, and a user name before the host. It reports false if the word is no
// URL, and returns an unreadable URL if the host is not certain.
func Named(word string) (URL, bool) {
	scheme, rest, found := strings.Cut(word, "://")
	if !found || scheme == "" || strings.Trim(strings.ToLower(scheme), "abcdefghijklmnopqrstuvwxyz0123456789+") != "" {
		return URL{}, false
	}
	if end := strings.IndexAny(rest, "/?# \t\n"); end >= 0 {
		rest = rest[:end]
	}
	if rest == "" {
		return URL{}, false // There is no host, as in file:///etc.
	}
	if !strings.Contains(rest, `\`) {
		rest = rest[strings.LastIndexByte(rest, '@')+1:]
	}
	return URL{Text: word, Host: hostOf("https://" + rest)}, true
}
