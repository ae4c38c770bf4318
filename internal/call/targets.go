package call

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/grantbook/grantbook/internal/call/catalog"
	"github.com/grantbook/grantbook/internal/call/hosts"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
	"github.com/grantbook/grantbook/internal/jsonx"
)

// targets are the paths and URLs in a call's arguments.
type targets struct {
	frame *paths.Frame // what relative paths start from
	paths []paths.Path
	urls  []hosts.URL
	// named are the paths that only a deny or an ask looks at.
	named []paths.Path
	// lists are the ranges of paths that come from a list.
	lists []span
	// urlsAreList says that the URLs come from a list or from a text.
	urlsAreList bool
	// hasMissingFile is as in Action.
	hasMissingFile bool
}

type span struct {
	key        *key
	start, end int
}

const pathKinds = Paths | endpointKind | globKind | searchKind | filterKind | uriKind

func (r *reader) readTargets(t *targets) error {
	t.frame, t.paths = r.start, r.call.firstPath[:0]
	for _, a := range r.found {
		if a.kinds&baseKind != 0 {
			t.frame = r.frameAt(a.value)
		}
	}
	for _, a := range r.found {
		if a.kinds&(URLs|socketKind|promptKind) != 0 {
			t.addURLs(a)
		}
		leavesItToDir := a.kinds&workDirKind != 0 && r.call.Dir != "" && jsonx.Absent(a.value) && r.keys.tool.WorkDirs != ""
		if a.kinds&pathKinds == 0 || leavesItToDir {
			continue
		}
		start, isList := len(t.paths), a.value[0] == '['
		if !isList {
			r.addPath(t, a.kinds, a.value)
		} else if err := jsonx.Elements(a.value, func(entry jsonx.Item) error {
			r.addPath(t, a.kinds, entry.Value)
			if len(t.paths)-start > maxActions || len(t.named) > maxActions {
				return errTooManyActions
			}
			return nil
		}); err != nil {
			return err
		}
		if (isList || a.inList) && len(t.paths) > start {
			t.noteList(a.key, start)
		}
	}
	return nil
}

// frameAt returns the frame whose root is the path in a value.
func (r *reader) frameAt(value []byte) *paths.Frame {
	return &paths.Frame{Root: r.readPath(r.start, value), Home: r.start.Home}
}

// noteList records that the paths from start on are entries of a key's list.
func (t *targets) noteList(k *key, start int) {
	if last := len(t.lists) - 1; last >= 0 && t.lists[last].end == start && sameList(t.lists[last].key, k) {
		t.lists[last].end = len(t.paths)
		return
	}
	t.lists = append(t.lists, span{k, start, len(t.paths)})
}

// sameList reports whether two keys are below the same key at the top.
func sameList(a, b *key) bool {
	topOfA, _, _ := strings.Cut(a.name, ".")
	topOfB, _, _ := strings.Cut(b.name, ".")
	return topOfA == topOfB
}

// addPath adds one value of a key that holds paths of some kind.
func (r *reader) addPath(t *targets, kinds Kinds, value []byte) {
	frame := t.frame
	if kinds&baseKind != 0 {
		frame = r.start
	}
	if kinds&Paths != 0 || kinds&endpointKind != 0 && !r.endpointsAreNoPaths {
		p := r.readPath(frame, value)
		p.Moved = kinds&movedKind != 0
		t.paths = append(t.paths, p)
		if r.isForGemini() && (r.keys.tool.FindsMissingFile || mayHaveGeminiSpelling(value)) {
			text, _ := jsonx.String(value)
			r.addGeminiPaths(t, text)
		}
		return
	}
	text, isText := jsonx.String(value)
	switch {
	case kinds&endpointKind != 0 && isText:
		if paths.IsFileURI(text) {
			text = paths.FromFileURI(text)
		}
		p := frame.Guess(text)
		p.Moved = kinds&movedKind != 0 && text != ""
		t.named = append(t.named, p)
	case kinds&endpointKind != 0, jsonx.Absent(value):
	case !isText:
		t.paths = append(t.paths, r.readPath(frame, value))
	case kinds&uriKind != 0:
		r.addURI(t, text, value)
	default:
		r.addPattern(t, kinds, text)
		if kinds&globKind != 0 && r.isForGemini() {
			for _, spelling := range geminiSpellings(text) {
				r.addPattern(t, kinds, spelling)
			}
		}
	}
}

func (r *reader) readPath(frame *paths.Frame, value []byte) paths.Path {
	text, ok := jsonx.Bytes(value)
	if !ok {
		return paths.Bad(string(value), paths.NotText)
	}
	if len(text) > len("file:/") && text[4] == ':' && paths.IsFileURI(string(text)) {
		text = []byte(paths.FromFileURI(string(text)))
	}
	return r.readText(frame, text)
}

// readText reads a path that the call has outside any shell line.
func (r *reader) readText(frame *paths.Frame, text []byte) paths.Path {
	var p paths.Path
	if r.scope.symlinks {
		p = frame.ReadOnDisk(text)
	} else {
		p = frame.Read(text)
	}
	if p.Kind == paths.Unreadable && frame.Root != r.call.givenFrame.Root && !paths.IsAnchored(p.Clean) {
		// The floor guesses what such a path means from its text, and starts at the root.
		p.Clean = frame.Root.String() + "/" + p.Clean
	}
	return p
}

func (r *reader) addURI(t *targets, text string, value []byte) {
	switch {
	case paths.IsFileURI(text), strings.IndexAny(text, "/~.") == 0:
		t.paths = append(t.paths, r.readPath(t.frame, value))
	case strings.HasPrefix(strings.ToLower(text), "http"):
		t.urls = append(t.urls, hosts.Read(text))
	}
}

