package match

import (
	"cmp"
	"slices"
	"time"

	"github.com/grantbook/grantbook/internal/call"
	"github.com/grantbook/grantbook/internal/call/argv"
	"github.com/grantbook/grantbook/internal/call/paths"
	"github.com/grantbook/grantbook/internal/call/shell"
)

// A search walks the rules of one strength for one action. Each of its methods
// reports whether it found a rule that fires.
type search struct {
	call   *call.Call
	action *call.Action
	// optionAction is set while the search follows the command that an option belongs to. For
	// "sort -o out", action is then sort, and optionAction is the writing of out.
	optionAction *call.Action
	now          time.Time
	restricts    bool // the rules are denies or asks
	// wantsCertain leaves out the denies that only may apply.
	wantsCertain bool
	chosen       choices

	found *Rule
	// listKey is set if an allow's "where" names a key under which the call has a list.
	// Index.findAllow then searches again for each entry.
	listKey string

	view         pathView // of the rules being walked
	forEveryTool bool     // the walk is below the tool pattern "*"
	hasCommand   bool     // the walk is below a program
}

// tryAction tries the rules of every view on the action.
func (s *search) tryAction(trees *[pathViews]node) bool {
	for view := range pathViews {
		s.view = view
		if trees[view].firstChild != nil && s.tryTools(&trees[view]) {
			return true
		}
	}
	return false
}

// tryOrigin is tryAction for the command whose option the action comes from, if any.
func (s *search) tryOrigin(trees *[pathViews]node) bool {
	if s.action.Origin == nil {
		return false
	}
	s.optionAction, s.action = s.action, s.action.Origin
	return s.tryAction(trees)
}

// try tries the rules at a node, which may be nil, and then the later stages
// below it.
func (s *search) try(n *node, current stage) bool {
	if n == nil {
		return false
	}
	for r := n.firstRule; r != nil; r = r.position.next {
		a := cmp.Or(s.optionAction, s.action)
		if r.firesFor(s.call, a, s.chosen) && !r.Expired(s.now) && (!s.wantsCertain || r.StrengthOn(s.call, a) == Deny) {
			s.found = r
			return true
		}
	}
	next := n.nextStage
	if next == nil {
		return false
	}
	// The root of a stage holds the rules that lack its narrower.
	if current+1 == byCommand {
		s.hasCommand = false
	}
	if s.try(next, current+1) {
		return true
	}
	if next.firstChild == nil {
		return false
	}
	switch current + 1 {
	case byProject:
		return s.try(next.child(s.call.Project), byProject)
	case byCommand:
		return s.tryCommands(next)
	case byHost:
		return s.tryHosts(next)
	case byDir:
		return s.tryDirs(next)
	case byName:
		return s.tryNames(next)
	default:
		return s.tryValues(next)
	}
}

// tryAllBelow tries every descendant of a node. It is for what a restriction
// cannot read, so usually the first rule that it tries fires.
func (s *search) tryAllBelow(n *node, current stage) bool {
	for child := n.firstChild; child != nil; child = child.nextSibling {
		if s.try(child, current) || s.tryAllBelow(child, current) {
			return true
		}
	}
	return false
}

// eachPattern calls visit with the nodes below n of the patterns that may match text,
// until it returns true. It leaves out the pattern "*".
func eachPattern(n *node, text string, visit func(*node) bool) bool {
	if whole := n.child(wholeTexts).child(text); whole != nil && visit(whole) {
		return true
	}
	for i, at := 0, n.child(prefixes); i < len(text) && at != nil; i++ {
		at = at.child(text[i : i+1])
		if at != nil && visit(at) {
			return true
		}
	}
	for i, at := len(text), n.child(suffixes); i > 0 && at != nil; i-- {
		at = at.child(text[i-1 : i])
		if at != nil && visit(at) {
			return true
		}
	}
	return false
}

// tryPatterns tries the rules whose pattern may match text, apart from "*".
func (s *search) tryPatterns(n *node, text string, current stage) bool {
	return eachPattern(n, text, func(at *node) bool { return s.try(at, current) })
}

// firesIfAbsent reports whether the rules fire on a call that has no argument
// of a kind.
func (s *search) firesIfAbsent(kind call.Kinds) bool {
	answer := certaintyIfAbsent(s.call, s.action, kind, s.forEveryTool)
	return s.restricts && (answer > inDoubt || answer == inDoubt && !s.wantsCertain)
}

// firesOnUnreadable reports whether the rules fire on a word or a path that cannot be read.
func (s *search) firesOnUnreadable() bool {
	return s.restricts && (!s.wantsCertain || unreadableIn(s.action) > inDoubt)
}

