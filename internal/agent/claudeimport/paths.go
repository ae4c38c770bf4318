package claudeimport

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/grantbook/grantbook"
)

// A pathPattern is the gitignore pattern of a rule for Read or Edit, split at its first wildcard.
type pathPattern struct {
	bases []string // the directories that it may start from, the likeliest first
	fixed []string // its leading segments that have no wildcard, without their escapes
	rest  []string // the segments after those, without a last "**"
	// isRelative says that it starts from the working directory, with or without "./".
	isRelative bool
	// isBareName says that it is one segment with no "./", which matches at any depth.
	isBareName bool
}

func (o Options) workDir() string { return cmp.Or(o.WorkDir, ".") }

var driveSegment = regexp.MustCompile(`^//([A-Za-z])(/|$)`)

func (c *converter) parsePath(text string) pathPattern {
	var p pathPattern
	drive := driveSegment.FindStringSubmatch(text)
	switch {
	case c.Windows && drive != nil:
		p.bases, text = []string{strings.ToUpper(drive[1]) + ":/"}, text[len(drive[0]):]
	case strings.HasPrefix(text, "//"):
		p.bases = []string{"/"}
	case strings.HasPrefix(text, "~/"):
		p.bases, text = []string{"~"}, text[len("~/"):]
	case strings.HasPrefix(text, "/") && len(c.SourceDirs) > 0:
		p.bases = c.SourceDirs
	case strings.HasPrefix(text, "/"):
		p.bases = []string{c.workDir()}
	default:
		p.bases, p.isRelative = []string{c.workDir()}, true
		p.isBareName = !strings.Contains(strings.TrimSuffix(text, "/"), "/")
	}
	for segment := range strings.SplitSeq(text, "/") {
		literal, isLiteral := literalSegment(segment)
		switch {
		case segment == "" || segment == ".":
		case isLiteral && len(p.rest) == 0:
			p.fixed = append(p.fixed, literal)
		default:
			p.rest = append(p.rest, segment)
		}
	}
	// A directory's pattern covers all that is in it, with or without a last "**".
	for len(p.rest) > 0 && p.rest[len(p.rest)-1] == "**" {
		p.rest = p.rest[:len(p.rest)-1]
	}
	return p
}

var (
	escapedCharacter = regexp.MustCompile(`\\(.)`)
	globCharacter    = regexp.MustCompile(`[*?[\\]`)
)

