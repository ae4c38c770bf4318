package argv

import (
	"slices"
	"strings"
)

// remoteName matches the name of one of a repository's remotes, and no URL or path.
var remoteName = lazyRegexp(`^\w[\w.-]*$`)

// readPush reads the operands of git push: a remote, and then refspecs.
func (c *Command) readPush() {
	operands := c.usage.Operands
	if len(operands) == 0 {
		return
	}
	remote := operands[0]
	if isName := remote.Readable() && remoteName().MatchString(remote.Text); !isName && !remote.MayBeOption() {
		// The code may go anywhere, so an allow must name the place. The floor asks about
		// a word that may be anything.
		c.optionalArgs = min(c.optionalArgs, len(c.Args())-remote.Index-1)
	}
	// A deny of "git push origin main" is about that branch, however the line gets there.
	anyBranch := Word{Text: "HEAD", Expanded: true, IsNoOption: true, IsRevision: true}
	addSynonym := func(branch Word) {
		c.Synonyms = append(c.Synonyms, append(slices.Clip(c.Args()[:remote.Index+1]), branch))
	}
	if c.usage.has("--all --branches --mirror") {
		addSynonym(anyBranch)
	}
	const maxRefspecs = 16
	for i, refspec := range operands[1:] {
		afterColon := strings.LastIndexByte(refspec.Text, ':') + 1
		branch := strings.TrimPrefix(refspec.Text[afterColon:], "+")
		switch {
		case i == maxRefspecs:
			addSynonym(anyBranch)
			return
		case !refspec.Readable() && strings.ContainsAny(branch, "$`)"), branch == "HEAD", branch == "@", strings.Contains(branch, "*"):
			addSynonym(anyBranch)
		default:
			addSynonym(Literal(strings.TrimPrefix(strings.TrimPrefix(branch, "refs/"), "heads/")))
		}
	}
}