func (s *search) tryTools(root *node) bool {
	s.forEveryTool = false
	if s.tryPatterns(root, s.call.Tool, byTool) {
		return true
	}
	s.forEveryTool = true
	return s.try(root.child(prefixes), byTool)
}

func (s *search) tryCommands(root *node) bool {
	s.hasCommand = true
	cmd := s.action.Shell
	switch {
	case cmd == nil:
		return s.firesIfAbsent(call.Commands) && s.tryAllBelow(root, byCommand)
	case cmd.Kind == shell.Unreadable:
		return s.firesOnUnreadable() && s.tryAllBelow(root, byCommand)
	case cmd.Kind == shell.Redirect || cmd.Kind == shell.LooseWords:
		return false
	}
	if s.tryPatterns(root, cmd.Name, byCommand) || s.try(root.child(prefixes), byCommand) {
		return true
	}
	program := root.child(wholeTexts).child(cmd.Name)
	if s.restricts {
		for args := range cmd.EachArgs() {
			if program != nil && s.tryAnyArgument(program, args) {
				return true
			}
		}
		return false
	}
	if s.tryLeadingArguments(program, cmd.Args()) || s.tryLeadingArguments(program, cmd.Shape) {
		return true
	}
	hasSkippedOptions := len(cmd.MainArgs) < len(cmd.Args())
	if hasSkippedOptions && s.tryLeadingArguments(program, cmd.MainArgs) {
		return true
	}
	// Name has lost its ".exe", which the prefix of an allow may reach into.
	return len(cmd.Bare) > len(cmd.Name) && s.tryPatterns(root, paths.Fold(cmd.Bare), byCommand)
}

// tryLeadingArguments tries the allows whose arguments args begin with. n is their program's node.
func (s *search) tryLeadingArguments(n *node, args []argv.Word) bool {
	for i := 0; i < len(args) && n != nil; i++ {
		n = n.child(args[i].Text)
		if s.try(n, byCommand) {
			return true
		}
	}
	return false
}

// tryAnyArgument tries the restrictions that are stored under any of the arguments. It
// tries each of them once, however often the command repeats a word.
func (s *search) tryAnyArgument(n *node, args []argv.Word) bool {
	if !argv.AllReadable(args) && s.firesOnUnreadable() {
		return s.tryAllBelow(n, byCommand)
	}
	tried := map[*node]bool{}
	for _, arg := range args {
		child := n.child(arg.Text)
		if child == nil || tried[child] {
			continue
		}
		if s.try(child, byCommand) {
			return true
		}
		tried[child] = true
	}
	return false
}

func (s *search) tryHosts(root *node) bool {
	urls := s.action.URLs
	if s.restricts {
		if mayLackURL(s.action) && s.firesIfAbsent(call.URLs) {
			return s.tryAllBelow(root, byHost)
		}
		urls = restrictedURLs(s.action)
	}
	for _, url := range urls {
		if url.Host == "" {
			return s.restricts && s.tryAllBelow(root, byHost)
		}
		for n, host := root, url.Host; n != nil && host != ""; {
			var label string
			host, label = cutLastLabel(host)
			n = n.child(label)
			if s.try(n, byHost) {
				return true
			}
		}
	}
	return false
}

// tryValues tries the rules whose further keys of "where" are the children of n.
func (s *search) tryValues(n *node) bool {
	tryValue := func(at *node) bool {
		more := at.child(moreKeys)
		return more != nil && (s.try(more, byValue) || s.tryValues(more))
	}
	for key := n.firstChild; key != nil; key = key.nextSibling {
		values := s.chosen.values(s.call, key.key)
		if s.firesOnAnyPattern(values) {
			if s.tryAllBelow(key, byValue) {
				return true
			}
			continue
		}
		if !s.restricts && len(values) > 1 {
			// An allow must match every entry, so the first leads to it.
			s.listKey, values = key.key, values[:1]
		}
		if len(values) > 0 && tryValue(key.child(prefixes)) {
			return true
		}
		for _, value := range values {
			text := value.Text
			if s.restricts {
				text = paths.Fold(text)
			}
			if eachPattern(key, text, tryValue) {
				return true
			}
		}
	}
	return false
}

// firesOnAnyPattern reports whether a key's values are such that the rules which read
// it fire whatever their pattern is. That holds for restrictions, on what they cannot read.
func (s *search) firesOnAnyPattern(values []call.Value) bool {
	if len(values) == 0 {
		return s.firesIfAbsent(call.Others)
	}
	return s.restricts && slices.ContainsFunc(values, func(v call.Value) bool { return !v.Readable })
}