// literalSegment returns the name that a segment stands for, if "under" can hold it.
func literalSegment(segment string) (string, bool) {
	name := escapedCharacter.ReplaceAllString(segment, "$1")
	hasWildcard := globCharacter.MatchString(escapedCharacter.ReplaceAllString(segment, ""))
	return name, !hasWildcard && !strings.ContainsAny(name, `*\`) && name != ".."
}

// under returns the "under" for some segments below a base.
func under(base string, segments ...string) string {
	dir := path.Join(base, path.Join(segments...))
	switch {
	case strings.HasSuffix(dir, ":"):
		return dir + "/"
	case base == "." && strings.ContainsAny(dir[:1], "~$ "):
		return "./" + dir // These would be home, a variable or a mistake.
	}
	return dir
}

// asName returns the pattern that matches just one name.
func asName(literal string) string { return globCharacter.ReplaceAllString(literal, `\$0`) }

// allowPath translates the pattern of an allow for Read or Edit.
func (c *converter) allowPath(text string, tools []string) translation {
	if strings.HasPrefix(text, "!") || strings.HasPrefix(text, "#") {
		return inexpressible(`a path that starts with "!" or "#" allows nothing`)
	}
	if strings.Contains(text, "[!") || strings.Contains(text, "[^") || strings.Contains(text, "[:") {
		return inexpressible("grantbook may read its brackets differently")
	}
	p := c.parsePath(text)
	dir := under(p.bases[0], p.fixed...)
	rules := func(dir, name string) []grantbook.Rule {
		return forTools(tools, grantbook.Rule{Under: dir, Name: name})
	}
	onlyFolders := strings.HasSuffix(text, "/") || strings.HasSuffix(text, "/**")
	anyDepth := isAnyDepth(p.rest) || p.isBareName && len(p.rest) == 1
	switch {
	case len(p.fixed) == 0 && len(p.rest) == 0 && !strings.Contains(text, "**"):
		return inexpressible(`it names no file; write "/**" after a folder`)
	case p.isBareName && len(p.fixed) == 1 && !onlyFolders:
		return exactly(slices.Concat(rules(dir, ""), rules(p.bases[0], asName(p.fixed[0])))...)
	case len(p.rest) == 0:
		return exactly(rules(dir, "")...)
	case !anyDepth:
		return inexpressible(`a grant cannot keep a wildcard to one level of folders; "**/" before the last name would carry over`)
	}
	name := p.rest[len(p.rest)-1]
	literal, isLiteral := literalSegment(name)
	switch {
	case onlyFolders && isLiteral:
		return roughly("it allows only the topmost folder of that name", rules(under(dir, literal), "")...)
	case onlyFolders:
		return inexpressible("an allow can match a pattern only with the name of a file, not of a folder")
	case name == "*":
		return exactly(rules(dir, "")...)
	}
	return exactly(rules(dir, name)...)
}

// restrictPath translates the pattern of a deny or an ask for Read or Edit.
func (c *converter) restrictPath(text string, effect grantbook.Effect) translation {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "!") {
		return translation{isIdle: true, reason: "a grant cannot make an exception to another, so the rules before it hold in full"}
	}
	variants, ok := expandBraces(fromWindowsPath(text))
	if !ok {
		return inexpressible("its braces stand for too many paths")
	}
	var all translation
	for _, variant := range variants {
		t := c.restrictPattern(c.parsePath(variant))
		if len(t.rules) == 0 {
			return t
		}
		all.rules = append(all.rules, t.rules...)
		all.reason = cmp.Or(all.reason, t.reason)
	}
	for i := range all.rules {
		all.rules[i].Does = effect
	}
	return all
}

func (c *converter) restrictPattern(p pathPattern) translation {
	if p.isRelative && len(p.fixed) == 1 && len(p.rest) == 0 {
		// Both ".env" and "secrets/**" match at any depth.
		return exactly(grantbook.Rule{Tool: "*", Under: p.bases[0], Name: asName(p.fixed[0])})
	}
	name := mostTellingName(p.rest)
	leavesBase := slices.Contains(p.rest, "..")
	isOneName := name != "" && (len(p.rest) == 1 || isAnyDepth(p.rest))
	switch {
	case leavesBase && name == "":
		return inexpressible(`a grant cannot have ".." in a path; write the folder that it means`)
	case leavesBase:
		return roughly("it covers that name in every folder", grantbook.Rule{Tool: "*", Name: name})
	case len(p.fixed) == 0 && isOneName && p.isRelative:
		return exactly(grantbook.Rule{Tool: "*", Under: p.bases[0], Name: name})
	case len(p.fixed) == 0 && isOneName && p.bases[0] == "/":
		return exactly(grantbook.Rule{Tool: "*", Name: name})
	}
	var t translation
	for _, base := range p.bases {
		dir := under(base, p.fixed...)
		t.rules = append(t.rules, grantbook.Rule{Tool: "*", Under: dir, Name: name})
		if c.RealPath != nil {
			t.rules = append(t.rules, grantbook.Rule{Tool: "*", Under: c.RealPath(dir), Name: name})
		}
	}
	switch {
	case len(p.rest) == 0 || isAnyDepth(p.rest) || slices.Equal(p.rest, []string{"*"}):
	case name == "":
		t.reason = "it covers everything in " + t.rules[0].Under
	default:
		t.reason = "it covers " + name + " at any depth in " + t.rules[0].Under
	}
	return t
}

func isAnyDepth(rest []string) bool { return len(rest) == 2 && rest[0] == "**" }

// bracketOrEscape matches a list of characters such as [a-z] or [[:digit:]], or an escaped character.
var bracketOrEscape = regexp.MustCompile(`\\.|\[[!^]?\]?(\[:\w+:\]|\\.|[^\]])*\]`)

// mostTellingName picks the segment that rules out the most paths, since a grant has only
// one name. It returns "" if every segment is a wildcard.
func mostTellingName(segments []string) string {
	best, bestLength := "", 0
	for _, segment := range segments {
		// Brackets differ between gitignore and path.Match, and any one character covers both.
		name := bracketOrEscape.ReplaceAllStringFunc(segment, func(match string) string {
			if strings.HasPrefix(match, "[") {
				return "?"
			}
			return match
		})
		length := len(name) - strings.Count(name, "*") - strings.Count(name, "?")
		if segment != ".." && length > bestLength {
			best, bestLength = name, length
		}
	}
	return best
}