// addPattern adds a tool's own glob. It touches the directory before it, and names
// what it spells.
func (r *reader) addPattern(t *targets, kinds Kinds, pattern string) {
	for _, word := range shell.Pattern(pattern) {
		dir, rest := word.Split()
		goesUp := word.Expanded || paths.MayLeaveItsDirectory(rest) && strings.Contains(rest, "..")
		startsAbove := slices.Contains(strings.Split(dir, "/"), "..")
		leavesFolder := goesUp || paths.IsAnchored(dir) || startsAbove
		frame := t.frame
		var searched *paths.Frame
		if startsAbove {
			searched = r.searchedFrame()
		}
		switch {
		case goesUp:
			t.paths = append(t.paths, paths.Bad(pattern, paths.DotDot))
		case searched != nil:
			frame = searched
			t.paths = append(t.paths, r.readText(frame, []byte(dir)))
		case leavesFolder || kinds&globKind != 0:
			t.paths = append(t.paths, frame.Read([]byte(dir)))
		}
		if (leavesFolder || kinds&searchKind == 0) && !strings.HasPrefix(pattern, "!") {
			for _, text := range slices.Compact([]string{word.Text, strings.ReplaceAll(word.Text, "**/", "")}) {
				spelled := frame.Guess(text)
				spelled.Glob = word.Glob && spelled.Kind != paths.Unreadable
				t.named = append(t.named, spelled)
			}
		}
	}
}

// searchedFrame returns the frame of the folder that a search works in, or nil if the call does
// not say which one that is.
func (r *reader) searchedFrame() *paths.Frame {
	folders := slices.DeleteFunc(slices.Clone(r.found), func(a argument) bool { return !a.namesWorkDir() })
	switch {
	case r.keys.tool.WorkDirs == "" || len(folders) > 1:
		return nil
	case len(folders) == 1:
		return r.frameAt(folders[0].value)
	}
	return r.start
}

// urlInText finds a URL in prose. It ends at white space, as a tool would end it. Gemini
// CLI fetches any word with "://" that a browser can parse, and to a browser the host of
// "https:a.example/?https://b.example" is a.example.
var urlInText = sync.OnceValue(func() *regexp.Regexp {
	const inWord = `[^` + javaScriptSpace + `]`
	return regexp.MustCompile(`(?i:https?):` + inWord + `*://` + inWord + `*|[A-Za-z][A-Za-z0-9+]*://` + inWord + `+`)
})

func (t *targets) addURLs(a argument) {
	t.urlsAreList = t.urlsAreList || a.inList || a.kinds&promptKind != 0
	text, isText := jsonx.String(a.value)
	switch {
	case !isText:
		t.urls = append(t.urls, hosts.URL{Text: string(a.value)})
	case a.kinds&promptKind != 0:
		for _, url := range urlInText().FindAllString(text, maxActions+1) {
			t.addURL(strings.TrimRight(url, `.,;:!?)]>"'`))
		}
	case a.kinds&socketKind != 0 && strings.HasPrefix(text, "ws"):
		t.urls = append(t.urls, hosts.URL{Text: text, Host: hosts.Read("http" + text[len("ws"):]).Host})
	default:
		t.addURL(text)
	}
}

func (t *targets) addURL(text string) {
	t.urls = append(t.urls, hosts.Read(text))
	if paths.IsFileURI(text) {
		t.paths = append(t.paths, t.frame.Read([]byte(paths.FromFileURI(text))))
	}
}

// maxPairs bounds the entries of lists times the paths and URLs taken with each.
const maxPairs = 50 * maxActions

// addPlainActions adds the actions of a call that runs no command: one for each entry
// of a list, taken with the call's other paths and URLs, or else just one.
func (r *reader) addPlainActions(t *targets) error {
	splitsURLs := t.urlsAreList && len(t.urls) > 1
	if len(t.lists) == 0 && !splitsURLs {
		r.addPlainAction(t.paths, t.urls, t.named)
		return nil
	}
	pairs := 0
	for _, list := range t.lists {
		entries := list.end - list.start
		pairs += entries * (len(t.paths) - entries + len(t.urls))
		if pairs > maxPairs {
			return errTooManyActions
		}
		for i := list.start; i < list.end; i++ {
			r.addPlainAction(slices.Concat(t.paths[:list.start], t.paths[i:i+1], t.paths[list.end:]), t.urls, t.named)
			t.named = nil // One action is enough for a deny to meet them.
		}
	}
	if splitsURLs && len(t.lists) == 0 {
		if len(t.urls)*len(t.paths) > maxPairs {
			return errTooManyActions
		}
		for i := range t.urls {
			r.addPlainAction(t.paths, t.urls[i:i+1], t.named)
			t.named = nil
		}
	}
	return nil
}

func (r *reader) addPlainAction(list []paths.Path, urls []hosts.URL, named []paths.Path) {
	tool := r.keys.tool
	a := Action{Paths: list, Touched: list, URLs: urls, Named: named, Effect: r.effect, Folders: tool.Folders}
	switch {
	case tool.Reach == catalog.Service:
		a.Reach = catalog.Service
	case len(list) > 0:
	case tool.Reach == catalog.ItsRoot:
		a.Touched = []paths.Path{r.call.Frame.Root}
	case tool.Reach == catalog.NoFile:
		a.Reach = catalog.NoFile
	default:
		a.Reach = catalog.Service // It has no path, so nothing says where it reaches.
	}
	r.call.Actions = append(r.call.Actions, a)
}
