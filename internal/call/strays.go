package call

import (
	"slices"
	"strings"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/hosts"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/jsonx"
)

// A tool that nothing describes may have a path or a URL under any key. So each string in
// its arguments that is wholly one meets the denies and the floor. No allow rests on such
// a string, because it may as well be a pattern or a route.

// addStrayTargets adds an optional action for those strings.
func (r *reader) addStrayTargets() error {
	stray := Action{Optional: true, Effect: r.effect, Reach: catalog.NoFile}
	for text := range jsonx.Strings(r.call.values.arguments, mayBeTarget) {
		switch {
		case strings.ContainsAny(text, "\r\n"):
		case paths.IsFileURI(text):
			stray.Named = append(stray.Named, r.start.Guess(paths.FromFileURI(text)))
		case paths.IsAnchored(text):
			if p := r.start.Read([]byte(text)); p.Kind == paths.Unreadable && p.Fault == paths.DotDot {
				stray.Named = append(stray.Named, r.start.Guess(text))
			} else if p.Kind != paths.Unreadable && !r.isKnownPath(p) {
				stray.Named = append(stray.Named, p)
			}
		default:
			if url := hosts.Read(text); url.Host != "" && !slices.Contains(r.call.Actions[0].URLs, url) {
				stray.URLs = append(stray.URLs, url)
			}
		}
		if len(stray.Named)+len(stray.URLs) > maxActions {
			return errTooManyActions
		}
	}
	if len(stray.Named)+len(stray.URLs) > 0 {
		r.call.Actions = append(r.call.Actions, stray)
	}
	return nil
}

// isKnownPath reports whether p is one of the paths under the call's known keys, which
// have their own action.
func (r *reader) isKnownPath(p paths.Path) bool {
	first := &r.call.Actions[0]
	return first.Shell == nil && slices.ContainsFunc(first.Paths, func(known paths.Path) bool { return known.Plain() == p })
}

// mayBeTarget is a quick test of a JSON string, with its quotes.
func mayBeTarget(value []byte) bool {
	const longest = 16 << 10
	start := string(value[1:min(len(value), len(`"https:`))])
	return len(value) <= longest && (strings.IndexAny(start, `/~\`) == 0 || strings.ContainsAny(start, `:\`))
}
